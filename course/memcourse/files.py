"""Writing files so that a crash or a full disk leaves the old content or the new, never a mixture."""

import json
import os
from datetime import datetime
from itertools import count
from pathlib import Path

from memgrader.errors import InputError


def write_atomically(path: Path, content: str | bytes, *, durable: bool = True) -> None:
    """`durable` also waits for the disk, which is worth skipping for what can be made again."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def unwritable(path: Path, error: OSError) -> InputError:
    remedy = "Check that its folder can be written to and that the disk has room."
    return InputError(f"{path}: cannot be written ({error.strerror}). {remedy}")


def write_json(path: Path, value: object, *, durable: bool = True) -> None:
    write_atomically(path, json.dumps(value, indent=1) + "\n", durable=durable)


def name_to_keep(path: Path, folder: Path) -> Path:
    """A dated name in `folder` for an old copy of `path`, that no file has yet."""
    stem = f"{path.stem}.{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{path.suffix}" for number in count(1))
    return next(name for name in names if not name.exists())
