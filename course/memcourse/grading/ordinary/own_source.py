"""Recognises a student's notebook of an ordinary assignment. Every graded file is asked, so this loads little."""

from contextlib import suppress
from pathlib import Path

from memcourse.grading.ordinary.source import SourceCell, SourceNotebook, role_of
from memcourse.notebooks.reading import UnreadableError, read_notebook, value_at

_MOST_POINTS = 10**6


def read_own_source(path: Path) -> SourceNotebook | None:
    """Return a notebook's own cells as its source, or None if it is no notebook of an ordinary assignment."""
    cells: dict[object, SourceCell] = {}
    is_ordinary = False
    with suppress(UnreadableError):
        for cell, saved in read_notebook(path) if path.suffix.lower() == ".ipynb" else ():
            if value_at(saved, dict, "metadata", "memcourse"):
                return None
            role = role_of(saved) if cell.item else "free"
            # A lesson's cells are manually graded answers to nbgrader, but it never gave them a checksum.
            is_ordinary |= role in ("test", "answer") or bool(value_at(saved, str, "metadata", "nbgrader", "checksum"))
            points = value_at(saved, object, "metadata", "nbgrader", "points")
            points = points if isinstance(points, int | float) and 0 <= points < _MOST_POINTS else 0
            # Of a test that was copied, the last counts, as it does in a class.
            key = cell.item if role == "test" else cell.label
            cells.pop(key, None)
            cells[key] = SourceCell(role, cell.is_code, cell.source, (cell.source,), cell.item, points)
    return SourceNotebook(path.stem, tuple(cells.values())) if is_ordinary else None
