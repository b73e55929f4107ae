"""The lesson on semantic recall makes its claims of both embedders. `author check` proves the lexical one."""

from pathlib import Path

from memcourse.content.course import Course
from memcourse.models import ModelError, embedder
from memcourse.notebooks.building import lesson_notebook
from memcourse.notebooks.executing import execute, is_claim, output_text

ROOT = Path(__file__).parents[3]


def test_semantic_recall_holds_on_minilm_and_says_so(monkeypatch, require):
    monkeypatch.setenv("MEMCOURSE_EMBEDDINGS", "minilm")
    try:
        embedder()
    except ModelError as error:
        require(False, str(error))
    # The model is now cached, so the kernel has no need of the network.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    course = Course(ROOT)
    notebook = lesson_notebook(course, course.lesson("semantic-recall"), solved=True, claims=True)
    cells = [cell for cell in execute(course, notebook).cells if cell.cell_type == "code"]

    faults = [
        (cell.source, output.get("ename"), output.get("evalue") or output.get("text"))
        for cell in cells
        for output in cell.outputs
        if output.output_type == "error" or output.get("name") == "stderr"
    ]
    assert faults == []
    claims = [cell for cell in cells if is_claim(cell)]
    assert claims and all(cell.execution_count for cell in claims)
    shown = "".join(map(output_text, cells))
    assert "Using: all-MiniLM-L6-v2" in shown
    assert "found  How much money can I spend?" in shown
