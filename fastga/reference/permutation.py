"""The permutation operators in pure NumPy, on blocks of many rows at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga.ops.arguments import tours as args
from fastga.ops.arguments.tours import blocks, row_starts
from fastga.ops.permutation_rows import Pair


def _parents(a: ArrayLike, b: ArrayLike) -> Pair:
    x, y = args.as_parents(a, b)
    args.check_permutations("a", x)
    args.check_permutations("b", y)
    return x, y


def _tours(tours: ArrayLike) -> np.ndarray:
    checked = args.as_tours("tours", tours)
    args.check_permutations("tours", checked)
    return checked


def _cuts(cuts: ArrayLike, tours: np.ndarray) -> np.ndarray:
    pairs = args.as_pairs("cuts", cuts, tours)
    args.check_pairs("cuts", pairs, tours.shape[-1], True)
    return pairs


def _inside(cuts: np.ndarray, n: int) -> np.ndarray:
    """The flat mask of the positions from lo to hi in each row."""
    runs = np.empty((len(cuts), 3), np.intp)
    runs[:, 0], runs[:, 1], runs[:, 2] = cuts[:, 0], cuts[:, 1] + 1 - cuts[:, 0], n - 1 - cuts[:, 1]
    middle = np.zeros(runs.shape, bool)
    middle[:, 1] = True
    return middle.repeat(runs.ravel())


def _cross(cross: Callable[..., Pair], x: np.ndarray, y: np.ndarray, *cuts: Any) -> Pair:
    p, q = np.atleast_2d(x, y)
    children = np.empty((2, *p.shape), np.int32)
    for block in blocks(p):
        children[0, block], children[1, block] = cross(*(rows[block] for rows in (p, q, *cuts)))
    return children[0].reshape(x.shape), children[1].reshape(x.shape)


def _pmx(a: np.ndarray, b: np.ndarray, cuts: np.ndarray) -> Pair:
    starts, inside = row_starts(a), _inside(cuts, a.shape[1])
    flat_a, flat_b = (a + starts).ravel(), (b + starts).ravel()
    in_a, in_b = flat_a[inside], flat_b[inside]

    def child(own: np.ndarray, replaced: np.ndarray, segment: np.ndarray) -> np.ndarray:
        mapping, taken = np.arange(a.size), np.zeros(a.size, bool)
        mapping[segment], taken[segment] = replaced, True
        sources, reached = segment, replaced
        for _ in range(a.shape[1].bit_length()):  # each round doubles the steps along a chain
            going = np.flatnonzero(taken.take(reached))
            if not len(going):
                break
            sources, reached = sources.take(going), mapping.take(reached.take(going))
            mapping[sources] = reached
        cities = mapping.take(own)
        cities[inside] = segment
        return cities.reshape(a.shape) - starts

    return child(flat_a, in_a, in_b), child(flat_b, in_b, in_a)


def pmx(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """See `fastga.ops.pmx`."""
    x, y = _parents(a, b)
    return _cross(_pmx, x, y, _cuts(cuts, x))


def _rotated(rows: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Each row from its shift on, and round the end."""
    (size, n), twice = rows.shape, np.concatenate([rows, rows], axis=1)
    strides = *twice.strides, twice.itemsize
    return np.ndarray((size, n + 1, n), rows.dtype, twice, 0, strides)[np.arange(size), shifts]


def _ox(a: np.ndarray, b: np.ndarray, cuts: np.ndarray) -> Pair:
    # Both parents are rotated to start after the second cut, so each segment ends its row.
    n, shifts, starts = a.shape[1], cuts[:, 1] + 1, row_starts(a)
    inside = _inside(cuts + (n - shifts)[:, None], n)
    turned = _rotated(a, shifts), _rotated(b, shifts)
    flat = [(rows + starts).ravel() for rows in turned]

    def child(own: int, donor: int) -> np.ndarray:
        free, cities = np.ones(a.size, bool), turned[donor].copy()
        free[flat[donor][inside]] = False
        cities.ravel()[~inside] = turned[own].compress(free.take(flat[own]))
        return _rotated(cities, n - shifts)

    return child(0, 1), child(1, 0)


def ox(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """See `fastga.ops.ox`."""
    x, y = _parents(a, b)
    return _cross(_ox, x, y, _cuts(cuts, x))


def _cx(a: np.ndarray, b: np.ndarray) -> Pair:
    starts, place = row_starts(a), np.empty(a.size, np.intp)
    place[(a + starts).ravel()] = np.arange(a.size)
    jump, reached = place.take((b + starts).ravel()), starts.ravel()
    on_cycle = np.zeros(a.size, bool)
    on_cycle[reached] = True
    while True:  # each round doubles both the jump and the part of the cycle that is known
        further = jump.take(reached)
        further = further.compress(~on_cycle.take(further))
        if not len(further):
            break
        on_cycle[further] = True
        reached, jump = np.concatenate([reached, further]), jump.take(jump)
    exchange = (a ^ b) * on_cycle.reshape(a.shape)  # np.where would mispredict its branches
    return b ^ exchange, a ^ exchange


def cx(a: ArrayLike, b: ArrayLike) -> Pair:
    """See `fastga.ops.cx`."""
    return _cross(_cx, *_parents(a, b))


def invert(tours: ArrayLike, cuts: ArrayLike) -> np.ndarray:
    """See `fastga.ops.invert`."""
    old = _tours(tours)
    new, rows = old.copy(), np.atleast_2d(old)
    inside = _inside(_cuts(cuts, old), rows.shape[1]).reshape(rows.shape)
    np.atleast_2d(new)[inside] = rows[:, ::-1][inside[:, ::-1]]
    return new


def swap(tours: ArrayLike, sites: ArrayLike) -> np.ndarray:
    """See `fastga.ops.swap`."""
    new = _tours(tours).copy()
    pairs = args.as_pairs("sites", sites, new)
    args.check_pairs("sites", pairs, new.shape[-1], False)
    rows, each = np.atleast_2d(new), np.arange(len(pairs))[:, None]
    rows[each, pairs] = rows[each, pairs[:, ::-1]]
    return new
