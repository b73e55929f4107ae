"""Puts the commands together."""

from pathlib import Path
from typing import Annotated

import typer

from memcourse.cli import authoring, classroom, grading, handing_in, student, website
from memcourse.cli.options import command_group

app = command_group()
app.add_typer(student.app)
app.add_typer(grading.app)
app.add_typer(handing_in.app)
app.add_typer(classroom.app, name="class")
app.add_typer(website.app, name="site")
app.add_typer(authoring.app, name="author")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"memcourse {version('memcourse')}")
        raise typer.Exit


@app.callback()
def memcourse(
    context: typer.Context,
    course: Annotated[Path | None, typer.Option(metavar="DIR", help="Use the course in this folder.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A course on memory for LLM applications, and the platform that teaches and grades it.

    New here? Run `memcourse lab`.
    """
    context.obj = course
