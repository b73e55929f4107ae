"""What code imports: the rule that an answer must keep, and the libraries that a challenge's jobs need."""

import ast
import sys
from collections.abc import Iterator

from memgrader.challenge import Challenge
from memgrader.job import Cell, Job, Libraries


def job_for(challenge: Challenge) -> Job:
    """The challenge's job, yet without code or calls."""
    own = [name for source in (challenge.driver, challenge.starter) for _, name in _imports(source or "")]
    preload = {*own, *(name for _, name in _imports(challenge.solution or ""))}
    packages = {_package(name) for name in (*challenge.allowed_imports, *own)} - sys.stdlib_module_names
    return Job(
        cells=(),
        entry=challenge.entry,
        calls=(),
        limit_s=challenge.timeout_ms / 1000,
        driver=challenge.driver,
        echo_args=challenge.unchanged_args,
        libraries=Libraries(tuple(sorted(packages)), tuple(sorted(preload))),
    )


def forbidden_import(challenge: Challenge, cell: Cell) -> str | None:
    """A teaching rule, not a defence: that is the sandbox's job."""
    allowed = sorted({_package(name) for name in challenge.allowed_imports})
    for line, name in _imports(cell.source):
        package = _package(name)
        if package not in sys.stdlib_module_names and package not in allowed:
            return (
                f"Line {line} of {cell.label} imports {package or 'a file beside it'}, but this challenge is meant to "
                f"be solved with {', '.join(['the standard library', *allowed])} alone. Remove that import."
            )
    return None


def _imports(source: str) -> Iterator[tuple[int, str]]:
    """Line numbers, with `module` or `module:name`."""
    if "import" not in source:
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((node.lineno, f"{module}:{alias.name}") for alias in node.names)


def _package(name: str) -> str:
    return name.partition(":")[0].partition(".")[0]
