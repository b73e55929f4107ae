"""Grades an answer in the page.

As on the host, one side holds the expected values and decides (`Grading`), and the other only runs code (`run_job`).
"""

import json
import os
import signal
import sys
from dataclasses import asdict

from memcourse.notebooks.document import Document, NotebookCell
from memcourse.notebooks.extraction import find_answer
from memgrader import channel, harness
from memgrader.challenge import Challenge
from memgrader.grader import Grader
from memgrader.job import Ending, Outcome
from memgrader.report import FAILED_MARK, MARKS, VERDICT_WORDS


class Grading:
    """One answer's grading. Each method returns JSON: the next job to run, or the result."""

    def __init__(self, challenge: str, cells: str) -> None:
        """`cells` is all the code in the page. The answer is found in it as it would be in the downloaded notebook."""
        loaded, page = Challenge.from_json(challenge), json.loads(cells)
        self._cells = tuple(NotebookCell(cell["label"], cell["source"], item=cell["item"]) for cell in page)
        self._given = {cell["label"] for cell in page if cell["given"]}
        self._found = find_answer(Document("", self._cells), loaded, self._given)
        self._steps = Grader(loaded).steps(self._found.answer)
        self._sent: list[object] = []

    def start(self) -> str:
        return self._advance(None)

    def resume(self, reply: str) -> str:
        """Go on from a job's `reply`: the `lines` that it sent, and how it `stopped` if that was before its end."""
        ran = json.loads(reply)
        started, *lines = [line.encode() for line in ran["lines"]] or [b"Python stopped before the answer ran"]
        channel.expect_started(started)
        outcomes = list(map(channel.decode_outcome, lines, self._sent))
        if len(outcomes) < len(self._sent):
            outcomes.append(Outcome(Ending(ran["stopped"] or Ending.DIED), detail="Python stopped"))
        return self._advance(outcomes)

    def _advance(self, outcomes: list[Outcome] | None) -> str:
        try:
            job = next(self._steps) if outcomes is None else self._steps.send(outcomes)
        except StopIteration as stop:
            result = asdict(stop.value)
            for case in result["cases"]:
                case.update(mark=MARKS.get(case["verdict"], FAILED_MARK), words=VERDICT_WORDS[case["verdict"]])
            result["notes"] = [*self._found.notes, *result["notes"]]
            return json.dumps({"result": result, "uses": self._uses(stop.value.replayed)})
        limits_ms = [limit_s * 1000 for limit_s in job.limits_s]
        self._sent = job.sent
        return json.dumps({"job": channel.encode_job(job).decode(), "limitsMs": limits_ms})

    def _uses(self, replayed: bool) -> dict[str, list[str]]:
        """The other code that the verdicts rest on, `before` the answer and `after` it."""
        labels = [cell.label for cell in self._cells]
        used = {cell.label for cell in self._found.answer.cells} | (set(labels) - self._given if replayed else set())
        answer = self._found.cell
        at = labels.index(answer.label) if answer and answer.label in labels else len(labels)
        sides = {"before": self._cells[:at], "after": self._cells[at + 1 :]}
        return {side: [cell.source for cell in cells if cell.label in used] for side, cells in sides.items()}


def prepare_to_run() -> None:
    # The worker sends this signal at a call's deadline. An exception could be caught by the answer; an exit cannot.
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    sys.path[:] = filter(None, sys.path)  # Pyodide puts the working folder first


def run_job(request: str, results: str) -> None:
    """Run the job in the file `request`, writing its lines to the device `results`."""
    with open(request, "rb") as job, open(results, "wb", buffering=0) as device:
        for line in harness.serve(job.read()):
            device.write(line)
