"""Divides the check into tasks, and runs them on all cores."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from memcourse.authoring import worker
from memcourse.authoring.challenges import check_challenge
from memcourse.authoring.findings import Checked
from memcourse.authoring.mutation import check_mutants
from memcourse.authoring.structure import Scope, challenges_named, check_structure
from memcourse.authoring.worker import Task
from memcourse.content.course import Course, lesson_id
from memcourse.machine import cores
from memgrader.errors import GraderError, InputError
from memgrader.loading import suggest


def scope_of(course: Course, names: Sequence[str]) -> Scope:
    """The named lessons with their challenges, and the named challenges. A folder's path does for an id."""
    if not names:
        return Scope(tuple(course.lesson_folders), tuple(course.challenge_folders), whole=True)
    lessons, challenges = list[str](), list[str]()
    for name in (Path(name).name for name in names):
        if name in course.challenge_folders:
            challenges.append(name)
        elif (lesson := lesson_id(Path(name))) not in course.lesson_folders:
            known = [*course.lesson_folders, *course.challenge_folders]
            raise InputError(f'{course.root}: there is no lesson or challenge "{name}". {suggest(lesson, known)}')
        if (lesson := lesson_id(Path(name))) in course.lesson_folders:
            lessons.append(lesson)
            challenges += [one for one in _challenges_of(course, lesson) if one in course.challenge_folders]
    return Scope(tuple(dict.fromkeys(lessons)), tuple(dict.fromkeys(challenges)), whole=False)


def tasks_for(course: Course, scope: Scope, *, notebooks: bool) -> list[Task]:
    """The slow ones come early, so that no core is left waiting at the end."""
    runnable = [one for one in scope.lessons if notebooks and _can_be_built(course, one)]
    return [
        partial(check_structure, scope=scope),
        *(partial(_check_notebook, lesson=one, solved=solved) for one in runnable for solved in (False, True)),
        *(partial(check_challenge, challenge_id=one) for one in scope.challenges),
    ]


def mutation_tasks(scope: Scope) -> list[Task]:
    return [partial(check_mutants, challenge_id=one) for one in scope.challenges]


def run_tasks(course: Course, tasks: Sequence[Task], jobs: int | None = None) -> Iterator[Checked]:
    """In the order in which they finish."""
    workers = min(jobs or cores(), len(tasks))
    if workers <= 1:
        yield from (task(course) for task in tasks)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=worker.start)
    try:
        for future in as_completed([pool.submit(worker.run, task, course.root) for task in tasks]):
            yield future.result()
    except BrokenProcessPool:
        remedy = "If memory ran short, pass --jobs 1. If not, look for a checker.py or generate.py that ends Python."
        raise GraderError(f"a process of the check was ended. {remedy}") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _check_notebook(course: Course, lesson: str, solved: bool) -> Checked:
    from memcourse.authoring.running import check_notebook  # Jupyter's client is slow to load

    return check_notebook(course, lesson, solved)


def _challenges_of(course: Course, lesson: str) -> Sequence[str]:
    try:
        return course.lesson(lesson).challenge_ids
    except InputError:
        return challenges_named(course.lesson_folders[lesson])


def _can_be_built(course: Course, lesson: str) -> bool:
    """If not, the other tasks say why."""
    try:
        return bool(course.settings) and course.points(course.lesson(lesson)) is not None
    except InputError:
        return False
