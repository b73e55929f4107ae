import json
import shutil

CHALLENGE_ROWS = "select count(*) from grade join base_cell on base_cell.id = cell_id where name = 'last-turns'"


def add_case(classroom, **case):
    path = classroom.challenge / "cases.json"
    path.write_text(json.dumps([*json.loads(path.read_text()), {"name": case["id"], "hidden": True, **case}]))


def test_a_regrade_does_only_what_changed(classroom):
    classroom.collect(ada=classroom.notebook(), bob=classroom.notebook(classroom.minus_zero))
    assert "Graded 2 submissions of windows, running 2 answers" in classroom.grade()
    assert "Graded 0 submissions" in classroom.grade()
    classroom.collect(ada=classroom.notebook(quiz="aa"))
    said = classroom.grade()
    assert "Graded 1 submission of windows, running 0 answers" in said and "ada: 20 -> 30" in said
    shutil.rmtree(classroom.root / "feedback")
    assert "running 0 answers" in classroom.grade() and "30 of 35" in classroom.feedback("ada")
    assert "running 2 answers" in classroom.grade("--force")


def test_a_private_case_moves_scores_and_keeps_marks_and_comments(classroom):
    classroom.collect(
        ada=classroom.notebook(), **dict.fromkeys(("bob", "cy"), classroom.notebook(classroom.minus_zero))
    )
    classroom.grade()
    classroom.mark("cy", "last-turns", 18, "Nearly <b>there</b>.")
    add_case(classroom, id="private", args=[["SECRET-private"], 0], expected=[])
    said = classroom.grade()
    assert said.partition("Scores that moved: ")[2].splitlines()[:2] == ["1.", "  bob: 15 -> 12"]
    assert "has changed since" not in said
    assert classroom.scores() == {"ada": 20, "bob": 12, "cy": 18}
    assert "Nearly &lt;b&gt;there" in classroom.feedback("cy") and "SECRET" not in classroom.feedback("cy")


def test_a_mark_whose_answer_changed_is_kept_and_flagged_until_it_is_confirmed(classroom):
    classroom.collect(ada=classroom.notebook(written="It is recent."), bob=classroom.notebook(written="Cheap."))
    classroom.grade()
    assert (classroom.rows()["ada"]["status"], classroom.scores()["ada"]) == ("needs-marking", 20)
    for student in ("ada", "bob"):
        classroom.mark(student, "why", 4)
    classroom.collect(ada=classroom.notebook(written="No idea."), bob=classroom.notebook(quiz="aa", written="Cheap."))
    assert "changed since, for: ada." in classroom.grade()
    assert "changed since, for: ada." in classroom.grade("--force")
    assert classroom.scores() == {"ada": 24, "bob": 34}
    classroom.mark("ada", "why", 1)
    assert "changed since" not in classroom.grade()
    assert (classroom.rows()["ada"]["status"], classroom.scores()["ada"]) == ("graded", 21)


def test_a_challenge_can_be_added_after_collection_but_marks_are_never_removed(classroom):
    classroom.collect(ada=classroom.notebook())
    classroom.grade()
    shutil.copytree(classroom.challenge, classroom.challenge.with_name("private"))
    lesson = classroom.root / "course/lessons/01-windows/lesson.md"
    lesson.write_text((before := lesson.read_text()) + "\n<!-- challenge: private -->\n")
    classroom.grade()
    assert (classroom.rows()["ada"]["score"], classroom.rows()["ada"]["max_score"]) == ("40", "55")
    lesson.write_text(before)
    classroom.grade()
    assert (classroom.rows()["ada"]["score"], classroom.rows()["ada"]["max_score"]) == ("20", "35")
    classroom.mark("ada", "why", 3)
    lesson.write_text(before.replace("<!-- written: why points=5 -->", ""))
    assert "your marks" in classroom.grade(status=1)


def test_a_grader_error_is_blank_stops_no_one_else_and_is_tried_again(classroom):
    checker = "def check(args, expected, actual):\n    return 7 if actual == ['a'] else actual == expected\n"
    (classroom.challenge / "checker.py").write_text(checker)
    classroom.collect(ada=classroom.notebook(), bob=classroom.notebook(classroom.minus_zero, quiz="aa"))
    assert "checker.py" in classroom.grade(status=1)
    assert classroom.scores() == {"ada": 20} and classroom.rows()["bob"]["status"] == "grader-error"
    assert classroom.sql(f"{CHALLENGE_ROWS} and auto_score is null") == [(1,)]
    assert "Held back bob" in classroom("return", "windows")
    assert "Graded 1 submission" in classroom.grade(status=1)
    (classroom.challenge / "checker.py").unlink()
    classroom.grade()
    assert classroom.scores() == {"ada": 20, "bob": 25}


def test_feedback_has_the_code_verdicts_advice_explanations_and_late_comments(classroom):
    classroom.collect(ada=classroom.notebook(classroom.minus_zero, quiz="ab", written="<script>alert(1)</script>"))
    classroom.grade()
    classroom.mark("ada", "why", 2, "Say more.")
    classroom("return", "windows")
    page = classroom.feedback("ada")
    for words in (
        "22 of 35",
        "last_turns",
        "Keeps none",
        "Minus zero is zero.",
        "Not so for two.",
        "Say more.",
        "Why keep",
    ):
        assert words in page
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page and "http" not in page.replace("http-equiv", "")


def test_the_versions_that_graded_are_recorded(classroom):
    from importlib.metadata import version

    classroom.collect(ada=classroom.notebook())
    classroom.grade()
    assert f"memcourse {version('memcourse')}" in classroom.sql("select record from memcourse_result")[0][0]


def test_names_stay_text_in_pages_and_spreadsheets(classroom):
    roster = "id,first_name,last_name\nada,=1+1,<img src=x onerror=alert(1)>\n"
    classroom("roster", classroom.download({"r.csv": roster}) / "r.csv")
    classroom.collect(ada=classroom.notebook())
    classroom.grade()
    classroom("report", "windows")
    for page in (classroom.feedback("ada"), (classroom.root / "reports/windows.html").read_text(encoding="utf-8")):
        assert "&lt;img src=x" in page and "<img" not in page
    assert classroom.rows()["ada"]["first_name"] == "'=1+1"
    assert "<" not in classroom.sql("select last_name from student where id = 'ada'")[0][0]
