"""A fork server's child is sent bytecode. That must change no outcome, and must cost the grader little."""

import subprocess
import sys

import pytest

from memgrader import channel, harness
from memgrader.job import Cell, Ending, Job, Replay
from memgrader.sandbox.linux.bytecode import bytecode_for

CELLS = {
    "a statement that raises": (["x = 1 / 0\ndef f(): return 1"], Ending.RETURNED),
    "a name that was never bound": (["x = 1 / 0", "def f():\n\n    return x"], Ending.RAISED),
    "an earlier cell's future import": (
        ["from __future__ import annotations", "def f(x: Missing = 1): return f.__annotations__"],
        Ending.RETURNED,
    ),
    "await at the top": (["await nothing()\ndef f(): return 1"], Ending.RETURNED),
    "a warning from the compiler": (["def f(): return 1 is 1"], Ending.RETURNED),
    "constants": (["def f(): return ['\\ud800é', -0.0, 10**30, 1j, 'a' in {'a', 'b'}]"], Ending.RETURNED),
}


def job_of(*sources, **settings):
    return Job(tuple(Cell(f"cell {at}", source) for at, source in enumerate(sources, 1)), "f", ([], []), 5, **settings)


@pytest.mark.parametrize(("sources", "ending"), CELLS.values(), ids=CELLS)
def test_bytecode_gives_what_the_source_gives(sources, ending, confined, recwarn):
    job = job_of(*sources)
    assert bytecode_for(job)
    assert not recwarn
    _, *lines = harness.serve(channel.encode_job(job))
    outcomes = confined.run(job)
    assert outcomes == list(map(channel.decode_outcome, lines))
    assert [outcome.ending for outcome in outcomes] == [ending] * 2


@pytest.mark.parametrize(
    "job",
    [
        job_of("try: pass\nfinally: pass"),
        job_of("x = " + "+".join(["'a' * 4096"] * 100)),
        job_of("def f(:"),
        job_of("%time x = 1"),
        job_of("x = " + "+".join(["y"] * 50_000)),
        job_of("import numpy", allowed=()),
        job_of("x = 1", replay=Replay((), 1)),
    ],
    ids=["finally", "large constants", "a syntax error", "a magic", "too deep", "the import rule", "a replay"],
)
def test_the_child_compiles_what_is_not_plain(job):
    assert bytecode_for(job) == b""


def test_a_grader_without_assertions_keeps_the_answers():
    program = (
        "from memgrader.job import Cell, Job\nfrom memgrader.sandbox import open_sandbox\n"
        "with open_sandbox() as sandbox:\n"
        "    print(sandbox.run(Job((Cell('c', 'def f(): assert 0, f.__name__'),), 'f', ([],), 5))[0].detail)"
    )
    assert subprocess.check_output([sys.executable, "-O", "-c", program], text=True) == "AssertionError: f\n"
