"""Checks of tours and their cuts."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.jitable import jitable_check
from fastga.ops.arguments.arrays import BadArgument, as_integers

_INT32, _INT64 = np.dtype(np.int32), np.dtype(np.int64)


def as_tours(name: str, values: ArrayLike) -> np.ndarray:
    """One tour or a population as C-contiguous int32. Rows need not be permutations yet."""
    tours = as_integers(name, values)
    if not 1 <= tours.ndim <= 2 or not tours.shape[-1]:
        raise ValueError(f"{name} must have shape (n,) or (size, n) with n > 0, not {tours.shape}")
    if tours.dtype != _INT32 and tours.size and (tours.min() < 0 or tours.max() >= 2**31):
        check_permutations(name, tours)  # narrowing might turn a bad city into a good one
    return np.ascontiguousarray(tours, _INT32)


@jitable_check
def as_parents(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    first, second = as_tours("a", a), as_tours("b", b)
    if first.shape != second.shape:
        raise BadArgument(
            "a and b must have the same shape, not {} and {}", first.shape, second.shape
        )
    return first, second


def as_pairs(name: str, values: ArrayLike, tours: np.ndarray) -> np.ndarray:
    """Two positions for each tour, as int64 of shape (size, 2). Their range is left open."""
    pairs = as_integers(name, values)
    shape = (*tours.shape[:-1], 2)
    if pairs.shape != shape and not (tours.ndim == 1 and pairs.shape == (1, 2)):
        raise ValueError(f"{name} must have shape {shape}, not {pairs.shape}")
    return np.ascontiguousarray(pairs, _INT64).reshape(-1, 2)


def permutation_fault(tour: np.ndarray, n: int, label: Callable[[int], str] = str) -> str:
    """Why cities in 0..n-1 are not each of them once; empty if they are."""
    visits = np.bincount(tour, minlength=n)
    if len(tour) == np.count_nonzero(visits) == n:
        return ""
    faults = [f"repeats {label(int(visits.argmax()))}"] if visits.max() > 1 else []
    faults += [f"misses {label(int(visits.argmin()))}"] if visits.min() == 0 else []
    return " and ".join(faults)


def check_permutations(name: str, tours: np.ndarray) -> None:
    n = tours.shape[-1]
    rows = tours.reshape(-1, n)
    if rows.size and (rows.min() < 0 or rows.max() >= n):
        row, place = np.argwhere((rows < 0) | (rows >= n))[0]
        fault = f"holds {rows[row, place]}"
    else:
        seen = np.zeros(rows.shape, bool)
        np.put_along_axis(seen, rows, True, axis=1)
        if seen.all():
            return
        row = seen.all(axis=1).argmin()
        fault = permutation_fault(rows[row].astype(np.intp), n)
    where = f"row {row} of {name}" if tours.ndim == 2 else name
    raise ValueError(f"{where} is not a permutation of 0..{n - 1}: it {fault}")


def check_pairs(name: str, pairs: np.ndarray, n: int, ordered: bool) -> None:
    bad = ((pairs < 0) | (pairs >= n)).any(axis=1) | (ordered & (pairs[:, 0] > pairs[:, 1]))
    if bad.any():
        row = bad.argmax()
        rule = f"satisfy 0 <= lo <= hi < {n}" if ordered else f"be in 0..{n - 1}"
        raise ValueError(f"{name} must {rule}, but row {row} is {tuple(pairs[row].tolist())}")
