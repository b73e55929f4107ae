import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from memcourse.content.course import Course
from memgrader.answer import build_answer
from memgrader.answer.layout import layout_of

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "grading"


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")
def test_the_benchmark_agrees_with_stock_nbgrader_and_stops_when_a_score_differs(tmp_path, monkeypatch):
    options = ["--work", "summarize-memory", "--mix", "fifth-wrong", "--submissions", "2", "--runs", "1"]
    command = [sys.executable, BENCHMARK, "compare", *options, "--keep", tmp_path / "kept"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "2 scores agree" in done.stdout

    monkeypatch.syspath_prepend(BENCHMARK)
    synthetic, agreement = map(importlib.import_module, ("synthetic", "agreement"))
    place, everyone = tmp_path / "kept/summarize-memory/fifth-wrong", synthetic.students(2, "fifth-wrong")
    ours, theirs = (synthetic.read_scores(place / grader / "grades.csv") for grader in ("memcourse-1", "nbgrader"))
    assert 0 < theirs["s00001"] < theirs["s00000"] == 20
    assert list(place.glob("nbgrader/feedback/s00001/*/*.html"))
    for altered in (theirs | {"s00001": theirs["s00001"] + 0.1}, {"s00000": 20}):
        with pytest.raises(SystemExit, match="disagree: s00001"):
            agreement.check_agreement(everyone, ours, altered)
    with pytest.raises(SystemExit, match="s00001, whose answers are wrong"):
        agreement.check_deserved(everyone, ours | {"s00001": 20}, 20)


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")
def test_another_release_makes_and_grades_its_own_copy_of_the_same_class(tmp_path):
    other, log = tmp_path / "other", tmp_path / "log"
    other.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec "{sys.executable}" -m memcourse "$@"\n')
    other.chmod(0o755)
    options = ["--work", "summarize-memory", "--mix", "scratch", "--submissions", "2", "--runs", "1"]
    command = [sys.executable, BENCHMARK, "release", "--command", other, *options, "--keep", tmp_path / "kept"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "2 scores agree" in done.stdout, done.stderr
    # Whether a target is met depends on the machine, so only its effect on the status is checked.
    assert f"at most 1.5 times as long: {'MISSED' if done.returncode else 'met'}" in done.stdout
    assert re.findall(r"\bclass (\w+)", log.read_text()) == ["init", "release", "grade", "export"]
    ours, theirs = (
        [path.read_text() for path in sorted(tmp_path.glob(f"kept/*/scratch-{side}/submitted/*/*/*.ipynb"))]
        for side in ("this", "other")
    )
    assert ours == theirs
    assert [notebook.count('"id": "scratch-') for notebook in ours] == [5, 5]


def test_each_students_scratch_work_is_their_own_and_one_cell_of_it_raises(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARK)
    solution = (BENCHMARK.parents[2] / "challenges/summarize-memory/solution.py").read_text()
    everyones = [importlib.import_module("scratch").scratch_cells(student) for student in range(50)]
    assert len(set(map(str, everyones))) == 50
    for above, below in everyones:
        names, raised = {}, []
        for cell in (*above, solution, *below):
            try:
                exec(cell, names)
            except (KeyError, NameError, TypeError):
                raised.append(cell)
        assert len(raised) == 1, raised


@pytest.mark.parametrize("name", ["summarize-memory", "running-summary", "summarizing-agent"])
def test_only_the_class_of_look_alikes_has_answers_that_can_share_a_run(monkeypatch, name):
    monkeypatch.syspath_prepend(BENCHMARK)
    synthetic, challenge = importlib.import_module("synthetic"), Course().challenge(name)
    for mix in synthetic.MIXES:
        sources = {student.code(challenge) for student in synthetic.students(40, mix)}
        programs = {layout_of(build_answer(challenge, source).cells[-1].source).meaning for source in sources}
        assert (len(sources), len(programs)) == (40, synthetic.PROGRAMS if mix == "alike" else 40), mix
