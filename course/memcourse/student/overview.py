"""Points by lesson, what is passed, and what comes next."""

from dataclasses import dataclass

from memcourse.content.course import Course
from memcourse.content.lesson import Lesson, WrittenStep
from memcourse.content.quiz import Quiz
from memcourse.notebooks.format import notebook_name
from memcourse.notebooks.rendering import environment
from memcourse.student.progress import Progress
from memgrader.results import show_points


@dataclass(frozen=True)
class LessonStanding:
    lesson: Lesson
    score: float
    max_score: float
    passed: int
    to_do: tuple[str, ...]

    @property
    def notebook(self) -> str:
        return notebook_name(self.lesson)

    @property
    def status(self) -> str:
        if not self.to_do:
            return "✓ passed"
        return f"{self.passed} of {self.passed + len(self.to_do)} passed" if self.score else "not started"


@dataclass(frozen=True)
class Overview:
    lessons: tuple[LessonStanding, ...]

    @property
    def total(self) -> str:
        score, most = sum(one.score for one in self.lessons), sum(one.max_score for one in self.lessons)
        return f"{show_points(score)} of {show_points(most)} points"

    @property
    def next(self) -> LessonStanding | None:
        """The first unfinished lesson that has been begun, else the first after the furthest one passed."""
        begun = [at for at, one in enumerate(self.lessons) if one.score]
        furthest = self.lessons[begun[-1] :] if begun else ()
        order = (*(self.lessons[at] for at in begun), *furthest, *self.lessons)
        return next((one for one in order if one.to_do), None)

    def bundle(self) -> dict[str, str]:
        """As a notebook's output."""
        html = environment("memcourse.student").get_template("progress.html").render(overview=self)
        return {"text/html": html, "text/plain": self.total}


def overview(course: Course, progress: Progress) -> Overview:
    return Overview(tuple(_standing(course, lesson, progress) for lesson in course.lessons))


def _standing(course: Course, lesson: Lesson, progress: Progress) -> LessonStanding:
    # Only an instructor can score a written answer, so it is left out here.
    items = [item for item in lesson.items if not isinstance(item, WrittenStep)]
    points, scores = course.points(lesson), progress.scores
    to_do = tuple(
        "the quiz" if isinstance(item, Quiz) else f"“{course.challenge(item.id).title}”"
        for item in items
        if not (item.id in scores and scores[item.id].complete)
    )
    score = sum(scores[item.id].best_out_of(points[item.id]) for item in items if item.id in scores)
    return LessonStanding(lesson, score, sum(points[item.id] for item in items), len(items) - len(to_do), to_do)
