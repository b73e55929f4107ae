"""A worker process of the check. This module is light, so that `start` runs before any library is imported."""

import signal
from collections.abc import Callable
from pathlib import Path

from memcourse.authoring.report import CheckReport
from memcourse.content.course import Course
from memcourse.slow_imports import block_slow_imports

Check = Callable[[Course], CheckReport]

_interrupted = False


def start() -> None:
    block_slow_imports()
    signal.signal(signal.SIGINT, _note_interrupt)


def run(task: Check, root: Path) -> CheckReport:
    """Run one check. After Ctrl-C this refuses those that were already queued, which the pool cannot cancel."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if _interrupted:
            raise KeyboardInterrupt
        return task(Course(root))
    except KeyboardInterrupt:
        _note_interrupt()
        raise
    finally:
        signal.signal(signal.SIGINT, _note_interrupt)


def _note_interrupt(*_: object) -> None:
    global _interrupted
    _interrupted = True
