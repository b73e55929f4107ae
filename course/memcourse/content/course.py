"""A course: any folder with `lessons/` and `challenges/`. Its parts are read when they are first asked for."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memcourse.content.data import data_folders, data_of
from memcourse.content.folders import lesson_id, lesson_number
from memcourse.content.packages import load_packages
from memgrader.challenge import Challenge
from memgrader.data import check_room, merged
from memgrader.errors import InputError
from memgrader.job import Cell, DataFile, Package
from memgrader.loading import load_challenge, read_text, solution_label, suggest

if TYPE_CHECKING:
    from memcourse.content.lesson import Lesson
    from memcourse.content.routes import Route
    from memcourse.content.settings import CourseSettings


def bundled_root() -> Path:
    """The folder with our `lessons/`, `challenges/`, `site/` and `docs/`, in an installed wheel or a checkout."""
    beside_package = Path(__file__).resolve().parents[2]
    installed = beside_package / "memcourse_content"
    return installed if installed.is_dir() else beside_package.parent


@dataclass(frozen=True)
class Page:
    """A Markdown page that is no lesson, such as the glossary."""

    id: str
    path: Path
    title: str
    text: str


class NoSuchLessonError(InputError):
    """The course has no lesson of that name. One that is there but cannot be read raises a plain InputError."""


class Course:
    """A course's files. `overlays` are courses that replace or add to the root's, as a class's releases do."""

    def __init__(self, root: Path | None = None, overlays: tuple[Path, ...] = ()) -> None:
        self.root = (root or bundled_root()).resolve()
        self.roots = (self.root, *overlays)
        if not (self.root / "lessons").is_dir() or not (self.root / "challenges").is_dir():
            raise InputError(f"{root}: not a course. Name a folder that holds lessons/ and challenges/.")
        self._lessons: dict[str, Lesson] = {}
        self._challenges: dict[str, Challenge] = {}
        self._data: dict[str, tuple[DataFile, ...]] = {}

    @cached_property
    def settings(self) -> "CourseSettings":
        from memcourse.content.settings import load_settings

        return load_settings(self.root)

    @cached_property
    def packages(self) -> tuple[Package, ...]:
        return load_packages(self.root, bundled_root())

    @cached_property
    def lesson_folders(self) -> dict[str, Path]:
        """Each lesson's folder by its id, in the course's order."""
        folders = {lesson_id(folder): folder for folder in self._folders("lessons")}
        return dict(sorted(folders.items(), key=lambda pair: (lesson_number(pair[1]), pair[1].name)))

    @cached_property
    def challenge_folders(self) -> dict[str, Path]:
        return {folder.name: folder for folder in self._folders("challenges")}

    @property
    def lessons(self) -> "tuple[Lesson, ...]":
        return tuple(self.lesson(name) for name in self.lesson_folders)

    @cached_property
    def pages(self) -> tuple[Page, ...]:
        """Every `lessons/*.md`. The one named `welcome` opens the workspace."""
        return tuple(read_page(path) for path in sorted((self.root / "lessons").glob("*.md")))

    @cached_property
    def routes(self) -> "tuple[Route, ...]":
        from memcourse.content.routes import read_routes

        return read_routes(self.root / "lessons" / "routes.md")

    def lesson(self, name: str) -> "Lesson":
        """The lesson with this id, folder's name, notebook's name or number."""
        from memcourse.content.lesson import load_lesson

        wanted = lesson_id(Path(name.removesuffix(".ipynb")))
        if name.isdecimal():
            numbered = (known for known, folder in self.lesson_folders.items() if lesson_number(folder) == int(name))
            wanted = next(numbered, name)
        if wanted not in self.lesson_folders:
            raise NoSuchLessonError(f'{self.root}: there is no lesson "{name}". {suggest(wanted, self.lesson_folders)}')
        if wanted not in self._lessons:
            self._lessons[wanted] = load_lesson(self.lesson_folders[wanted])
        return self._lessons[wanted]

    def challenge(self, name: str) -> Challenge:
        if name not in self.challenge_folders:
            raise InputError(f'{self.root}: there is no challenge "{name}". {suggest(name, self.challenge_folders)}')
        if name not in self._challenges:
            self._challenges[name] = self._in_its_lesson(self.challenge_at(self.challenge_folders[name]))
        return self._challenges[name]

    def challenge_at(self, folder: Path) -> Challenge:
        """The challenge in `folder`, which may lie outside the course, with the course's packages."""
        return replace(load_challenge(folder), packages=self.packages)

    def folders_of(self, lesson: "Lesson") -> list[Path]:
        """The lesson's folder, and those of its challenges."""
        known = self.challenge_folders
        return [lesson.folder, *(known[name] for name in lesson.challenge_ids if name in known)]

    def data(self, lesson: "Lesson") -> tuple[DataFile, ...]:
        """The data files of the lesson and its challenges, which go beside its notebook. None of them is secret."""
        if lesson.id not in self._data:
            self._data[lesson.id] = data_of(self.folders_of(lesson))
        return self._data[lesson.id]

    def points(self, lesson: "Lesson") -> dict[str, float]:
        """What each of the lesson's items is worth, by id."""
        from memcourse.content.lesson import ChallengeStep

        return {
            item.id: self.challenge(item.id).points if isinstance(item, ChallengeStep) else item.points
            for item in lesson.items
        }

    @property
    def private_folders(self) -> tuple[Path, ...]:
        """What an answer must not read. The bundled course is among them whichever course this is."""
        roots = dict.fromkeys((*self.roots, bundled_root()))
        return tuple(root / part for root in roots for part in ("lessons", "challenges") if (root / part).is_dir())

    def _in_its_lesson(self, challenge: Challenge) -> Challenge:
        """The challenge with all the data that its notebook has, and the cells above it if its solution uses them."""
        texts = self._texts if challenge.uses_lesson else self._texts_of_lessons_with_data
        for lesson in (self.lesson(name) for name, text in texts.items() if challenge.id in text):
            if challenge.id in lesson.challenge_ids:
                data = merged(self.data(lesson), challenge.data)
                check_room(lesson.folder, merged(data, challenge.hidden_data))
                groundwork = _groundwork(lesson, challenge) if challenge.uses_lesson else challenge.groundwork
                return replace(challenge, data=data, groundwork=groundwork)
        return challenge

    @cached_property
    def _texts(self) -> dict[str, str]:
        """Each lesson's text, which rules most lessons out far sooner than parsing them would."""
        texts = {}
        for name, folder in self.lesson_folders.items():
            with suppress(InputError):  # reported to whoever asks for that lesson
                texts[name] = read_text(folder / "lesson.md")
        return texts

    @cached_property
    def _texts_of_lessons_with_data(self) -> dict[str, str]:
        holders = [folder.parent.name for folder in data_folders(self.challenge_folders.values())]
        lessons = {lesson_id(folder.parent) for folder in data_folders(self.lesson_folders.values())}
        texts = self._texts if holders or lessons else {}
        return {name: text for name, text in texts.items() if name in lessons or any(map(text.__contains__, holders))}

    def _folders(self, part: str) -> list[Path]:
        paths = (path for root in self.roots for path in sorted((root / part).glob("*")))
        return [path for path in paths if path.is_dir() and not path.name.startswith((".", "_"))]


def _groundwork(lesson: "Lesson", challenge: Challenge) -> tuple[Cell, ...]:
    """The lesson's cells above a challenge, with the solutions that it builds on in their places among them."""
    lines = {solution_label(item.id): line for line, item in lesson.item_at.items()}
    fences = (
        fence for fence in lesson.markdown.fences if fence.is_python and not fence.is_claim and not fence.is_nested
    )
    cells = {fence.line: Cell(f"the cell at line {fence.line} of lesson.md", fence.text) for fence in fences}
    cells |= {lines.get(cell.label, -at): cell for at, cell in enumerate(reversed(challenge.groundwork))}
    return tuple(cells[line] for line in sorted(cells) if line < lines[solution_label(challenge.id)])


def read_page(path: Path) -> Page:
    from memcourse.content.markdown import parse

    text = read_text(path)
    return Page(path.stem, path, parse(text).title or path.stem, text)
