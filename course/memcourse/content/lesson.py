"""A lesson: its front matter, and the quiz, challenges and written answers that it calls for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import Field

from memcourse.content.course import lesson_id
from memcourse.content.quiz import Quiz, load_quiz
from memcourse.content.validation import Settings, validated
from memgrader.errors import InputError
from memgrader.loading import check_version, read_text

FORMAT_VERSION = 1

_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)
_FENCE_OR_DIRECTIVE = re.compile(
    r"^(?P<fence>`{3,}|~{3,})(?s:.*?)^(?P=fence)[`~]* *$|^<!-- *(?P<directive>(?:quiz|challenge|written)\b.*?) *--> *$",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"quiz|challenge: *(?P<challenge>[\w-]+)|written: *(?P<written>[\w-]+) +points=(?P<points>\d+)")


@dataclass(frozen=True)
class ChallengeStep:
    id: str


@dataclass(frozen=True)
class WrittenStep:
    """A prose answer that an instructor marks. The question is the lesson's text just above it."""

    id: str
    points: float


Item = ChallengeStep | Quiz | WrittenStep


class _FrontMatter(Settings):
    version: int = FORMAT_VERSION
    title: str = Field(min_length=1)
    summary: str = ""
    part: str = ""
    minutes: int = Field(gt=0)
    objectives: tuple[str, ...] = ()
    jupyter: object = None  # jupytext adds this when an author edits the lesson as a notebook


@dataclass(frozen=True)
class Lesson:
    id: str
    folder: Path
    title: str
    summary: str
    part: str
    minutes: int
    objectives: tuple[str, ...]
    body: tuple[str | Item, ...]
    """Stretches of jupytext Markdown, and the items between them."""

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(part for part in self.body if not isinstance(part, str))

    @property
    def challenge_ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items if isinstance(item, ChallengeStep))

    @property
    def quiz(self) -> Quiz | None:
        return next((item for item in self.items if isinstance(item, Quiz)), None)


def load_lesson(folder: Path) -> Lesson:
    path = folder / "lesson.md"
    text = read_text(path)
    header = _FRONT_MATTER.match(text)
    if not header:
        raise InputError(
            f"{path}, line 1: no front matter. Begin with `title:` and `minutes:` between two `---` lines."
        )
    try:
        data = yaml.safe_load(header[1])
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        raise InputError(f"{path}, line {line}: not valid YAML. Put quotes round text that has a colon.") from None
    check_version(path, isinstance(data, dict) and data.get("version"), FORMAT_VERSION)
    front = validated(_FrontMatter, data, path)
    body = tuple(_split(path, text, header.end()))
    return Lesson(
        lesson_id(folder), folder, front.title, front.summary, front.part, front.minutes, front.objectives, body
    )


def _split(path: Path, text: str, start: int) -> Iterator[str | Item]:
    seen = set()
    for match in _FENCE_OR_DIRECTIVE.finditer(text, start):
        if match["directive"]:
            place = f"{path}, line {text.count(chr(10), 0, match.start()) + 1}"
            item = _item(place, match["directive"], path.parent)
            if item.id in seen:
                raise InputError(f'{place}: "{item.id}" is in this lesson already. Remove one of the two.')
            seen.add(item.id)
            yield text[start : match.start()]
            yield item
            start = match.end()
    yield text[start:]


def _item(place: str, directive: str, folder: Path) -> Item:
    match = _DIRECTIVE.fullmatch(directive)
    if not match:
        raise InputError(
            f"{place}: cannot read `{directive}`. "
            "Write `<!-- quiz -->`, `<!-- challenge: ID -->` or `<!-- written: ID points=N -->`."
        )
    if match["challenge"]:
        return ChallengeStep(match["challenge"])
    if match["written"]:
        return WrittenStep(match["written"], int(match["points"]))
    return load_quiz(folder / "quiz.toml", f"{lesson_id(folder)}-quiz")
