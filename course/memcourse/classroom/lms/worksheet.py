"""Finding the columns of Moodle's grading worksheet, whose headings are in the site's language."""

import re
from dataclasses import dataclass

from memcourse.classroom.lms.names import squash
from memcourse.classroom.lms.tables import Line, Table

_PARTICIPANT = re.compile(r"(\D{2,})(\d+)")
_NUMBER = re.compile(r"\d{1,9}([.,]\d{1,9})?")
_MODIFIED = re.compile(r"-|.*\d[:.h]\d\d.*|.*\d{4}.*")


@dataclass(frozen=True)
class Worksheet:
    """Moodle's order: identifier, name and other identity fields, status, grade, maximum grade, dates, feedback."""

    header: Line
    lines: tuple[Line, ...]
    identifier: int
    name: int | None  # absent under anonymous marking
    email: int | None
    grade: int | None  # absent when a scale is used in place of points
    feedback: int  # the first of the columns that Moodle imports as the instructor's comments

    def participant(self, line: Line) -> str:
        return re.sub(r"\D", "", line.cell(self.identifier))


def find_worksheet(table: Table) -> Worksheet | None:
    start = next((index for index, line in enumerate(table.lines[:30]) if index and _identifier(line) is not None), 0)
    if not start:
        return None
    header, identifier = table.lines[start - 1], _identifier(table.lines[start]) or 0
    lines = tuple(line for line in table.lines[start:] if _identifier(line) == identifier)
    columns = [[line.cell(column).strip() for line in lines] for column in range(min(len(header.cells), 100))]
    headings = [squash(cell) for cell in header.cells[: len(columns)]]
    if len(columns) < identifier + 4 or len({re.sub(r"[\d\s]", "", cell) for cell in columns[identifier]}) > 1:
        return None
    grade = next(
        (column for column in reversed(range(identifier + 2, len(columns) - 2)) if _is_grade(columns, column)), None
    )
    if ("grade", "maximumgrade") in zip(headings, headings[1:], strict=False):
        grade = headings.index("maximumgrade") - 1
    if grade is None and not (headings[identifier] == "identifier" and "grade" in headings):
        return None
    identity = range(identifier + 1, grade or headings.index("grade"))
    named = len(identity) > 1 and headings[identifier + 1] != "status"
    dates = [
        column for column in range(identity.stop + 2, len(columns)) if all(map(_MODIFIED.fullmatch, columns[column]))
    ]
    return Worksheet(
        header=header,
        lines=lines,
        identifier=identifier,
        name=identifier + 1 if named else None,
        email=next((column for column in identity[1:] if any("@" in cell for cell in columns[column])), None),
        grade=grade,
        feedback=dates[-1] + 1 if dates else len(header.cells),
    )


def number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def _identifier(line: Line) -> int | None:
    column = next(index for index, cell in enumerate(line.cells) if cell.strip())
    return column if len(line.cells) > column + 3 and _PARTICIPANT.fullmatch(line.cells[column].strip()) else None


def _is_grade(columns: list[list[str]], column: int) -> bool:
    """Numbers or blanks, then one number all the way down, then words (whether the grade can be changed)."""
    grades, maximums, following = columns[column : column + 3]
    return (
        all(not cell or number(cell) is not None for cell in grades)
        and len(set(maximums)) == 1
        and number(maximums[0]) is not None
        and all(cell and number(cell) is None for cell in following)
    )
