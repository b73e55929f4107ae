"""Decides which cases run in which child, and for how long, so that no case fails because of another.

Nothing here runs anything. A schedule is a generator that yields jobs and is sent their outcomes, which lets the
same rules drive a sandbox and a browser's worker.
"""

import json
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import TypeVar

from memgrader.challenge import Case
from memgrader.job import Ending, Job, Outcome, Runner
from memgrader.judge import Judgement
from memgrader.results import Verdict

T = TypeVar("T")
Steps = Generator[Job, list[Outcome], T]

EXPIRED = (Ending.CPU, Ending.WALL)
_SHORTEST_SLICE_S = 0.05
_FULL_RUNS_BEFORE_GIVING_UP = 2


def run_steps(steps: Steps[T], runner: Runner) -> T:
    try:
        job = next(steps)
        while True:
            job = steps.send(runner.run(job))
    except StopIteration as stop:
        result: T = stop.value
        return result


class Schedule:
    """One answer's way through a challenge's cases."""

    def __init__(self, job: Job, cases: Sequence[Case], judge: Callable[[Case, Outcome], Judgement]) -> None:
        self._job, self._cases, self._judge = job, cases, judge
        # The slices add up to half of one full limit. The generated cases get one between them.
        slices = 1 + sum(not case.generated for case in cases)
        self._slice_s = min(job.limit_s, max(_SHORTEST_SLICE_S, job.limit_s / (2 * slices)))
        self._judged: dict[str, Judgement] = {}
        self._unfinished: list[Case] = []
        self._any_finished = False
        self._generated_failed = False

    def steps(self) -> Steps[dict[str, Judgement]]:
        """Judgements by case id.

        Left out are generated cases after one has failed, and what remained when nothing at all would finish.
        """
        # Apart, or an answer could echo a hidden argument in a visible case.
        yield from self._first_slice([case for case in self._cases if not case.hidden])
        yield from self._first_slice([case for case in self._cases if case.hidden])
        yield from self._full_limit()
        return self._judged

    def _first_slice(self, queue: list[Case]) -> Steps[None]:
        while queue:
            outcomes = yield self._job_for(queue, self._slice_s)
            ran, queue = queue[: len(outcomes)], queue[len(outcomes) :]
            for position, (case, outcome) in enumerate(zip(ran, outcomes, strict=True)):
                if not self._is_moot(case):
                    yield from self._take(case, outcome, shared=position > 0)
            if any(case.generated for case in self._unfinished):
                self._unfinished += [case for case in queue if case.generated]
                queue = [case for case in queue if not case.generated]
            queue = [case for case in queue if not self._is_moot(case)]

    def _take(self, case: Case, outcome: Outcome, shared: bool) -> Steps[None]:
        if outcome.ending in EXPIRED:
            self._unfinished.append(case)
            return
        judgement = self._judge(case, outcome)
        if shared and judgement.verdict is not Verdict.PASSED:
            [alone] = yield self._job_for([case], self._slice_s)
            yield from self._take(case, alone, shared=False)
        else:
            self._settle(case, outcome, judgement)

    def _full_limit(self) -> Steps[None]:
        expiries = 0
        for case in self._likeliest_first():
            if not self._any_finished and expiries >= _FULL_RUNS_BEFORE_GIVING_UP:
                return
            if self._is_moot(case):
                continue
            [outcome] = yield self._job_for([case], self._job.limit_s)
            if outcome.ending is Ending.WALL:  # perhaps the machine stalled, not the answer
                expiries += 1
                [outcome] = yield self._job_for([case], self._job.limit_s)
            expiries += outcome.ending in EXPIRED
            self._settle(case, outcome, self._judge(case, outcome))

    def _likeliest_first(self) -> list[Case]:
        """A middling case, then the rest from small to large: the best chance to tell slow from endless."""
        listed = sorted((c for c in self._unfinished if not c.generated), key=lambda case: len(json.dumps(case.args)))
        if listed:
            listed.insert(0, listed.pop(len(listed) // 2))
        return listed + [case for case in self._unfinished if case.generated]

    def _settle(self, case: Case, outcome: Outcome, judgement: Judgement) -> None:
        self._judged[case.id] = judgement
        self._any_finished |= outcome.ending not in EXPIRED
        self._generated_failed |= case.generated and not judgement.credit

    def _is_moot(self, case: Case) -> bool:
        return case.generated and self._generated_failed

    def _job_for(self, cases: Sequence[Case], limit_s: float) -> Job:
        return replace(self._job, calls=tuple(case.args for case in cases), limit_s=limit_s)
