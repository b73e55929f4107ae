"""Which pages a course's site has, and the address of each. An address is relative to the site's root."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isfinite
from pathlib import Path
from typing import Literal

from memcourse.content.course import Course, Page, read_page
from memcourse.content.folders import lesson_number
from memcourse.content.lesson import ChallengeStep, Item, Lesson, WrittenStep
from memcourse.notebooks.format import notebook_name

HOME, SYLLABUS, LAB = "", "syllabus/", "lab/"

# The pages of memcourse's own manual come in this order. Any others follow, by name.
_MANUAL_ORDER = (
    *("install", "student", "instructor", "nbgrader", "desk", "marking", "lms", "authoring"),
    *("models", "inspector-and-arena", "site", "commands", "formats", "class-reference", "checks"),
    *("reading-a-notebook", "limits", "sandbox", "scale", "performance", "architecture"),
)


@dataclass(frozen=True)
class PracticeItem:
    """Something in a lesson that is worth points. Its id is its anchor in the lesson's page."""

    id: str
    title: str
    points: float
    kind: Literal["challenge", "quiz", "written"]

    @property
    def is_challenge(self) -> bool:
        return self.kind == "challenge"


@dataclass(frozen=True)
class LessonPage:
    lesson: Lesson
    number: int
    items: tuple[PracticeItem, ...]
    has_data: bool

    @property
    def address(self) -> str:
        return f"lessons/{self.lesson.id}/"

    @property
    def source(self) -> Path:
        return self.lesson.path

    @property
    def notebook(self) -> str:
        return f"notebooks/{notebook_name(self.lesson)}"

    @property
    def data(self) -> str:
        """The address of the zip of the files that go beside its notebook, if it has any."""
        return f"{self.notebook.removesuffix('.ipynb')}-files.zip" if self.has_data else ""

    @property
    def points(self) -> float:
        return sum(item.points for item in self.items)

    @property
    def written_points(self) -> float:
        return sum(item.points for item in self.items if item.kind == "written")

    def ids_in_page(self, runs: Callable[[str], bool]) -> list[str]:
        """The items that the page itself grades: its quizzes, and the challenges that it `runs`."""
        return [item.id for item in self.items if item.kind == "quiz" or runs(item.id)]


@dataclass(frozen=True)
class Layout:
    lessons: tuple[LessonPage, ...]
    reference: dict[str, Page]
    """The course's other pages, such as the glossary, by address."""
    manual: dict[str, Page]
    is_of_a_class: bool
    """Whether the course is a class's copy, which lacks the lessons that are not released."""

    @property
    def parts(self) -> list[tuple[str, list[LessonPage]]]:
        return [(part, list(pages)) for part, pages in groupby(self.lessons, lambda page: page.lesson.part)]

    @property
    def has_every_number(self) -> bool:
        """Whether the lessons are numbered from 1 with none left out, so that "lesson 2 of 5" makes sense."""
        return [page.number for page in self.lessons] == list(range(1, len(self.lessons) + 1))

    @property
    def items(self) -> list[PracticeItem]:
        return list({item.id: item for page in self.lessons for item in page.items}.values())

    @property
    def sources(self) -> dict[str, Path]:
        """The file that each page was written in, by address."""
        pages = {address: page.path for address, page in (self.reference | self.manual).items()}
        return pages | {page.address: page.source for page in self.lessons}


def layout_of(course: Course, published: Sequence[Lesson] | None = None) -> Layout:
    """The layout of a site that has the `published` lessons, or all of the course's."""
    lessons: list[LessonPage] = []
    for lesson in course.lessons if published is None else published:
        # A lesson has the number that its notebook has, and that other lessons call it by.
        number = lesson_number(lesson.folder)
        following = lessons[-1].number + 1 if lessons else 1
        number = int(number) if isfinite(number) else following
        lessons.append(LessonPage(lesson, number, _items(course, lesson), bool(course.data(lesson))))
    # The welcome page is about JupyterLab's workspace. Here the syllabus does its job.
    reference = {f"reference/{page.id}/": page for page in course.pages if page.id != "welcome"}
    manual = sorted((course.root / "docs").glob("*.md"), key=lambda path: (_place_in_manual(path.stem), path))
    pages = {f"manual/{path.stem}/": read_page(path) for path in manual}
    return Layout(tuple(lessons), reference, pages, (course.root.parent / "class.json").is_file())


def way_up(address: str) -> str:
    """The relative link from a page to the site's root. No link is absolute, so the site works under any path."""
    return "../" * address.count("/") or "./"


def _items(course: Course, lesson: Lesson) -> tuple[PracticeItem, ...]:
    points = course.points(lesson)

    def described(item: Item) -> PracticeItem:
        if isinstance(item, ChallengeStep):
            return PracticeItem(item.id, course.challenge(item.id).title, points[item.id], "challenge")
        if isinstance(item, WrittenStep):
            return PracticeItem(item.id, "Written answer", points[item.id], "written")
        return PracticeItem(item.id, "Quiz", points[item.id], "quiz")

    return tuple(map(described, lesson.items))


def _place_in_manual(name: str) -> int:
    return _MANUAL_ORDER.index(name) if name in _MANUAL_ORDER else len(_MANUAL_ORDER)
