"""A user's function, and the checks of what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

# The types of score that need no closer look. A set is quicker to ask than `isinstance`.
REALS = frozenset({float, int, bool, *(np.dtype(code).type for code in "?bhilqBHILQfd")})


@dataclass(frozen=True)
class Objective:
    """A user's function with its data. Calling it gives the score of one point."""

    func: Callable[..., Any]
    args: tuple[Any, ...]
    vectorized: bool

    def __call__(self, x: np.ndarray) -> float:
        return float(self.scores(np.array(x, ndmin=2))[0])

    def scores(self, points: np.ndarray) -> np.ndarray:
        if self.vectorized:
            return as_scores(self.func(points, *self.args), len(points))
        return _numbers([self.func(x, *self.args) for x in points])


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
        raise TypeError(f"a score must be one real number, not {value!r:.80}")
    return float(lone[0])
