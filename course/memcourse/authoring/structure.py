"""The checks that run no code: files, ids, links and quizzes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from memcourse.authoring.drafts import draft_notebook, readable_lessons
from memcourse.authoring.findings import Checked, Finding, complaint, distinct, line_at
from memcourse.authoring.links import check_links
from memcourse.authoring.places import places_of
from memcourse.authoring.quizzes import COURSE_LEVEL, QUIZ_LEVEL, check_giveaways, check_options
from memcourse.authoring.strays import strays_at_top, strays_in_challenge, strays_in_lesson
from memcourse.content.course import Course, lesson_id
from memcourse.content.lesson import ChallengeStep, Lesson, WrittenStep
from memcourse.notebooks.extraction import holds_entry
from memcourse.notebooks.format import CHALLENGE_MARKER, METADATA_KEY
from memgrader.errors import InputError
from memgrader.loading import read_text, suggest

ID = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
_DIRECTIVES = {
    "quiz": "<!-- quiz -->",
    "challenge": "<!-- challenge: ID -->",
    "written": "<!-- written: ID points=N -->",
}


@dataclass(frozen=True)
class Scope:
    """What is to be checked."""

    lessons: tuple[str, ...]
    challenges: tuple[str, ...]
    whole: bool


def check_structure(course: Course, scope: Scope) -> Checked:
    checks = [_check_settings(course), _check_ids(course, scope)]
    checks += [_check_lesson(course, one, scope.whole) for one in scope.lessons]
    checks += [strays_in_challenge(course, course.challenge_folders[one]) for one in scope.challenges]
    if scope.whole:
        checks += [strays_at_top(course), _check_pages(course), _check_across_lessons(course)]
    findings = list[Finding]()
    for check in checks:
        try:
            findings += check
        except InputError as error:
            findings.append(Finding(str(error)))
    return Checked("files, ids, links and quizzes", distinct(findings))


def _check_settings(course: Course) -> Iterator[Finding]:
    if not course.settings.title.strip():
        yield complaint(course.root / "lessons" / "course.toml", "title", "it is empty. Give the course a title.")


def _check_pages(course: Course) -> Iterator[Finding]:
    for page in course.pages:
        yield from check_links(course, page.path, page.text, page.path.parent, whole=True)


def _check_lesson(course: Course, name: str, whole: bool) -> Iterator[Finding]:
    lesson = course.lesson(name)
    path = lesson.folder / "lesson.md"
    text = read_text(path)
    yield from strays_in_lesson(course, lesson)
    yield from check_links(course, path, text, lesson.folder, whole=whole)
    yield from _check_directives(path, text)
    if lesson.quiz:
        yield from check_options(lesson.folder / "quiz.toml", lesson.quiz.questions)
        yield from check_giveaways(lesson.folder / "quiz.toml", lesson.quiz.questions, QUIZ_LEVEL)
    for one in lesson.challenge_ids:
        if one not in course.challenge_folders:
            remedy = suggest(one, course.challenge_folders) if course.challenge_folders else ""
            remedy = remedy if remedy.startswith("Did") else f"Make it with `memcourse author new challenge {one}`."
            yield complaint(path, _line_of(text, one), f'there is no challenge "{one}". {remedy}')
            continue
        with suppress(InputError):  # the challenge's own check reports it
            prompt = course.challenge_folders[one] / "prompt.md"
            yield from check_links(course, prompt, course.challenge(one).prompt, lesson.folder, whole=whole)
    with suppress(InputError):
        yield from _check_cells(course, lesson)


def _check_directives(path: Path, text: str) -> Iterator[Finding]:
    """A directive that is misspelt, or shares its line, is only a comment, and its step is silently left out."""
    prose = re.sub(r"(?ms)^(`{3,}|~{3,}).*?^\1|`[^`\n]+`", lambda code: "\n" * code[0].count("\n"), text)
    for number, line in enumerate(prose.split("\n"), 1):
        found = re.search(r"<!-- *(\w+)(?::[^>]*| *)-->", line)
        if not found or (found[1] in _DIRECTIVES and found[0] == line.rstrip(" ")):
            continue
        if close := get_close_matches(found[1].lower(), _DIRECTIVES, n=1, cutoff=0.75):
            remedy = f"Write `{_DIRECTIVES[close[0]]}`, on a line of its own with no indent."
            yield complaint(path, number, f"`{found[0]}` is only a comment. {remedy}")


def _check_cells(course: Course, lesson: Lesson) -> Iterator[Finding]:
    """An ordinary cell that looks like an answer would be graded as the student's."""
    notebook = draft_notebook(course, lesson, solved=False)
    places = places_of(course, lesson, notebook, solved=False)
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        place, own = places[cell["id"]], cell["metadata"].get(METADATA_KEY, {}).get("challenge")
        if not own and CHALLENGE_MARKER.search(cell["source"]):
            text = "a `# challenge:` line makes this an answer cell. Write `<!-- challenge: ID -->` in its place."
            yield complaint(place.path, place.line(), text)
        for challenge in map(course.challenge, lesson.challenge_ids):
            if own != challenge.id and holds_entry(cell["source"], challenge.entry):
                text = f'defines `{challenge.entry}`, so it would be graded as the answer to "{challenge.id}".'
                yield complaint(place.path, place.line(), f"the cell {text} Use another name.")


def _check_ids(course: Course, scope: Scope) -> Iterator[Finding]:
    folders = [course.lesson_folders[one] for one in scope.lessons]
    folders += [course.challenge_folders[one] for one in scope.challenges]
    owners: dict[str, list[tuple[str, Path, int | None]]] = {}
    for name, kind, path, line in ids_in(course):
        owners.setdefault(name.lower(), []).append((kind, path, line))
        if not ID.fullmatch(name) and (path in folders or path.parent in folders):
            yield complaint(path, line, f'"{name}" cannot be an id. Use small letters, digits and hyphens.')
    for name, ((kind, first, _), *others) in owners.items():
        for _, path, line in others:
            if scope.whole or any(one in folders for one in (first, first.parent, path, path.parent)):
                yield complaint(path, line, f'"{name}" is already the id of the {kind} {first}. Rename one of them.')


def ids_in(course: Course) -> Iterator[tuple[str, str, Path, int | None]]:
    for folder in sorted((course.root / "lessons").glob("[!._]*/")):
        yield lesson_id(folder), "lesson", folder, None
    for name, folder in course.challenge_folders.items():
        yield name, "challenge", folder, None
    for lesson in readable_lessons(course):
        if lesson.quiz:
            yield lesson.quiz.id, "quiz", lesson.folder / "quiz.toml", None
        for step in (item for item in lesson.items if isinstance(item, WrittenStep)):
            path = lesson.folder / "lesson.md"
            yield step.id, "written answer in", path, _line_of(read_text(path), step.id)


def _check_across_lessons(course: Course) -> Iterator[Finding]:
    if not course.lesson_folders:
        yield complaint(course.root / "lessons", None, "there are no lessons. Run `memcourse author new lesson ID`.")
    lessons, users = list(readable_lessons(course)), dict[str, str]()
    for lesson in lessons:
        for step in (item for item in lesson.items if isinstance(item, ChallengeStep)):
            if users.setdefault(step.id, lesson.id) != lesson.id:
                path = lesson.folder / "lesson.md"
                text = f'"{step.id}" is in the lesson "{users[step.id]}" too, and would count twice. Keep one of them.'
                yield complaint(path, _line_of(read_text(path), step.id), text)
    for name, folder in course.challenge_folders.items():
        if name not in users and not _named_by_a_broken_lesson(course, lessons, name):
            remedy = f"Put `<!-- challenge: {name} -->` in a lesson.md, or delete the folder."
            yield complaint(folder, None, f"no lesson uses this challenge. {remedy}")
    quizzes = [lesson.quiz for lesson in lessons if lesson.quiz]
    if len(quizzes) > 1:
        questions = [question for quiz in quizzes for question in quiz.questions]
        yield from check_giveaways(course.root / "lessons" / "*" / "quiz.toml", questions, COURSE_LEVEL)


def _named_by_a_broken_lesson(course: Course, readable: list[Lesson], challenge_id: str) -> bool:
    broken = course.lesson_folders.keys() - {lesson.id for lesson in readable}
    return any(challenge_id in challenges_named(course.lesson_folders[one]) for one in broken)


def challenges_named(lesson_folder: Path) -> list[str]:
    """For a lesson that cannot be loaded."""
    with suppress(InputError):
        return re.findall(r"(?m)^<!-- *challenge: *([\w-]+)", read_text(lesson_folder / "lesson.md"))
    return []


def _line_of(text: str, item_id: str) -> int | None:
    found = re.search(rf"(?m)^<!-- *\w+: *{re.escape(item_id)}(?![\w-])", text)
    return line_at(text, found.start()) if found else None
