"""The chat box, in real JupyterLab."""

import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

CELL = """\
from memcourse import inspect_memory

class Lines:
    def __init__(self):
        self.lines = []
    def load_memory_variables(self, inputs):
        if inputs["input"] == "fail":
            raise ValueError("<b>broken</b>")
        return {"history": "\\n".join(self.lines)}
    def save_context(self, inputs, outputs):
        self.lines.append("Human: " + inputs["input"])

inspect_memory(Lines(), say=["My name is Ada."])
"""
PATIENCE_MS = 90_000


@pytest.fixture
def lab(tmp_path):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "chat.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (tmp_path / "lab.log").open("w") as log:
        environment = os.environ | {name: str(tmp_path / name) for name in homes}
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        # The server writes this page after the file that gives its address.
        while not list(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, (tmp_path / "lab.log").read_text()
            time.sleep(0.1)
        info = json.loads(next(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text())
        yield f"{info['url']}lab/tree/chat.ipynb?token={info['token']}"
    finally:
        server.terminate()
        server.wait(30)


def run(page, command):
    page.evaluate("command => jupyterapp.commands.execute(command).then(() => null)", command)


def test_typed_turns_are_answered_saved_and_outlive_the_kernel(page, lab, tmp_path):
    page.set_default_timeout(PATIENCE_MS)
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus === 'connected'"
    )
    run(page, "notebook:run-all-cells")
    box, view = page.get_by_label("Say", exact=True), page.locator(".mci")

    box.fill("fail")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_text("ValueError: <b>broken</b>")).to_be_visible(timeout=PATIENCE_MS)
    expect(box).to_have_value("fail")
    box.clear()

    for number, text in enumerate(["It costs $5 or $6 <i>each</i>.", "What is my name?"], 2):
        box.press_sequentially(text)
        box.press("Enter")
        expect(view.get_by_text(f"Turn {number} of {number}")).to_be_visible(timeout=PATIENCE_MS)
        expect(box).to_have_value("")
    expect(view.locator(".mci-pair").last).to_contain_text("Ada")
    expect(page.locator(".jupyter-widgets [role=status]")).to_contain_text("Ada")
    expect(view.locator(".mci-said").nth(1)).to_have_text("2. Human: It costs $5 or $6 <i>each</i>.")

    box.fill("A draft.")
    view.get_by_role("radio", name="Turn 2").click()
    page.keyboard.press("ArrowLeft")
    expect(view.get_by_text("Turn 1 of 3")).to_be_visible()

    box.press("Enter")
    expect(view.get_by_text("Turn 4 of 4")).to_be_visible(timeout=PATIENCE_MS)

    run(page, "docmanager:save")
    saved = nbformat.read(tmp_path / "chat.ipynb", 4).cells[0].outputs
    assert "Turn 4 of 4" in saved[0].data["text/html"] and len(saved) == 2

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.reload()
    expect(view.get_by_text("Turn 4 of 4")).to_be_visible(timeout=PATIENCE_MS)
    expect(view.get_by_text("Turn 1 of 4")).to_be_hidden()
    expect(page.get_by_text("model not found")).to_have_css("font-size", "0px", timeout=20_000)
