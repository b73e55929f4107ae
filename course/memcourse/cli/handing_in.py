"""A student's side of a class."""

from pathlib import Path
from typing import Annotated

import typer

from memcourse.cli.options import AllowUnisolated, Lesson, command_group, course_root
from memcourse.cli.printing import say

app = command_group()


@app.command()
def fetch(
    context: typer.Context,
    source: Annotated[
        Path | None,
        typer.Argument(metavar="[ZIP_OR_FOLDER]", help="A release, or an exchange folder.", readable=False),
    ] = None,
) -> None:
    """Get your class's lessons and feedback. Your work is never overwritten."""
    from memcourse.student.fetching import fetch_lines
    from memcourse.student.fetching_all import fetch_all

    lessons, assignments = fetch_all(source, course_root(context))
    if lessons:
        print(f"Your workspace is {lessons.workspace.root}")
        for line in fetch_lines(lessons):
            print(line)
        if any(arrival.changed for arrival in lessons.arrivals):
            print("Open it with `memcourse lab`, and hand it in with `memcourse submit LESSON`.")
    for line in assignments:
        say([line])


@app.command()
def submit(
    context: typer.Context,
    lesson: Lesson,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Your id, if it is not your login.")] = None,
    allow_unisolated: AllowUnisolated = False,
) -> None:
    """Grade a lesson as it was saved, and hand it in."""
    from memcourse.grading.rendering import result_text
    from memcourse.student.files_to_grade import grade_paths
    from memcourse.student.ordinary import assignment_folder, hand_in_assignment
    from memcourse.student.submitting import check, hand_in, receipt_lines
    from memcourse.student.workspace import Workspace
    from memgrader.errors import InputError
    from memgrader.results import show_points

    if folder := assignment_folder(lesson):
        say(hand_in_assignment(folder, student))  # first, as slow or failing tests must not make it late
        try:
            for result in grade_paths(sorted(folder.glob("[!.]*.ipynb")), None, None, allow_unisolated):
                print(result_text(result))
        except InputError as error:
            say([f"It is handed in, but its tests were not tried. {error}"])
        return
    workspace = Workspace.current()
    checked = check(workspace, lesson, course_root(context), allow_unisolated)
    if checked.result:
        print(result_text(checked.result))
    if checked.withheld:
        print(f"That score leaves out {show_points(checked.withheld)} points, which your class grades after hand-in.")
    print("\n".join(receipt_lines(checked, hand_in(workspace, checked, student))))
