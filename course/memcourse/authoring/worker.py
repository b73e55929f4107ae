"""What a worker process does first. It is a module of its own so that it runs before any library is imported."""

import sys


def start_worker() -> None:
    # As in the command itself: jsonschema takes two seconds to load this optional package.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
