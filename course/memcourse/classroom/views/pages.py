"""A submission's two pages: the student's feedback, and the notebook that formgrader shows."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from memcourse.classroom.model.record import Record
from memcourse.classroom.model.standing import Standing
from memcourse.classroom.model.times import show_time
from memcourse.classroom.store.plan import Plan
from memcourse.classroom.views.prose import answer_html, comment_html
from memcourse.exchange.folders import TIMESTAMP_FILE
from memcourse.exchange.timestamps import timestamp_text
from memcourse.files import write_atomically
from memcourse.grading.results import Work
from memcourse.notebooks.document import NotebookCell
from memcourse.notebooks.format import answer_cell_id, code_cell, markdown_cell, nbgrader_metadata
from memcourse.notebooks.rendering import environment
from memgrader.results import counted


@cache
def templates() -> Environment:
    jinja = environment("memcourse.classroom.views")
    # Every student's page repeats the quiz, and Markdown is most of what a page costs.
    jinja.filters.update(when=show_time, counted=counted, course_text=cache(jinja.filters["markdown"]))
    jinja.filters.update(answer=answer_html, comment=comment_html, course_python=cache(jinja.filters["python"]))
    blocks = MarkdownIt("commonmark", {"html": False}).disable("image")
    jinja.filters["course_prose"] = cache(lambda text: Markup(blocks.render(text)))
    # Both of a student's pages list the verdicts, and all right answers have the same ones.
    result: Any = jinja.get_template("result.html").module
    jinja.globals["verdicts"] = lru_cache(maxsize=64)(result.verdicts)
    return jinja


def feedback_path(plan: Plan, student: str) -> Path:
    return plan.folder.feedback(student, plan.lesson) / Path(plan.notebook).with_suffix(".html")


def review_path(plan: Plan, student: str) -> Path:
    return plan.folder.autograded(student, plan.lesson) / plan.notebook


def write_feedback(plan: Plan, standing: Standing) -> str:
    items = {item.id: item for item in plan.items}
    page = templates().get_template("feedback.html").render(plan=plan, standing=standing, items=items)
    for notebook in plan.notebooks:  # nbgrader looks for a page under each notebook's name
        path = feedback_path(plan, standing.student.id).with_name(notebook).with_suffix(".html")
        write_atomically(path, page, durable=False)
    return page


def write_review(plan: Plan, standing: Standing, other_cells: Sequence[NotebookCell]) -> None:
    """Write formgrader's notebook. It is no copy, since formgrader would show a student's outputs as live HTML."""
    assert standing.record
    parts: Any = templates().get_template("review.html").module
    cells = [html_cell("heading", parts.heading(plan, standing.record))]
    items = {item.id: item for item in plan.items}
    for number, work in enumerate(standing.works):
        cells.append(html_cell(f"title-{number}", parts.title(plan, work)))
        for at, helper in enumerate(work.helpers):
            cells.append(code_cell(f"helper-{number}-{at}", f"# From {helper.label}\n{helper.source}"))
        cells.append(_graded(work, parts.result(work, items[work.result.id])))
    if other_cells:
        replayed = ", ".join(work.result.id for work in standing.works if work.result.replayed)
        use = f"Their code was replayed to grade {replayed}." if replayed else "These were not graded."
        cells.append(html_cell("others", f"### Other cells that the student added or changed\n\n{use}"))
    for at, cell in enumerate(other_cells):
        prose = "" if cell.is_code else parts.prose(cell.source)
        cells.append(html_cell(f"other-{at}", prose) if prose else code_cell(f"other-{at}", cell.source))
    metadata = {"language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path = review_path(plan, standing.student.id)
    write_atomically(path, json.dumps(notebook, ensure_ascii=False), durable=False)
    write_time(path.parent, standing.record)


def write_time(folder: Path, record: Record) -> None:
    """Write the time of hand-in beside graded notebooks, by which formgrader knows that they are the latest."""
    if record.handed_in:
        write_atomically(folder / TIMESTAMP_FILE, timestamp_text(record.handed_in), durable=False)


def _graded(work: Work, html: str) -> dict[str, object]:
    item, cell_id = work.result, answer_cell_id(work.result.id)
    metadata = {"nbgrader": nbgrader_metadata(item.id, item.max_score)}
    if item.kind == "written":
        return {**html_cell(cell_id, html), "metadata": metadata}
    source = work.text or ("# The choices are below." if item.kind == "quiz" else "# No answer was found.")
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": str(html)}}
    return {**code_cell(cell_id, source), "metadata": metadata, "outputs": [output]}


def html_cell(cell_id: str, html: str) -> dict[str, Any]:
    """Return a Markdown cell that holds one block of HTML."""
    # On one line: a blank one would end the HTML block, and the student's text after it would be read as Markdown.
    source = str(html).strip()
    source = source.replace("\r", "").replace("\n", "&#10;") if source.startswith("<") else source
    return markdown_cell(cell_id, source)
