"""A progress bar that is gone when the work is done."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from memcourse.arena.render import template

Advance = Callable[[str], None]
_SECONDS_BETWEEN_UPDATES = 0.2


def progress_bar(steps: int, shown: bool) -> AbstractContextManager[Advance]:
    if not shown:
        return nullcontext(lambda name: None)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return _in_notebook(steps) if hasattr(shell, "kernel") else _in_terminal(steps)


@contextmanager
def _in_notebook(steps: int) -> Iterator[Advance]:
    # Not rich's bar: in a notebook that is a widget, which leaves a dead view in the saved file.
    from IPython.display import display

    blank = {"text/html": ""}
    handle = display(blank, raw=True, display_id=True)
    done, due = 0, 0.0

    def advance(name: str) -> None:
        nonlocal done, due
        done += 1
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            handle.update({"text/html": template("progress.html").render(name=name, done=done, steps=steps)}, raw=True)

    try:
        yield advance
    finally:
        handle.update(blank, raw=True)


@contextmanager
def _in_terminal(steps: int) -> Iterator[Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda name: None
        return
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Arena", total=steps)
        yield lambda name: bar.update(task, advance=1, description=escape(f"Arena: {name}"))
