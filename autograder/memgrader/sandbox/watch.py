"""Reads a child's results and holds each call to its limits, from outside, on every back end."""

import signal
import time
from collections import deque
from dataclasses import replace
from typing import Protocol

from memgrader import channel
from memgrader.errors import GraderError
from memgrader.job import Ending, Job, Outcome
from memgrader.sandbox import limits

_LONGEST_TICK_S = 0.02
_SHORTEST_TICK_S = 0.002


class LostError(GraderError):
    """The child or its server went away through no act of the answer, so the job is worth running again."""


class Child(Protocol):
    """A process that has been sent a job."""

    def read(self, timeout_s: float) -> bytes:
        """What it has written, or nothing if it wrote nothing in that time."""

    def cpu_s(self) -> float: ...

    def idleness(self) -> float:
        """How much of the last moment to count as spent waiting of its own accord, from 0 to 1."""

    def stopped(self) -> Outcome | None:
        """How it ended, if it is gone and all it wrote has been read, or if it broke a limit other than time."""


def longest_wait_s(limit_s: float) -> float:
    """The clock time after which a call ends whatever it is waiting for."""
    return 60 + 30 * limit_s


def collect(child: Child, job: Job, first: bytes | None = None) -> list[Outcome]:
    """Follow `child` through `job`, after checking that its `first` line is the one given."""
    lines = Lines(child)
    if first is not None and (line := lines.trusted()) != first:
        raise GraderError(f"the sandbox could not confine the answer: {line.decode(errors='replace')}")
    channel.expect_started(lines.trusted())
    outcomes: list[Outcome] = []
    replay, spent_s = job.replay, 0.0
    started_s = lines.spent_s() if replay else 0
    for limit_s, sent in zip(job.limits_s, job.sent, strict=True):
        if replay and len(outcomes) < len(replay.steps):
            result = lines.next(limit_s) if spent_s < replay.total_s else Outcome(Ending.CPU)
            spent_s = lines.spent_s() - started_s
            outcomes.append(replace(_outcome(result), spent_s=spent_s))
        else:
            result = lines.next(limit_s)
            outcomes.append(_outcome(result, sent))
        # After a garbled line, the later ones can no longer be matched to their calls.
        if isinstance(result, Outcome) or outcomes[-1].ending is Ending.DIED:
            break
    return outcomes


def _outcome(result: bytes | Outcome, sent: object = None) -> Outcome:
    return result if isinstance(result, Outcome) else channel.decode_outcome(result, sent)


class Lines:
    """A child's output, a line at a time."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._whole: deque[bytes] = deque()
        self._partial = bytearray()
        self._inspected = time.monotonic()
        self._idle_s = 0.0

    def spent_s(self) -> float:
        """The time that the child has spent computing, or waiting of its own accord."""
        return self._child.cpu_s() + self._idle_s

    def trusted(self) -> bytes:
        """A line from before the answer runs. Its absence cannot be the answer's doing."""
        line = self.next(limits.START_S)
        if not isinstance(line, Outcome):
            return line
        if line.ending is Ending.DIED:
            raise LostError(f"the sandbox's process ended before the answer began: {line.detail}")
        raise GraderError(f"the challenge's libraries or driver passed the {line.ending} limit while loading")

    def next(self, limit_s: float) -> bytes | Outcome:
        """The next line, or the outcome of a child that must be stopped instead."""
        if self._whole:
            return self._whole.popleft()
        tick_s = max(_SHORTEST_TICK_S, min(_LONGEST_TICK_S, limit_s / 10))
        cpu_at_start = self._child.cpu_s()
        looked = time.monotonic()
        # Calls that are each over within a tick must not escape the other limits.
        if looked - self._inspected > _LONGEST_TICK_S and (ending := self._inspect()):
            return ending
        idle_at_start, clock_s = self._idle_s, 0.0
        while True:
            self._fill(tick_s)
            if self._whole:
                return self._whole.popleft()
            if len(self._partial) > channel.MAX_LINE_BYTES:
                return Outcome(Ending.TOO_LARGE)
            now = time.monotonic()
            if now - looked < tick_s:
                continue
            # A long gap means that the grader itself was held up, which says nothing about the child.
            step_s, looked = min(now - looked, 3 * tick_s), now
            clock_s += step_s
            self._idle_s += step_s * self._child.idleness()
            cpu_s, idle_s = self._child.cpu_s() - cpu_at_start, self._idle_s - idle_at_start
            ending = self._inspect() or _overtime(cpu_s, idle_s, clock_s, limit_s)
            if ending is not None:
                # The call may have finished just before those readings, which would then include the next one.
                while self._fill(0) and not self._whole and len(self._partial) <= channel.MAX_LINE_BYTES:
                    pass
                return self._whole.popleft() if self._whole else ending

    def _inspect(self) -> Outcome | None:
        self._inspected = time.monotonic()
        return self._child.stopped()

    def _fill(self, timeout_s: float) -> bool:
        data = self._child.read(timeout_s)
        self._partial += data
        if b"\n" in data:
            *whole, rest = bytes(self._partial).split(b"\n")
            self._whole += whole
            self._partial = bytearray(rest)
        return bool(data)


def _overtime(cpu_s: float, idle_s: float, clock_s: float, limit_s: float) -> Outcome | None:
    if cpu_s > limit_s:
        return Outcome(Ending.CPU)
    # Idleness is sampled, so a little of it must not tip a call that is nearly all computing.
    if (idle_s > limit_s / 2 and cpu_s + idle_s > limit_s) or clock_s > longest_wait_s(limit_s):
        return Outcome(Ending.WALL)
    return None


def death(status: int) -> Outcome:
    """The outcome for an exit status, which is negative for a signal."""
    if status >> 28 == 0xC:  # how Windows reports a crash
        return Outcome(Ending.DIED, detail=f"it crashed Python (Windows error {status:#x})")
    if status >= 0:
        return Outcome(Ending.DIED, detail=f"it ended its own process, with exit status {status}")
    if -status == getattr(signal, "SIGXCPU", None):
        return Outcome(Ending.CPU)
    return Outcome(Ending.DIED, detail=f"it crashed Python ({signal.strsignal(-status) or f'signal {-status}'})")
