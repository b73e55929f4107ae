"""Puts a built site into the user's folder, removing only files that an earlier build put there."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from memcourse.files import write_json
from memgrader.errors import InputError
from memgrader.loading import check_version

FORMAT_VERSION = 1
MANIFEST = ".memcourse-site.json"


def earlier_files(folder: Path) -> set[str]:
    """What the last build wrote. Refuses a folder that holds something and was not made by a build."""
    manifest = folder / MANIFEST
    if not manifest.is_file():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(
                f"{folder}: it is not empty, and `memcourse site build` did not make it, so it was left alone. "
                "Name a new or empty folder with -o."
            )
        return set()
    try:
        recorded = json.loads(manifest.read_bytes())
        check_version(manifest, recorded["version"], FORMAT_VERSION)
        return {name for name in recorded["files"] if (folder / name).resolve().is_relative_to(folder.resolve())}
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{manifest}: it is damaged. Delete the folder yourself, or name another with -o.") from None


def deliver(built: Path, folder: Path) -> None:
    earlier = earlier_files(folder)
    files = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    # Both sets first, so that the next build cleans up after one that was interrupted.
    _record(folder, earlier | files)
    try:
        for name in earlier - files:
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # at the first folder that is not empty
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built / name, folder / name)
    except OSError as error:
        remedy = "Check that it can be written to and that the disk has room, then build again."
        raise InputError(f"{folder}: the site could not be written ({error.strerror}). {remedy}") from None
    _record(folder, files)


def _record(folder: Path, files: set[str]) -> None:
    write_json(folder / MANIFEST, {"version": FORMAT_VERSION, "files": sorted(files)}, durable=False)
