"""Instant grading and typed quizzes, in a real kernel."""

import pytest

from memcourse.content.course import Course
from memcourse.notebooks.building import notebook
from memcourse.notebooks.executing import execute, output_text
from memcourse.notebooks.format import code_cell

MARKER = "# challenge: summarize-memory\n"


@pytest.fixture(scope="module")
def cells(solution):
    sources = {
        "set-up": 'from memcourse import open_lesson, show_progress, show_quiz\nopen_lesson("summary-memory")',
        "helper": "ROLE = 'system'\nunused = 1",
        "uses-helper": MARKER + solution.replace('"system"', "ROLE") + "\nsummarize_memory()",
        "syntax": MARKER + "def summarize_memory(:",
        "markup": MARKER + "def summarize_memory(*args):\n    return '<img src=x onerror=alert(1)>'",
        "misspelt": "# challenge: summarise-memory\npass",
        "typed": 'show_quiz("summary-memory", answers={1: "C", 2: "b", 5: "b and d"})',
        "mistyped": 'show_quiz("summary-memory", answers={9: "a"})',
        "widget": 'show_quiz("summary-memory")',
        "progress": "show_progress()",
    }
    ran = execute(Course(), notebook([code_cell(name, source) for name, source in sources.items()], {}))
    return {cell.id: cell for cell in ran.cells}


def html(cell):
    return "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)


def test_an_answer_may_use_other_cells_and_its_trial_call_may_raise(cells):
    assert "20 of 20 points" in output_text(cells["uses-helper"])
    assert "also used cell [2]" in html(cells["uses-helper"])


def test_a_syntax_error_names_its_line(cells):
    assert "Line 2 of your answer" in html(cells["syntax"])


def test_student_output_stays_text(cells):
    assert "&lt;img src=x" in html(cells["markup"])
    assert "<img" not in html(cells["markup"])


def test_a_misspelt_marker_is_pointed_out(cells):
    assert 'Did you mean "summarize-memory"?' in output_text(cells["misspelt"])


def test_quiz_answers_can_be_typed(cells):
    assert "4 of 10 points" in output_text(cells["typed"])
    assert "this class deletes nothing" in html(cells["typed"])
    assert "no question 9" in output_text(cells["mistyped"])


def test_only_an_unanswered_quiz_asks_for_typed_answers(cells):
    for form in ("text/html", "text/plain"):
        assert "Type your answers" in cells["widget"].outputs[0].data[form]
        assert "Type your answers" not in cells["typed"].outputs[0].data[form]


def test_the_widget_has_a_static_form_that_gives_nothing_away(cells):
    shown = cells["widget"].outputs[0].data
    assert "application/vnd.jupyter.widget-view+json" in shown
    assert "c) 20, with one summary for every exchange" in shown["text/html"]
    assert "Right." not in shown["text/html"]


def test_progress_keeps_the_best_scores(cells):
    assert "24 / 70" in html(cells["progress"])
