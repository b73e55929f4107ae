"""A notebook that has been run, as text to read in a terminal."""

import re
from collections.abc import Iterator
from textwrap import indent

from nbformat import NotebookNode

from memcourse.authoring.places import Place


def transcript(cells: list[NotebookNode], places: dict[str, Place]) -> str:
    return "\n\n".join(_cell(cell, places) for cell in cells)


def _cell(cell: NotebookNode, places: dict[str, Place]) -> str:
    if cell.cell_type != "code":
        return re.sub(r"\(data:image/[^)]*\)", "(picture)", cell.source)
    place = places[cell.id]
    heading = f"┌ {place.path.name}, line {place.line()}" if place.first_line else "┌"
    lines = [heading, _framed(cell.source)]
    if shown := "".join(_outputs(cell)).rstrip():
        lines += ["├ output", _framed(shown)]
    return "\n".join([*lines, "└"])


def _outputs(cell: NotebookNode) -> Iterator[str]:
    for output in cell.outputs:
        data = output.get("data", {})
        if output.output_type == "stream":
            yield output.text
        elif output.output_type == "error":
            yield f"{output.ename}: {output.evalue}\n"
        elif any(kind.startswith("image/") for kind in data):
            yield f"(picture) {data.get('text/plain', '')}\n"
        elif "text/plain" in data:
            yield f"{data['text/plain']}\n"


def _framed(text: str) -> str:
    return indent(text, "│ ", lambda _: True)
