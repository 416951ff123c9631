"""The distances between pairs of points, and among all of them."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit import inline, kernel
from fastga.metrics import Norm, Rounding, distance, prepared, rounded, unrounded
from fastga.ops.arguments.arrays import as_integers
from fastga.ops.arguments.costs import as_points


@kernel
def fill_pairs(
    points: np.ndarray, norm: int, rounding: int, a: np.ndarray, b: np.ndarray, out: np.ndarray
) -> bool:
    """Returns False at a city that is out of range."""
    for k in range(len(out)):
        if not (0 <= a[k] < len(points) and 0 <= b[k] < len(points)):
            return False
        out[k] = 0.0 if a[k] == b[k] else distance(points, a[k], b[k], norm, rounding)
    return True


@inline
def _fill_row(points: np.ndarray, i: int, first: int, norm: int, row: np.ndarray) -> None:
    for j in range(len(row)):
        row[j] = unrounded(points, np.uint64(i), np.uint64(first + j), norm)


@kernel
def _fill_matrix(points: np.ndarray, norm: int, rounding: int, first: int, out: np.ndarray) -> None:
    """Row i is point i, and column j is point `first + j`."""
    costly = norm == Norm.HAVERSINE or norm == Norm.GEO or points.shape[1] > 4
    for i in range(len(out)):
        row, known = out[i], i if costly and not first else 0
        for j in range(known):
            row[j] = out[j, i]
        start, rest = first + known, row[known:]
        # Each of these gets a loop of its own, in which the norm is a constant.
        if norm == Norm.EUCLIDEAN and points.shape[1] == 2:
            _fill_row(points, i, start, Norm.EUCLIDEAN.value, rest)
        elif norm == Norm.MANHATTAN and points.shape[1] == 2:
            _fill_row(points, i, start, Norm.MANHATTAN.value, rest)
        elif norm == Norm.EUCLIDEAN:
            _fill_row(points, i, start, Norm.EUCLIDEAN.value, rest)
        else:
            _fill_row(points, i, start, norm, rest)
        if rounding != Rounding.NONE:
            for j in range(len(rest)):
                rest[j] = rounded(rest[j], rounding)
        if not first:
            row[i] = 0.0


def pair_distances(points: ArrayLike, metric: str, a: ArrayLike, b: ArrayLike) -> np.ndarray:
    """The distances from cities `a` to cities `b`, which broadcast. A city is 0 from itself."""
    checked, norm, rounding = as_points(points, metric)
    tails, heads = as_integers("cities", a), as_integers("cities", b)
    if tails.shape != heads.shape:
        tails, heads = np.broadcast_arrays(tails, heads)
    out = np.empty(tails.shape)
    tails, heads = (cities.astype(np.int64, order="C").ravel() for cities in (tails, heads))
    if not fill_pairs(checked, norm, rounding, tails, heads, out.reshape(-1)):
        raise ValueError(f"cities must be in 0..{len(checked) - 1}")
    return out


def distance_matrix(points: ArrayLike, metric: str, others: ArrayLike | None = None) -> np.ndarray:
    """The distances from each of `points` to each of `others`, or among the points themselves."""
    rows, norm, rounding = as_points(points, metric)
    every, first = rows, 0
    if others is not None:
        columns = as_points(others, metric)[0]
        if columns.shape[1] != rows.shape[1]:
            raise ValueError(
                f"the two sets of points have {rows.shape[1]} and {columns.shape[1]} coordinates"
            )
        every, first = np.concatenate([rows, columns]), len(rows)
    out = np.empty((len(rows), len(every) - first))
    _fill_matrix(prepared(every, norm), norm, rounding, first, out)
    return out
