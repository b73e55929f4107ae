"""Grades answers to one challenge. Every surface comes through here, so all give the same verdicts."""

from dataclasses import replace

from memgrader import feedback
from memgrader.answer import Answer
from memgrader.challenge import GENERATED_ID, GENERATED_NAME, WITHHELD_ID, Case, Challenge, Mistake
from memgrader.compare import first_difference
from memgrader.errors import GraderError
from memgrader.imports import job_for
from memgrader.job import Cell, Runner
from memgrader.judge import Judge, Judgement
from memgrader.results import CaseResult, ItemResult, Verdict, round_points
from memgrader.schedule import Schedule, Steps, run_steps

_MISTAKE_LIMIT_S = 2.0


def refusal(challenge: Challenge, answer: Answer) -> ItemResult:
    """The result of an answer with a `problem`. Nothing runs for it, so generated cases need not have been drawn."""
    if challenge.generator is not None:
        stand_in = Case(f"{GENERATED_ID}/0", GENERATED_NAME, [], None, hidden=True, generated=True)
        challenge = replace(challenge, cases=(*challenge.cases, stand_in), generator=None)
    judgement = Judgement(Verdict.ERROR if answer.attempted else Verdict.SKIPPED, 0, answer.problem)
    result = _result(challenge, {case.id: judgement for case in challenge.cases})
    return replace(result, attempted=answer.attempted, message=answer.problem)


class Grader:
    """Takes a challenge whose generated cases have been drawn (see `with_generated_cases`)."""

    def __init__(self, challenge: Challenge) -> None:
        if challenge.generator is not None:
            raise GraderError(f"{challenge.id}: its generated cases have not been drawn")
        self.challenge = challenge
        self._job = job_for(challenge)
        self._judge = Judge(challenge)
        self._symptoms: dict[str, object] = {}

    def grade(self, answer: Answer, runner: Runner) -> ItemResult:
        return run_steps(self.steps(answer), runner)

    def steps(self, answer: Answer) -> Steps[ItemResult]:
        """`grade`, for a caller that runs the jobs itself."""
        challenge = self.challenge
        if answer.problem:
            return refusal(challenge, answer)
        judged = yield from Schedule(replace(self._job, cells=answer.cells), challenge.cases, self._judge).steps()
        cases = {case.id: case for case in challenge.cases}
        made = []
        for mistake in challenge.mistakes:
            if (yield from self._makes(mistake, cases[mistake.case], judged.get(mistake.case))):
                made.append(mistake)
                found = judged[mistake.case]
                judged[mistake.case] = replace(found, message=f"{found.message}\nTip: {mistake.advice}")
        return replace(
            _result(challenge, judged),
            mistakes=tuple(mistake.name for mistake in made),
            advice=tuple(mistake.advice for mistake in made if cases[mistake.case].hidden),
        )

    def _makes(self, mistake: Mistake, case: Case, found: Judgement | None) -> Steps[bool]:
        """Whether the answer failed the mistake's case in the very way that the mistake does."""
        if found is None or found.symptom is None:
            return False
        if mistake.name not in self._symptoms:
            cells, limit_s = (Cell("the mistake", mistake.source),), min(self._job.limit_s, _MISTAKE_LIMIT_S)
            [outcome] = yield replace(self._job, cells=cells, calls=(case.args,), limit_s=limit_s)
            self._symptoms[mistake.name] = self._judge(case, outcome).symptom
        return first_difference(found.symptom, self._symptoms[mistake.name]) is None


def _result(challenge: Challenge, judged: dict[str, Judgement]) -> ItemResult:
    per_weight = challenge.points / challenge.total_weight
    rows = [(case, judged.get(case.id)) for case in challenge.cases if not case.generated]
    if generated := [case for case in challenge.cases if case.generated]:
        worst = min((judged[c.id] for c in generated if c.id in judged), key=lambda j: j.credit, default=None)
        rows.append((replace(generated[0], id=GENERATED_ID, weight=challenge.generated_weight), worst))
    results, earned = [], 0.0
    for case, judgement in rows:
        found = judgement or Judgement(Verdict.TIMEOUT, 0, feedback.gave_up(challenge, case))
        worth = case.weight * per_weight
        earned += worth * found.credit
        points = round_points(worth * found.credit), round_points(worth)
        message = "" if case.hidden else found.message
        results.append(CaseResult(case.id, case.name, case.hidden, found.verdict, *points, message))
    if challenge.withheld_weight:
        worth, message = round_points(challenge.withheld_weight * per_weight), "These are graded after hand-in."
        results.append(CaseResult(WITHHELD_ID, "Hidden cases", True, Verdict.SKIPPED, 0, worth, message))
    complete = all(result.verdict is Verdict.PASSED for result in results)
    return ItemResult(
        challenge.id, "challenge", challenge.title, round_points(earned), challenge.points, tuple(results), complete
    )
