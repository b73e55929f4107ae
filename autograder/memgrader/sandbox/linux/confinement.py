"""Puts the layers together: what the server prepares once, and what each child then does to itself."""

import ctypes
import os
import posix
import resource
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from memgrader.sandbox import launch, limits
from memgrader.sandbox.linux import landlock, namespaces, readable, scratch, seccomp
from memgrader.sandbox.linux.libc import call, prepared

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_CAPABILITIES_V3 = struct.pack("Ii", 0x20080522, 0)
_CAP_DAC_READ_SEARCH = 1 << 2


def succeeds(action: Callable[[], object]) -> bool:
    """Try something that cannot be undone, in a process that is then thrown away."""
    pid = os.fork()
    if pid == 0:
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def try_namespaces() -> None:
    namespaces.enter()
    namespaces.change_root(readable.Readable({os.devnull: True}))


def try_landlock() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    landlock.enforcer(landlock.make_ruleset([], None))()


class Confinement:
    """The layers that confine a child. The server makes it once its libraries are loaded.

    `mounted` says that the server has entered its namespaces.
    """

    def __init__(self, plan: readable.Readable, *, mounted: bool, landlocked: bool, temporary: str) -> None:
        self.layers = ["namespaces"] * mounted + ["Landlock"] * landlocked + ["seccomp"]
        self.brokered = not (mounted or landlocked)
        self._mounted = mounted
        last_layer = seccomp.Filter(files=not self.brokered).enforce
        self._steps: list[Callable[[], object]] = [
            prepared("capset", _CAPABILITIES_V3, _reading_only()),
            # The signal follows the thread that forked, which is the server's main one.
            prepared("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0),
        ]
        self._statm = os.open("/proc/self/statm", os.O_RDONLY)
        self._server = os.getpid()
        self.measure()
        with suppress(OSError):  # `prove` then fails
            call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _lower(resource.RLIMIT_CORE, 0)

        listings = readable.import_listings(plan)
        self.scratch: str | None = None
        if mounted:
            plan.spellings += [entry for entry in sys.path if os.path.realpath(entry) in listings]
            namespaces.change_root(plan)
            self.scratch = namespaces.SCRATCH
            if landlocked:  # the mounts already cover what is hidden, so a few rules do
                trees = [path for path, mark in plan.changes() if mark]
                self._steps.append(landlock.enforcer(landlock.make_ruleset(trees, os.path.dirname(self.scratch))))
        elif landlocked:
            trees, split = plan.whole_trees()
            listings |= split
            self.scratch = scratch.make(temporary)
            self._steps.append(landlock.enforcer(landlock.make_ruleset(trees, self.scratch)))
        self._steps.append(last_layer)
        _remember(listings)
        launch.use_scratch(self.scratch or "/nonexistent")
        self._untouched = self._scratch_state()

    def measure(self) -> None:
        """Take the server's present size as the baseline for the memory cap."""
        size = int(os.pread(self._statm, 100, 0).split()[0]) * resource.getpagesize()
        self._limits = (
            (resource.RLIMIT_AS, size + limits.MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        )

    def enforce(self) -> None:
        """Confine this process, for good."""
        for kind, value in self._limits:
            _lower(kind, value)
        for step in self._steps:
            step()
        if os.getppid() != self._server:  # it died too soon for the signal
            os._exit(1)

    def prove(self) -> None:
        """Confine this process, and raise unless that took effect."""
        self.enforce()
        attempts: list[Callable[[], object]] = [
            lambda: os.open("/proc/self/status", os.O_RDONLY),
            lambda: socket.socket(socket.AF_UNIX),
            lambda: os.kill(self._server, 0),
        ]
        for attempt in attempts:
            with suppress(OSError):
                attempt()
                raise RuntimeError("not confined")

    def clear_scratch(self) -> None:
        """Leave the next child nothing of the last one's."""
        if self.scratch and self._scratch_state() != self._untouched:
            if self._mounted:
                namespaces.renew_scratch()
            else:
                scratch.empty(self.scratch)
            self._untouched = self._scratch_state()

    def close(self) -> None:
        if self.scratch and not self._mounted:
            scratch.remove(self.scratch)

    def _scratch_state(self) -> object:
        return self.scratch and (os.stat(self.scratch).st_mtime_ns, os.listdir(self.scratch))


def _lower(kind: int, value: int) -> None:
    with suppress(ValueError):  # the host's own hard limit is lower still
        resource.setrlimit(kind, (value, value))


def _reading_only() -> bytes:
    """Capabilities for a child: none, except that root can still read libraries in another user's home."""
    held = ctypes.create_string_buffer(24)
    call("capget", _CAPABILITIES_V3, held)
    kept = struct.unpack("6I", held.raw)[0] & _CAP_DAC_READ_SEARCH
    return struct.pack("6I", kept, kept, 0, 0, 0, 0)


def _remember(listings: dict[str, list[str]]) -> None:
    """Let imports list folders that the kernel will not.

    Landlock's right to list a folder reaches everything below it, so it is withheld from one with a hidden part.
    """
    real_listdir: Callable[..., Any] = os.listdir

    def listdir(path: Any = ".") -> Any:
        try:
            return real_listdir(path)
        except PermissionError:
            if (names := listings.get(os.path.realpath(path))) is None:
                raise
            return list(names)

    for module in (os, posix):
        vars(module)["listdir"] = listdir
