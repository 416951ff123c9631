"""Checks of tours and their cuts."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.jitable import compiles, jitable_check
from fastga.ops.arguments.arrays import BadArgument, as_integers, cast, check_rows, first_outside
from fastga.ops.permutation_rows import Pair, is_permutation, scratch_size

_OUT_OF_RANGE = "row {} of {} is not a permutation of 0..{}: it holds {}"
BLOCK_CITIES = 1 << 14  # at a time: the temporary arrays of NumPy code then stay in the CPU's cache


@jitable_check
def _check_range(name: str, tours: np.ndarray) -> None:
    n = tours.shape[-1]
    i = first_outside(tours, 0, n - 1)
    if i >= 0:
        raise BadArgument(_OUT_OF_RANGE, i // n, name, n - 1, tours.flat[i])


@jitable_check
def as_tours(name: str, values: ArrayLike) -> np.ndarray:
    """One tour or a population as C-contiguous int32. Rows need not be permutations yet."""
    tours = as_integers(name, values)
    check_rows(name, tours)
    if tours.itemsize > 4:  # narrowing might turn a bad city into a good one
        _check_range(name, tours)
    return cast(tours, np.int32)


@jitable_check
def as_parents(a: ArrayLike, b: ArrayLike) -> Pair:
    first, second = as_tours("a", a), as_tours("b", b)
    if first.shape != second.shape:
        raise BadArgument(
            "a and b must have the same shape, not {} and {}", first.shape, second.shape
        )
    return first, second


@jitable_check
def as_pairs(name: str, values: ArrayLike, tours: np.ndarray) -> np.ndarray:
    """Two positions for each tour, as int64 of shape (size, 2). Their range is left open."""
    pairs, size = as_integers(name, values), tours.size // tours.shape[-1]
    if not tours.ndim <= pairs.ndim <= 2 or pairs.shape[-1] != 2 or pairs.size != 2 * size:
        raise BadArgument(
            "{} must hold two positions for each tour, not shape {}", name, pairs.shape
        )
    return cast(pairs, np.int64).reshape(size, 2)


def permutation_fault(tour: np.ndarray, n: int, label: Callable[[int], str] = str) -> str:
    """Why cities in 0..n-1 are not each of them once; empty if they are."""
    visits = np.bincount(tour, minlength=n)
    if len(tour) == np.count_nonzero(visits) == n:
        return ""
    faults = [f"repeats {label(int(visits.argmax()))}"] if visits.max() > 1 else []
    faults += [f"misses {label(int(visits.argmin()))}"] if visits.min() == 0 else []
    return " and ".join(faults)


def blocks(rows: np.ndarray) -> Iterator[slice]:
    """The rows, a few at a time. Arrays the size of a population would be paged in at each call."""
    height = 1 + BLOCK_CITIES // rows.shape[1]
    return (slice(top, top + height) for top in range(0, len(rows), height))


def row_starts(rows: np.ndarray) -> np.ndarray:
    """A column that turns indices within rows into flat ones, which NumPy follows much faster."""
    return np.arange(0, rows.size, rows.shape[1])[:, None]


def check_permutations(name: str, tours: np.ndarray) -> None:
    _check_range(name, tours)
    n = tours.shape[-1]
    rows = tours.reshape(-1, n)
    for block in blocks(rows):
        some = rows[block]
        seen = np.zeros(some.size, bool)
        seen[some + row_starts(some)] = True
        if not seen.all():
            row = block.start + seen.argmin() // n
            fault = permutation_fault(rows[row], n)
            raise ValueError(f"row {row} of {name} is not a permutation of 0..{n - 1}: it {fault}")


@compiles(check_permutations)
def _check_permutations(name: Any, tours: Any) -> Any:
    def check(name: str, tours: np.ndarray) -> None:
        n = tours.shape[-1]
        scratch = np.empty(scratch_size(n), np.int32)
        for tour in tours.reshape(-1, n):
            if not is_permutation(tour, scratch):
                raise ValueError("a tour is not a permutation of 0..n-1")

    return check


@jitable_check
def check_pairs(name: str, pairs: np.ndarray, n: int, ordered: bool) -> None:
    row = first_outside(pairs, 0, n - 1) // 2
    if row >= 0:
        message = "{} must be in 0..{}, but row {} is ({}, {})"
        raise BadArgument(message, name, n - 1, row, pairs[row, 0], pairs[row, 1])
    descending = first_outside(pairs[:, 1] - pairs[:, 0], 0, n) if ordered else -1
    if descending >= 0:
        raise BadArgument("{} must have lo <= hi, but row {} has not", name, descending)
