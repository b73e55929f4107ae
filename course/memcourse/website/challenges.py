"""What the browser needs to grade: each challenge as data, and the grader's own source."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import memcourse
import memgrader
from memcourse.content.course import Course
from memgrader.challenge import Challenge
from memgrader.generated import with_generated_cases
from memgrader.imports import job_for
from memgrader.sandbox import open_sandbox

ARCHIVE = "assets/grader.zip"

_TRY_CHECKER = "import sys; sys.path.insert(0, sys.argv[1]); exec(sys.stdin.buffer.read(), {'__name__': 'checker'})"


def runs_in_browser(challenge: Challenge) -> bool:
    """The browser has the standard library, and for checkers the archive as well."""
    if job_for(challenge).libraries.packages:
        return False
    # Read as if it were a driver, which is how `job_for` finds what a file imports.
    needs = job_for(replace(challenge, driver=challenge.checker)).libraries.packages
    return not needs or _loads_from_archive(challenge.checker or "")


def without_solutions(challenge: Challenge) -> Challenge:
    """Mistakes go too: each is a solution but for one line."""
    visible = tuple(case for case in challenge.cases if not case.hidden)
    return replace(
        challenge, cases=visible, withheld_weight=challenge.hidden_weight, solution=None, generator=None, mistakes=()
    )


def challenge_files(course: Course, challenges: Iterable[Challenge]) -> dict[str, bytes]:
    """By address. The generated cases are those that a student's own notebook draws."""
    with open_sandbox(course.private_folders) as sandbox:
        drawn = [with_generated_cases(challenge, sandbox) for challenge in challenges]
    return {f"challenges/{challenge.id}.json": challenge.to_json().encode() for challenge in drawn}


@cache
def grader_archive() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, path in _archived():
            # An entry made this way has a fixed date, so an unchanged site is the same byte for byte.
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _archived() -> Iterator[tuple[str, Path]]:
    grader, ours = (Path(package.__file__ or "").parent for package in (memgrader, memcourse))
    yield "in_browser.py", Path(__file__).with_name("in_browser.py")
    yield "memcourse/__init__.py", ours / "__init__.py"
    # A checker may score with the arena and the offline model's reader.
    for package, folder in ((grader, grader), (ours, ours / "arena"), (ours, ours / "models")):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(package.parent)
            if path.is_file() and not {"__pycache__", "sandbox", "templates"} & set(name.parts):
                yield name.as_posix(), path


@cache
def _loads_from_archive(checker: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="memcourse-") as folder:
        zipfile.ZipFile(io.BytesIO(grader_archive())).extractall(folder)
        command = [sys.executable, "-I", "-S", "-B", "-c", _TRY_CHECKER, folder]
        return subprocess.run(command, input=checker.encode(), capture_output=True).returncode == 0
