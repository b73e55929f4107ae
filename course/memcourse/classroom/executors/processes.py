"""Starts and stops worker processes. This module is light, so that they can start before the command has loaded."""

import gc
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from memcourse.machine import cores
from memgrader.errors import GraderError

READY = "ready"
_WORK = "memcourse.classroom.executors.local:serve"
_STOP_S = 5.0
_spare: list["WorkerProcess"] = []


class WorkerProcess:
    """A process that loads the grading code, says READY, and then serves its pipe."""

    def __init__(self, *, forked: bool = False) -> None:
        """Fork only before there is anything to inherit, such as the class's lock or the progress bar's thread."""
        context: Any = multiprocessing.get_context("fork" if forked else "spawn")
        self.pipe: Connection
        try:
            self.pipe, theirs = context.Pipe()
            inherited = [self.pipe, *(other.pipe for other in _spare)] if forked else []
            self._process = context.Process(target=_run, args=(theirs, inherited), daemon=True)
            if not forked and sys.platform != "win32":
                resource_tracker.ensure_running()  # or it would start below, and unblock Ctrl-C
            with theirs, _sigint_blocked():
                self._process.start()
        except OSError as error:
            raise GraderError(
                f"a process to grade in could not be started ({error.strerror or error}). The system may be short of "
                "memory, or allow no more processes or open files. Close other programs and grade again, or use fewer "
                "processes with `memcourse class grade LESSON --jobs 1`. What was finished is kept."
            ) from error

    def send(self, *messages: object) -> None:
        with suppress(OSError):  # it has died, as the next `receive` will find
            for message in messages:
                self.pipe.send(message)

    def receive(self) -> object:
        """The process's next message, or None if it has died."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return None

    def interrupt(self) -> None:
        self._process.terminate()

    def stop(self, patience_s: float = _STOP_S) -> None:
        self.pipe.close()
        self._process.join(patience_s)
        self._process.kill()
        self._process.join()


def take_process() -> WorkerProcess:
    """A process that was given a head start, or else a new one."""
    return _spare.pop() if _spare else WorkerProcess()


@contextmanager
def head_start(workers: int) -> Iterator[None]:
    """Start up to so many workers, before the command has opened anything.

    On Linux the grading code is loaded once, here, and they are forks that share it. Elsewhere a fork is not safe, so
    one worker loads it on an idle core while the command does the same.
    """
    try:
        if workers and sys.platform == "linux":
            pkgutil.resolve_name(_WORK)
            gc.freeze()  # or each worker's first collection would copy all that they share
            for _ in range(min(workers, cores())):
                _spare.append(WorkerProcess(forked=True))
        elif workers and cores() > 1:
            _spare.append(WorkerProcess())
        yield
    finally:
        while _spare:
            _spare.pop().stop(patience_s=0)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Block Ctrl-C. A child inherits this, so a Ctrl-C while it is still importing prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(pipe: Connection, inherited: list[Connection]) -> None:
    for other in inherited:  # the command's ends, whose closing each worker must be able to notice
        other.close()
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN or blocked, which answers would inherit
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    serve = pkgutil.resolve_name(_WORK)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the sandbox is closed
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send(READY)
        serve(pipe)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
