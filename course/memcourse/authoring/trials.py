"""Tries code on a challenge's cases, and tells its author everything, of hidden cases too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memgrader.answer import ANSWER_LABEL
from memgrader.challenge import Case, Challenge
from memgrader.imports import job_for
from memgrader.job import Cell, Ending, Outcome, Runner
from memgrader.judge import Judge, Judgement
from memgrader.results import Verdict


class Trials:
    """Takes a challenge whose generated cases have been drawn.

    Cases share a child, and a failure is not confirmed in one of its own, which makes this far quicker than grading
    for code that is meant to fail.
    """

    def __init__(self, challenge: Challenge, runner: Runner) -> None:
        self.challenge, self.runner = challenge, runner
        self.judge = Judge(challenge)
        self.listed = [case for case in challenge.cases if not case.generated]
        self.generated = [case for case in challenge.cases if case.generated]
        self._job = job_for(challenge)

    def outcomes(
        self, source: str, cases: Sequence[Case], limit_s: float | None = None
    ) -> Iterator[tuple[Case, Outcome]]:
        job = replace(self._job, cells=(Cell(ANSWER_LABEL, source),), limit_s=limit_s or self._job.limit_s)
        while cases:
            outcomes = self.runner.run(replace(job, calls=tuple(case.args for case in cases)))
            if outcomes[-1].ending is Ending.WALL:  # perhaps the machine stalled, not the code
                outcomes[-1:] = self.runner.run(replace(job, calls=(cases[len(outcomes) - 1].args,)))
            yield from zip(cases, outcomes, strict=False)
            cases = cases[len(outcomes) :]

    def first_failure(
        self, source: str, cases: Sequence[Case], limit_s: float | None = None
    ) -> tuple[Case, Judgement] | None:
        judged = self._judged(source, cases, limit_s)
        return next(((case, found) for case, found in judged if found.verdict is not Verdict.PASSED), None)

    def share(self, source: str) -> float:
        """The part of the points that the code earns."""
        earned = sum(case.weight * self.judge(case, one).credit for case, one in self.outcomes(source, self.listed))
        lowest = 1.0 if self.generated else 0.0
        for _, found in self._judged(source, self.generated):
            if not (lowest := min(lowest, found.credit)):
                break
        return (earned + lowest * self.challenge.generated_weight) / self.challenge.total_weight

    def _judged(
        self, source: str, cases: Sequence[Case], limit_s: float | None = None
    ) -> Iterator[tuple[Case, Judgement]]:
        """In growing batches, so that a caller who stops early has paid for little more than it saw."""
        size = 2
        while cases:
            for case, outcome in self.outcomes(source, cases[:size], limit_s):
                yield case, self.judge(case, outcome)
            cases, size = cases[size:], size * 4
