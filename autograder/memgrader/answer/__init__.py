"""From the cell that a student wrote to the code that runs. Nothing here executes it."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from memgrader.answer.caching import cached_by_source
from memgrader.answer.parsing import parse
from memgrader.answer.selection import TangledError, select, statements_of
from memgrader.challenge import Challenge
from memgrader.feedback import printable
from memgrader.imports import forbidden_import
from memgrader.job import Cell

ANSWER_LABEL = "your answer"


@dataclass(frozen=True)
class Answer:
    """Code ready to run, the answer cell last; or the reason why there is none."""

    cells: tuple[Cell, ...] = ()
    problem: str = ""
    attempted: bool = True


NO_ANSWER = Answer(problem="No answer was found.", attempted=False)


def build_answer(challenge: Challenge, source: str, before: Sequence[Cell] = (), after: Sequence[Cell] = ()) -> Answer:
    """`before` and `after` are the notebook's other code cells, in the order in which they run."""
    parsed = parse(source)
    if parsed.tree is None:
        if not parsed.line:
            return Answer(problem=f"Your answer was not run: {parsed.problem}.")
        text = parsed.source.split("\n")[parsed.line - 1].strip()[:160]
        return Answer(problem=printable(f"{parsed.problem}\nLine {parsed.line} of {ANSWER_LABEL}: {text}"))
    if is_untouched(challenge, source):
        return Answer(problem="Not attempted yet.", attempted=False)
    try:
        cells = select(challenge.entry, Cell(ANSWER_LABEL, source), before, after)
    except TangledError:
        cause = "too many statements build on one another to work out which it needs"
        return Answer(problem=f"Your answer was not run: {cause}. Delete the code that you do not need.")
    for cell in cells:
        if problem := forbidden_import(challenge, cell):
            return Answer(problem=problem)
    return Answer(cells)


def is_untouched(challenge: Challenge, source: str) -> bool:
    """Whether a cell holds no code, or only the starter's, whatever its comments and layout."""
    tree, starter = parse(source).tree, parse(challenge.starter).tree
    if tree is None or starter is None:
        return False
    return not tree.body or (len(tree.body) == len(starter.body) and _shape(source) == _shape(challenge.starter))


def defines(source: str, name: str) -> bool:
    return name in source and any(name in statement.names.binds for statement in statements_of(source))


@cached_by_source
def _shape(source: str) -> str:
    try:
        return ast.dump(parse(source).tree or ast.Pass())
    except RecursionError:
        return source
