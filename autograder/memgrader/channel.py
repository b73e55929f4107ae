"""The wire format between grader and child: one JSON job in, lines of JSON out.

The child first sends STARTED or a fault, before any of the answer has run, so that line can be believed. The answer
can write the later ones itself, which gains it nothing: they carry values, and anything malformed is a failed call.
"""

import json
import math
from typing import Any

from memgrader.errors import GraderError
from memgrader.job import Cell, DataFile, Ending, Job, Outcome, Replay, ReplayStep, Whole
from memgrader.plain import MAX_DEPTH

MAX_LINE_BYTES = 1_000_000
MAX_TEXT = 2_000
STARTED = b"started"
AS_SENT = True
"""Stands on the wire for arguments that a call has left just as they were."""

_FROM_CHILD = {e.value: e for e in Ending if e not in (Ending.CPU, Ending.WALL, Ending.DIED)}
_AS_ROUND = bytes.maketrans(b"[]{}", b"()()")
_ALL_BUT_BRACKETS_AND_QUOTES = bytes(set(range(256)) - set(b'[]{}"'))
_JOB_ENCODER = json.JSONEncoder(default=lambda value: list(vars(value).values()), check_circular=False)
GARBLED = Outcome(Ending.DIED, detail="it wrote over the grader's result channel")


def encode_job(job: Job) -> bytes:
    fields = [job.cells, job.entry, job.calls, job.limit_s, job.driver, job.echo_args, job.allowed, job.replay]
    return _JOB_ENCODER.encode([*fields, job.data, job.tests]).encode()


def decode_job(data: bytes) -> Job:
    cells, entry, calls, limit_s, driver, echo_args, allowed, replay, files, tests = json.loads(data)
    if replay:
        steps, total_s, own, whole = replay
        whole = whole and Whole(whole[0], tuple(whole[1]), whole[2])
        replay = Replay(tuple(ReplayStep(*step) for step in steps), total_s, tuple(Cell(*file) for file in own), whole)
    cells, allowed = tuple(Cell(*cell) for cell in cells), None if allowed is None else tuple(allowed)
    files, tests = tuple(DataFile(*file) for file in files), tuple(Cell(*file) for file in tests)
    return Job(
        cells, entry, tuple(calls), limit_s, driver, echo_args, allowed=allowed, replay=replay, data=files, tests=tests
    )


def encode_fault(text: str) -> bytes:
    return json.dumps(text[-MAX_TEXT:]).encode()


def expect_started(line: bytes) -> None:
    """Check the child's first line."""
    if line != STARTED:
        raise GraderError(f"the challenge could not be started: {line[:MAX_TEXT].decode(errors='replace')}")


def encode_outcome(outcome: Outcome) -> bytes:
    """Encode an outcome as one line, without its newline."""
    texts = [text[:MAX_TEXT] for text in (outcome.detail, outcome.trace, outcome.printed)]
    try:
        line = json.dumps([outcome.ending, outcome.value, outcome.args_after, *texts]).encode()
    except ValueError:  # an integer of thousands of digits
        return encode_outcome(Outcome(Ending.TOO_LARGE))
    return line if len(line) <= MAX_LINE_BYTES else encode_outcome(Outcome(Ending.TOO_LARGE))


def decode_outcome(line: bytes, sent: object = None) -> Outcome:
    """Read an untrusted line about the call whose arguments were `sent`. Never raises."""
    if len(line) > MAX_LINE_BYTES:
        return Outcome(Ending.TOO_LARGE)
    try:
        fields = _STRICT.decode(line.decode())
        ending, value, args_after, *texts = fields
        detail, trace, printed = [text[:MAX_TEXT] for text in texts if type(text) is str]
        if _may_be_too_deep(line):
            _check_depth([value, args_after])
        return Outcome(
            _FROM_CHILD[ending], value, sent if args_after is AS_SENT else args_after, detail, trace, printed
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        return GARBLED


def _refuse(text: str) -> Any:
    raise ValueError(text)


def _finite(text: str) -> float:
    number = float(text)
    return number if math.isfinite(number) else _refuse(text)


_STRICT = json.JSONDecoder(parse_constant=_refuse, parse_float=_finite)


def _may_be_too_deep(line: bytes) -> bool:
    """Rule out deep nesting from the brackets alone, which is far quicker than walking the value."""
    if line.count(b"[") + line.count(b"{") <= MAX_DEPTH:
        return False
    brackets = line.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_AS_ROUND, _ALL_BUT_BRACKETS_AND_QUOTES)
    brackets = b"".join(brackets.split(b'"')[::2])  # those inside strings do not count
    for _ in range(MAX_DEPTH):
        brackets = brackets.replace(b"()", b"")  # takes off the innermost level
    return bool(brackets)


def _check_depth(level: list[Any]) -> None:
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for item in level
            for inner in (item.values() if type(item) is dict else item if type(item) is list else ())
            if type(inner) in (dict, list)
        ]
        if not level:
            return
    raise ValueError("nested too deep")
