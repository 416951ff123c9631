"""The permutation operators on one row, for compiled callers. Shapes and cuts are not checked.

Rows are contiguous int32 of one length n, `0 <= lo <= hi < n`, a child shares no memory with its
parents, and `scratch` is int32 of at least `scratch_size(n)`, with any contents.
"""

from typing import Any

import numpy as np
from numpy import uint32 as index  # an unsigned index spares Numba's test for a negative one

from fastga.jit import inline, kernel

PMX, OX, CX = range(3)

MASK_CITIES = 64  # up to so many, one word has a bit for each
# From so many cities, order crossover looks them up in batches. On Zen 3 that adds 15% to its time
# at 10,000 cities, and would add 30% at 200. Zen 5 has stalled without it from 2,500 cities.
LONG_TOUR = 2000

type Pair = tuple[np.ndarray, np.ndarray]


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
def clear_table(row: np.ndarray, table: np.ndarray) -> bool:
    """Set each city's entry to -1, and tell whether the row can index the table."""
    largest = index(0)
    for i in range(len(row)):
        table[i], largest = -1, max(largest, index(row[i]))
    return bool(largest < len(row))


@inline
def is_full(table: np.ndarray, n: int) -> bool:
    """Whether each city's entry has been set since `clear_table`."""
    signs = np.int32(0)
    for city in range(n):
        signs = np.int32(signs | table[city])
    return bool(signs >= 0)


@inline
def _locate(row: np.ndarray, place: np.ndarray) -> bool:
    """Set `place[city]` to each city's position, and tell whether the row is a permutation."""
    if not clear_table(row, place):
        return False
    for i in range(len(row)):
        place[index(row[i])] = i
    return is_full(place, len(row))


@inline
def is_permutation(row: np.ndarray, scratch: np.ndarray) -> bool:
    n = len(row)
    if n > MASK_CITIES:
        return _locate(row, scratch)  # a table of bytes takes Zen 3 twice as long to fill
    seen, largest = np.uint64(0), index(0)  # these stay in vector registers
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
def _outside(position: int, lo: int, hi: int) -> np.uint64:
    return np.uint64(index(position - lo) > index(hi - lo))


@inline
def _list_wanted(cities: np.ndarray, wanted: np.ndarray, queue: np.ndarray, end: Any) -> Any:
    """Append each city whose entry in `wanted` is 1 rather than 0, and return the new end.

    A CPU may take to holding a load back until the addresses of all earlier stores are known. Those
    addresses depend here on the look-ups, so a look-up after each store would make the whole loop
    one chain of loads, several times as slow. A batch of look-ups pays that wait once.
    """
    for start in range(0, len(cities), 64):
        batch, bits = cities[start : start + 64], np.uint64(0)
        for i in range(len(batch)):
            bits += bits + index(wanted[index(batch[np.uint64(len(batch) - 1 - i)])])
        for i in range(len(batch)):
            queue[end] = batch[i]
            end, bits = end + (bits & np.uint64(1)), bits >> np.uint64(1)
    return end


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
    for i in range(n if n >= LONG_TOUR else 0):
        in_donor[i] = _outside(in_donor[i], lo, hi)
    for start, stop in ((hi + 1, n), (np.int64(0), hi + 1)):
        if n >= LONG_TOUR:
            end = _list_wanted(own[start:stop], in_donor, queue, end)
        else:
            for i in range(start, stop):
                queue[end] = city = own[np.uint64(i)]
                end += _outside(in_donor[index(city)], lo, hi)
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
