"""Reads a course's other routes.

A route is a section of `lessons/routes.md` with a table, each of whose rows begins with a link to a lesson.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from memcourse.content.folders import lesson_id
from memcourse.content.inline import links_in
from memcourse.content.links import anchor_letters, linked_path
from memcourse.content.markdown import Heading, Markdown, normalised, parse
from memgrader.loading import read_text


@dataclass(frozen=True)
class Stop:
    """A lesson on a route."""

    lesson_id: str
    anchor: str

    def heading_in(self, lesson: Markdown) -> Heading | None:
        """The heading at which the route enters the lesson, unless that is its top."""
        headings = {anchor_letters(heading.text): heading for heading in lesson.headings}
        return headings.get(anchor_letters(self.anchor)) if self.anchor else None


@dataclass(frozen=True)
class Route:
    """A way through some of the course's lessons."""

    name: str
    stops: tuple[Stop, ...]

    def stops_after(self, lesson: str) -> list[Stop]:
        """The stop that follows each visit to the lesson with this id."""
        return [following for here, following in pairwise(self.stops) if here.lesson_id == lesson]


def read_routes(path: Path) -> tuple[Route, ...]:
    """The routes on a page, which need not exist."""
    if not path.is_file():
        return ()
    text, routes = normalised(read_text(path)), dict[str, list[Stop]]()
    lines, headings = text.split("\n"), parse(text).headings
    first_links = {link.line: link for link in reversed(list(links_in(text)))}
    for line, link in sorted(first_links.items()):
        target, above = linked_path(path.parent, link.target), [heading for heading in headings if heading.line < line]
        if above and lines[line - 1].startswith("|") and target.name == "lesson.md" and not link.is_external:
            anchor = unquote(link.target.partition("#")[2])
            routes.setdefault(above[-1].text, []).append(Stop(lesson_id(target.parent), anchor))
    return tuple(Route(name, tuple(stops)) for name, stops in routes.items())
