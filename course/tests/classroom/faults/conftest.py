"""Faults at a quick size, or at their full one with MEMCOURSE_TEST_LONG=1."""

import ctypes
import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

_PR_SET_CHILD_SUBREAPER = 36


@pytest.fixture(autouse=True)
def _linux_only():
    if sys.platform != "linux":
        pytest.skip("the faults are made by Linux's own means")


@pytest.fixture(scope="session")
def size():
    return lambda quick, long: long if os.environ.get("MEMCOURSE_TEST_LONG") == "1" else quick


@pytest.fixture
def class_of(new_classroom, monkeypatch):
    """Makes a class whose answers all differ, and says what each student should get. Every `wrong`th has a mistake."""
    monkeypatch.delenv("MEMCOURSE_EXCHANGE", raising=False)

    def make(students, wrong=3):
        classroom, scores = new_classroom(), {}
        for number in range(students):
            student, errs, takes_quiz = f"s{number:04}", wrong and number % wrong == 0, number % 2
            code = classroom.minus_zero if errs else classroom.right
            code = code.replace("    return", f"    sum(range({20_000 + number}))\n    return")
            folder = classroom.root / "submitted" / student / "windows"
            folder.mkdir(parents=True)
            (folder / "01-windows.ipynb").write_text(json.dumps(classroom.notebook(code, "aa" * takes_quiz)))
            scores[student] = (15 if errs else 20) + 10 * takes_quiz
        return classroom, scores

    return make


@pytest.fixture
def whole_results():
    """Checks that the gradebook is sound and holds all of a student's result or none. Returns the scores in it."""

    def check(classroom):
        assert classroom.sql("pragma integrity_check") == [("ok",)]
        assert classroom.sql("pragma foreign_key_check") == []
        rows = classroom.sql(
            "select student_id, count(grade.id), total(auto_score) from submitted_assignment as work "
            "left join submitted_notebook as notebook on notebook.assignment_id = work.id "
            "left join grade on grade.notebook_id = notebook.id group by work.id order by student_id"
        )
        recorded = classroom.sql("select student_id from memcourse_result order by student_id")
        assert [row[:2] for row in rows] == [(student, 3) for (student,) in recorded]
        assert all(classroom.feedback(student).rstrip().endswith("</html>") for (student,) in recorded)
        return {student: score for student, _, score in rows}

    return check


class Run(psutil.Popen):
    """The real `class grade`, in a process group of its own. `first` is code to run before its workers fork."""

    def __init__(self, classroom, *options, first=""):
        program = ["-c", f"{first}\nfrom memcourse.cli import main\nmain()"] if first else ["-m", "memcourse"]
        command = [sys.executable, *program, "class", "grade", "windows", "--jobs", "2", *options]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        super().__init__(command, cwd=classroom.root, start_new_session=True, **pipes)
        self.folder = classroom.root

    def until(self, condition):
        """Or until the run has ended."""
        deadline = time.monotonic() + 300
        while self.poll() is None and not condition():
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def until_graded(self, students):
        self.until(lambda: len(list(self.folder.glob("feedback/s*"))) >= students)

    def finish(self, timeout=300):
        said = self.communicate(timeout=timeout)[0]
        assert "Traceback" not in said, said
        return said


@pytest.fixture
def start():
    runs = []
    yield lambda *args, **named: runs.append(Run(*args, **named)) or runs[-1]
    for run in runs:
        if run.poll() is None:
            run.kill()


@pytest.fixture
def survivors():
    """What is still running after a while. Orphans come to this process, so none is missed, whatever its group."""

    def running(before):
        for process in set(psutil.Process().children(recursive=True)) - before:
            with suppress(psutil.NoSuchProcess, ChildProcessError):
                if process.status() != psutil.STATUS_ZOMBIE:
                    yield process.pid, process.cmdline()
                else:
                    os.waitpid(process.pid, os.WNOHANG)

    def after_a_while(before):
        deadline = time.monotonic() + 60
        while (left := list(running(before))) and time.monotonic() < deadline:
            time.sleep(0.05)
        return left

    prctl = ctypes.CDLL(None).prctl
    assert prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    yield after_a_while
    prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
