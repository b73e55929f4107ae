"""Where builds keep what is slow to make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from memgrader.errors import InputError


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("MEMCOURSE_CACHE") or user_cache_path("memcourse")).resolve() / "site" / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        remedy = "Set MEMCOURSE_CACHE to a folder that you can write to."
        raise InputError(f"{folder}: the cache cannot be made ({error.strerror}). {remedy}") from None
    return folder
