"""Parses a notebook cell as Python, passing over IPython's own syntax."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

MAX_SOURCE_CHARS = 200_000
_MAX_MAGICS = 200
_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w.]+\?\??\s*|[\w, ]+=\s*[%!].*|pip3? install .*)")
_TIMED = re.compile(r"(\s*)%time\s+(\S.*)")


@dataclass(frozen=True)
class Parsed:
    source: str
    """The cell with each magic made a `pass`, so that line numbers stay as the student sees them."""
    tree: ast.Module | None
    problem: str = ""
    line: int = 0


@lru_cache(maxsize=512)  # a class's notebooks share most of their cells
def parse(source: str) -> Parsed:
    if len(source) > MAX_SOURCE_CHARS:
        return Parsed("", None, f"it is longer than the limit of {MAX_SOURCE_CHARS:,} characters")
    lines = re.split(r"\r\n?|\n", source.removeprefix("\ufeff"))
    # Only a line that Python stumbles on is taken for a magic: `% 2` may continue a sum, or sit in a string.
    for _ in range(_MAX_MAGICS):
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
    return Parsed("", None, f"it has more than {_MAX_MAGICS} magics")


def _checked(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
        # Some errors, such as `return` outside a function, only show when compiling.
        compile(text, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return tree
