"""Files that nothing in the course uses."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from memcourse.authoring.findings import Finding, complaint
from memcourse.authoring.links import links_in
from memcourse.content.course import Course
from memcourse.content.lesson import Lesson
from memgrader.errors import InputError
from memgrader.loading import read_text

_DROPPING = re.compile(r"\..*|__pycache__|__MACOSX|.*~|#.*#|.*\.(?:pyc|sw[op])|thumbs\.db|desktop\.ini", re.IGNORECASE)
_CHALLENGE_FILES = (
    *("challenge.toml", "cases.json", "prompt.md", "starter.py", "solution.py"),
    *("driver.py", "checker.py", "generate.py"),
)


def is_dropping(name: str) -> bool:
    """Left by Python, an editor or the operating system."""
    return bool(_DROPPING.fullmatch(name))


def strays_in_challenge(course: Course, folder: Path) -> Iterator[Finding]:
    files = [path for path in files_in(folder) if path.parent != folder / "mistakes" or path.suffix != ".py"]
    return _strays(course, folder, files, _CHALLENGE_FILES)


def strays_in_lesson(course: Course, lesson: Lesson) -> Iterator[Finding]:
    if lesson.quiz is None and (lesson.folder / "quiz.toml").exists():
        remedy = "Put `<!-- quiz -->` in lesson.md, or delete this file."
        yield complaint(lesson.folder / "quiz.toml", None, f"the lesson does not use its quiz. {remedy}")
    yield from _strays(course, lesson.folder, list(files_in(lesson.folder)), ("lesson.md", "quiz.toml"))


def strays_at_top(course: Course) -> Iterator[Finding]:
    lessons, challenges = course.root / "lessons", course.root / "challenges"
    yield from _strays(course, lessons, [one for one in _loose(lessons) if one.suffix != ".md"], ("course.toml",))
    yield from _strays(course, challenges, _loose(challenges), ())


def _strays(course: Course, folder: Path, files: list[Path], known: Collection[str]) -> Iterator[Finding]:
    unknown = [path for path in files if path.parent != folder or path.name not in known]
    linked = set(_linked_files(course)) if unknown else set()
    for path in (path for path in unknown if path.resolve() not in linked):
        close = get_close_matches(path.name, [name for name in known if not (folder / name).exists()], n=1, cutoff=0.7)
        remedy = f"Rename it {close[0]}, or delete it." if close else "Delete it, or move it out of the course."
        yield complaint(path, None, f"nothing uses this file. {remedy}")


def _linked_files(course: Course) -> Iterator[Path]:
    for path in (*course.root.glob("lessons/*.md"), *course.root.glob("lessons/*/lesson.md")):
        with suppress(InputError):
            text, base = read_text(path), path.parent
            # A prompt's links start from the lesson that shows it.
            named = re.findall(r"challenge: *([\w-]+)", text)
            prompts = (course.root / "challenges" / one / "prompt.md" for one in named)
            for markdown in (text, *(read_text(prompt) for prompt in prompts if prompt.is_file())):
                yield from (link.path(base) for link in links_in(markdown) if not link.is_external)


def _loose(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not path.is_dir() and not is_dropping(path.name)]


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not is_dropping(path.name):
            yield from files_in(path) if path.is_dir() else [path]
