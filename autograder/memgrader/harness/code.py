"""A student's code inside the child: compiling it, importing their own modules, and finding its lines in a trace."""

import ast
import os
import posixpath
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType, TracebackType
from typing import Self

from memgrader.compiling import Compiler
from memgrader.harness.import_rule import UNDER_THE_RULE, ImportRule
from memgrader.job import Cell, DataFile, Job

_SHOWN_FRAMES = 4


class StudentCode:
    """The cells and files of one job. Inside `with`, the files can be imported and the import rule holds.

    The files are served from memory, since some hosts give an answer no folder to write in.
    """

    def __init__(self, job: Job) -> None:
        self.files = dict(_modules_among(job.data))
        self.files |= {file.label: file.source for file in job.replay.files} if job.replay else {}
        self._cells = {cell.label: cell.source for cell in job.cells}
        self._is_replay = job.replay is not None
        self.compile = Compiler()
        self.rule = ImportRule(job.allowed, self._source_of, lambda package: self.find_spec(package) is not None)

    def __enter__(self) -> Self:
        self.rule.install()
        if self._is_replay or self.files:
            sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        self.rule.uninstall()
        with suppress(ValueError):
            sys.meta_path.remove(self)

    def parse(self, cell: Cell) -> ast.Module:
        return self.rule.spare_printing(ast.parse(cell.source, cell.label))

    def run_whole(self, cell: Cell, names: dict[str, object]) -> None:
        exec(compile(self.parse(cell), cell.label, "exec", dont_inherit=True), names)

    def lines_in(self, trace: TracebackType | None) -> str:
        """The student's own lines in a traceback."""
        frames: list[str] = []
        while trace is not None:
            code, number = trace.tb_frame.f_code, trace.tb_lineno or 0
            cell = Cell(code.co_filename, self._source_of(code.co_filename))
            if cell.source and 0 < number <= cell.source.count("\n") + 1:
                inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
                frame = f"Line {number} of {cell.label}{inside}: {cell.quote(number)}"
                if frame not in frames[-_SHOWN_FRAMES:]:
                    frames.append(frame)
            trace = trace.tb_next
        return "\n".join(frames[-_SHOWN_FRAMES:])

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        """Find one of the student's modules, for Python's import system. None stands in for a real library."""
        if not self.files or self.rule.allows(name.partition(".")[0]):
            return None
        for folder in ("", *sys.path) if path is None else path:
            stem = plain_path(posixpath.join(str(folder), name.rpartition(".")[2]))
            if f"{stem}.py" in self.files and f"{stem}/__init__.py" not in self.files:
                return ModuleSpec(name, self, origin=f"{stem}.py")  # type: ignore[arg-type]
            if any(file.startswith(f"{stem}/") for file in self.files):
                spec = ModuleSpec(name, self, origin=f"{stem}/__init__.py")  # type: ignore[arg-type]
                spec.submodule_search_locations = [stem]
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module."""

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__spec__ and module.__spec__.origin)
        vars(module).update({"__file__": path, UNDER_THE_RULE: True})
        self.run_whole(Cell(path, self.files.get(path, "")), vars(module))

    def _source_of(self, label: str) -> str:
        return self._cells.get(label) or self.files.get(label, "")


def _modules_among(data: Sequence[DataFile]) -> Iterator[tuple[str, str]]:
    """The data files that are Python source, which code can import as it does beside a notebook."""
    for file in (file for file in data if file.path.endswith(".py")):
        with suppress(UnicodeDecodeError):
            yield file.path, file.content.decode().removeprefix("\ufeff")


def error_words(error: BaseException, tidy: Callable[[str], str] = str) -> str:
    """An exception's type and message. The student may have written its `__str__`, so that may fail too."""
    try:
        text = tidy(str(error))
    except Exception:
        text = ""
    return type(error).__name__ + (f": {text}" if text else "")


def plain_path(path: str) -> str:
    """A path as the student's files are labelled: from the notebook's folder, with forward slashes."""
    with suppress(OSError, ValueError):
        path = os.path.relpath(path)
    return path.replace(os.sep, "/")
