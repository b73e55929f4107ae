import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from memcourse.authoring import scaffold
from memcourse.content.course import Course
from memgrader.errors import InputError


def contents(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_course_on_another_subject_is_made_checked_and_graded(memcourse, tmp_path):
    root, workspace = tmp_path / "text-basics", tmp_path / "workspace"
    memcourse("author", "new", "course", root)
    memcourse("author", "new", "lesson", "second", cwd=root / "lessons")
    memcourse("--course", root, "author", "new", "challenge", "words", "--lesson", "first-steps")

    shown = memcourse("author", "check", "--show", cwd=root).stdout
    assert "2 lessons and 2 challenges" in shown and "no complaints" in shown
    assert shown.count("s of CPU") == 4 and "├ output\n│ 4\n" in shown and "assert" not in shown
    assert "4 of 4 changes fail" in memcourse("author", "check", "--mutate", "words", cwd=root).stdout

    memcourse("--course", root, "init", workspace)
    path = workspace / "01-first-steps.ipynb"
    notebook = json.loads(path.read_text(encoding="utf-8"))
    [answer] = (cell for cell in notebook["cells"] if cell["id"] == "answer-long-words")
    answer["source"] += "\n    return [one for one in text.split() if not len(one) < shortest]"
    path.write_text(json.dumps(notebook))
    [graded] = json.loads(memcourse("--course", root, "grade", path, "--json").stdout)["submissions"]
    assert (graded["score"], graded["max_score"]) == (20, 50)


def test_the_check_reports_every_complaint_and_exits_1(memcourse, draft):
    draft.replace(draft.lesson, "minutes", "minuets")
    draft.replace(draft.challenge / "challenge.toml", "points", "pionts")
    shown = memcourse("author", "check", "--jobs", 1, cwd=draft.root, status=1).stdout
    assert 'Did you mean "minutes"?' in shown and 'Did you mean "points"?' in shown and "2 complaints" in shown


def test_new_outside_a_course_does_not_fall_back_on_the_bundled_one(memcourse, tmp_path):
    assert "not in a course" in memcourse("author", "new", "lesson", "extra", cwd=tmp_path, status=1).stderr


def test_a_copy_has_every_lesson_and_challenge(memcourse, draft, tmp_path):
    memcourse("--course", draft.root, "author", "new", "course", tmp_path / "mine", "--copy")
    assert contents(tmp_path / "mine") == contents(draft.root)
    memcourse("author", "new", "course", tmp_path / "ours", "--copy", cwd=tmp_path)
    assert "summarize-memory" in Course(tmp_path / "ours").challenge_folders


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda course: scaffold.new_course(course.root), "there already"),
        (lambda course: scaffold.new_course(course.root / "lessons" / "welcome.md"), "this is a file"),
        (lambda course: scaffold.copy_course(course, course.root), "there already"),
        (lambda course: scaffold.copy_course(course, course.root / "lessons" / "copy"), "inside the course"),
        (lambda course: scaffold.new_lesson(course, "first-steps"), "already"),
        (lambda course: scaffold.new_lesson(course, "long-words"), "already"),
        (lambda course: scaffold.new_lesson(course, "../Up"), "cannot be an id"),
        (lambda course: scaffold.new_challenge(course, "long-words"), "already"),
        (lambda course: scaffold.new_challenge(course, "first-steps-quiz"), "already"),
        (lambda course: scaffold.new_challenge(course, "more", "frist-steps"), 'Did you mean "first-steps"'),
    ],
)
def test_a_refusal_changes_nothing(draft, make, problem):
    before = contents(draft.root)
    with pytest.raises(InputError, match=problem):
        make(draft.course)
    assert contents(draft.root) == before


def test_new_does_not_write_into_an_installed_package(draft, tmp_path):
    installed = shutil.copytree(draft.root, tmp_path / "memcourse_content")
    with pytest.raises(InputError, match="installed package"):
        scaffold.new_challenge(Course(installed), "more")
    assert contents(installed) == contents(draft.root)


def test_many_scaffolds_and_awkward_ids_still_pass(draft):
    for name in ("class", "2-sum", "len", "words"):
        scaffold.new_challenge(draft.course, name)
    for number in range(12):
        scaffold.new_lesson(draft.course, f"part-{number}")
    assert draft.structure() == []
    assert draft.course.challenge("len").entry == "solve_len"


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_in_a_cell_stops_the_check_and_its_kernel(draft, tmp_path):
    started = tmp_path / "kernel-pid"
    draft.append(f"```python\nimport os, time\nopen('{started}', 'w').write(str(os.getpid()))\ntime.sleep(150)\n```")
    # A shell starts its background jobs with Ctrl-C ignored, and this test may be one.
    main = "import signal, memcourse.cli; signal.signal(2, signal.default_int_handler); memcourse.cli.main()"
    command = [sys.executable, "-c", main, "author", "check", "--jobs", "1"]
    with subprocess.Popen(command, cwd=draft.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as check:
        while check.poll() is None and not (started.exists() and started.read_text()):
            time.sleep(0.1)
        check.send_signal(signal.SIGINT)
        shown = check.communicate()[0]
    assert check.returncode != 0 and b"notebook" not in shown and b"Traceback" not in shown
    assert not psutil.pid_exists(int(started.read_text()))
