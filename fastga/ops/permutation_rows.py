"""The permutation operators on one row, for compiled callers. Nothing here validates.

Rows are contiguous int32 permutations of 0..n-1, `0 <= lo <= hi < n`, a child shares no memory with
its parents, and `scratch` is int32 of at least `scratch_size(n)`, with any contents.
"""

import numpy as np
from numpy import uint32 as index  # an unsigned index spares Numba's test for a negative one

from fastga.jit import helper, inline

PMX, OX, CX = range(3)


@inline
def scratch_size(n: int) -> int:
    return 2 * n + 2


@inline
def copy_row(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inline
def swap_row(tour: np.ndarray, i: int, j: int) -> None:
    """Exchange two cities, in place."""
    tour[i], tour[j] = tour[j], tour[i]


@inline
def invert_row(tour: np.ndarray, lo: int, hi: int, child: np.ndarray) -> None:
    """Write `tour` to `child` with positions lo..hi reversed."""
    copy_row(tour, child)
    for k in range(hi - lo + 1):
        child[np.uint64(lo + k)] = tour[np.uint64(hi - k)]


@inline
def _pmx_child(
    a: np.ndarray, b: np.ndarray, lo: int, hi: int, child: np.ndarray, place: np.ndarray
) -> None:
    # Swapping each of b's cities into place follows every chain of the mapping exactly once.
    copy_row(a, child)
    for i in range(len(a)):
        place[index(a[i])] = i
    for i in range(lo, hi + 1):
        wanted, ousted = b[index(i)], child[index(i)]
        vacated = place[index(wanted)]
        child[index(vacated)] = ousted
        place[index(ousted)] = vacated
        child[index(i)] = wanted


@inline
def _ox_child(
    a: np.ndarray, b: np.ndarray, lo: int, hi: int, child: np.ndarray, scratch: np.ndarray
) -> None:
    n = len(a)
    free, kept = scratch[:n], scratch[n:]
    for city in range(n):
        free[city] = 1
    for city in b[lo : hi + 1]:
        free[index(city)] = 0
    count = 0
    for stretch in (a[hi + 1 :], a[: hi + 1]):
        for city in stretch:  # always write, and advance only past a free city: no branch
            kept[np.uint64(count)] = city
            count += free[index(city)]
    tail = n - 1 - hi
    copy_row(kept[:tail], child[hi + 1 :])
    copy_row(kept[tail:count], child)
    copy_row(b[lo : hi + 1], child[lo:])


@inline
def _cx_children(
    a: np.ndarray, b: np.ndarray, first: np.ndarray, second: np.ndarray, place: np.ndarray
) -> None:
    copy_row(b, first)
    copy_row(a, second)
    for i in range(len(a)):
        place[index(a[i])] = i
    at = index(0)
    while True:
        first[at], second[at] = a[at], b[at]
        at = index(place[index(b[at])])
        if at == 0:
            break


@helper
def cross_rows(
    kind: int,
    a: np.ndarray,
    b: np.ndarray,
    lo: int,
    hi: int,
    first: np.ndarray,
    second: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Write both children of a and b under `kind`: PMX, OX or CX (which ignores the cuts)."""
    if kind == PMX:
        _pmx_child(a, b, lo, hi, first, scratch)
        _pmx_child(b, a, lo, hi, second, scratch)
    elif kind == OX:
        _ox_child(a, b, lo, hi, first, scratch)
        _ox_child(b, a, lo, hi, second, scratch)
    else:
        _cx_children(a, b, first, second, scratch)


@inline
def is_permutation(row: np.ndarray, seen: np.ndarray) -> bool:
    """Whether any int32 row is a permutation. `seen` is uint8 scratch space of the same length."""
    n = len(row)
    largest = index(0)
    for i in range(n):
        largest = max(largest, index(row[i]))
        seen[i] = 0
    if largest >= n:
        return False
    for i in range(n):
        seen[index(row[i])] = 1
    everyone = np.uint8(1)
    for i in range(n):
        everyone = np.uint8(everyone & seen[i])
    return everyone == 1
