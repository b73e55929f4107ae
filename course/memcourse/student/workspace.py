"""A workspace: a student's folder of notebooks, with its state under `.memcourse/`."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from memcourse.content.course import Course
from memcourse.files import write_atomically, write_json
from memgrader.errors import InputError
from memgrader.loading import check_version

FORMAT_VERSION = 1
DEFAULT_NAME = "memcourse-workspace"


def data_folder() -> Path:
    """Where this user's state outside any workspace is kept."""
    return Path(os.environ.get("MEMCOURSE_DATA") or user_data_path("memcourse", appauthor=False))


@dataclass(frozen=True)
class Manifest:
    course: str | None = None
    """The course's folder, or None for the bundled course, wherever that is installed."""
    written: dict[str, str] = field(default_factory=dict)
    """Each notebook's fingerprint as memcourse wrote it, by file name."""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def around(cls, path: Path) -> Self | None:
        path = path.resolve()
        return next((found for folder in (path, *path.parents) if (found := cls(folder)).state.is_dir()), None)

    @classmethod
    def at(cls, folder: Path | None) -> Self:
        """`folder`, else the workspace we are in, else the default one here. It need not exist yet."""
        return cls(folder.resolve()) if folder else cls.around(Path.cwd()) or cls(Path.cwd() / DEFAULT_NAME)

    @classmethod
    def current(cls) -> Self:
        found = cls.at(None)
        if not found.state.is_dir():
            raise InputError(f"{Path.cwd()}: not a workspace. Change to yours, or make one with `memcourse lab`.")
        return found

    @property
    def state(self) -> Path:
        return self.root / ".memcourse"

    @property
    def releases(self) -> Path:
        """Each folder in here is a course with one lesson, as a class released it."""
        return self.state / "releases"

    @property
    def class_course(self) -> Path:
        """An empty course: the base of a workspace that `fetch` made, which holds only what its class released."""
        return self.state / "course"

    def course(self, root: Path | None = None) -> Course:
        """The course at `root` or the one that the workspace was made from, under the class's releases."""
        recorded = self.manifest().course
        if root is None and recorded and not Path(recorded).is_dir():
            remedy = f"Run `memcourse --course ITS_NEW_FOLDER init {self.root}`."
            raise InputError(f"{recorded}: this workspace's course is no longer there. {remedy}")
        return Course(root or (Path(recorded) if recorded else None), tuple(sorted(self.releases.glob("[!.]*"))))

    def manifest(self) -> Manifest:
        """Empty if the file is damaged: every notebook then counts as edited, and none is lost."""
        path = self.state / "workspace.json"
        try:
            data = json.loads(path.read_bytes())
            check_version(path, data["version"], FORMAT_VERSION)
            return Manifest(data["course"] and str(self.root / data["course"]), dict(data["written"]))
        except (OSError, ValueError, TypeError, KeyError):
            return Manifest(str(self.class_course) if self.class_course.is_dir() else None)

    def save(self, manifest: Manifest) -> None:
        if manifest.course and Path(manifest.course).is_relative_to(self.root):  # so that the workspace can be moved
            manifest = replace(manifest, course=Path(manifest.course).relative_to(self.root).as_posix())
        write_json(self.state / "workspace.json", {"version": FORMAT_VERSION, **vars(manifest)})

    @property
    def is_own(self) -> bool:
        """Whether this user made or opened it. The record lies outside it, since a hand-in can bring any files."""
        return self._ownership.exists()

    def claim(self) -> None:
        with suppress(InputError):  # a read-only home only costs the exemption from isolation
            write_atomically(self._ownership, os.fsencode(self.root))

    @property
    def _ownership(self) -> Path:
        return data_folder() / "workspaces" / hashlib.sha256(os.fsencode(self.root)).hexdigest()[:32]


def own_workspace(path: Path) -> Workspace | None:
    found = Workspace.around(path)
    return found if found and found.is_own else None
