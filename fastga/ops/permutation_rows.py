"""The permutation operators on one row, for compiled callers. Shapes and cuts are not checked.

Rows are contiguous int32 of one length n, `0 <= lo <= hi < n`, a child shares no memory with its
parents, and `scratch` is int32 of at least `scratch_size(n)`, with any contents.
"""

import numpy as np
from numpy import uint32 as index  # an unsigned index spares Numba's test for a negative one

from fastga.jit import inline, kernel

PMX, OX, CX = range(3)

Pair = tuple[np.ndarray, np.ndarray]


@inline
def scratch_size(n: int) -> int:
    return 5 * n + 2


@inline
def valid_pair(i: int, j: int, n: int, ordered: bool) -> bool:
    return 0 <= i < n and 0 <= j < n and (i <= j or not ordered)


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
def _in_range(row: np.ndarray, table: np.ndarray, blank: int) -> bool:
    """Whether each city can index the table, which is filled with `blank` in the same pass."""
    largest = index(0)
    for i in range(len(row)):
        table[i], largest = blank, max(largest, index(row[i]))
    return bool(largest < len(row))


@inline
def _locate(row: np.ndarray, place: np.ndarray) -> bool:
    """Set `place[city]` to each city's position, and tell whether the row is a permutation."""
    n = len(row)
    if not _in_range(row, place, -1):
        return False
    for i in range(n):
        place[index(row[i])] = i
    signs = np.int32(0)
    for city in range(n):
        signs = np.int32(signs | place[city])
    return bool(signs >= 0)


@inline
def _covers(row: np.ndarray, seen: np.ndarray) -> bool:
    """Whether the row has each city. Only the marking is scalar code; `seen` holds bytes."""
    n = len(row)
    if not _in_range(row, seen, 0):
        return False
    for i in range(n):
        seen[index(row[i])] = 1
    every = np.uint8(1)
    for city in range(n):
        every = np.uint8(every & seen[city])
    return bool(every)


@inline
def is_permutation(row: np.ndarray, scratch: np.ndarray) -> bool:
    n = len(row)
    if n > 64:
        return _covers(row, scratch.view(np.uint8))
    seen, largest = np.uint64(0), index(0)  # one bit a city stays in vector registers
    for i in range(n):
        seen |= np.uint64(1) << np.uint64(row[i] & 63)
        largest = max(largest, index(row[i]))
    return bool(largest < n and seen == ~np.uint64(0) >> np.uint64(64 - n))


@inline
def _pull(child: np.ndarray, place: np.ndarray, i: np.uint32, wanted: int) -> None:
    """Swap the wanted city into position i, where it stays."""
    displaced, vacated = child[i], place[index(wanted)]
    child[index(vacated)] = displaced
    place[index(displaced)] = vacated
    child[i] = wanted


@inline
def _pmx(parents: Pair, places: Pair, lo: int, hi: int, children: Pair) -> None:
    # Swapping the other parent's segment into place follows every chain of the mapping once.
    (a, b), (first, second) = parents, children
    for i in range(len(a)):
        first[i], second[i] = a[i], b[i]
    for i in range(lo, hi + 1):
        _pull(first, places[0], index(i), b[index(i)])
        _pull(second, places[1], index(i), a[index(i)])


@inline
def _ox(
    own: np.ndarray,
    donor: np.ndarray,
    in_donor: np.ndarray,
    lo: int,
    hi: int,
    child: np.ndarray,
    queue: np.ndarray,
) -> None:
    # The cities outside the donor's segment are listed, in order, in the middle third of `queue`.
    # Each is written, and overwritten if it is not wanted: a branch would be mispredicted.
    n = len(own)
    end = np.uint64(n)
    for start, stop in ((hi + 1, n), (np.int64(0), hi + 1)):
        for i in range(start, stop):
            city = own[np.uint64(i)]
            queue[end] = city
            end += np.uint64(index(in_donor[index(city)] - lo) > index(hi - lo))
    after, before = queue[n - hi - 1 :], queue[2 * n - hi - 1 :]
    for i in range(n):
        early, inside, late = before[i], donor[i], after[i]
        child[i] = early if index(i) < index(lo) else late if index(i) > index(hi) else inside


@inline
def _cx(parents: Pair, in_a: np.ndarray, children: Pair, following: np.ndarray) -> None:
    (a, b), (first, second) = parents, children
    for i in range(len(a)):
        following[i] = in_a[index(b[i])]
    at = index(0)
    while following[at] >= 0:  # -1 marks the cycle
        here, at = at, index(following[at])
        following[here] = -1
    for i in range(len(a)):
        x, y = a[i], b[i]
        first[i], second[i] = (x, y) if following[i] < 0 else (y, x)


@kernel
def cross_rows(
    kind: int,
    a: np.ndarray,
    b: np.ndarray,
    lo: int,
    hi: int,
    first: np.ndarray,
    second: np.ndarray,
    scratch: np.ndarray,
) -> bool:
    """Write both children of a and b under `kind`: PMX, OX or CX (which ignores the cuts).

    Returns False, and writes no child, unless both parents are permutations. Every crossover needs
    each city's position, so that check is almost free.
    """
    n = len(a)
    in_a, in_b, spare = scratch, scratch[n + 1 :], scratch[2 * n + 2 :]
    if not (_locate(a, in_a) and _locate(b, in_b)):
        return False
    if kind == PMX:
        _pmx((a, b), (in_a, in_b), lo, hi, (first, second))
    elif kind == OX:
        _ox(a, b, in_b, lo, hi, first, spare)
        _ox(b, a, in_a, lo, hi, second, spare)
    else:
        _cx((a, b), in_a, (first, second), spare)
    return True
