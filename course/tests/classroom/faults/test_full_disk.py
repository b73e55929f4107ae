"""A real disk fills at different moments. The message says so, nothing is lost, and with room a rerun ends right."""

import ctypes
import json
import multiprocessing
import os
import shutil
import sys
from pathlib import Path

import pytest

from memcourse.student.progress import ProgressStore
from memgrader.errors import InputError
from memgrader.results import ItemResult

NOTEBOOK = "01-windows.ipynb"
_CLONE_NEWNS, _CLONE_NEWUSER, _MS_REMOUNT, _NO_MOUNTS = 0x20000, 0x10000000, 32, 77


class Disk:
    """A tmpfs that runs out of blocks, so that a write fails, or of files, so that a mkdir or an open does."""

    def __init__(self, root, unit, moments):
        self.root, self._unit, self._moments = root, unit, moments

    def mount(self, flags=0, blocks=20_000, files=20_000):
        options = f"nr_blocks={blocks},nr_inodes={files}".encode()
        if ctypes.CDLL(None, use_errno=True).mount(b"tmpfs", bytes(self.root), b"tmpfs", flags, options):
            raise OSError(ctypes.get_errno(), "mount")

    def used(self):
        about = os.statvfs(self.root)
        return about.f_blocks - about.f_bfree if self._unit == "blocks" else about.f_files - about.f_ffree

    def leave(self, room):
        self.mount(_MS_REMOUNT, **({} if room is None else {self._unit: self.used() + room}))

    def holding(self, folder):
        shutil.rmtree(self.root / "copy", ignore_errors=True)
        return Path(shutil.copytree(folder, self.root / "copy"))

    def fills_during(self, action, folder):
        """Has `action(status)` fail on fresh copies of the folder. Yields after each, with room again."""
        self.holding(folder)
        before = self.used()
        action(0)
        needed = self.used() - before
        assert needed > 0
        for room in sorted({(needed - 1) * moment // (self._moments - 1) for moment in range(self._moments)}):
            self.holding(folder)
            self.leave(room)
            said = action(1)
            self.leave(None)
            assert str(self.root) in said and "disk has room" in said, said
            yield


@pytest.fixture(params=["blocks", "files"])
def on_a_small_disk(request, tmp_path, require, size):
    """Calls `scenario(disk)` in a fork of this process, with namespaces in which it may mount."""

    def inside(scenario, disk):
        maps = {"setgroups": "deny", "uid_map": f"0 {os.getuid()} 1", "gid_map": f"0 {os.getgid()} 1"}
        try:
            if ctypes.CDLL(None).unshare(_CLONE_NEWUSER | _CLONE_NEWNS):
                sys.exit(_NO_MOUNTS)
            for name, text in maps.items():
                Path("/proc/self", name).write_text(text)
            disk.mount()
        except OSError:
            sys.exit(_NO_MOUNTS)
        (disk.root / "other").write_text("A limit of 0 blocks would mean no limit.")
        scenario(disk)

    def run(scenario, moments=6):
        (tmp_path / "disk").mkdir()
        disk = Disk(tmp_path / "disk", request.param, size(moments, 3 * moments))
        process = multiprocessing.get_context("fork").Process(target=inside, args=(scenario, disk))
        process.start()
        process.join()
        require(process.exitcode != _NO_MOUNTS, "needs user namespaces, to mount a small disk")
        assert process.exitcode == 0, "the failure is in the captured stderr"

    return run


def contents(folder):
    """Without what is hidden, which is bookkeeping."""
    files = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not any(p[0] == "." for p in name.parts)}


def test_class_grade(on_a_small_disk, class_of, whole_results):
    original, scores = class_of(6)

    def scenario(disk):
        classroom = type(original)(disk.root / "copy")
        for _ in disk.fills_during(lambda status: classroom.grade(status=status), original.root):
            assert whole_results(classroom).items() <= scores.items()
            classroom.grade()
            assert whole_results(classroom) == scores

    on_a_small_disk(scenario, moments=3)


def test_class_collect(on_a_small_disk, classroom):
    classroom.collect(time="2030-01-01 10:00:00 UTC", ada=classroom.notebook(classroom.minus_zero))
    work = {name: json.dumps(classroom.notebook(written=name)) for name in ("ada", "bob", "cy", "stranger")}
    files = {f"{name}/{NOTEBOOK}": text for name, text in work.items()}
    download = classroom.download({**files, "ada/timestamp.txt": "2030-01-02 10:00:00 UTC"})
    earlier = (classroom.root / "submitted/ada/windows" / NOTEBOOK).read_text()

    def scenario(disk):
        copy = type(classroom)(disk.root / "copy")
        for _ in disk.fills_during(lambda status: copy("collect", "windows", download, status=status), classroom.root):
            assert (copy.root / "submitted/ada/windows" / NOTEBOOK).read_text() in (earlier, work["ada"])
            copy("collect", "windows", download)
            kept = sorted(path.read_text() for path in copy.root.glob(f"attempts/*/windows/*/{NOTEBOOK}"))
            assert kept == sorted([earlier, work["ada"], work["bob"], work["cy"]])
            for name in ("ada", "bob", "cy"):
                assert (copy.root / "submitted" / name / "windows" / NOTEBOOK).read_text() == work[name]
            assert list(contents(copy.root / "unmatched").values()).count(work["stranger"].encode()) == 1

    on_a_small_disk(scenario)


def test_a_students_progress(on_a_small_disk, tmp_path):
    def result(item):
        return ItemResult(item, "challenge", "", 15, 20, (), False)

    ProgressStore(tmp_path / "state").record(result("earlier"))
    (tmp_path / "state/progress.lock").unlink(missing_ok=True)

    def scenario(disk):
        store = ProgressStore(disk.holding(tmp_path / "state"))
        disk.leave(0)
        with pytest.raises(InputError, match="disk has room"):
            store.record(result("later"))
        with pytest.raises(InputError, match="disk has room"):
            store.record_choices("quiz", {"one": "a"}, checked=True)
        assert {item: score.best for item, score in store.read().scores.items()} == {"earlier": 15}
        disk.leave(None)
        store.record(result("later"))
        assert set(store.read().scores) == {"earlier", "later"}

    on_a_small_disk(scenario)


@pytest.mark.parametrize("verb", ["init", "fetch"])
def test_making_a_workspace(verb, on_a_small_disk, classroom, small_course, command, tmp_path):
    args = ("fetch", classroom.root / "release/windows.zip") if verb == "fetch" else ("init", ".")
    args = ("--course", small_course, *args) if verb == "init" else args
    for name in ("empty", "whole"):
        (tmp_path / name).mkdir()
    command(*args, cwd=tmp_path / "whole")

    def scenario(disk):
        home = disk.root / "copy"
        for _ in disk.fills_during(lambda status: command(*args, cwd=home, status=status), tmp_path / "empty"):
            command(*args, cwd=home)
            assert contents(home) == contents(tmp_path / "whole")

    on_a_small_disk(scenario)


@pytest.mark.parametrize("verb", ["reset", "submit"])
def test_a_students_work_survives(verb, on_a_small_disk, classroom, command, tmp_path):
    (tmp_path / "home").mkdir()
    command("fetch", classroom.root / "release/windows.zip", cwd=tmp_path / "home")
    work = json.dumps(classroom.notebook()).encode()
    (tmp_path / "home" / NOTEBOOK).write_bytes(work)

    def scenario(disk):
        home = disk.root / "copy"
        for _ in disk.fills_during(lambda status: command(verb, "1", cwd=home, status=status), tmp_path / "home"):
            assert work in [path.read_bytes() for path in home.rglob("*.ipynb")]
            command(verb, "1", cwd=home)
            assert work in [path.read_bytes() for path in home.rglob("*.ipynb")]
            assert ((home / NOTEBOOK).read_bytes() == work) == (verb == "submit")

    on_a_small_disk(scenario)
