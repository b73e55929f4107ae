"""Compiles a job's cells in the grader, since a fork that compiles them must first copy a hundred pages of memory.

A fork server runs the grader's own interpreter, so it can load the grader's bytecode.
"""

import marshal
import warnings
from functools import lru_cache
from types import CodeType

from memgrader.answer.compile_cost import is_cheap_to_compile
from memgrader.answer.parsing import parse
from memgrader.compiling import Compiler
from memgrader.job import Cell, Job


def bytecode_for(job: Job) -> bytes:
    """The job's statements as `harness.serve` takes them, or nothing if the child must compile them itself."""
    if job.replay or job.allowed is not None:  # the harness rewrites such code
        return b""
    return _bytecode(tuple(job.cells))


@lru_cache(maxsize=1)  # an answer's jobs come one after another
def _bytecode(cells: tuple[Cell, ...]) -> bytes:
    compiler, statements = Compiler(), list[CodeType]()
    try:
        with warnings.catch_warnings(action="ignore"):
            for cell in cells:
                parsed = parse(cell.source)
                if parsed.tree is None or parsed.source != cell.source or not is_cheap_to_compile(cell.source):
                    return b""
                statements += compiler.statements(parsed.tree, cell.label)
        return marshal.dumps(statements)
    except (ValueError, RecursionError):  # nested too deep
        return b""
