"""Which pages a course's site has, and the address of each. An address is relative to the site's root."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from memcourse.content.course import Course, Page, read_page
from memcourse.content.lesson import ChallengeStep, Lesson, WrittenStep
from memcourse.notebooks.format import notebook_name

HOME, SYLLABUS, LAB = "", "syllabus/", "lab/"

_MANUAL_ORDER = (
    *("student", "instructor", "lms", "authoring", "models", "inspector-and-arena"),
    *("site", "commands", "formats", "limits", "sandbox", "scale", "performance", "architecture"),
)


@dataclass(frozen=True)
class Task:
    """A quiz or a challenge: something that earns practice points. Its id is its anchor in the lesson's page."""

    id: str
    title: str
    points: float
    is_challenge: bool


@dataclass(frozen=True)
class LessonPage:
    lesson: Lesson
    number: int
    tasks: tuple[Task, ...]

    @property
    def address(self) -> str:
        return f"lessons/{self.lesson.id}/"

    @property
    def source(self) -> Path:
        return self.lesson.folder / "lesson.md"

    @property
    def notebook(self) -> str:
        return f"notebooks/{notebook_name(self.lesson)}"

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


@dataclass(frozen=True)
class Layout:
    lessons: tuple[LessonPage, ...]
    reference: dict[str, Page]
    """The course's other pages, such as the glossary, by address."""
    manual: dict[str, Page]

    @property
    def parts(self) -> list[tuple[str, list[LessonPage]]]:
        return [(part, list(pages)) for part, pages in groupby(self.lessons, lambda page: page.lesson.part)]

    @property
    def tasks(self) -> list[Task]:
        return list({task.id: task for page in self.lessons for task in page.tasks}.values())

    @property
    def sources(self) -> dict[str, Path]:
        """The file that each page was written in, by address."""
        pages = {address: page.path for address, page in (self.reference | self.manual).items()}
        return pages | {page.address: page.source for page in self.lessons}


def layout_of(course: Course) -> Layout:
    lessons = (LessonPage(lesson, at, _tasks(course, lesson)) for at, lesson in enumerate(course.lessons, 1))
    # The welcome page is about JupyterLab's workspace. Here the syllabus does its job.
    reference = {f"reference/{page.id}/": page for page in course.pages if page.id != "welcome"}
    manual = sorted((course.root / "docs").glob("*.md"), key=lambda path: (_place_in_manual(path.stem), path))
    return Layout(tuple(lessons), reference, {f"manual/{path.stem}/": read_page(path) for path in manual})


def way_up(address: str) -> str:
    """From a page to the site's root. Every link is relative, so the site works under any path."""
    return "../" * address.count("/") or "./"


def _tasks(course: Course, lesson: Lesson) -> tuple[Task, ...]:
    points = course.points(lesson)
    return tuple(
        Task(item.id, course.challenge(item.id).title, points[item.id], True)
        if isinstance(item, ChallengeStep)
        else Task(item.id, "Quiz", points[item.id], False)
        for item in lesson.items
        if not isinstance(item, WrittenStep)
    )


def _place_in_manual(name: str) -> int:
    return _MANUAL_ORDER.index(name) if name in _MANUAL_ORDER else len(_MANUAL_ORDER)
