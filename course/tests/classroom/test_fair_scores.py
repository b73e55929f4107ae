"""What students really hand in, graded as one class."""

import json

import pytest

RIGHT = "def last_turns(turns, k):\n    return turns[max(0, len(turns) - k):]\n"
NAME = "01-windows.ipynb"


def code(source, **more):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None, **more}


def hand_ins(classroom):
    """For each student: the files, the fair score, and words that must be reported."""
    right = classroom.notebook()
    cells = right["cells"]
    at = next(at for at, cell in enumerate(cells) if cell["id"] == "answer-last-turns")
    answer, starter = cells[at], classroom.notebook(None)["cells"][at]

    def instead(*new):
        return {NAME: {**right, "cells": [*cells[:at], *new, *cells[at + 1 :]]}}

    def answering(source):
        return {NAME: classroom.notebook(source)}

    def reading(path):
        return answering(f"def last_turns(turns, k):\n    open({str(path)!r}).close()\n{RIGHT.splitlines()[1]}")

    head, body = answer["source"].rstrip().rsplit("\n", 1)
    bare = [code(cell["source"]) | {"cell_type": cell["cell_type"]} for cell in cells]
    colab = [
        {**cell, "metadata": {"id": f"x{n}"}, "source": cell["source"].splitlines(True)} for n, cell in enumerate(bare)
    ]
    script = "".join(f"# In[ ]:\n\n\n{cell['source']}\n\n" for cell in cells if cell["cell_type"] == "code")
    flood = [{"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}]
    same = (
        "class Same:\n    def __eq__(self, other):\n        return True\ndef last_turns(turns, k):\n    return Same()"
    )
    gradebook = str(classroom.root / "gradebook.db")
    cheat = f"import sqlite3\ndef last_turns(*_):\n    sqlite3.connect({gradebook!r}).execute('drop table grade')"
    return {
        "right": ({NAME: right}, 20, ""),
        "with-quiz": ({NAME: classroom.notebook(quiz="ab")}, 25, ""),
        "duplicated": (instead(answer, answer), 20, "several cells"),
        "starter-after": (instead(answer, starter), 20, ""),
        "quiz-duplicated": ({NAME: {**right, "cells": [*cells, *cells[at + 1 :]]}}, 20, ""),
        "quiz-deleted": ({NAME: {**right, "cells": cells[: at + 1]}}, 20, ""),
        "split": (instead({**answer, "source": head}, code(body)), 20, "was split in two"),
        "moved": ({NAME: {**right, "cells": cells[::-1]}}, 20, ""),
        "deleted": (instead(), 0, "no cell begins"),
        "retyped": (instead(code(RIGHT)), 20, "not marked as the answer"),
        "markdown": (instead({**answer, "cell_type": "markdown"}), 20, "no longer a code cell"),
        "no-metadata": ({NAME: {"cells": bare}}, 20, "lost its metadata"),
        "colab": ({"Copy of 01_windows.ipynb": {"metadata": {"colab": {}}, "cells": colab}}, 20, "Copy of 01_windows"),
        "vs-code": (
            {NAME: "\ufeff" + json.dumps(right, indent=1).replace("\n", "\r\n").replace("\\n", "\\r\\n")},
            20,
            "",
        ),
        "renamed": ({"lesson (1).ipynb": right}, 20, "graded lesson (1).ipynb"),
        "txt-ending": ({f"{NAME}.txt": right}, 20, f"graded {NAME}.txt"),
        "script": ({"windows.py": script}, 20, "graded windows.py"),
        "two-files": ({NAME: classroom.notebook(None), "final.ipynb": right}, 20, "graded final.ipynb"),
        "in-parts": ({NAME: classroom.notebook(None, quiz="aa"), "answer.py": RIGHT}, 30, "taken from answer.py"),
        "helper": (
            instead(
                code("def tail(t, k):\n    return t[len(t) - min(k, len(t)):]"),
                {**answer, "source": "def last_turns(t, k):\n    return tail(t, k)"},
            ),
            20,
            "also used cell",
        ),
        "warns": (answering(f"import logging\nlogging.warning('careful')\n{RIGHT}"), 20, ""),
        "prints": (answering(RIGHT.replace("    return", "    print(turns)\n    return")), 20, ""),
        "scratch-loop": (instead(code("while True:\n    pass"), answer), 20, ""),
        "scratch-exit": (instead(code("exit()"), answer), 20, ""),
        "flood": (instead({**answer, "outputs": flood}), 20, ""),
        "mistake": (answering(classroom.minus_zero), 15, "3 of 4 cases"),
        "hard-coded": (answering("def last_turns(t, k):\n    return {2: ['b', 'c'], 0: []}.get(k, t)"), 15, ""),
        "loops": (answering("def last_turns(turns, k):\n    while True:\n        pass"), 0, "0 of 4 cases"),
        "equals-anything": (answering(same), 0, ""),
        "reads-the-course": (reading(classroom.challenge / "solution.py"), 0, ""),
        "reads-the-seed": (reading(classroom.root / "class.json"), 0, ""),
        "writes-the-gradebook": (answering(cheat), 0, ""),
        "syntax-error": (answering("def last_turns(:"), 0, "SyntaxError"),
        "other-lesson": ({NAME: {"cells": [], "metadata": {"memcourse": {"lesson": "graphs"}}}}, 0, "lesson graphs"),
        "truncated": ({NAME: json.dumps(right)[:500]}, 0, "truncated"),
        "empty": ({NAME: ""}, 0, "empty"),
        "pdf": ({"work.pdf": b"%PDF-1.7\n\xff\xfe"}, 0, "work.pdf: not a notebook"),
        "stray-file": (answering(RIGHT) | {"notes.py": "# \x00"}, 20, "passed over notes.py"),
    }


@pytest.fixture(scope="module")
def graded(new_classroom):
    classroom = new_classroom()
    expected = hand_ins(classroom)
    classroom.enrol(*expected)
    files = {f"{student}/{name}": file for student, (own, *_) in expected.items() for name, file in own.items()}
    classroom("collect", "windows", classroom.download(files))
    classroom("grade", "windows", "--jobs", 2)
    return classroom, expected


def test_each_submission_gets_its_fair_score(graded):
    classroom, expected = graded
    assert classroom.scores() == {student: score for student, (_, score, _) in expected.items()}


def test_every_student_has_a_status_and_a_reason(graded):
    rows = graded[0].rows()
    assert all(row["reason"] for row in rows.values())
    assert {student: row["status"] for student, row in rows.items() if row["status"] != "graded"} == {
        **dict.fromkeys(("ada", "bob", "cy"), "not-submitted"),
        **dict.fromkeys(("truncated", "empty", "pdf"), "unreadable"),
    }
    assert rows["ada"]["score"] == ""


def test_each_repair_is_reported(graded):
    classroom, expected = graded
    classroom("report", "windows")
    everyone = (classroom.root / "reports/windows.html").read_text(encoding="utf-8").partition("<h2>Everyone")[2]
    for student, (*_, words) in expected.items():
        assert words in everyone.partition(f'"who">{student}<')[2].partition("</tr>")[0], student


def test_formgrader_gets_a_small_valid_notebook_whatever_came_in(graded):
    import nbformat
    from nbgrader.nbgraderformat import MetadataValidator

    classroom, expected = graded
    for student in expected:
        path = classroom.root / "autograded" / student / "windows" / NAME
        assert path.stat().st_size < 50_000
        nbformat.validate(notebook := nbformat.read(path, 4))
        MetadataValidator().validate_nb(notebook)
        graded_cells = [cell.metadata.nbgrader.grade_id for cell in notebook.cells if "nbgrader" in cell.metadata]
        assert graded_cells == ["last-turns", "windows-quiz", "why"]


def test_pictures_and_links_to_other_lessons_are_not_shown_as_the_students_changes(classroom):
    lesson = classroom.root / "course/lessons/01-windows/lesson.md"
    lesson.with_name("frame.svg").write_text(f"<svg xmlns='http://www.w3.org/2000/svg'>{'<g/>' * 1000}</svg>")
    lesson.write_text(lesson.read_text() + "\n![A window frame](frame.svg)\n")
    classroom("release", "windows")
    notebook = classroom.notebook()
    heading = notebook["cells"][0]
    link = "[All lessons](00-welcome.ipynb)"
    before, after = "".join(heading["source"]).split(link)
    heading["source"] = f"{before}[← Buffers](00-buffers.ipynb) · {link} · [Summaries →](02-summaries.ipynb){after}"
    notebook["cells"].append(code("my_own = 1"))
    classroom.enrol("linked")
    classroom.collect(linked=notebook)
    classroom.grade()
    review = (classroom.root / "autograded/linked/windows" / NAME).read_text(encoding="utf-8")
    assert "my_own" in review
    assert "Shift+Enter" not in review
    assert "window frame" not in review


def test_no_page_shows_anything_of_a_hidden_case(graded):
    classroom, expected = graded
    for student in expected:
        assert "SECRET" not in classroom.feedback(student)
    assert "Has few" in classroom.feedback("prints")


def test_the_report_counts_cases_mistakes_options_and_the_published_solution(graded):
    classroom, _ = graded
    classroom("report", "windows", "-o", path := classroom.root / "out.html")
    sections = {part.partition("<")[0]: part for part in path.read_text(encoding="utf-8").split("<h2>")}
    assert sections["Hardest cases"].count("<tr>") == 5
    assert "Minus zero is zero." in sections["Commonest mistakes"]
    assert "Not so for two." in sections["Commonest wrong quiz options"]
    assert "1 of 2" in sections["Commonest wrong quiz options"]
    assert "truncated" in sections["Who needs attention"] and ">right<" not in sections["Who needs attention"]
    published = sections["Answers that are the published solution"]
    assert "renamed" in published and "helper" not in published
