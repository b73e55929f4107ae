"""Grades the files and folders that a user names, each against the course it belongs to."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from memcourse.content.course import Course
from memcourse.grading.engine import Engine
from memcourse.grading.files import grade_file
from memcourse.grading.isolation import require_isolation
from memcourse.grading.ordinary.own_source import read_own_source
from memcourse.grading.results import Result
from memcourse.student.workspace import Workspace, own_workspace
from memgrader.challenge import Challenge
from memgrader.errors import InputError
from memgrader.lookalikes import Lookalikes
from memgrader.report import waiting_text
from memgrader.results import ItemResult
from memgrader.sandbox import open_sandbox


def grade(
    path: str | os.PathLike[str],
    *,
    course: str | os.PathLike[str] | None = None,
    challenge: str | None = None,
    allow_unisolated: bool = False,
) -> Result:
    """Grade one notebook or `.py` file in the sandbox, as `memcourse grade` does.

    `course` is a course's folder; by default it is the workspace's, or the bundled one. `challenge` is the id or
    folder of the only challenge to grade. A file that cannot be read gives a result whose `status` says so.
    Raises InputError for an unknown course or challenge, and for someone else's file where it cannot be isolated.
    """
    if Path(path).is_dir():
        raise InputError(f"{path}: this is a folder. Name one notebook or .py file.")
    [result] = grade_paths([Path(path)], Path(course) if course else None, challenge, allow_unisolated)
    return result


def grade_paths(
    paths: Sequence[Path],
    course_root: Path | None,
    challenge: str | None,
    allow_unisolated: bool,
    tell: Callable[[str], object] = lambda text: None,
) -> Iterator[Result]:
    """Grade each file that `paths` name or hold.

    `challenge` is an id or a folder. `tell` is given a line when an answer is about to keep its author waiting.
    """
    # Someone else's workspace is never asked for its course, whose checkers would run outside the sandbox.
    files = [(file, own_workspace(file)) for path in paths for file in _files(path)]
    here = own_workspace(Path.cwd())
    homes = {workspace or here for _, workspace in files}
    courses = {home: home.course(course_root) if home else Course(course_root) for home in homes}
    private = [folder for course in courses.values() for folder in course.private_folders]
    if challenge and Path(challenge).is_dir():
        private.append(Path(challenge).resolve())
    only = {home: _challenge(course, challenge) if challenge else None for home, course in courses.items()}
    with open_sandbox(private) as sandbox:
        for file, workspace in files:
            if workspace is None and not allow_unisolated:
                require_isolation(sandbox, file)
        waited_for: set[str] = set()

        def watch(item: ItemResult, is_slow: bool) -> None:
            if is_slow and item.id not in waited_for:
                waited_for.add(item.id)
                tell(waiting_text(item))

        engine = Engine(Lookalikes(sandbox), watcher=watch)

        def grade_one(file: Path, home: Workspace | None) -> Result:
            waited_for.clear()
            if challenge is None and (notebook := read_own_source(file)):
                from memcourse.grading.ordinary.checking import check_notebook

                return check_notebook(file, notebook, sandbox)
            return grade_file(file, courses[home], engine, only[home], in_workspace=is_in_workspace(file))

        yield from _worth_showing((grade_one(file, workspace or here) for file, workspace in files), paths)


def is_in_workspace(file: Path) -> bool:
    """Whether the file lies in a workspace's own folder. A folder inside that may hold a download of others' work."""
    return Workspace(file.resolve().parent).state.is_dir()


def _worth_showing(results: Iterable[Result], named: Sequence[Path]) -> Iterator[Result]:
    """Leave out a workspace's pages and scratch files, and modules that a graded file imports.

    No other file is passed over in silence. A module may come before the file that imports it, so from the first file
    that could be one, results wait for the end.
    """
    waiting, modules = list[Result](), set[Path]()
    for result in results:
        path = Path(result.file)
        modules.update(path.parent / module.label for module in result.modules)
        may_be_left_out = result.answers_nothing and path not in named
        if may_be_left_out and Workspace.around(path):
            continue
        if waiting or may_be_left_out:
            waiting.append(result)
        else:
            yield result
    modules -= set(named)
    yield from (result for result in waiting if not (result.answers_nothing and Path(result.file) in modules))


def _challenge(course: Course, name: str) -> Challenge:
    is_folder = Path(name, "challenge.toml").exists() or (Path(name).name != name)
    return course.challenge_at(Path(name)) if is_folder else course.challenge(name)


def _files(path: Path) -> list[Path]:
    """The notebooks and scripts under `path`, or else the path itself, which is then reported as unreadable."""
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        files += [Path(folder, name) for name in names if name[0] != "." and name.lower().endswith((".ipynb", ".py"))]
    return sorted(files) or [path]
