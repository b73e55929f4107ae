"""The process in which an instructor's nbgrader_config.py is read, and nbgrader's converter makes a release.

Both change the working folder and may run any code, so neither is done in the command's or the desk's own process.
`store.conversion` starts this as `python -m ... ROOT OUTPUT [ASSIGNMENT]`, and reads OUTPUT/reply.json.
"""

import copy
import json
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

from memcourse.slow_imports import block_slow_imports

Json = dict[str, Any]

_PLUGINS = "memcourse.classroom.nbgrader_plugins"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_SECTIONS = (
    "AssignLatePenalties Autograde CourseDirectory Exchange Execute ExecutePreprocessor IgnorePattern "
    "IncludeHeaderFooter LateSubmissionPlugin NbGraderAPI"
)


class RefusedError(BaseException):
    """Carries a message past nbgrader's converter, which would log an Exception and go on."""


def main(root: str, output: str, assignment: str = "") -> None:
    os.chdir(root)
    sys.path.insert(0, root)  # as nbgrader does, for the plugins that a course keeps beside its settings
    block_slow_imports()
    sys.modules[_PLUGINS] = ModuleType(_PLUGINS)  # so that the settings are the instructor's alone
    vars(sys.modules[_PLUGINS])["configure"] = lambda *_: None
    try:
        config = _read_config(root)
        reply: Json = {"settings": {name: config[name] for name in _SECTIONS.split()}}
        reply = json.loads(json.dumps(reply, default=_plain))
        if assignment:
            reply |= _convert(config, root, Path(output, "release"), assignment)
    except RefusedError as error:
        reply = {"error": _COLOUR_CODE.sub("", str(error))}
    Path(output, "reply.json").write_text(json.dumps(reply), encoding="utf-8")


def _plain(value: Any) -> Any:
    """A setting that was built up in place, as by `c.Autograde.exclude_overwriting.update(...)`, or a class's name."""
    return value.to_dict().get("update", True) if hasattr(value, "get_value") else getattr(value, "__name__", True)


def _read_config(root: str) -> Config:
    config = Config()
    for folder in (*reversed(jupyter_config_path()), root):
        for loader, ending in ((PyFileConfigLoader, "py"), (JSONFileConfigLoader, "json")):
            path = os.path.join(folder, f"nbgrader_config.{ending}")
            try:
                if os.path.isfile(path):
                    config.merge(loader(path).load_config())
            except (Exception, SystemExit) as error:
                lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
                place = f"{path}, line {lines[-1]}" if lines else path
                raise RefusedError(f"{place}: {type(error).__name__}: {error}. Mend it, and try again.") from None
    return config


def _convert(config: Config, root: str, output: Path, assignment: str) -> Json:
    """Run `generate_assignment` into `output`, with no gradebook, and note each cell as it is at three stages."""
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.utils import find_all_files, ignore_patterns

    source, stages = Path(root, "source", assignment), dict[str, dict[str, list[tuple[Any, Json]]]]()
    about: dict[str, Json] = {}

    def noting(stage: str) -> Any:
        def note(notebook: Any, resources: Any) -> tuple[Any, Any]:
            name = resources["nbgrader"]["notebook"]
            stages.setdefault(name, {})[stage] = [(cell, copy.deepcopy(cell)) for cell in notebook.cells]
            about[name] = notebook.metadata
            return notebook, resources

        return note

    class Converter(GenerateAssignment):  # type: ignore[misc]
        def init_notebooks(self) -> None:  # nbgrader's own takes the folder's path for a pattern
            names = (name for name in os.listdir(source) if name.endswith(".ipynb") and not name.startswith("."))
            folder = self._format_source(assignment, ".")
            self.assignments = {folder: [os.path.join(folder, name) for name in names]}

        def _format_dest(self, *_: object, **__: object) -> str:
            return str(output)

        def convert_single_notebook(self, path: str) -> None:
            try:
                super().convert_single_notebook(path)
            except Exception as error:
                raise RefusedError(_failure(source / Path(path).name, error)) from None

    config.CourseDirectory.update(root=root, assignment_id=assignment, notebook_id="*", db_url="sqlite://")
    config.NotebookExporter.default_preprocessors = []
    try:
        coursedir = CourseDirectory(config=config)
        converter = Converter(coursedir=coursedir, config=config, log=logging.getLogger("nbgrader"))
    except Exception as error:
        raise RefusedError(f"{root}/nbgrader_config.py: {error} Mend it, and try again.") from None
    converter.no_database = converter.force = True
    converter.preprocessors = [*_with_notes(converter.preprocessors, noting), noting("released")]
    converter.start()
    withheld = ignore_patterns(coursedir.ignore, coursedir.include, coursedir.max_file_size)
    made = [path for path in output.rglob("*") if path.is_file() and not withheld(str(path.parent), [path.name])]
    side_files = find_all_files(str(source), [*coursedir.ignore, "*.ipynb"])
    return {
        "notebooks": [
            {"name": name, "metadata": about[name], "cells": _cells(stages[name])} for name in sorted(stages)
        ],
        "side_files": sorted(Path(path).relative_to(source).as_posix() for path in side_files),
        "released": sorted(path.relative_to(output).as_posix() for path in made),
    }


def _with_notes(preprocessors: list[Any], noting: Any) -> Iterator[Any]:
    """The converter's steps, with a note before the solutions go, and one in place of the writing of the gradebook."""
    for step in preprocessors:
        name = step.rpartition(".")[2] if isinstance(step, str) else getattr(step, "__name__", "")
        if name == "ClearSolutions":
            yield noting("solved")
        yield noting("saved") if name == "SaveCells" else step


def _cells(stages: dict[str, list[tuple[Any, Json]]]) -> list[Json]:
    """Each released cell at every stage. A stage that an instructor's own list of steps lacks is the next one."""

    def key(cell: Any) -> object:
        return cell.metadata.get("nbgrader", {}).get("grade_id") or id(cell)

    earlier = {stage: {key(cell): noted for cell, noted in stages.get(stage, ())} for stage in ("solved", "saved")}
    cells = []
    for cell, released in stages["released"]:
        saved = earlier["saved"].get(key(cell), released)
        cells.append(
            {"solved": earlier["solved"].get(key(cell), saved)["source"], "saved": saved, "released": released}
        )
    return cells


def _failure(path: Path, error: Exception) -> str:
    """What nbgrader could not convert, with the cell that it was working on."""
    place = ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "preprocess" and isinstance(cell := frame.f_locals.get("cell"), dict):
            name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
            place = f", in the cell {name}" if name else f", in the cell that begins {cell.get('source', '')[:40]!r}"
    kind = type(error).__name__
    if kind == "SchemaTooOldError":
        return f"{path}: its nbgrader metadata is in an old format. Back it up, and run `nbgrader update source`."
    cause = f"{error.ename}: {error.evalue}" if hasattr(error, "evalue") else str(error).strip()  # type: ignore[attr-defined]
    cause = cause.partition("\n")[0][:300].rstrip(".") or kind
    return f"{path}{place}: nbgrader cannot make the student's version ({cause}). Mend it, and try again."


if __name__ == "__main__":
    main(*sys.argv[1:])
