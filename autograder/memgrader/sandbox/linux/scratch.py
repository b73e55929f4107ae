"""A scratch folder on the host's own disk, for hosts that cannot mount one of a fixed size."""

import itertools
import os

from memgrader.sandbox import limits


def make(parent: str) -> str | None:
    """A new folder, or None if there is no room for one: answers that need no files can still be graded."""
    folder = os.path.join(os.path.realpath(parent), f"memcourse-scratch-{os.urandom(8).hex()}")
    try:
        os.mkdir(folder, 0o700)
    except OSError:
        return None
    return folder


def is_overfull(folder: str, pid: int) -> bool:
    """Whether process `pid` keeps more in `folder` than it may. What cannot be measured counts as too much."""
    files = size = 0
    pending = [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
                    if files > limits.SCRATCH_FILES or size > limits.SCRATCH_BYTES:
                        return True
        except (FileNotFoundError, NotADirectoryError):  # the answer is still at work
            continue
        except OSError:
            return True
    # A deleted file keeps its space while it is open, which a limit bounds, or mapped, which none does.
    with open(f"/proc/{pid}/maps", "rb") as maps:
        return maps.read().count(os.fsencode(folder)) > limits.OPEN_FILES


def empty(folder: str) -> None:
    """Remove everything in `folder`, however deep and whatever its modes, by moving each level up to the top."""
    prefix, numbers = os.urandom(8).hex(), itertools.count()
    while names := os.listdir(folder):
        for path in (os.path.join(folder, name) for name in names):
            if not _open_up(path):
                os.unlink(path)
                continue
            for inner in (os.path.join(path, name) for name in os.listdir(path)):
                _open_up(inner)
                os.rename(inner, os.path.join(folder, f"{prefix}{next(numbers)}"))
            os.rmdir(path)


def remove(folder: str) -> None:
    try:
        empty(folder)
        os.rmdir(folder)
    except FileNotFoundError:
        pass


def _open_up(path: str) -> bool:
    """If `path` is a folder, make it ours to change and return True."""
    if os.path.islink(path) or not os.path.isdir(path):
        return False
    os.chmod(path, 0o700)
    return True
