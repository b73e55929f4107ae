"""Runs an answer. This is the only module that does, in a confined child or in a browser's worker."""

import __future__

import ast
import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType, TracebackType
from typing import Any

from memgrader import channel
from memgrader.job import Cell, Ending, Job, Outcome
from memgrader.plain import NotPlainError, TooLargeError, show_path, to_plain

MODULE_NAME = "answer"
_SHOWN_FRAMES = 4


def serve(request: bytes) -> Iterator[bytes]:
    """Run an encoded job, yielding the lines to send back: the start line, then one for each call."""
    try:
        job = channel.decode_job(request)
        drive = _load_driver(job.driver)
    except Exception as error:
        yield channel.encode_fault(f"driver.py: {type(error).__name__}: {error}")
        return
    yield channel.STARTED
    statements = [code for cell in job.cells for code in _compile(cell)]
    for args in job.calls:
        yield channel.encode_outcome(_run_call(job, statements, drive, args))


def _load_driver(source: str | None) -> Callable[..., object]:
    if source is None:
        return lambda entry, *args: entry(*args)
    module = sys.modules["driver"] = ModuleType("driver")
    exec(compile(source, "driver.py", "exec", dont_inherit=True), vars(module))
    drive: Callable[..., object] = module.drive
    return drive


def _compile(cell: Cell) -> Iterator[CodeType]:
    """Compile each top-level statement by itself, so that one which raises does not stop the rest."""
    flags = 0
    for statement in ast.parse(cell.source, cell.label).body:
        try:
            code = compile(ast.Module([statement], []), cell.label, "exec", flags, dont_inherit=True)
        except SyntaxError:  # a top-level `await`: a notebook allows it, and only a trial call has one
            continue
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            flags = code.co_flags & __future__.annotations.compiler_flag | flags
        yield code


class _Printed(io.TextIOBase):
    """Stands in for stdout and stderr, and keeps only the beginning."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < channel.MAX_TEXT:
            self.text += text[: channel.MAX_TEXT]
        return len(text)

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def reconfigure(self, **_: object) -> None:
        """Scripts call this on stdout to choose an encoding."""


def _run_call(job: Job, statements: list[CodeType], drive: Callable[..., object], args: list[Any]) -> Outcome:
    streams = sys.stdin, sys.stdout, sys.stderr
    printed = _Printed()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), printed, printed
    try:
        with warnings.catch_warnings():
            # Not a filter, which a library may reset. A warning would show the student only our paths.
            warnings.showwarning = lambda *_, **__: None
            return _observe(job, statements, drive, args, printed)
    except MemoryError:
        return Outcome(Ending.MEMORY)
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def _observe(
    job: Job, statements: list[CodeType], drive: Callable[..., object], args: list[Any], printed: _Printed
) -> Outcome:
    random.seed(0)
    # A registered module, because dataclasses and pydantic look a class's module up by name.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    namespace = vars(module)
    namespace["display"] = print  # a notebook has it without an import
    set_up_error = _define(statements, namespace)
    printed.text = ""
    if job.entry not in namespace:
        return _raised(set_up_error, job, printed) if set_up_error else Outcome(Ending.UNDEFINED)
    try:
        value = drive(namespace[job.entry], *args)
    except MemoryError:
        raise
    except BaseException as error:
        # A name is usually missing because the statement that builds it raised: that is the error to show.
        return _raised(set_up_error if set_up_error and isinstance(error, NameError) else error, job, printed)
    try:
        return Outcome(Ending.RETURNED, to_plain(value), _echo(args) if job.echo_args else None, printed=printed.text)
    except NotPlainError as error:
        return Outcome(Ending.NOT_PLAIN, detail=f"{show_path('result', error.path)} is {error.what}")
    except TooLargeError:
        return Outcome(Ending.TOO_LARGE)


def _define(statements: list[CodeType], namespace: dict[str, Any]) -> BaseException | None:
    """Run the top-level statements, and return the first exception among them."""
    first = None
    for code in statements:
        try:
            exec(code, namespace)
        except MemoryError:
            raise
        except BaseException as error:
            first = first or error
    return first


def _echo(args: list[Any]) -> Any:
    try:
        return to_plain(args)
    except (NotPlainError, TooLargeError):
        return None


def _raised(error: BaseException, job: Job, printed: _Printed) -> Outcome:
    try:
        text = str(error)
    except Exception:
        text = ""
    detail = type(error).__name__ + (f": {text}" if text else "")
    return Outcome(Ending.RAISED, detail=detail, trace=_own_lines(error.__traceback__, job), printed=printed.text)


def _own_lines(trace: TracebackType | None, job: Job) -> str:
    sources = {cell.label: cell.source.split("\n") for cell in job.cells}
    frames: list[str] = []
    while trace is not None:
        code, number = trace.tb_frame.f_code, trace.tb_lineno or 0
        lines = sources.get(code.co_filename, [])
        if 0 < number <= len(lines):
            inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            frame = f"Line {number} of {code.co_filename}{inside}: {lines[number - 1].strip()[:160]}"
            if frame not in frames[-_SHOWN_FRAMES:]:
                frames.append(frame)
        trace = trace.tb_next
    return "\n".join(frames[-_SHOWN_FRAMES:])
