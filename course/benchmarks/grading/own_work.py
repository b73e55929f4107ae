"""What the answers cost by themselves: the same jobs in this process, warm, with no fork and no sandbox.

The answers are the course's own solutions and mistakes, so they may run here.
"""

import gc
import time
from collections.abc import Sequence
from statistics import median

from assignment import Assignment
from synthetic import Student

from memgrader import channel, harness
from memgrader.answer import build_answer
from memgrader.grader import Grader
from memgrader.job import Job, Outcome

_STUDENTS, _PASSES = 10, 5


class _Unconfined:
    def __init__(self) -> None:
        self.cpu_s = 0.0
        gc.freeze()  # so that the answers are not charged for searching this process's libraries for garbage

    def run(self, job: Job) -> list[Outcome]:
        request, start = channel.encode_job(job), time.process_time()
        _, *lines = harness.serve(request)
        self.cpu_s += time.process_time() - start
        return list(map(channel.decode_outcome, lines, job.sent))


def of_jobs_s(jobs: Sequence[Job]) -> float:
    """The mean CPU time of the jobs, on a second pass."""
    for _ in range(2):
        runner = _Unconfined()
        for job in jobs:
            runner.run(job)
    return runner.cpu_s / len(jobs)


def of_submission_s(assignment: Assignment, everyone: Sequence[Student]) -> float:
    """The mean CPU time of the first students' answers, in the median of several passes after a first."""
    graders, sample = list(map(Grader, assignment.challenges)), everyone[:_STUDENTS]
    passes_s = []
    for _ in range(1 + _PASSES):
        runner = _Unconfined()
        for student in sample:
            for grader in graders:
                grader.grade(build_answer(grader.challenge, student.code(grader.challenge)), runner)
        passes_s.append(runner.cpu_s)
    return median(passes_s[1:]) / len(sample)
