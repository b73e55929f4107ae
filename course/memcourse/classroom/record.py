"""What grading found in one submission. It is kept in the gradebook, and every page is made from it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memgrader.errors import InputError
from memgrader.job import Cell
from memgrader.results import ItemResult

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Work:
    """A student's answer to one item, and its result."""

    result: ItemResult
    text: str = ""
    """The answer cell, or the prose."""
    helpers: tuple[Cell, ...] = ()
    """What ran from other cells."""
    choices: Mapping[str, str] = field(default_factory=dict)
    graded_as: str = ""
    """A digest of the cases and the code that ran. While it is the same, the result stands."""
    graded_with: str = ""
    """The versions of what graded it."""
    fault: str = ""
    """Why the grader failed. The result is then no score."""

    @property
    def answer_digest(self) -> str:
        """What a manual mark was given for."""
        code = [text.strip() for text in (self.text, *(cell.source for cell in self.helpers))]
        return digest(code, sorted(self.choices.items()))


@dataclass(frozen=True)
class Record:
    status: Literal["graded", "unreadable", "grader-error"]
    works: tuple[Work, ...]
    file: str = ""
    handed_in: datetime | None = None
    time_source: str = ""
    marked_late: bool = False
    """The LMS called it late."""
    problem: str = ""
    """What is wrong with the file as a whole."""
    repairs: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **vars(self)}, default=_plain)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        fields = json.loads(text)
        if fields.pop("version") > FORMAT_VERSION:
            raise InputError("The gradebook holds results from a later release of memcourse. Upgrade memcourse.")
        for work in fields["works"]:
            work.update(result=ItemResult.from_dict(work["result"]), helpers=tuple(Cell(**c) for c in work["helpers"]))
        fields.update(
            works=tuple(Work(**work) for work in fields["works"]),
            handed_in=fields["handed_in"] and datetime.fromisoformat(fields["handed_in"]),
            repairs=tuple(fields["repairs"]),
        )
        return cls(**fields)


def digest(*parts: object) -> str:
    """Of values whose repr says all there is to them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
