"""Keeps out a package that memcourse does not need, and that is slow to load."""

import sys


def block_slow_imports() -> None:
    """Call this as a process starts. Otherwise nbformat, through jsonschema, takes two more seconds to load."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
