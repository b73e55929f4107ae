"""What grading needs of a notebook, whether it was saved, exported as a script, or is running now."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from memcourse.notebooks.format import CHALLENGE_MARKER
from memgrader.answer.parsing import inert_magic


@dataclass(frozen=True)
class NotebookCell:
    """One cell of a student's notebook."""

    label: str
    """How a student would find it: "cell 12"."""
    source: str
    is_code: bool = True
    id: str = ""
    item: str = ""
    """The id of the challenge, quiz or written answer that its metadata names."""
    run: int | None = None
    """Its execution count."""
    clicked: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The quiz choices saved in its output or its metadata, by quiz id."""

    @cached_property
    def marker(self) -> str:
        """The challenge that a `# challenge:` line names."""
        marker = CHALLENGE_MARKER.search(self.source)
        return marker[1].lower() if marker else ""


@dataclass(frozen=True)
class Document:
    """A student's notebook or script, as cells."""

    name: str
    cells: tuple[NotebookCell, ...]
    lesson: str = ""
    """The lesson that its metadata names."""
    is_page: bool = False
    """A page of the course with nothing to grade, such as the welcome page."""
    is_script: bool = False


def split_at_markers(cell: NotebookCell) -> Iterator[NotebookCell]:
    """Part cells that were merged into one. Each part is padded so that its lines keep their numbers."""
    starts = [marker.start() for marker in CHALLENGE_MARKER.finditer(cell.source)] if cell.is_code else []
    if not starts or (len(starts) == 1 and not cell.source[: starts[0]].strip()) or inert_magic(cell.source):
        yield cell
        return
    for start, end in zip([0, *starts], [*starts, len(cell.source)], strict=True):
        if text := cell.source[start:end].rstrip():
            line = cell.source.count("\n", 0, start)
            label = f"{cell.label}, from line {line + 1}" if line else cell.label
            yield replace(cell, label=label, source="\n" * line + text)
