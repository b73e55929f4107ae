"""The `memcourse` command. Each command parses, calls and prints, and imports what it needs only when it runs."""

import io
import os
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
        try:
            app(prog_name="memcourse")
        finally:
            sys.stdout.flush()  # here, where a reader that has gone, such as `head`, can be dealt with
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, GraderError) as error:
        sys.exit(f"memcourse: {error}")
