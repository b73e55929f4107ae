"""A course that is being written, so that any part of it may be broken."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from memcourse.content.course import Course
from memcourse.content.lesson import Lesson
from memcourse.notebooks.building import lesson_notebook
from memgrader.errors import InputError


def readable_lessons(course: Course) -> Iterator[Lesson]:
    for one in course.lesson_folders:
        with suppress(InputError):
            yield course.lesson(one)


def draft_notebook(course: Course, lesson: Lesson, *, solved: bool) -> dict[str, Any]:
    """The lesson's notebook, whatever state its neighbours are in. The solved one has the claims."""
    return lesson_notebook(_Forgiving(course.root), lesson, solved=solved, claims=solved)


def course_around(folder: Path) -> Path | None:
    """The course that `folder` is in."""
    around = (folder, *folder.parents)
    return next((one for one in around if (one / "lessons").is_dir() and (one / "challenges").is_dir()), None)


class _Forgiving(Course):
    def lesson(self, name: str) -> Lesson:
        try:
            return super().lesson(name)
        except InputError:  # all that a notebook wants of a neighbour is a title
            return Lesson(name, self.lesson_folders[name], name, "", "", 1, (), ())
