"""Makes notebooks from a course. They are plain JSON: importing nbformat would cost seconds."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from memcourse.content.course import Course, Page
from memcourse.content.folders import lesson_id
from memcourse.content.lesson import ChallengeStep, Lesson, WrittenStep
from memcourse.content.links import embedded_picture, linked_path, rewrite_links
from memcourse.content.quiz import Quiz
from memcourse.content.steps import Claim, Code, Prose, Step, steps_of
from memcourse.notebooks.format import (
    FORMAT_VERSION,
    METADATA_KEY,
    WELCOME_NAME,
    WRITTEN_PLACEHOLDER,
    Json,
    answer_cell_id,
    code_cell,
    markdown_cell,
    nbgrader_metadata,
    notebook_name,
    page_name,
)
from memcourse.notebooks.rendering import render
from memgrader.challenge import Challenge
from memgrader.results import show_points


def answer_source(challenge: Challenge, code: str | None = None) -> str:
    """Return the text of an answer cell that holds `code`, or the starter."""
    return f"# challenge: {challenge.id}\n{(challenge.starter if code is None else code).strip()}"


def lesson_notebook(course: Course, lesson: Lesson, *, solved: bool = False, claims: bool = False) -> Json:
    """Build a lesson's notebook. `solved` fills in the solutions and the quiz's key; `claims` keeps the claims."""
    cells = [markdown_cell("heading", _heading(course, lesson)), code_cell("set-up", _set_up(lesson))]
    for cell_id, step in numbered_steps(lesson):
        if claims or not isinstance(step, Claim):
            cells += _cells(course, lesson, step, cell_id, solved)
    ending = ["---", _neighbours(course, lesson), *_other_routes(course, lesson)]
    cells.append(markdown_cell("ending", "\n\n".join(ending)))
    return notebook(cells, {"lesson": lesson.id})


def numbered_steps(lesson: Lesson) -> list[tuple[str, Step]]:
    """Return each step, with the id that its cell has in the lesson's notebook."""
    return [(f"step-{number}", step) for number, step in enumerate(steps_of(lesson), 1)]


def page_notebook(course: Course, page: Page) -> Json:
    return notebook([markdown_cell("text", _linked(course, page.text, page.path.parent))], {"page": page.id})


def notebook(cells: list[Json], about: Json) -> Json:
    metadata = {
        "kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"},
        "language_info": {"name": "python"},
        METADATA_KEY: {"version": FORMAT_VERSION, **about},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cells(course: Course, lesson: Lesson, step: Step, cell_id: str, solved: bool) -> Iterator[Json]:
    match step:
        case Prose(text):
            yield markdown_cell(cell_id, _linked(course, text, lesson.folder))
        case Code(source):
            yield code_cell(cell_id, source)
        case Claim(source):
            yield code_cell(cell_id, source, {"tags": ["claim"]})
        case ChallengeStep():
            challenge = course.challenge(step.id)
            prompt = _linked(course, render("prompt.md", challenge=challenge), lesson.folder)
            yield markdown_cell(cell_id, prompt, {"editable": False})  # or a double-click would show every hint
            source = answer_source(challenge, challenge.solution if solved else None)
            yield code_cell(answer_cell_id(step.id), source, _graded("challenge", step.id, challenge.points))
        case Quiz():
            yield markdown_cell(cell_id, render("quiz.md", quiz=step))
            key = {number: question.key for number, question in enumerate(step.questions, 1)}
            typed = f", answers={key}" if solved else ""
            source = f'from memcourse import show_quiz\n\nshow_quiz("{lesson.id}"{typed})'
            yield code_cell(answer_cell_id(step.id), source, _graded("quiz", step.id, step.points))
        case WrittenStep():
            text = f"<!-- written: {step.id} -->\n{WRITTEN_PLACEHOLDER}"
            yield markdown_cell(answer_cell_id(step.id), text, _graded("written", step.id, step.points))


def _graded(kind: str, item_id: str, points: float) -> Json:
    """Return an answer cell's metadata. The cell also takes the mark, so formgrader shows the two together."""
    return {
        "deletable": False,
        "nbgrader": nbgrader_metadata(item_id, points),
        METADATA_KEY: {kind: item_id},
    }


def _set_up(lesson: Lesson) -> str:
    return f'from memcourse import open_lesson\n\nopen_lesson("{lesson.id}")'


def _heading(course: Course, lesson: Lesson) -> str:
    points = show_points(sum(course.points(lesson).values()))
    return render("heading.md", lesson=lesson, points=points, neighbours=_neighbours(course, lesson))


def _neighbours(course: Course, lesson: Lesson) -> str:
    ids = list(course.lesson_folders)
    at = ids.index(lesson.id)
    links = [f"[All lessons]({WELCOME_NAME})"]
    if at > 0:
        previous = course.lesson(ids[at - 1])
        links.insert(0, f"[← {previous.title}]({notebook_name(previous)})")
    if at + 1 < len(ids):
        following = course.lesson(ids[at + 1])
        links.append(f"[{following.title} →]({notebook_name(following)})")
    return " · ".join(links)


def _other_routes(course: Course, lesson: Lesson) -> Iterator[str]:
    """Say where each route goes on, unless that is simply the top of the next lesson."""
    in_order = set(pairwise(course.lesson_folders))
    for route in course.routes:
        for stop in route.stops_after(lesson.id):
            if stop.lesson_id not in course.lesson_folders:
                continue
            there = course.lesson(stop.lesson_id)
            heading = stop.heading_in(there.markdown)
            if heading or (lesson.id, there.id) not in in_order:
                start = f", from “{heading.text}”" if heading else ""
                yield f"**{route.name}** goes on with [{there.title}]({notebook_name(there)}){start}."


def _linked(course: Course, markdown: str, base: Path) -> str:
    """Point links at notebooks, and take pictures in, so that a notebook is whole wherever it is copied."""

    def rewrite(target: str) -> str | None:
        path = linked_path(base, target)
        if path.name == "lesson.md":
            folder = course.lesson_folders.get(lesson_id(path.parent))
            return f"{folder.name}.ipynb" if folder else None
        if path.suffix == ".md":
            return next((page_name(page) for page in course.pages if page.id == path.stem), None)
        return embedded_picture(path)

    return rewrite_links(markdown, rewrite)
