"""The system calls that Python's standard library does not wrap."""

import ctypes
import os
from collections.abc import Callable

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *args: object) -> int:
    """Call a C function, passing integers at full width, and raise OSError if it fails."""
    return prepared(name, *args)()


def prepared(name: str, *args: object) -> Callable[[], int]:
    """Get a `call` ready in the server, which spares each child the search for the function."""
    function = getattr(_libc, name)
    wide = tuple(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args)

    def make() -> int:
        result: int = function(*wide)
        if result < 0:
            number = ctypes.get_errno()
            raise OSError(number, f"{name}: {os.strerror(number)}")
        return result

    return make
