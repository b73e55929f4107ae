"""The `memcourse` command. Each command parses, calls and prints, and imports what it needs only when it runs."""

import atexit
import gc
import os
import sys

from memcourse.cli.file_grading import grade_files, plain_paths
from memcourse.cli.locales import print_any_character, restart_in_utf8
from memcourse.invocation import NAME, RunnableOutput, program
from memcourse.slow_imports import block_slow_imports


def main() -> None:
    restart_in_utf8()
    # Most of a command's objects come from its imports and last to its end, so searching them for garbage is wasted.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    block_slow_imports()
    print_any_character()
    if program() != NAME:
        sys.stderr = RunnableOutput(sys.stderr)
        if "--json" not in sys.argv:  # JSON is for programs, and a path put into it could break it
            sys.stdout = RunnableOutput(sys.stdout)

    from memgrader.errors import GraderError, InputError

    try:
        try:
            _run()
        finally:
            _flush()
    except KeyboardInterrupt:  # Typer does the same, but only once it has loaded
        sys.exit(130)
    except BrokenPipeError:  # the reader has gone, as `head` does
        sys.exit(1)
    except (InputError, GraderError) as error:
        sys.exit(f"memcourse: {error}")
    except OSError as error:
        from memcourse.files import explain

        sys.exit(f"memcourse: {explain(error)}")


def _run() -> None:
    if paths := plain_paths(sys.argv[1:]):
        grade_files(paths)
    else:
        from memcourse.cli.app import app

        app(prog_name=program())


def _flush() -> None:
    """Write what is left of the output now, while a failure can still be put into words."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        raise
