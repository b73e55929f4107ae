"""Finds a notebook's quiz choices and written answers."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import dropwhile, islice, takewhile

from memcourse.content.lesson import WrittenStep
from memcourse.content.quiz import Choices, Quiz
from memcourse.notebooks.document import Document, NotebookCell
from memcourse.notebooks.format import WRITTEN_MARKER, WRITTEN_PLACEHOLDER, answer_cell_id, is_lesson_cell_id
from memgrader.answer.parsing import parse
from memgrader.errors import InputError
from memgrader.results import CaseResult, ItemResult, Verdict

_HOW_TO_TYPE = 'Write answers={1: "b", 2: "ac"}: a question\'s number, then the letters you choose.'


def typed_choices(quiz: Quiz, answers: object) -> dict[str, str]:
    """From `answers={1: "b", 2: "a, c"}`, or the same as a list."""
    if isinstance(answers, list | tuple):
        answers = dict(enumerate(answers, 1))
    if not isinstance(answers, Mapping):
        raise InputError(f"The quiz's answers cannot be read. {_HOW_TO_TYPE}")
    questions = {key: one for number, one in enumerate(quiz.questions, 1) for key in (str(number), one.id)}
    choices = {}
    for key, typed in answers.items():
        if str(key) not in questions:
            raise InputError(f"The quiz has no question {key!r}: they run from 1 to {len(quiz.questions)}.")
        parts = typed if isinstance(typed, list | tuple | set) else [typed or ""]
        letters = re.sub(r"\band\b|\W", "", " ".join(map(str, parts)).lower())
        choices[questions[str(key)].id] = "".join(sorted(set(letters)))
    return choices


def find_choices(document: Document, quiz: Quiz) -> tuple[Choices, tuple[str, ...]]:
    """The choices in the last cell that has any, typed or clicked; and notes on what could not be read."""
    notes: list[str] = []
    for cell in reversed(document.cells):
        try:
            typed = _typed_in(cell, quiz)
        except InputError as error:
            typed = None
            notes.append(f"{cell.label}: {error}")
        # The output is the fallback for answers that were computed, and so cannot be read from the source.
        choices = typed or cell.clicked.get(quiz.id, {})
        if any(choices.values()):
            return choices, ()
    return {}, tuple(notes)


def _typed_in(cell: NotebookCell, quiz: Quiz) -> Choices | None:
    tree = parse(cell.source).tree if "show_quiz" in cell.source else None
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)) if tree else ():
        if getattr(call.func, "id", getattr(call.func, "attr", "")) == "show_quiz":
            keywords = sorted(call.keywords, key=lambda keyword: keyword.arg == "answers")
            given = [*call.args, *(keyword.value for keyword in keywords)]
            with suppress(ValueError, TypeError, RecursionError):
                lesson, answers = (ast.literal_eval(node) for node in given)
                if f"{lesson}-quiz" == quiz.id:
                    return typed_choices(quiz, answers)
    return None


def find_written(document: Document, step: WrittenStep) -> str:
    for cell in reversed(document.cells):
        marker = WRITTEN_MARKER.search(cell.source)
        if marker[1] == step.id if marker else cell.item == step.id or cell.id == answer_cell_id(step.id):
            text = cell.source
            if document.is_script and marker:  # prose is exported as comments or as a string
                text = re.split(r'"""|\n\n(?!#)' if '"""' not in text else '"""', text[marker.end() :])[0]
                text = re.sub(r"(?m)^# ?", "", text)
            if text := WRITTEN_MARKER.sub("", text).replace(WRITTEN_PLACEHOLDER, "").strip():
                return text
    return _added_below(document, step)


def _added_below(document: Document, step: WrittenStep) -> str:
    """Prose in new cells under the placeholder. They are told from the lesson's by id, where the editor kept ids."""
    below = dropwhile(lambda cell: cell.id != answer_cell_id(step.id), document.cells)
    added = takewhile(lambda cell: cell.id and not is_lesson_cell_id(cell.id), islice(below, 1, None))
    return "\n\n".join(cell.source.strip() for cell in added if not cell.is_code).strip()


def written_result(step: WrittenStep, text: str) -> ItemResult:
    verdict = Verdict.NEEDS_MARKING if text else Verdict.SKIPPED
    case = CaseResult(step.id, "Written answer", False, verdict, 0, step.points)
    message = "An instructor marks this." if text else "Not attempted yet."
    return ItemResult(step.id, "written", "Written answer", 0, step.points, (case,), False, bool(text), message)
