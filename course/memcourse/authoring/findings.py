"""What a check finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Finding:
    text: str
    """Begins with the file and the place, and ends with the remedy."""
    is_complaint: bool = True
    """Otherwise it is a note, which does not fail the check."""


@dataclass(frozen=True)
class Checked:
    """The outcome of one piece of the check."""

    subject: str
    findings: tuple[Finding, ...]
    measured: str = ""
    transcript: str = ""

    @property
    def complaints(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.is_complaint)


def complaint(path: Path, place: int | str | None, text: str, detail: str = "") -> Finding:
    """`place` is a line's number, words such as `case "empty"`, or None for the whole file."""
    at = "" if place is None else f", line {place}" if isinstance(place, int) else f", {place}"
    return Finding("\n".join([f"{path}{at}: {text}", *(f"  {line}" for line in detail.strip("\n").splitlines())]))


def as_note(finding: Finding) -> Finding:
    return Finding(finding.text, is_complaint=False)


def distinct(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(dict.fromkeys(findings))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, max(offset, 0)) + 1


def shortened(text: str, limit: int = 600) -> str:
    text = text.strip()
    return text if len(text) <= limit else f"{text[:limit]} …"
