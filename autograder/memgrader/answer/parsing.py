"""Parses a notebook cell as Python, passing over IPython's own syntax."""

import ast
import re
import warnings
from dataclasses import dataclass

from memgrader.answer.caching import cached_by_source

MAX_SOURCE_CHARS = 200_000
_MAX_MAGICS = 200
_MAX_PARSED_CHARS = 2_000_000
_MAGIC = re.compile(r"(\s*+)(?:[%!?].*|[\w.]+\?\??\s*|[\w, ]+=\s*[%!].*|pip3? install .*)")
_TIMED = re.compile(r"(\s*)%time\s+(\S.*)")


@dataclass(frozen=True)
class Parsed:
    source: str
    """The cell with each magic made a `pass`, so that line numbers stay as the student sees them."""
    tree: ast.Module | None
    problem: str = ""
    line: int = 0


@cached_by_source
def parse(source: str) -> Parsed:
    if len(source) > MAX_SOURCE_CHARS:
        return Parsed("", None, f"it is longer than the limit of {MAX_SOURCE_CHARS:,} characters")
    lines = re.split(r"\r\n?|\n", source.removeprefix("\ufeff"))
    # Only a line that Python stumbles on is taken for a magic: `% 2` may continue a sum, or sit in a string.
    for _ in range(_most_magics(source) + 1):
        text = "\n".join(lines)
        try:
            return Parsed(text, _checked(text))
        except SyntaxError as error:
            number = min(max(error.lineno or 1, 1), len(lines))
            if timed := _TIMED.fullmatch(lines[number - 1]):
                lines[number - 1] = timed[1] + timed[2]
            elif magic := _MAGIC.fullmatch(lines[number - 1]):
                lines[number - 1] = f"{magic[1]}pass"
            else:
                return Parsed(text, None, f"{type(error).__name__}: {error.msg}", number)
        except (ValueError, RecursionError, MemoryError) as error:
            return Parsed(text, None, f"Python cannot read it ({type(error).__name__})")
    return Parsed("", None, f"it has more than {_most_magics(source)} magics")


def parsing_cost(source: str) -> int:
    """How many characters `parse` may have to read, since it starts again after each magic."""
    if len(source) > MAX_SOURCE_CHARS:
        return 0
    magics = sum(1 for line in re.split(r"[\r\n]+", source) if _MAGIC.fullmatch(line))
    return len(source) * (min(magics, _most_magics(source)) + 1)


def _most_magics(source: str) -> int:
    return min(_MAX_MAGICS, _MAX_PARSED_CHARS // (len(source) + 1))


def _checked(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
        # Some errors, such as `return` outside a function, only show when compiling.
        code = _without_finally(text) if "finally" in text else text
        compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return tree


def _without_finally(text: str) -> ast.Module:
    """Python compiles a `finally` once for each way into it, so a few nested ones take gigabytes."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.TryStar) and node.finalbody:
            (node.orelse if node.handlers else node.body).extend(node.finalbody)
            node.finalbody = [ast.copy_location(ast.Pass(), node)]
    return tree
