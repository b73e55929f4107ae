"""nbgrader's own commands, and formgrader in a browser."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

NAME = "01-windows.ipynb"
MARKUP = "One.\n\n<img src=x onerror='document.title=\"hacked\"'>\n\n[link](javascript:alert(1))"


def test_stock_autograde_uses_our_sandbox_and_gives_our_scores(classroom, tmp_path):
    canary = tmp_path / "canary"
    touching = classroom.notebook(f"open({str(canary)!r}, 'w')\n{classroom.minus_zero}", quiz="aa")
    touching["cells"] *= 2
    files = {f"ada/{NAME}": touching, "bob/mine.py": classroom.right, f"cy/{NAME}": "{ cut"}
    classroom("collect", "windows", classroom.download(files))
    (by_hand := classroom.root / "submitted/dee/windows").mkdir(parents=True)
    (by_hand / "lesson (1).ipynb").write_text(json.dumps(classroom.notebook()))
    classroom.nbgrader("autograde", "windows")
    assert classroom.scores() == {"ada": 25, "bob": 20, "cy": 0, "dee": 20}
    assert not canary.exists()
    assert "Graded 0 submissions" in classroom.grade()
    assert "unconfined" in classroom.nbgrader("validate", f"release/windows/{NAME}", status=1)


def test_a_slip_in_the_config_file_does_not_let_nbgrader_run_a_notebook(classroom, tmp_path):
    canary = tmp_path / "canary"
    touching = classroom.notebook(f"open({str(canary)!r}, 'w')\n{classroom.right}")
    classroom.collect(ada={**touching, "cells": [{**cell, "metadata": {}} for cell in touching["cells"]]})
    with (classroom.root / "nbgrader_config.py").open("a") as config:
        config.write("c.ClearSolutions.enforce_metadata = false\n")
    said = classroom.nbgrader("autograde", "windows", status=1)
    assert "NameError" in said and "unconfined" in said and not canary.exists()


@pytest.fixture
def formgrader(classroom, browser):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "memcourse", "class", "open", "--no-browser", "--port", str(port)]
    server = subprocess.Popen(command, cwd=classroom.root, env={**os.environ, "JUPYTER_TOKEN": "test"})
    try:
        deadline = time.monotonic() + 120
        while True:
            assert server.poll() is None and time.monotonic() < deadline
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def press(page, button, ending):
    with page.expect_response(lambda response: response.url.endswith(ending)) as answered:
        page.locator(button).first.click()
    outcome = json.loads(answered.value.text())
    assert outcome["success"], outcome
    page.locator(".modal.in .modal-footer button").click()
    page.locator(".modal-backdrop").wait_for(state="detached")


def enter(page, field, text, kind):
    with page.expect_response(lambda response: f"/api/{kind}/" in response.url and response.request.method == "PUT"):
        page.locator(field).fill(text)
        page.locator(field).blur()


def test_an_instructor_runs_the_class_from_formgrader(classroom, formgrader, page, command, tmp_path):
    page.route(lambda url: not url.startswith(formgrader), lambda route: route.abort())  # MathJax, from a CDN
    (home := tmp_path / "home").mkdir()
    page.goto(f"{formgrader}/formgrader?token=test")
    press(page, "td.assign a", "/assign")
    press(page, "td.release a", "/unrelease")
    press(page, "td.release a", "/release")
    command("fetch", classroom.root / "exchange", cwd=home)
    (home / NAME).write_text(json.dumps(classroom.notebook(classroom.minus_zero, quiz="ab", written=MARKUP)))
    command("submit", "windows", "--student", "ada", cwd=home)
    press(page, "td.collect a", "/collect")

    page.goto(f"{formgrader}/formgrader/manage_submissions/windows")
    press(page, "td.autograde a", "/autograde")
    assert (classroom.rows()["ada"]["score"], classroom.rows()["ada"]["status"]) == ("20", "needs-marking")

    page.goto(f"{formgrader}/formgrader/gradebook/windows/01-windows")
    page.get_by_text("Submission #1").click()
    page.wait_for_function("document.querySelector('#last-turns')?.placeholder == '15'")
    shown = page.inner_text("body")
    assert "turns[-k:]" in shown and "Minus zero is zero." in shown and "<img src=x" in shown
    assert page.title() != "hacked" and page.locator("#notebook img, #notebook a[href^=javascript]").count() == 0
    enter(page, "#last-turns", "17", "grade")
    enter(page, "#why", "4", "grade")
    enter(page, "#why-comment", "Well argued.", "comment")
    assert (classroom.rows()["ada"]["score"], classroom.rows()["ada"]["status"]) == ("26", "graded")

    page.goto(f"{formgrader}/formgrader/manage_submissions/windows")
    press(page, "td.autograde a", "/autograde")
    press(page, "td.generate-feedback a", "/generate_feedback")
    press(page, "td.release-feedback a", "/release_feedback")
    command("fetch", cwd=home)
    page.unroute_all()
    page.goto((home / "feedback/windows.html").as_uri())
    assert "26 of 35 points" in page.inner_text("main") and "Well argued." in page.inner_text("main")
    assert page.request.get(f"{formgrader}/nbgrader_version").status == 404  # so there is no Validate
