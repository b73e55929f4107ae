"""Runs the tests that a notebook of an ordinary assignment holds, as a student does before handing it in."""

from dataclasses import replace
from pathlib import Path

from memcourse.files import files_in
from memcourse.grading.ordinary.mending import as_solved
from memcourse.grading.ordinary.scoring import score_notebook
from memcourse.grading.ordinary.source import Source, SourceNotebook
from memcourse.grading.ordinary.surroundings import SideFiles, code_of, libraries_for, setting_for
from memcourse.grading.results import Result
from memgrader.errors import GraderError
from memgrader.job import Runner
from memgrader.results import counted


def check_notebook(path: Path, notebook: SourceNotebook, runner: Runner) -> Result:
    """Score the notebook's tests, with the files beside it that its code names."""
    source = Source((notebook,), {})
    files = SideFiles().with_students(path.parent, (), code_of(source))
    text = "\n".join([*code_of(source), *(module.source for module in files.modules)])
    files = SideFiles().with_students(path.parent, _named_files(path.parent, text), code_of(source))
    setting = replace(setting_for(source, notebook, libraries_for(source, files), files), purpose="validate")
    try:
        scored = score_notebook(source, notebook, as_solved(notebook), runner, setting)
    except GraderError as error:
        return Result(str(path), "grader-error", problem=str(error))
    tests = (work for work in scored.works if work.result.kind == "challenge")
    notes = ["only the tests in this file were run, and your class may have hidden ones too"]
    if by_hand := sum(work.result.max_score for work in scored.works if work.result.kind == "written"):
        notes.append(f"that score leaves out {counted(by_hand, 'point')} for answers that are marked by hand")
    notes += [f"the sandbox has no room for {name}" for name in files.left_out[:5]]
    return Result(str(path), "graded", tuple(tests), tuple(notes), modules=files.modules)


def _named_files(folder: Path, code: str) -> list[str]:
    """The files in and below `folder` that the code names. The folder itself may be a whole home."""
    entries = [path for path in folder.iterdir() if path.name[0] != "." and path.stem in code and not path.is_symlink()]
    paths = (path for entry in entries for path in (files_in(entry) if entry.is_dir() else [entry]))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file() and path.suffix != ".ipynb"]
