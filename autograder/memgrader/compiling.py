"""Compiles a student's cells a statement at a time. Outside the sandbox, ask `is_cheap_to_compile` first."""

import __future__

import ast
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType


class Compiler:
    """Compiles the parts of one notebook. As in IPython, `from __future__ import annotations` holds for the rest."""

    def __init__(self) -> None:
        self._future_flags = 0

    def __call__(self, tree: ast.Module | ast.Expression, label: str, flags: int = 0) -> CodeType:
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        compiled: CodeType = compile(tree, label, mode, flags | self._future_flags, dont_inherit=True, optimize=0)
        self._future_flags |= compiled.co_flags & __future__.annotations.compiler_flag
        return compiled

    def statements(self, tree: ast.Module, label: str) -> Iterator[CodeType]:
        """Compile each top-level statement by itself, so that one which raises does not stop the rest."""
        for statement in tree.body:
            with suppress(SyntaxError):  # a top-level `await`, which only a replay runs
                yield self(ast.Module([statement], []), label)
