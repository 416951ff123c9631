"""A user's function, and the checks of what it returns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastga.ga.spaces import Space
from fastga.jit.internals import is_nopython

# The types of score that need no closer look. A set is quicker to ask than `isinstance`.
REALS = frozenset({float, int, bool, *(np.dtype(code).type for code in "?bhilqBHILQfd")})
AMOUNTS = REALS - {bool, np.bool_}  # True would count as 1, and so as a violated constraint

type Tables = list[np.ndarray]
"""What some functions gave for some genomes: an array for each function, with a row for each."""

type Evaluate = Callable[[np.ndarray], tuple[Tables, int]]
"""From genomes to their scores and the values of their constraints, and how many it evaluated.

If the search must stop, that may be fewer than all; the other rows are then NaN or left off.
"""


@dataclass(frozen=True)
class Objective:
    """A user's function with its data."""

    func: Callable[..., Any]
    args: tuple[Any, ...]
    vectorized: bool
    several: str = ""
    """What to call the function in an error, if it may return several numbers for a point."""

    @property
    def compiled(self) -> bool:
        return not self.vectorized and is_nopython(self.func)

    def points(self, space: Space, genomes: np.ndarray) -> Any:
        """New points, in the form that this function takes."""
        if self.vectorized:
            return space.columns(genomes)
        return space.records(genomes) if self.compiled else space.decode(genomes)

    def at(self, space: Space, x: Any) -> Any:
        """The value at one point."""
        if not space.numeric:
            return tabulate([self], space, space.encode("x", [x]))[0][0]
        points = np.array(x, ndmin=2)
        if self.vectorized:
            return self.table(self.func(points, *self.args), 1)[0]
        return self.row(self.func(points[0], *self.args))

    def row(self, value: Any) -> Any:
        """What the function returned for one point, checked."""
        if not self.several:
            return as_score(value)
        if isinstance(value, tuple | list) and not AMOUNTS.issuperset(map(type, value)):
            return np.concatenate([_floats(self.several, part) for part in value], axis=None)
        return _floats(self.several, value).ravel()

    def table(self, values: Any, size: int) -> np.ndarray:
        """What the function returned for `size` points, checked."""
        return as_table(self.several, values, size) if self.several else as_scores(values, size)


def tabulate(functions: Sequence[Objective], space: Space, genomes: np.ndarray) -> Tables:
    """Call functions from Python. Those that take one point all get it before the next."""
    tables: list[Any] = [[] for _ in functions]
    single = []
    for i, function in enumerate(functions):
        points = function.points(space, genomes)
        if function.vectorized:
            tables[i] = function.table(function.func(points, *function.args), len(genomes))
        else:
            single.append((function, points, tables[i]))
    for row in range(len(genomes) if single else 0):
        for function, points, table in single:
            table.append(function.row(function.func(points[row], *function.args)))
    return [joined(np.array, table) if isinstance(table, list) else table for table in tables]


def joined(join: Callable[..., np.ndarray], parts: Sequence[Any]) -> np.ndarray:
    try:
        return join(parts)
    except ValueError:
        raise ValueError("a function must return equally many values for every point") from None


def padded(table: np.ndarray, size: int) -> np.ndarray:
    """The table with rows of NaN added, up to `size`."""
    if len(table) == size:
        return table
    return np.concatenate([table, np.full((size - len(table), *table.shape[1:]), math.nan)])


def _floats(name: str, values: Any) -> np.ndarray:
    """A copy as float64, in which masked numbers are NaN."""
    array = joined(np.asarray, values)
    if array.dtype.kind == "b":
        raise TypeError(f"{name} must give numbers that say by how much, not True or False")
    if array.dtype.kind not in "iuf":
        return _numbers(array.ravel().tolist()).reshape(array.shape)
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array.astype(np.float64, order="C"))
    return array.astype(np.float64, order="C")


def as_table(name: str, values: Any, size: int) -> np.ndarray:
    """A row of floats for each of `size` individuals. A tuple holds columns."""
    if isinstance(values, tuple) and any(map(np.ndim, values)):
        table = joined(np.column_stack, [_floats(name, column).ravel() for column in values])
    else:
        table = _floats(name, values)
    if table.ndim not in (1, 2) or len(table) != size:
        raise ValueError(
            f"{name} must give a row for each of {size} points, or a tuple of columns, "
            f"not shape {table.shape}"
        )
    return table[:, None] if table.ndim == 1 else table


def as_scores(values: Any, size: int) -> np.ndarray:
    """One float for each of `size` individuals."""
    scores = np.asarray(values)
    if scores.shape not in ((size,), (size, 1)):
        raise ValueError(
            f"expected one score for each of {size} rows, not shape {scores.shape}: "
            "each row of the points is one individual"
        )
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        scores = np.where(values.mask, np.nan, scores)
    scores = scores.ravel()
    return scores.astype(np.float64) if scores.dtype.kind in "biuf" else _numbers(scores.tolist())


def _numbers(values: list[Any]) -> np.ndarray:
    return np.array([as_score(value) for value in values], np.float64)


def as_score(value: Any) -> float:
    """One real number, which may come alone in an array or a tuple."""
    if isinstance(value, float | int):
        return float(value)
    if np.ma.is_masked(value):
        return np.nan
    lone = np.ravel(np.asarray(value, object)).tolist()
    if len(lone) != 1 or not hasattr(lone[0], "__float__") or np.iscomplexobj(lone[0]):
        advice = "; fastga.pareto takes several objectives" if len(lone) > 1 else ""
        raise TypeError(f"a score must be one real number, not {value!r:.80}{advice}")
    return float(lone[0])
