import pytest

from memgrader.answer import build_answer
from memgrader.challenge import Case, Challenge
from memgrader.generated import with_generated_cases
from memgrader.grader import Grader
from memgrader.sandbox import open_sandbox


class CountingRunner:
    """The real sandbox, with a record of the jobs that it was given."""

    def __init__(self, sandbox):
        self.sandbox, self.jobs = sandbox, []

    def run(self, job):
        self.jobs.append(job)
        return self.sandbox.run(job)


@pytest.fixture(scope="module")
def _real_sandbox():
    with open_sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def runner(_real_sandbox):
    return CountingRunner(_real_sandbox)


@pytest.fixture
def doubling():
    """Makes a challenge: `double(n)`, with two visible cases and two hidden ones."""

    def make(**settings):
        cases = (
            Case("one", "Doubles one", [1], 2),
            Case("two", "Doubles two", [2], 4),
            Case("big", "Doubles a big number", [7001], 14002, hidden=True),
            Case("negative", "Doubles a negative number", [-4], -8, hidden=True),
        )
        solution = "def double(n):\n    return 2 * n"
        return Challenge("doubling", "Doubling", "double", **{"cases": cases, "solution": solution, **settings})

    return make


@pytest.fixture
def grade(runner, doubling):
    def run(source, before=(), after=(), **settings):
        challenge = with_generated_cases(doubling(**settings), runner)
        runner.jobs.clear()
        return Grader(challenge).grade(build_answer(challenge, source, before, after), runner)

    return run
