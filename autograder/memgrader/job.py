"""What crosses the sandbox's boundary: a job goes in, and one outcome a call comes out.

A job holds source and arguments, never an expected value. An outcome holds what happened, never a verdict.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol


@dataclass(frozen=True)
class Cell:
    """A piece of source, and what a traceback calls it ("your answer", "cell 4")."""

    label: str
    source: str


@dataclass(frozen=True)
class Libraries:
    """What a challenge needs beyond the standard library."""

    packages: tuple[str, ...] = ()
    """Top-level packages that the child must be able to import."""
    preload: tuple[str, ...] = ()
    """`module` or `module:name`, to import before forking. One that fails to import is passed over."""


@dataclass(frozen=True)
class Job:
    """Calls to make in one child. `cells` are run afresh, in order, before each call."""

    cells: tuple[Cell, ...]
    entry: str
    calls: tuple[list[Any], ...]
    limit_s: float
    """The time that each call may take."""
    driver: str | None = None
    echo_args: bool = False
    libraries: Libraries = Libraries()


class Ending(StrEnum):
    """How a call ended."""

    RETURNED = "returned"
    RAISED = "raised"
    UNDEFINED = "undefined"
    NOT_PLAIN = "not-plain"
    TOO_LARGE = "too-large"
    MEMORY = "memory"
    # Only the runner can report the rest, and the child is gone after each of them.
    CPU = "cpu"
    WALL = "wall"
    DIED = "died"


@dataclass(frozen=True)
class Outcome:
    """What one call did. Everything in it comes from the answer's process, and is untrusted."""

    ending: Ending
    value: Any = None
    args_after: Any = None
    detail: str = ""
    """The exception's last line, or what was not plain, or how the child died."""
    trace: str = ""
    """The answer's own lines that led to the exception."""
    printed: str = ""


class Runner(Protocol):
    """Runs jobs, each in a new child."""

    def run(self, job: Job) -> list[Outcome]:
        """Return the outcomes of the first calls, in order: at least one, and all unless the child was stopped.

        Raises GraderError when the failure is not the answer's.
        """
        ...
