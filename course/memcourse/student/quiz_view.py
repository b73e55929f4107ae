"""A quiz in a notebook: widgets to click, or a static form for typed answers."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from memcourse.content.quiz import Choices, Question, Quiz
from memcourse.notebooks.format import FORMAT_VERSION, QUIZ_MIME
from memcourse.notebooks.reading import read_document
from memcourse.notebooks.rendering import environment
from memcourse.notebooks.responses import find_choices, typed_choices
from memcourse.student.progress import ProgressStore, QuizState
from memgrader.errors import InputError
from memgrader.report import item_text


def show_typed(lesson_id: str, quiz: Quiz, progress: ProgressStore, answers: object) -> None:
    choices = typed_choices(quiz, answers)
    display(_static(lesson_id, quiz, choices), raw=True)
    display(_record(lesson_id, quiz, choices, checked=any(choices.values())), raw=True)
    progress.record_choices(quiz.id, choices, checked=True)
    progress.record(quiz.score(choices))


def show_clickable(lesson_id: str, quiz: Quiz, progress: ProgressStore) -> None:
    state = progress.read().quizzes.get(quiz.id) or _saved_in_notebook(quiz)
    _QuizWidget(lesson_id, quiz, progress, state)


def _saved_in_notebook(quiz: Quiz) -> QuizState:
    """For a notebook brought from another machine, whose choices running the cell would otherwise wipe."""
    with suppress(InputError):
        choices, _ = find_choices(read_document(Path(os.environ.get("JPY_SESSION_NAME", ""))), quiz)
        return QuizState(choices=dict(choices))
    return QuizState()


def _html(macro: str, *args: object) -> str:
    return str(getattr(environment("memcourse.student").get_template("quiz.html").module, macro)(*args))


def _static(lesson_id: str, quiz: Quiz, choices: Choices) -> dict[str, str]:
    template = environment("memcourse.student").get_template("quiz.txt")
    text = template.render(quiz=quiz, lesson_id=lesson_id, answered=any(choices.values()))
    return {"text/html": _html("static", lesson_id, quiz, choices), "text/plain": text}


def _record(lesson_id: str, quiz: Quiz, choices: Choices, checked: bool) -> dict[str, object]:
    """An ordinary output, so unlike a widget it is saved: this is how choices travel in the notebook."""
    result, answered = quiz.score(choices), sum(map(bool, choices.values()))
    return {
        QUIZ_MIME: {"version": FORMAT_VERSION, "quiz": quiz.id, "choices": dict(choices)},
        "text/html": _html("standing", lesson_id, quiz, result, answered, checked),
        "text/plain": item_text(result) if checked else f"{answered} of {len(quiz.questions)} questions answered",
    }


class _QuestionWidget:
    def __init__(self, number: int, question: Question, letters: str, on_change: Callable[[], None]) -> None:
        self.question, self._on_change = question, on_change
        # A label is plain text, where Markdown's backticks would only be noise.
        labels = {f"{key}) {option.text.strip().replace('`', '')}": key for key, option in question.lettered.items()}
        self._boxes: dict[str, Any] = {}
        self._radio: Any = None
        if question.kind == "multiple":
            self._boxes = {
                key: widgets.Checkbox(key in letters, description=label, indent=False) for label, key in labels.items()
            }
        else:
            self._radio = widgets.RadioButtons(options=labels, value=letters if letters in labels.values() else None)
        inputs = [*self._boxes.values()] or [self._radio]
        for one in inputs:
            one.observe(self._changed, "value")
        self._feedback = widgets.HTML()
        self.box = widgets.VBox([widgets.HTML(_html("asked", number, question)), *inputs, self._feedback])
        self.box.add_class("mc-question").add_class(f"mc-{question.kind}")

    @property
    def letters(self) -> str:
        if self._radio is not None:
            return self._radio.value or ""
        return "".join(key for key, box in self._boxes.items() if box.value)

    def explain(self) -> None:
        self._feedback.value = _html("explained", self.question, self.letters)

    def clear(self) -> None:
        for box in self._boxes.values():
            box.value = False
        if self._radio is not None:
            self._radio.value = None
        self._feedback.value = ""

    def _changed(self, _: object) -> None:
        self._feedback.value = ""
        self._on_change()


class _QuizWidget:
    def __init__(self, lesson_id: str, quiz: Quiz, progress: ProgressStore, state: QuizState) -> None:
        self._lesson_id, self._quiz, self._progress = lesson_id, quiz, progress
        self._questions = [
            _QuestionWidget(number, question, state.choices.get(question.id, ""), lambda: self._save(checked=False))
            for number, question in enumerate(quiz.questions, 1)
        ]
        check = widgets.Button(description="Check answers", button_style="primary")
        check.on_click(lambda _: self._check())
        again = widgets.Button(description="Start over")
        again.on_click(lambda _: self._start_over())
        box = widgets.VBox([*(one.box for one in self._questions), widgets.HBox([check, again])])
        box.add_class("mc-card").add_class("mc-quiz")
        # A front end without widgets falls back to the static form in the same output.
        display({**box._repr_mimebundle_(), **_static(lesson_id, quiz, {})}, raw=True)
        self._output = display(_record(lesson_id, quiz, self._choices, state.checked), raw=True, display_id=True)
        if state.checked:
            for question in self._questions:
                question.explain()

    @property
    def _choices(self) -> Choices:
        return {one.question.id: one.letters for one in self._questions if one.letters}

    def _check(self) -> None:
        for question in self._questions:
            question.explain()
        self._save(checked=True)

    def _start_over(self) -> None:
        for question in self._questions:
            question.clear()
        self._save(checked=False)

    def _save(self, checked: bool) -> None:
        record = _record(self._lesson_id, self._quiz, self._choices, checked)
        try:
            self._progress.record_choices(self._quiz.id, self._choices, checked=checked)
            if checked:
                self._progress.record(self._quiz.score(self._choices))
        except InputError as error:  # what a widget's callback raises is shown nowhere
            record["text/html"] = f"{record['text/html']}{_html('unsaved', str(error))}"
        self._output.update(record, raw=True)
