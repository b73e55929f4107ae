"""What the site shows of `lessons/routes.md`, which tells a reader of other ways through the course."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from memcourse.content.course import Course
from memcourse.content.markdown import parse
from memcourse.content.routes import Route, Stop
from memcourse.website.layout import Layout, LessonPage
from memcourse.website.prose import slug

_ROUTES = "reference/routes/"


@dataclass(frozen=True)
class SiteStop:
    """A route's stop at a lesson that is on the site."""

    route: str
    page: LessonPage
    heading: str
    """The heading at which the route joins that page, or nothing if it does so at the top."""
    line: int
    """The line of that heading, or else 0."""

    @property
    def route_address(self) -> str:
        return f"{_ROUTES}#{slug(self.route)}"

    @property
    def address(self) -> str:
        return self.page.address + (f"#{slug(self.heading)}" if self.heading else "")


def introduction(layout: Layout) -> str:
    """The page's opening, between its title and its next heading, if the course has that page."""
    markdown = parse(layout.reference[_ROUTES].text if _ROUTES in layout.reference else "")
    start = next((heading.end for heading in markdown.headings[:1] if heading.level == 1), 1)
    end = next((heading.line for heading in markdown.headings if heading.line >= start), None)
    return markdown.between(start, end)


def next_stops(course: Course, layout: Layout, page: LessonPage) -> list[SiteStop]:
    """The next stop of each route that takes in a lesson, if that stop is on the site."""
    return [stop for route in course.routes for stop in _on_site(layout, route, route.stops_after(page.lesson.id))]


def routes_for_scripts(course: Course, layout: Layout, runs: Callable[[str], bool]) -> list[dict[str, object]]:
    """What `progress.js` needs to tell which route a reader follows. `runs` says if the site grades a challenge."""
    routes: list[dict[str, object]] = []
    for route in course.routes:
        stops, first_unread = [], 0
        for stop in _on_site(layout, route, route.stops):
            at = layout.lessons.index(stop.page)
            challenges = {line: item.id for line, item in stop.page.lesson.item_at.items() if runs(item.id)}
            taken = [name for line, name in challenges.items() if line > stop.line]
            skipped = [name for page in layout.lessons[first_unread:at] for name in page.ids_in_page(runs)]
            skipped += [name for name in challenges.values() if name not in taken]
            # A quiz asks about its whole lesson, so a route that joins part of the way down does not wait for it.
            taken = taken if stop.heading else stop.page.ids_in_page(runs)
            stops.append({"at": at, "address": stop.address, "taken": taken, "skipped": skipped})
            first_unread = max(first_unread, at + 1)
        routes.append({"name": route.name.replace("`", ""), "stops": stops})
    return routes


def _on_site(layout: Layout, route: Route, stops: Iterable[Stop]) -> Iterator[SiteStop]:
    published = {page.lesson.id: page for page in layout.lessons}
    for stop in stops:
        if _ROUTES in layout.reference and (page := published.get(stop.lesson_id)):
            heading = stop.heading_in(page.lesson.markdown)
            yield SiteStop(route.name, page, heading.text if heading else "", heading.line if heading else 0)
