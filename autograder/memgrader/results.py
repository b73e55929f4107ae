"""Verdicts and scores."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from memgrader.challenge import WITHHELD_ID


class Verdict(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    OUTPUT = "output"
    SKIPPED = "skipped"
    NEEDS_MARKING = "needs-marking"


@dataclass(frozen=True)
class CaseResult:
    id: str
    name: str
    hidden: bool
    verdict: Verdict
    score: float
    max_score: float
    message: str = ""


@dataclass(frozen=True)
class ItemResult:
    """The result of one challenge, quiz or written answer."""

    id: str
    kind: Literal["challenge", "quiz", "written"]
    title: str
    score: float
    max_score: float
    cases: tuple[CaseResult, ...]
    complete: bool
    """Every case passed, or a quiz reached its passing score."""
    attempted: bool = True
    message: str = ""
    """Why no case ran, if none did."""
    mistakes: tuple[str, ...] = ()
    """The names of the known mistakes that the answer makes."""
    advice: tuple[str, ...] = ()
    """Advice for the mistakes that only a hidden case caught. A visible case has its own in its message."""
    replayed: bool = False
    """Whether the score is that of the notebook replayed, rather than of the quick reading."""
    notes: tuple[str, ...] = ()
    """How the code was run, where the student would not expect it."""

    @property
    def is_withheld(self) -> bool:
        """Whether all of it is scored after hand-in, as an exam's quiz is."""
        return bool(self.cases) and all(case.id == WITHHELD_ID for case in self.cases)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "ItemResult":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        cases = tuple(CaseResult(**{**case, "verdict": Verdict(case["verdict"])}) for case in fields["cases"])
        texts = {key: tuple(fields.get(key, ())) for key in ("mistakes", "advice", "notes")}
        return cls(**{**fields, "cases": cases, **texts})


def round_points(points: float) -> float:
    return round(points, 4)


def show_points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def show_number(number: float) -> str:
    """Such as "2.5" or "1,200"."""
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def counted(number: float, noun: str) -> str:
    """Such as "1 entry", "2.5 points" or "1,200 tokens"."""
    if number != 1:
        consonant_y = noun.endswith("y") and noun[-2:-1] not in "aeiou"
        noun = f"{noun[:-1]}ies" if consonant_y else noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
    return f"{show_number(number)} {noun}"
