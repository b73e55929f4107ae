"""The class's grades as a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memcourse.classroom.attempts import Attempts
from memcourse.classroom.folder import ClassFolder
from memcourse.classroom.lms.exports import Export, Row, to_canvas, to_csv, to_moodle
from memcourse.classroom.standing import Standing, Status
from memcourse.classroom.standings import read_standings
from memgrader.errors import InputError

_WARNINGS = {
    Status.NOT_GRADED: "collected but not graded, so left blank. Run `memcourse class grade {lesson}`.",
    Status.GRADER_ERROR: "left blank after a grader error. `memcourse class grade {lesson}` says why.",
    Status.NEEDS_MARKING: "without the points for a written answer yet. Mark them in `memcourse class open`.",
}


def export_grades(folder: ClassFolder, kind: str, lessons: Sequence[str], worksheet: Path | None = None) -> Export:
    """Of `lessons`, or of all that were released."""
    lessons = list(dict.fromkeys(map(folder.lesson_id, lessons))) or folder.released
    if not lessons:
        raise InputError(f"{folder.root}: there are no grades yet. Begin with `memcourse class release LESSON`.")
    rows, notes = [], []
    for lesson in lessons:
        standings = read_standings(folder, lesson)
        rows += [_row(folder, lesson, one, kind) for one in standings]
        counts = Counter(one.status for one in standings)
        notes += [
            f"{lesson}: {counts[one]} {text.format(lesson=lesson)}" for one, text in _WARNINGS.items() if counts[one]
        ]
    if kind != "moodle":
        export = to_canvas(rows) if kind == "canvas" else to_csv(rows)
    elif worksheet:
        export = to_moodle(rows, worksheet)
    else:
        raise InputError(
            'Moodle imports its own worksheet. In the assignment choose "Download grading worksheet", and name that '
            "file with --worksheet FILE."
        )
    return Export(export.data, (*notes, *export.notes))


def _row(folder: ClassFolder, lesson: str, standing: Standing, kind: str) -> Row:
    student = standing.student
    if kind != "csv":  # Moodle numbers its participants anew for each assignment
        for attempt in (one for one in Attempts(folder, lesson, student.id).all if not one.withdrawn):
            student = replace(student, lms_ids={**student.lms_ids, **attempt.delivery.lms_ids})
    penalty = 0 if standing.score is None else standing.penalty
    return Row(student, lesson, standing.score, standing.max_score, standing.status, standing.reason, penalty)
