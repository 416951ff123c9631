"""Crossovers and mutations of tours, over whole populations.

Each takes one tour of shape (n,) or a population of shape (size, n), and returns new int32 arrays
of that shape. `cuts` holds (lo, hi) for each tour, and names positions lo..hi, both included.
"""

import numpy as np
from numba import prange
from numpy.typing import ArrayLike

from fastga.jit.jitable import jitable, jitable_step
from fastga.jit.parallel import parallel, share
from fastga.ops import permutation_rows as rows
from fastga.ops.arguments import tours as args
from fastga.ops.permutation_rows import Pair


@parallel
def _cross_all(
    parts: int,
    kind: int,
    a: np.ndarray,
    b: np.ndarray,
    cuts: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> int:
    """Returns the number of rows that were skipped as invalid."""
    size, n = a.shape
    invalid = 0
    for part in prange(parts):
        scratch = np.empty(rows.scratch_size(n), np.int32)
        for row in share(part, parts, size):
            lo, hi = cuts[row, 0], cuts[row, 1]
            invalid += not (
                rows.valid_pair(lo, hi, n, True)
                and rows.cross_rows(kind, a[row], b[row], lo, hi, first[row], second[row], scratch)
            )
    return invalid


@parallel
def _mutate_all(
    parts: int, inverting: bool, tours: np.ndarray, pairs: np.ndarray, out: np.ndarray
) -> int:
    """Returns the number of rows that were skipped as invalid."""
    size, n = tours.shape
    invalid = 0
    for part in prange(parts):
        scratch = np.empty(rows.scratch_size(n), np.int32)
        for row in share(part, parts, size):
            i, j = pairs[row, 0], pairs[row, 1]
            if not (
                rows.valid_pair(i, j, n, inverting) and rows.is_permutation(tours[row], scratch)
            ):
                invalid += 1
            elif inverting:
                rows.invert_row(tours[row], i, j, out[row])
            else:
                rows.copy_row(tours[row], out[row])
                rows.swap_row(out[row], i, j)
    return invalid


@jitable_step
def _cross(kind: int, a: np.ndarray, b: np.ndarray, cuts: np.ndarray) -> Pair:
    n = a.shape[-1]
    x, y = a.reshape(-1, n), b.reshape(-1, n)
    # One block for both. Once twice the largest block is free, glibc gives it back to the system,
    # so two blocks of one size would be paged in at every call, which takes longer than crossing.
    children = np.empty((2, len(x), n), np.int32)
    if _cross_all(3 * a.size, kind, x, y, cuts, children[0], children[1]):
        args.check_pairs("cuts", cuts, n, True)
        args.check_permutations("a", a)
        args.check_permutations("b", b)
    return children[0].reshape(a.shape), children[1].reshape(a.shape)


@jitable_step
def _mutate(inverting: bool, tours: ArrayLike, name: str, positions: ArrayLike) -> np.ndarray:
    old = args.as_tours("tours", tours)
    pairs, n = args.as_pairs(name, positions, old), old.shape[-1]
    new = np.empty(old.shape, np.int32)
    if _mutate_all(old.size // 2, inverting, old.reshape(-1, n), pairs, new.reshape(-1, n)):
        args.check_pairs(name, pairs, n, inverting)
        args.check_permutations("tours", old)
    return new


@jitable
def pmx(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """Partially mapped crossover (Goldberg and Lingle 1985).

    The first child takes b's segment and a's cities elsewhere; a city that would repeat follows the
    segment's b-to-a mapping until it is free. The second child has a and b exchanged.

    >>> pmx([2, 3, 7, 1, 6, 0, 5, 4], [3, 1, 4, 0, 5, 7, 2, 6], (0, 3))[0].tolist()
    [3, 1, 4, 0, 6, 2, 5, 7]
    """
    x, y = args.as_parents(a, b)
    return _cross(rows.PMX, x, y, args.as_pairs("cuts", cuts, x))


@jitable
def ox(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """Order crossover (Davis 1985).

    The first child takes b's segment, then a's other cities in a's order, both read and written
    from hi + 1 round the end. The second child has a and b exchanged.

    >>> ox([2, 3, 7, 1, 6, 0, 5, 4], [3, 1, 4, 0, 5, 7, 2, 6], (5, 6))[0].tolist()
    [3, 1, 6, 0, 5, 7, 2, 4]
    """
    x, y = args.as_parents(a, b)
    return _cross(rows.OX, x, y, args.as_pairs("cuts", cuts, x))


@jitable
def cx(a: ArrayLike, b: ArrayLike) -> Pair:
    """Cycle crossover (Oliver, Smith and Holland 1987).

    The first child takes a's cities on the cycle of positions through position 0, and b's
    elsewhere. The second child has a and b exchanged.

    >>> cx([0, 1, 2, 3, 4, 5, 6, 7], [7, 4, 1, 0, 2, 3, 5, 6])[0].tolist()
    [0, 4, 1, 3, 2, 5, 6, 7]
    """
    x, y = args.as_parents(a, b)
    return _cross(rows.CX, x, y, np.zeros((x.size // x.shape[-1], 2), np.int64))


@jitable
def invert(tours: ArrayLike, cuts: ArrayLike) -> np.ndarray:
    """Reverse the cities between the cuts.

    >>> invert([2, 3, 7, 1, 6, 0, 5, 4], (2, 3)).tolist()
    [2, 3, 1, 7, 6, 0, 5, 4]
    """
    return _mutate(True, tours, "cuts", cuts)


@jitable
def swap(tours: ArrayLike, sites: ArrayLike) -> np.ndarray:
    """Exchange the cities at two positions, given in either order.

    >>> swap([2, 3, 7, 1, 6, 0, 5, 4], (7, 2)).tolist()
    [2, 3, 4, 1, 6, 0, 5, 7]
    """
    return _mutate(False, tours, "sites", sites)
