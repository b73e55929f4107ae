"""Grading is killed, loses its fork servers, meets another grader, or has to share its cores."""

import errno
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.context import SpawnProcess

import psutil
import pytest

from memcourse.classroom.commands.grade import grade_lesson
from memcourse.classroom.executors.local import Inline, Processes
from memcourse.classroom.store.folder import ClassFolder
from memgrader.errors import GraderError

STUDENTS = 12


def while_starting(run, rng):
    run.until(lambda: run.children())
    time.sleep(rng.uniform(0, 0.3))


def while_grading(run, rng):
    run.until_graded(rng.randrange(1, STUDENTS))
    time.sleep(rng.uniform(0, 0.03))


def while_saving(run, rng):
    """SQLite's journal exists only inside a transaction that has written."""
    run.until_graded(rng.randrange(STUDENTS))
    run.until((run.folder / "gradebook.db-journal").exists)
    time.sleep(rng.uniform(0, 0.003))


@pytest.mark.parametrize("victim", ["main process", "group"])
def test_a_kill_at_any_moment_leaves_whole_results_and_no_process(
    victim, size, class_of, start, survivors, whole_results
):
    rng, kills, landed = random.Random(victim), size(3, 25), Counter()
    for _ in range(4 * kills):  # a run may end before its moment comes
        classroom, scores = class_of(STUDENTS)
        before = set(psutil.Process().children(recursive=True))
        moment = (while_saving, while_grading, while_starting)[landed.total() % 3]
        moment(run := start(classroom), rng)
        if run.poll() is None:
            (os.killpg if victim == "group" else os.kill)(run.pid, signal.SIGKILL)
        said = run.finish()
        assert run.returncode in (0, -signal.SIGKILL), said
        assert survivors(before) == []
        kept = whole_results(classroom)
        assert kept.items() <= scores.items()
        grade_lesson(ClassFolder.at(classroom.root), "windows", Inline())
        assert whole_results(classroom) == classroom.scores() == scores
        if run.returncode:
            landed[moment.__name__, "some saved" if kept else "none saved"] += 1
        if landed.total() == kills:
            break
    print(victim, dict(landed))
    assert landed.total() == kills


def kill_servers(run):
    """A worker's children are its fork servers. Returns how many there were."""
    killed = 0
    with suppress(psutil.NoSuchProcess):
        for server in [server for worker in run.children() for server in worker.children()]:
            server.kill()
            killed += 1
    return killed


def test_fork_servers_that_die_in_mid_class_cost_no_one_a_score(class_of, start, whole_results):
    classroom, scores = class_of(40)
    run = start(classroom)
    run.until_graded(3)
    run.suspend()  # or it could finish while its servers are being looked for
    assert kill_servers(run)
    run.resume()
    said = run.finish()
    assert run.returncode == 0, said
    assert whole_results(classroom) == scores


def test_a_worker_whose_fork_servers_die_as_they_start_is_replaced(class_of, start, whole_results):
    classroom, scores = class_of(6)
    run = start(classroom)
    run.until(lambda: any(worker.children() for worker in run.children()))
    worker = next(worker for worker in run.children() if worker.children())
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            for server in worker.children():
                with suppress(psutil.NoSuchProcess):
                    server.kill()
    said = run.finish()
    assert run.returncode == 0, said
    assert whole_results(classroom) == scores


# The workers do the killing, because they could outrun a killer in another process.
KILL_EACH_SERVER_ONCE_TWO_ARE_GRADED = """
import glob
from memgrader.sandbox.linux.client import ForkServer

def killed_first(server, job, run=ForkServer.run):
    if len(glob.glob("feedback/s*")) >= 2:
        server._process.kill()
        server._process.wait()
    return run(server, job)

ForkServer.run = killed_first
"""


def test_fork_servers_that_keep_dying_give_grader_errors_and_never_a_low_score(class_of, start, whole_results):
    classroom, scores = class_of(20)
    run = start(classroom, first=KILL_EACH_SERVER_ONCE_TWO_ARE_GRADED)
    said = run.finish()
    kept = classroom.scores()
    assert run.returncode == 1 and f"the grader failed for {len(scores) - len(kept)}," in said, said
    assert len(kept) >= 2 and kept.items() < scores.items()
    classroom.grade()
    assert whole_results(classroom) == classroom.scores() == scores


NO_FORK = """
import errno, os

def refuse(*args):
    raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))

os.fork = refuse
"""


def test_a_worker_that_cannot_start_is_explained_and_costs_no_stored_result(class_of, start, whole_results):
    classroom, scores = class_of(3)
    classroom.grade()
    run = start(classroom, "--force", first=NO_FORK)
    said = run.finish()
    assert run.returncode == 1
    assert said.startswith("memcourse: a process to grade in could not be started (Resource temporarily unavailable).")
    assert "--jobs 1" in said
    assert whole_results(classroom) == scores


def test_what_was_finished_is_kept_when_a_dead_worker_cannot_be_replaced(class_of, whole_results, monkeypatch):
    classroom, scores = class_of(6)

    def refuse(process):
        raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))

    def lose_the_worker(done, total):
        if done == 2:
            monkeypatch.setattr(SpawnProcess, "start", refuse)
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
                worker.join()

    others = set(multiprocessing.active_children())
    with pytest.raises(GraderError, match=r"could not be started \(Cannot allocate memory\)"):
        grade_lesson(ClassFolder.at(classroom.root), "windows", Processes(1), progress=lose_the_worker)
    kept = whole_results(classroom)
    assert len(kept) >= 2 and kept.items() < scores.items()


def test_a_second_grader_is_refused_and_the_first_ends_right(class_of, start, whole_results):
    classroom, scores = class_of(40)
    first = start(classroom)
    first.until_graded(1)
    first.suspend()  # so that the two overlap, however fast the machine
    second = start(classroom, "--force")
    assert "another memcourse command is working on this class" in second.finish()
    first.resume()
    said = first.finish()
    assert (first.returncode, second.returncode) == (0, 1), said
    assert whole_results(classroom) == scores


@pytest.fixture
def two_busy_cores():
    """This process and all that it starts share two cores with two endless loops."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:2])
    loop = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    loops = [subprocess.Popen([sys.executable, "-c", loop], start_new_session=True) for _ in range(2)]
    yield loops
    os.sched_setaffinity(0, every)
    for process in loops:
        process.kill()
        process.wait()


def test_busy_cores_give_no_false_timeout(size, class_of, start, whole_results, request):
    classroom, scores = class_of(size(60, 1000), wrong=0)
    loops = request.getfixturevalue("two_busy_cores")
    run = start(classroom)
    said = run.finish(timeout=1500)
    assert run.returncode == 0, said
    assert [loop.poll() for loop in loops] == [None, None]
    assert whole_results(classroom) == scores
