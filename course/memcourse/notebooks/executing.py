"""Runs a generated notebook in a real kernel, away from the user's own workspace and progress."""

import os
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from memcourse.content.course import Course

_CELL_LIMIT_S = 180


def execute(course: Course, notebook: dict[str, Any]) -> nbformat.NotebookNode:
    """A copy with outputs. A cell that raises has an `error` output, and the rest still run.

    In a claim cell, `output` is the text that the last ordinary cell showed.
    """
    copy: nbformat.NotebookNode = nbformat.from_dict(notebook)
    shown = [""]

    def before(cell: nbformat.NotebookNode, **_: object) -> None:
        if "claim" in cell.metadata.get("tags", ()):
            cell.source = f"output = {shown[0]!r}\n{cell.source}"

    def after(cell: nbformat.NotebookNode, **_: object) -> None:
        if "claim" not in cell.metadata.get("tags", ()):
            shown[0] = output_text(cell)

    with tempfile.TemporaryDirectory(prefix="memcourse-") as folder:
        client = NotebookClient(
            copy,
            timeout=_CELL_LIMIT_S,
            allow_errors=True,
            store_widget_state=False,
            on_cell_start=before,
            on_cell_executed=after,
            extra_arguments=["--log-level=ERROR"],
        )
        environment = {name: value for name, value in os.environ.items() if name != "MEMCOURSE_MODEL"}
        environment |= {
            "MEMCOURSE_COURSE": str(course.root),
            "MEMCOURSE_DATA": str(Path(folder, ".data")),
            "PYTHONHASHSEED": "0",
        }
        client.execute(cwd=folder, env=environment)
    return copy


def output_text(cell: nbformat.NotebookNode) -> str:
    texts = (output.get("text") or output.get("data", {}).get("text/plain", "") + "\n" for output in cell.outputs)
    return "".join(texts)
