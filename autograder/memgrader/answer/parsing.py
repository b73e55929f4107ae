"""Parses a notebook cell as Python, reading IPython's own syntax as IPython does."""

import ast
import re
import warnings
from dataclasses import dataclass

from memgrader.answer.caching import cached_by_source
from memgrader.answer.compile_cost import cheap_likeness, is_cheap_to_compile
from memgrader.job import RUN_THEIR_BODY

MAX_SOURCE_CHARS = 200_000
_MAX_MAGICS = 200
_MAX_PARSED_CHARS = 2_000_000
_MAGIC = re.compile(r"(\s*+)(?:[%!?].*|[\w.]+\?\??\s*|[\w, ]+=\s*[%!].*|pip3? install .*)")
_TIMED = re.compile(r"(\s*+(?:[\w, ]+=\s*)?)%(?:time|prun)\s+([^\s-].*)")
_CALLED = re.compile(r"(\s*+(?:[\w, ]+=\s*)?)(?:%(\w+)|!)\s*(.*)")
_FIRST_CODE = re.compile(r"(?:[^\S\r\n]*+(?:#[^\r\n]*+)?[\r\n]++)*+([^\S\r\n]*+)(?:%%(\w+)([^\r\n]*))?")
_FIRST_PROMPT = re.compile(r">>>(?: |$)|In \[\d*\]: ")
_PROMPT = re.compile(r"^(?:(?:>>>|\.\.\.)(?: |$)|In \[\d*\]: | *\.{3,}: ?)")


@dataclass(frozen=True)
class Parsed:
    source: str
    """The cell as plain Python, with each magic made a `pass`. Line numbers stay as the student sees them."""
    tree: ast.Module | None
    problem: str = ""
    line: int = 0
    magics: tuple[tuple[int, str], ...] = ()
    """The call that IPython makes of each magic, with the index of its line."""

    @property
    def with_magics(self) -> str:
        """The cell as a kernel runs it."""
        lines = self.source.split("\n")
        for at, call in self.magics:
            lines[at] = call
        return "\n".join(lines)


@cached_by_source
def parse(source: str) -> Parsed:
    if len(source) > MAX_SOURCE_CHARS:
        return Parsed("", None, f"it is longer than the limit of {MAX_SOURCE_CHARS:,} characters")
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    start = _FIRST_CODE.match(source)
    assert start
    if name := inert_magic(source):
        call = f"get_ipython().run_cell_magic({name!r}, {start[3].strip()!r}, {source[start.end() + 1 :] + chr(10)!r})"
        return Parsed("", ast.Module([], []), magics=((0, call),))
    lines, magics = [line.removeprefix(start[1]) for line in source.split("\n")], list[tuple[int, str]]()
    if had_prompts := bool(_FIRST_PROMPT.match(source, start.end())):
        # `In [1]: x = 2` is valid Python, but means something else
        lines = _without_prompts(lines)
    # Only a line that Python stumbles on is taken for a magic: `% 2` may continue a sum, or sit in a string.
    for _ in range(_most_magics(source) + 1):
        text = "\n".join(lines)
        try:
            return Parsed(text, _checked(text), magics=tuple(magics))
        except SyntaxError as error:
            at = min(max(error.lineno or 1, 1), len(lines)) - 1
            if timed := _TIMED.fullmatch(lines[at]):
                lines[at] = timed[1] + timed[2]
            elif magic := _MAGIC.fullmatch(lines[at]):
                magics += _calls(at, lines[at])
                _blank_continuations(lines, at)
                lines[at] = f"{magic[1]}pass"
            elif _FIRST_PROMPT.match(lines[at]) and not had_prompts:
                lines, had_prompts = _without_prompts(lines), True
            else:
                return Parsed(text, None, f"{type(error).__name__}: {error.msg}", at + 1)
        except (ValueError, RecursionError, MemoryError) as error:
            return Parsed(text, None, f"Python cannot read it ({type(error).__name__})")
    return Parsed("", None, f"it has more than {_most_magics(source)} magics")


def inert_magic(source: str) -> str:
    """The name of the cell magic, such as `writefile`, that keeps a cell's body from defining anything."""
    start = _FIRST_CODE.match(source) if "%%" in source else None
    return start[2] if start and start[2] and start[2] not in RUN_THEIR_BODY else ""


def _without_prompts(lines: list[str]) -> list[str]:
    return [_PROMPT.sub("", line) for line in lines]


def _calls(at: int, line: str) -> list[tuple[int, str]]:
    """The call that IPython makes of a magic. A request for help needs none."""
    if not (magic := _CALLED.fullmatch(line)):
        return []
    target, name, rest = magic.groups()
    call = f"run_line_magic({name!r}, {rest!r})" if name else f"getoutput({rest!r})"
    return [(at, f"{target}get_ipython().{call}")]


def _blank_continuations(lines: list[str], at: int) -> None:
    line = lines[at]
    while line.endswith("\\") and (at := at + 1) < len(lines):
        line, lines[at] = lines[at], ""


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
        code = text if is_cheap_to_compile(text) else cheap_likeness(text)
        compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return tree
