"""Compares two pieces of plain data, and finds the first place where they differ."""

import cmath
import datetime
import marshal
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from memgrader.challenge import Challenge
from memgrader.plain import Part, Place
from memgrader.values import Array, Frame, Series, keys_of, read, shape_of


@dataclass(frozen=True)
class Tolerance:
    """How far apart two numbers may be, unless both are whole. Sums taken in another order are no less right."""

    relative: float
    absolute: float


DEFAULT_TOLERANCE = Tolerance(Challenge.relative_tolerance, Challenge.absolute_tolerance)


@dataclass(frozen=True)
class Difference:
    """A place, and what each side has there, as `values.read` gives it."""

    path: Place
    kind: Literal["value", "missing", "extra"]
    got: Any = None
    expected: Any = None
    extent: tuple[int, int] | None = None
    """In an array or a column, how many of how many values differ."""

    def inside(self, *steps: object) -> "Difference":
        return replace(self, path=(*steps, *self.path))


def first_difference(got: Any, expected: Any, tolerance: Tolerance = DEFAULT_TOLERANCE) -> Difference | None:
    """Where the two first differ, or None. Raises MalformedError for a tag that cannot be read.

    A tuple or an array equals a list, 1 equals 1.0 and NaN equals NaN, but True is not 1.
    """
    # Most results are right to the letter, which their bytes show far sooner than a walk.
    # Format 2 has no back-references, so equal values give equal bytes.
    with suppress(ValueError):
        if got is expected or marshal.dumps(got, 2) == marshal.dumps(expected, 2):
            return None
    return _Comparison(tolerance).of(read(got), read(expected))


@dataclass(frozen=True)
class _Comparison:
    tolerance: Tolerance

    def of(self, got: Any, expected: Any) -> Difference | None:
        if isinstance(got, list | tuple) and isinstance(expected, list | tuple):
            return self._among(dict(enumerate(got)), dict(enumerate(expected)))
        if isinstance(got, dict) and isinstance(expected, dict):
            return self._among(got, expected)
        match got, expected:
            case Array() | list(), Array() | list():
                return self._arrays(got, expected)
            case Series(), Series():
                return self._series(got, expected)
            case Series(), Array() | list():
                return self._arrays(Array(got.items, (len(got.items),)), expected)
            case Series(index=list(labels)), dict() if len(set(keys_of(labels))) == len(labels):
                return self._among(dict(zip(labels, got.items, strict=True)), expected)
            case Frame(), Frame():
                return self._frames(got, expected)
        return None if self._same_scalar(got, expected) else Difference((), "value", got, expected)

    def _among(self, got: dict[Any, Any], expected: dict[Any, Any]) -> Difference | None:
        for key, wanted in expected.items():
            if key not in got:
                return Difference((key,), "missing", expected=wanted)
            if type(wanted) is str and got[key] == wanted:  # by far the commonest leaf
                continue
            if inner := self.of(got[key], wanted):
                return inner.inside(key)
        if len(got) > len(expected):
            key = next(key for key in got if key not in expected)
            return Difference((key,), "extra", got=got[key])
        return None

    def _arrays(self, got: Array | list[Any], expected: Array | list[Any]) -> Difference | None:
        one, other = (Array(side, shape_of(side)) if isinstance(side, list) else side for side in (got, expected))
        if one.shape != other.shape:
            # Lists cannot show every shape: (0, 3) is [] too.
            if list in (type(got), type(expected)) and not self.of(one.items, other.items):
                return None
            return Difference((Part(".shape"),), "value", one.shape, other.shape)
        at, difference = self._in_order(one.flat, other.flat)
        if difference is None:
            return None
        indices = list[str]()
        for length in reversed(one.shape):
            at, index = divmod(at, length)
            indices.insert(0, str(index))
        return difference.inside(Part(f"[{', '.join(indices)}]"))

    def _series(self, got: Series, expected: Series) -> Difference | None:
        if len(got.items) != len(expected.items):
            return Difference((Part(".shape"),), "value", (len(got.items),), (len(expected.items),))
        return self._index(got.index, expected.index) or self._column(got.items, expected.items)

    def _frames(self, got: Frame, expected: Frame) -> Difference | None:
        if self.of(got.labels, expected.labels):
            return Difference((Part(".columns"),), "value", got.labels, expected.labels)
        if got.shape != expected.shape:
            return Difference((Part(".shape"),), "value", got.shape, expected.shape)
        if difference := self._index(got.index, expected.index):
            return difference
        for label, one, other in zip(expected.labels, got.columns, expected.columns, strict=True):
            if difference := self._column(one, other):
                return difference.inside(label)
        return None

    def _index(self, got: list[Any] | None, expected: list[Any] | None) -> Difference | None:
        if expected is None:
            return None
        at, difference = self._in_order(list(range(len(expected))) if got is None else got, expected)
        return difference and difference.inside(Part(".index"), at)

    def _column(self, got: list[Any], expected: list[Any]) -> Difference | None:
        """To pandas, None and NaN both mean that a value is missing."""
        at, difference = self._in_order(*([math.nan if x is None else x for x in side] for side in (got, expected)))
        return difference and difference.inside(Part(".iloc"), at)

    def _in_order(self, got: list[Any], expected: list[Any]) -> tuple[int, Difference | None]:
        """The first difference between two lists of one length, with its position."""
        wrong = [at for at, pair in enumerate(zip(got, expected, strict=True)) if self.of(*pair)]
        first = self.of(got[wrong[0]], expected[wrong[0]]) if wrong else None
        return (wrong[0], replace(first, extent=(len(wrong), len(got)))) if first else (0, None)

    def _same_scalar(self, got: Any, expected: Any) -> bool:
        kinds = {type(got), type(expected)}
        if kinds != {int} and kinds <= {int, float, complex}:
            try:
                is_close = cmath.isclose(
                    got, expected, rel_tol=self.tolerance.relative, abs_tol=self.tolerance.absolute
                )
                return is_close or (cmath.isnan(got) and cmath.isnan(expected))
            except OverflowError:
                return False
        if kinds == {datetime.date, datetime.datetime}:  # pandas has no date without a time
            return len({datetime.datetime.fromisoformat(side.isoformat()) for side in (got, expected)}) == 1
        return len(kinds) == 1 and bool(got == expected)
