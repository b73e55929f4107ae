"""Runs an answer. This is the only package that does, in a confined child or in a browser's worker."""

import io
import marshal
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from memgrader import channel, values
from memgrader.harness.code import StudentCode, error_words
from memgrader.harness.folder import lay_out
from memgrader.harness.kernel import Kernel
from memgrader.harness.namespace import Namespace
from memgrader.harness.showing import ShowingKernel
from memgrader.job import Ending, Job, Outcome
from memgrader.plain import NotPlainError, TooLargeError, show_path, to_plain

MODULE_NAME = "answer"


def serve(request: bytes, bytecode: bytes = b"") -> Iterator[bytes]:
    """Run an encoded job, yielding the lines to send back: the start line, then one for each step and call.

    `bytecode` is a marshalled list of the cells' statements, if the grader has compiled them.
    """
    loading = "the job"
    try:
        job = channel.decode_job(request)
        loading = "its data files"
        lay_out(job.data)
        loading = "the arguments of its cases"
        if b'"py:' in request:
            job = replace(job, calls=tuple(map(values.build, job.calls)))
        if job.tests:
            loading = "pytest"
            from memgrader.harness.testing import open_session

            open_session()
        loading = "driver.py"
        drive = _load_driver(job.driver)
    except Exception as error:
        yield channel.encode_fault(f"{loading}: {type(error).__name__}: {error}")
        return
    yield channel.STARTED
    with StudentCode(job) as code:
        yield from map(channel.encode_outcome, _outcomes(job, code, drive, bytecode))


def _outcomes(job: Job, code: StudentCode, drive: Callable[..., object], bytecode: bytes) -> Iterator[Outcome]:
    replayed, statements = None, list[CodeType]()
    if job.replay and job.replay.whole:
        _seed()
        with ShowingKernel(code, job.replay.whole) as showing:
            yield from (showing.run(job.cells[step.cell], step.statement) for step in job.replay.steps)
    elif job.replay:
        _seed()
        kernel = Kernel(code)
        replayed = kernel.namespace
        for step in job.replay.steps:
            yield _quietly(partial(kernel.run, job.cells[step.cell], step.statement))
    elif bytecode:
        statements = marshal.loads(bytecode)
    else:
        statements = [one for cell in job.cells for one in code.compile.statements(code.parse(cell), cell.label)]

    def run_case(call: list[Any] | str) -> Outcome:
        namespace = replayed or _run_afresh(statements)
        return code.rule.during_case(partial(_call, job, code, namespace, drive, call))

    for call in job.calls:
        yield _quietly(partial(run_case, call))


def _load_driver(source: str | None) -> Callable[..., object]:
    if source is None:
        return lambda entry, *args: entry(*args)
    module = sys.modules["driver"] = ModuleType("driver")
    exec(compile(source, "driver.py", "exec", dont_inherit=True), vars(module))
    drive: Callable[..., object] = module.drive
    return drive


def _seed() -> None:
    """Seed `random` and numpy's generators, so that a grade repeats."""
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)
        # A generator that is made without a seed, as by `default_rng()`, takes one from here.
        numpy_random.bit_generator.randbits = random.Random(0).getrandbits


def _run_afresh(statements: list[CodeType]) -> Namespace:
    _seed()
    namespace = Namespace(MODULE_NAME)
    for compiled in statements:
        namespace.run(compiled)
    return namespace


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
        """Do nothing. Scripts call this on stdout to choose an encoding."""


_printed = _Printed()


def _quietly(action: Callable[[], Outcome]) -> Outcome:
    """Run student code with nothing to read, its printing caught, and its warnings hidden."""
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _printed, _printed
    try:
        with warnings.catch_warnings():
            # Not a filter, which a library may reset. A warning would show the student only our paths.
            warnings.showwarning = lambda *_, **__: None
            return action()
    except MemoryError:
        return Outcome(Ending.MEMORY)
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def _call(job: Job, code: StudentCode, namespace: Namespace, drive: Callable[..., object], call: Any) -> Outcome:
    _printed.text = ""
    if job.entry not in namespace.names and not isinstance(call, str):
        cause = namespace.why_missing(job.entry)
        return _raised(cause, code) if cause else Outcome(Ending.UNDEFINED)
    try:
        if isinstance(call, str):
            from memgrader.harness.testing import run_test  # only a job with tests has pytest

            return Outcome(Ending.RETURNED, run_test(call, job.tests, namespace, code), printed=_printed.text)
        spelt = _spelling(call) if job.echo_args else None
        value = drive(namespace.names[job.entry], *call)
    except MemoryError:
        raise
    except NameError as error:
        return _raised(namespace.why_missing(error.name) or error, code)
    except BaseException as error:
        return _raised(error, code)
    try:
        plain, args_after = to_plain(value), _echo(call, spelt) if job.echo_args else None
        return Outcome(Ending.RETURNED, plain, args_after, printed=_printed.text)
    except NotPlainError as error:
        return Outcome(Ending.NOT_PLAIN, detail=f"{show_path('result', error.path)} is {error.what}")
    except TooLargeError:
        return Outcome(Ending.TOO_LARGE)
    except MemoryError:
        raise
    except Exception as error:  # copying an array or a table calls its own methods
        return _raised(error, code)


def _spelling(args: list[Any]) -> bytes | None:
    """Bytes that change if the arguments do, which is far quicker to tell than by copying them. None if unsure."""
    if "numpy" in sys.modules:  # an array would be spelt without its shape
        return None
    try:
        return marshal.dumps(args, 2)
    except ValueError:
        return None


def _echo(args: list[Any], spelt_before: bytes | None) -> Any:
    try:
        # `==` is first, since spelling what contains itself may never end. Alone, it would take True for 1.
        is_as_sent = spelt_before and marshal.loads(spelt_before) == args and spelt_before == _spelling(args)
        return channel.AS_SENT if is_as_sent else to_plain(args)
    except Exception:
        return None


def _raised(error: BaseException, code: StudentCode) -> Outcome:
    detail, trace = error_words(error), code.lines_in(error.__traceback__)
    return Outcome(Ending.RAISED, detail=detail, trace=trace, printed=_printed.text)
