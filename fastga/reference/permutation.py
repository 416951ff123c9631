"""The permutation operators in pure NumPy, with no loop over rows or cities."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.ops.arguments import tours as args

Children = tuple[np.ndarray, np.ndarray]


def _parents(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    x, y = args.as_parents(a, b)
    args.check_permutations("a", x)
    args.check_permutations("b", y)
    return x, y


def _tours(tours: ArrayLike) -> np.ndarray:
    checked = args.as_tours("tours", tours)
    args.check_permutations("tours", checked)
    return checked


def _segments(cuts: ArrayLike, tours: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cuts as two columns, and the (size, n) mask of the positions between them."""
    pairs, n = args.as_pairs("cuts", cuts, tours), tours.shape[-1]
    args.check_pairs("cuts", pairs, n, True)
    lo, hi = pairs[:, :1].astype(np.int32), pairs[:, 1:].astype(np.int32)
    positions = np.arange(n, dtype=np.int32)
    return lo, hi, (lo <= positions) & (positions <= hi)


def _row_starts(rows: np.ndarray) -> np.ndarray:
    """A column that turns indices within rows into flat ones, which NumPy follows much faster."""
    return np.arange(0, rows.size, rows.shape[1])[:, None]


def _pmx_child(a: np.ndarray, b: np.ndarray, inside: np.ndarray) -> np.ndarray:
    starts = _row_starts(a)
    flat_a, flat_b = a + starts, b + starts
    mapping = np.arange(a.size)
    sources = flat_b[inside]
    mapping[sources] = flat_a[inside]
    for _ in range(a.shape[1].bit_length()):  # each round doubles the steps taken along a chain
        reached = mapping[sources]
        further = mapping[reached]
        mapping[sources] = further
        sources = sources[further != reached]
    return np.where(inside, b, (mapping[flat_a] - starts).astype(np.int32))


def pmx(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Children:
    """See `fastga.ops.pmx`."""
    x, y = _parents(a, b)
    inside = _segments(cuts, x)[2]
    p, q = np.atleast_2d(x, y)
    return _pmx_child(p, q, inside).reshape(x.shape), _pmx_child(q, p, inside).reshape(x.shape)


def _ox_child(a: np.ndarray, b: np.ndarray, inside: np.ndarray, order: np.ndarray) -> np.ndarray:
    starts = _row_starts(a)
    free = np.ones(a.size, bool)
    free[(b + starts)[inside]] = False
    read = a.take(order)
    child = b.copy()
    child.ravel()[order[~inside.take(order)]] = read[free[read + starts]]
    return child


def ox(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Children:
    """See `fastga.ops.ox`."""
    x, y = _parents(a, b)
    _, hi, inside = _segments(cuts, x)
    p, q = np.atleast_2d(x, y)
    n = p.shape[1]
    after_cut = hi + np.arange(1, n + 1, dtype=np.int32)
    order = np.where(after_cut < n, after_cut, after_cut - n) + _row_starts(p)
    first, second = _ox_child(p, q, inside, order), _ox_child(q, p, inside, order)
    return first.reshape(x.shape), second.reshape(x.shape)


def cx(a: ArrayLike, b: ArrayLike) -> Children:
    """See `fastga.ops.cx`."""
    x, y = _parents(a, b)
    p, q = np.atleast_2d(x, y)
    starts = _row_starts(p)
    place = np.empty(p.size, np.intp)
    place[(p + starts).ravel()] = np.arange(p.size)
    jump = place[(q + starts).ravel()]
    reached = starts.ravel()
    on_cycle = np.zeros(p.size, bool)
    while len(reached):  # each round doubles both the jump and the part of the cycle that is known
        on_cycle[reached] = True
        further = jump[reached]
        further = further[~on_cycle[further]]
        if not len(further):
            break
        reached = np.concatenate([reached, further])
        jump = jump[jump]
    on_cycle = on_cycle.reshape(x.shape)
    return np.where(on_cycle, x, y), np.where(on_cycle, y, x)


def invert(tours: ArrayLike, cuts: ArrayLike) -> np.ndarray:
    """See `fastga.ops.invert`."""
    old = _tours(tours)
    inside = _segments(cuts, old)[2]
    new = old.copy()
    np.atleast_2d(new)[inside] = np.atleast_2d(old)[:, ::-1][inside[:, ::-1]]
    return new


def swap(tours: ArrayLike, sites: ArrayLike) -> np.ndarray:
    """See `fastga.ops.swap`."""
    new = _tours(tours).copy()
    pairs = args.as_pairs("sites", sites, new)
    args.check_pairs("sites", pairs, new.shape[-1], False)
    rows, each = np.atleast_2d(new), np.arange(len(pairs))[:, None]
    rows[each, pairs] = rows[each, pairs[:, ::-1]]
    return new
