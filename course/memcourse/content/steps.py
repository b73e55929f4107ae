"""A lesson's steps in order, as jupytext reads them."""

from collections.abc import Iterator
from dataclasses import dataclass

import jupytext

from memcourse.content.lesson import Item, Lesson


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Code:
    source: str


@dataclass(frozen=True)
class Claim:
    """Assertions of what the prose says about the cell before. `author check` runs them; students never see them."""

    source: str


Step = Prose | Code | Claim | Item


def steps_of(lesson: Lesson) -> Iterator[Step]:
    for part in lesson.body:
        if not isinstance(part, str):
            yield part
            continue
        # The header tells jupytext that only Python fences are cells.
        for cell in jupytext.reads(_HEADER + part.strip("\n"), fmt="md").cells:
            if not cell.source.strip():
                continue
            if cell.cell_type != "code":
                yield Prose(cell.source.strip("\n"))
            else:
                yield Claim(cell.source) if "claim" in cell.metadata.get("tags", ()) else Code(cell.source)


_HEADER = "---\njupyter:\n  kernelspec: {name: python3, language: python, display_name: Python}\n---\n\n"
