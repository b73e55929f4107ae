"""Finds the answer to a challenge among a notebook's cells. The live notebook and the saved one both come here."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum

from memcourse.notebooks.document import Document, NotebookCell, split_at_markers
from memcourse.notebooks.format import answer_cell_id
from memgrader.answer import NO_ANSWER, Answer, Notebook, build_answer, defines, is_untouched
from memgrader.answer.parsing import inert_magic, parse
from memgrader.challenge import Challenge
from memgrader.feedback import printable
from memgrader.job import Cell

_MOST_REJOINED, _MOST_REJOINED_CHARS = 10, 20_000
"""Each piece means parsing the whole again."""


@dataclass(frozen=True)
class FoundAnswer:
    """An answer, and the cell in which it was found."""

    answer: Answer
    cell: NotebookCell | None = None
    notes: tuple[str, ...] = ()
    """What had to be repaired, and which other cells the quick reading uses."""
    is_a_guess: bool = False
    """The file is a script that neither marks nor defines the answer, and was taken whole."""


class _Rank(IntEnum):
    """How good a claim a cell has to be the answer. Among equals, the last one wins."""

    STARTER = 1
    LACKS_ENTRY = 2
    RETYPED = 3
    UNMARKED = 4
    MARKED = 5


def find_answer(
    document: Document, challenge: Challenge, given: Collection[str] = (), modules: tuple[Cell, ...] = ()
) -> FoundAnswer:
    """Choose the cell that answers a challenge, and make an answer of it.

    `given` has the labels of the course's own cells, and `modules` are the student's own files.
    """
    cells = [part for cell in document.cells for part in split_at_markers(cell)]
    ranked = [(rank, at) for at, cell in enumerate(cells) if (rank := _rank(cell, challenge))]
    if is_a_guess := not ranked and document.is_script and len(cells) == 1:
        ranked = [(_Rank.LACKS_ENTRY, 0)]
    if not ranked:
        return FoundAnswer(NO_ANSWER, notes=(f"no cell begins `# challenge: {challenge.id}`",))
    rank, at = max(ranked)
    cell, rest = _rejoined(replace(cells[at], source=_code_of(cells[at])), cells[at + 1 :])
    before, after = _in_running_order(cells[:at], cell, rest)
    answer = build_answer(challenge, cell.source, before, after)
    if answer.notebook:
        # A replay runs only what seems needed of the course's cells, and that could leave out a seed or a draw.
        spared = () if challenge.needs_same_data else given
        answer = replace(answer, notebook=_notebook(document, cells[at], spared, modules))
    notes = [f"also used {used.label}: {_first_line(used.source)}" for used in answer.cells[:-1]]
    if len(rest) < len(cells) - at - 1:
        notes.append(f"{cell.label} was split in two, and was joined again")
    if rank is _Rank.RETYPED:
        notes.append(f"{cell.label} is no longer a code cell, and was graded as one")
    if rank is _Rank.UNMARKED and not document.is_script:
        notes.append(f"graded {cell.label}, which defines `{challenge.entry}` but is not marked as the answer")
    elif rank is _Rank.MARKED and sum(other >= _Rank.UNMARKED for other, _ in ranked) > 1:
        notes.append(
            f"several cells define `{challenge.entry}`; graded {cell.label}, the last one marked as the answer"
        )
    return FoundAnswer(answer, cell, tuple(notes), is_a_guess)


def is_marked(cell: NotebookCell, challenge_id: str) -> bool:
    """Whether a cell is marked as the answer. Its first line outranks its metadata, which is copied with a cell."""
    if marker := cell.marker:
        return marker == challenge_id.lower()
    return cell.item == challenge_id or cell.id == answer_cell_id(challenge_id)


def holds_entry(source: str, entry: str) -> bool:
    """Whether a cell defines `entry`, or would but for a syntax error, which is then the thing to report."""
    if entry not in source or inert_magic(source):
        return False
    return bool(re.search(rf"^(?:async def|def|class) +{entry}\b", source, re.MULTILINE)) or defines(source, entry)


def _rank(cell: NotebookCell, challenge: Challenge) -> _Rank | None:
    marked = is_marked(cell, challenge.id)
    if not marked and not cell.is_code:
        return None
    source = _code_of(cell)
    has_entry = holds_entry(source, challenge.entry)
    if not has_entry and not (marked and cell.is_code):
        return None
    if is_untouched(challenge, source):
        return _Rank.STARTER
    if not has_entry:
        return _Rank.LACKS_ENTRY
    if not cell.is_code:
        return _Rank.RETYPED
    return _Rank.MARKED if marked else _Rank.UNMARKED


def _code_of(cell: NotebookCell) -> str:
    return cell.source if cell.is_code else re.sub(r"(?m)^```\w* *$", "", cell.source)


def _rejoined(cell: NotebookCell, rest: list[NotebookCell]) -> tuple[NotebookCell, list[NotebookCell]]:
    """Undo a split in the middle of a function or class, which leaves a cell that begins indented."""
    source, whole = cell.source, (cell, rest)
    for taken, following in enumerate(rest[:_MOST_REJOINED], 1):
        if not following.is_code or not re.match(r"\n*[ \t]+\S", following.source):
            break
        source = f"{source}\n{following.source}"
        if len(source) - source.count("\n") > _MOST_REJOINED_CHARS:
            break
        if parse(source).tree:
            whole = replace(cell, source=source), rest[taken:]
    return whole


def _in_running_order(
    above: list[NotebookCell], answer: NotebookCell, below: list[NotebookCell]
) -> tuple[list[Cell], list[Cell]]:
    """The code cells that ran before the answer, and the rest.

    That is the order on the page, but a cell below the answer that was run before it takes its place by its count.
    """
    before = [cell for cell in above if cell.is_code]
    after = []
    for cell in (cell for cell in below if cell.is_code):
        if cell.run is not None and answer.run is not None and cell.run < answer.run:
            later = (at for at, other in enumerate(before) if other.run is not None and other.run > cell.run)
            before.insert(next(later, len(before)), cell)
        else:
            after.append(cell)
    return [Cell(cell.label, cell.source) for cell in before], [Cell(cell.label, cell.source) for cell in after]


def _notebook(
    document: Document, answer: NotebookCell, given: Collection[str], modules: tuple[Cell, ...]
) -> Notebook | None:
    """The code cells as a kernel would get them, with nothing split or joined. None if the answer is not among them."""
    cells = [cell for cell in document.cells if cell.is_code and cell.source.strip()]
    at = next((at for at, cell in enumerate(cells) if f"{answer.label},".startswith(f"{cell.label},")), None)
    if at is None:
        return None
    counts = {at: cell.run for at, cell in enumerate(cells) if cell.run is not None}
    return Notebook(
        cells=tuple(Cell(cell.label, cell.source) for cell in cells),
        answer=at,
        run_order=tuple(sorted(counts, key=counts.__getitem__)),
        given=tuple(position for position, cell in enumerate(cells) if cell.label in given and position != at),
        files=modules,
    )


def _first_line(source: str) -> str:
    lines = source.strip().split("\n")
    return f"`{printable(lines[0][:80])}`" + (" …" if len(lines) > 1 else "")
