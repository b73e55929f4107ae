"""What crosses the sandbox's boundary: a job goes in, and one outcome a call comes out.

A job holds source and arguments, never an expected value. An outcome holds what happened, never a verdict. The
exception is a pytest case, which runs beside the answer and makes its own comparisons.
"""

import binascii
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

RUN_THEIR_BODY = ("time", "capture", "prun", "debug")
"""The cell magics whose body runs once, in the notebook's own namespace. Any other's body defines nothing."""
ANSWER_MODULE = "solution"
"""What a challenge's tests import the answer as. So they also run on solution.py under plain pytest."""
COST_OF_A_RESTART_S = 0.25
"""What a replay is charged each time it has to begin again in a new child, so that it cannot do so for ever."""


@dataclass(frozen=True)
class Cell:
    """A piece of source, and what a traceback calls it ("your answer", "cell 4")."""

    label: str
    source: str

    def quote(self, number: int) -> str:
        """One line of the source, counted from 1, as feedback shows it."""
        return self.source.split("\n")[number - 1].strip()[:160]


@dataclass(frozen=True)
class DataFile:
    """A file for the child's working folder. `memgrader.data` reads these from a real folder."""

    path: str
    """From the working folder, with forward slashes."""
    base64: str
    """The content as it travels, so that it is encoded once however many jobs carry it."""

    @classmethod
    def holding(cls, path: str, content: bytes) -> "DataFile":
        return cls(path, binascii.b2a_base64(content, newline=False).decode())

    @property
    def content(self) -> bytes:
        return binascii.a2b_base64(self.base64)

    def __repr__(self) -> str:
        """Short, and yet different for different content, since digests are made from reprs."""
        import hashlib

        return f"DataFile({self.path!r}, sha256 {hashlib.sha256(self.base64.encode()).hexdigest()})"


@dataclass(frozen=True)
class Package:
    """What a course declares about a package that its challenges lean on."""

    name: str
    warm: str = ""
    """Python that uses the package once before any answer runs, so that no answer pays for its first use."""
    in_browser: bool = False
    """Whether the site ships its source, for checkers to import."""


@dataclass(frozen=True)
class Libraries:
    """What a challenge needs beyond the standard library."""

    packages: tuple[str, ...] = ()
    """Top-level packages that the child must be able to import."""
    preload: tuple[str, ...] = ()
    """`module` or `module:name`, to import before forking. One that fails to import is passed over."""
    warm: tuple[Package, ...] = ()
    """Packages to warm before forking, if preloading has imported them."""


@dataclass(frozen=True)
class ReplayStep:
    """One top-level statement of a replay: its cell's place in the job, and its own place in that cell."""

    cell: int
    statement: int
    limit_s: float


@dataclass(frozen=True)
class Whole:
    """Asks for a notebook to be run for its own sake. Each step's outcome then holds what the statement showed."""

    cell_limit_s: float
    given: tuple[str, ...] = ()
    """The labels of the cells that the instructor wrote."""
    purpose: str = "autograde"
    """The value of NBGRADER_EXECUTION, by which a notebook can tell why it is being run."""


@dataclass(frozen=True)
class Replay:
    """Statements to run as a notebook's kernel would. Each has an outcome, and those come before the calls'."""

    steps: tuple[ReplayStep, ...]
    total_s: float
    """The time that the steps may take together."""
    files: tuple[Cell, ...] = ()
    """The student's own modules, each labelled with its path."""
    whole: Whole | None = None


@dataclass(frozen=True)
class Job:
    """Calls to make in one child. `cells` are run afresh, in order, before each call, unless there is a `replay`."""

    cells: tuple[Cell, ...]
    entry: str
    calls: tuple[list[Any] | str, ...]
    """Each is the arguments as plain data, or pytest's name for one of `tests`."""
    limit_s: float
    """The time that each call may take."""
    driver: str | None = None
    echo_args: bool = False
    libraries: Libraries = Libraries()
    allowed: tuple[str, ...] | None = None
    """The packages that the code may use beside the standard library. None sets no rule."""
    replay: Replay | None = None
    data: tuple[DataFile, ...] = ()
    """Files that are in the working folder before any code runs. Each child has its own copies."""
    tests: tuple[Cell, ...] = ()
    """The author's pytest files, each labelled with its name."""

    @property
    def limits_s(self) -> list[float]:
        """The time allowed for each outcome, in order."""
        steps = self.replay.steps if self.replay else ()
        return [step.limit_s for step in steps] + [self.limit_s] * len(self.calls)

    @property
    def sent(self) -> list[object]:
        """The call that each outcome is about, in order. A replay's steps have none."""
        return [*(None for _ in (self.replay.steps if self.replay else ())), *self.calls]

    @property
    def longest_s(self) -> float:
        """The time that the whole job may take."""
        return self.limit_s * len(self.calls) + (self.replay.total_s if self.replay else 0)


class Ending(StrEnum):
    """How a call ended."""

    RETURNED = "returned"
    RAISED = "raised"
    UNDEFINED = "undefined"
    NOT_PLAIN = "not-plain"
    TOO_LARGE = "too-large"
    MEMORY = "memory"
    FORBIDDEN = "forbidden"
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
    """The exception's last line, what was not plain, the forbidden package, or how the child died."""
    trace: str = ""
    """The answer's own lines that led to the exception, and any package that it had to do without."""
    printed: str = ""
    spent_s: float = 0
    """For a step of a replay, the time that the replay had taken by its end. The runner measures this itself."""


class Runner(Protocol):
    """Runs jobs, each in a new child."""

    def run(self, job: Job) -> list[Outcome]:
        """Return the outcomes of the first calls, in order: at least one, and all unless the child was stopped.

        Raises GraderError when the failure is not the answer's.
        """
        ...
