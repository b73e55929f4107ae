"""The `memcourse` command. Each command parses, calls and prints, and imports what it needs only when it runs."""

import io
import sys


def main() -> None:
    # jsonschema builds this optional package's grammar when imported, which costs nbformat two seconds.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows code page has no ✓

    from memcourse.cli.app import app
    from memgrader.errors import GraderError, InputError

    try:
        app(prog_name="memcourse")
    except (InputError, GraderError) as error:
        sys.exit(f"memcourse: {error}")
