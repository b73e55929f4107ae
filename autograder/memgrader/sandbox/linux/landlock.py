"""Landlock: the kernel refuses every file but those listed. The first ABI (Linux 5.13) is enough."""

import os
import stat
import struct
from collections.abc import Callable, Iterable

from memgrader.sandbox.linux.libc import call, prepared

# These three have the same numbers on every architecture that runs Python's wheels.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_SCRATCH = _READ | _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_FOR_FILES = _READ_FILE | _WRITE_FILE | _TRUNCATE


def version() -> int:
    """The ABI that the kernel offers, or 0."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def make_ruleset(readable: Iterable[str], scratch: str | None) -> int:
    """A descriptor for `enforcer`. The server builds it once, for all its children."""
    handled = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    ruleset = call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path in readable:
        _allow(ruleset, path, _READ)
    _allow(ruleset, os.devnull, _FOR_FILES & handled)
    if scratch:
        _allow(ruleset, scratch, _SCRATCH & handled)
    return ruleset


def enforcer(ruleset: int) -> Callable[[], object]:
    """The call by which a process holds itself to the ruleset."""
    return prepared("syscall", _RESTRICT_SELF, ruleset, 0)


def _allow(ruleset: int, path: str, access: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except (FileNotFoundError, PermissionError):
        return
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access &= _FOR_FILES
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, descriptor), 0)
    finally:
        os.close(descriptor)
