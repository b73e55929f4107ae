"""Writes each page of the site as Markdown."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import escape

from memcourse.content.course import Course, Page
from memcourse.content.lesson import ChallengeStep, WrittenStep
from memcourse.content.quiz import Quiz
from memcourse.content.settings import SiteSettings
from memcourse.content.steps import Code, Prose, Step
from memcourse.website.cells import cell_keys, own_cell_key
from memcourse.website.challenges import snapshots_for
from memcourse.website.execution import Recording
from memcourse.website.layout import HOME, LAB, SYLLABUS, Layout, LessonPage
from memcourse.website.libraries import Libraries
from memcourse.website.links import Linker
from memcourse.website.obstacles import Obstacles
from memcourse.website.outputs import OutputFiles
from memcourse.website.prose import PageText, block_html, highlighted, inline_html
from memcourse.website.routes import introduction, next_stops, routes_for_scripts
from memgrader.challenge import Challenge
from memgrader.data import importable_names
from memgrader.results import counted, show_number


@dataclass(frozen=True)
class Offer:
    """What this build lets a reader do with the cells and challenges."""

    challenges: Mapping[str, Challenge]
    """The challenges as they are published: without their solutions, if those are left out."""
    libraries: Libraries | None = None
    """Those of the page's Python, unless the site has none."""

    @property
    def has_runner(self) -> bool:
        return self.libraries is not None

    def lacks(self, challenge_id: str) -> str:
        """The package that keeps a challenge from being graded in the page, if one does."""
        return self.libraries.lacked_by(self.challenges[challenge_id]) if self.libraries else ""

    def runs(self, challenge_id: str) -> bool:
        return self.has_runner and challenge_id in self.challenges and not self.lacks(challenge_id)


class Pages:
    """Writes the site's pages. `files` gives those made so far, and all that they need, by address."""

    def __init__(self, course: Course, layout: Layout, offer: Offer) -> None:
        self._course, self._layout, self._offer = course, layout, offer
        self._linker, self._outputs = Linker(course, layout), OutputFiles(layout)
        self._written: dict[str, bytes] = {}
        self._templates = Environment(
            loader=PackageLoader("memcourse.website"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters.update(
            points=show_number, markdown=block_html, inline=inline_html, code=highlighted, count=counted, time=_time
        )
        site = course.settings.site or SiteSettings()
        self._templates.globals.update(settings=course.settings, site=site, layout=layout, offer=offer)
        self._templates.globals.update(
            snapshots_for=snapshots_for, routes=routes_for_scripts(course, layout, offer.runs)
        )

    @property
    def files(self) -> dict[str, bytes]:
        return self._written | self._linker.pictures | self._outputs.files

    def add_front_pages(self, showcase: list[Recording]) -> None:
        source = self._course.root / "lessons" / "course.toml"
        home = PageText()
        shown = [piece for cell in showcase for piece in self._outputs.shown(cell.outputs, HOME)]
        home.add_html(self._render("home.html", shown=shown))
        self._add(HOME, source, home, hide=["navigation", "toc", "footer"], search={"exclude": True})
        for address, title, template in (
            (SYLLABUS, "Syllabus", "syllabus.html"),
            (LAB, "Go on in JupyterLab", "lab.html"),
        ):
            text = PageText()
            text.add_heading(1, title)
            if address == SYLLABUS:
                text.add_markdown(introduction(self._layout))
            text.add_html(self._render(template))
            self._add(address, source, text, title=title, hide=["toc"])

    def add_page(self, address: str, page: Page) -> None:
        text = PageText()
        text.add_markdown(page.text, terms=address in self._layout.reference)
        self._add(address, page.path, text)

    def add_lesson(self, page: LessonPage, steps: list[Step], recordings: list[Recording]) -> None:
        lesson, remaining = page.lesson, iter(recordings)
        keys = enumerate(cell_keys(lesson).values(), 1)
        libraries, beside = self._offer.libraries, importable_names(self._course.data(lesson))
        obstacles = Obstacles(lambda package: package in beside or not libraries or libraries.has(package))
        text = PageText(reserved=tuple(item.id for item in lesson.items))
        text.add_html(self._render("lesson-place.html", page=page))
        text.add_heading(1, inline_html(lesson.title))
        text.add_html(self._render("lesson-opening.html", page=page))
        for step in steps:
            match step:
                case Prose(markdown):
                    text.add_markdown(markdown)
                case Code(source):
                    recording, (number, key) = next(remaining), next(keys)
                    cell = {"source": source, "number": number, "key": key}
                    shown, obstacle = (
                        self._outputs.shown(recording.outputs, page.address),
                        obstacles.of_cell(source, recording),
                    )
                    text.add_html(self._render("cell.html", **cell, shown=shown, obstacle=obstacle))
                case Quiz():
                    text.add_heading(2, "Quiz", step.id)
                    text.add_html(self._render("quiz.html", quiz=step))
                case ChallengeStep():
                    challenge = self._offer.challenges[step.id]
                    text.add_heading(3, f"Challenge: {escape(challenge.title)}", step.id)
                    text.add_html(self._render("challenge.html", challenge=challenge, page=page))
                    obstacles.pass_challenge(challenge.entry, self._offer.lacks(step.id))
                case WrittenStep():
                    text.add_html(self._render("written.html", step=step))
        stops = next_stops(self._course, self._layout, page)
        text.add_html(self._render("lesson-ending.html", page=page, own_key=own_cell_key(lesson), stops=stops))
        self._add(page.address, page.source, text, description=str(escape(lesson.summary)))

    def _render(self, template: str, **values: object) -> str:
        return self._templates.get_template(template).render(values)

    def _add(self, address: str, source: Path, text: PageText, **front_matter: object) -> None:
        body = self._linker.relink(str(text), address, source)
        header = json.dumps(front_matter, ensure_ascii=False)  # JSON is YAML
        self._written[f"{address}index.md"] = f"---\n{header}\n---\n\n{body}".encode(errors="replace")


def _time(minutes: int) -> str:
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 30) / 2, "hour")
