"""Leads from a generated notebook's cells back to the files that an author edits."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memcourse.authoring.findings import line_at
from memcourse.content.course import Course
from memcourse.content.lesson import Lesson
from memcourse.notebooks.format import METADATA_KEY
from memgrader.loading import read_text


@dataclass(frozen=True)
class Place:
    path: Path
    first_line: int | None = None
    """Where the cell's first line is in the file, if the cell is taken from it."""

    def line(self, in_cell: int = 1) -> int | None:
        return None if self.first_line is None else max(1, self.first_line + in_cell - 1)


def places_of(course: Course, lesson: Lesson, notebook: dict[str, Any], *, solved: bool) -> dict[str, Place]:
    """For each code cell, by its id."""
    path = lesson.folder / "lesson.md"
    text, start, places = read_text(path), 0, {}
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        place = Place(path)
        if challenge := cell["metadata"].get(METADATA_KEY, {}).get("challenge"):
            # The cell has its `# challenge:` line above the file's first.
            place = Place(course.challenge_folders[challenge] / ("solution.py" if solved else "starter.py"), 0)
        elif found := re.compile(rf"^```.*\n({re.escape(cell['source'])})\s*^```", re.MULTILINE).search(text, start):
            place, start = Place(path, line_at(text, found.start(1))), found.end()
        places[cell["id"]] = place
    return places
