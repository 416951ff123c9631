"""A table of the costs that are known, and a guess at every other, in one flat array of floats.

It takes the place of a Graph's matrix, so that points and matrices pass no extra array to a kernel.
It starts with a row of facts about the whole, and a row for each city. Each city's hash table of
(key, cost) pairs follows. The key is j + 1 for the cost to city j, ~j for the cost from it, and 0
in an empty slot. Symmetric costs need only the first.
"""

from typing import Any

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import Floats, Ints

ROW = 16
CITIES, OFFSET, FORBIDDEN = range(3)  # in the first row
LANDMARKS = 12  # a city's row starts with its distances from so many cities
RADIUS, START, SLOTS = range(LANDMARKS, LANDMARKS + 3)


@inline
def _find(table: Floats, row: Any, key: Any) -> np.uint64:
    """The place of this key in a city's hash table, or of the empty slot that it would take."""
    start, slots = int(table[0, np.uint64(row + START)]), int(table[0, np.uint64(row + SLOTS)])
    slot = (key * 0x9E3779B1 & 0xFFFFFFFF) * slots >> 32
    while table[0, np.uint64(start + 2 * slot)] not in (0.0, float(key)):
        slot = slot + 1 if slot + 1 < slots else 0
    return np.uint64(start + 2 * slot)


@helper
def look_up(table: Floats, i: int, j: int) -> float:
    """The cost from city i to city j, if it is known; 0 for the dummy node.

    Otherwise the guess is the largest difference of their distances from a landmark, which the
    triangle inequality makes a lower bound (Goldberg and Harrelson 2005). Each city knows its
    neighbours within its radius, so the guess is at least the sum of the two radii.
    """
    if i == j or max(i, j) >= table[0, CITIES]:
        return 0.0
    a, b = ROW * (np.int64(i) + 1), ROW * (np.int64(j) + 1)
    place = _find(table, a, np.int64(j) + 1)
    if table[0, place] != 0:
        return table[0, place + np.uint64(1)]
    guess = table[0, np.uint64(a + RADIUS)] + table[0, np.uint64(b + RADIUS)]
    for k in range(LANDMARKS):
        gap = abs(table[0, np.uint64(a + k)] - table[0, np.uint64(b + k)])
        guess = gap if gap > guess else guess
    return guess + table[0, OFFSET]


@kernel
def look_up_all(table: Floats, origins: Ints, destinations: Ints, costs: Floats) -> None:
    for k in range(len(costs)):
        costs[k] = look_up(table, origins[k], destinations[k])


@kernel
def _enter(table: Floats, cities: Ints, keys: Ints, costs: Floats) -> None:
    """A pair that is given twice gets the mean of its costs."""
    for k in range(len(costs)):
        place = _find(table, ROW * (np.int64(cities[k]) + 1), np.int64(keys[k]))
        beside = place + np.uint64(1)
        cost = (table[0, beside] + costs[k]) / 2 if table[0, place] != 0 else costs[k]
        table[0, place], table[0, beside] = keys[k], cost


def new_table(
    pairs: tuple[Ints, Ints, Floats],
    symmetric: bool,
    landmarks: Floats,
    radii: Floats,
    offset: float,
    forbidden: float,
) -> Floats:
    """`offset` is added to each guess. A cost of `forbidden` or more stands for no road."""
    (a, b, costs), n = pairs, len(radii)
    slots = 2 * (np.bincount(a, minlength=n) + np.bincount(b, minlength=n)) + 1
    ends = ROW * (n + 1) + 2 * slots.cumsum()
    table = np.zeros((1, ends[-1]))
    rows = table[0, : ROW * (n + 1)].reshape(-1, ROW)
    rows[0, [CITIES, OFFSET, FORBIDDEN]] = n, offset, forbidden
    rows[1:, :LANDMARKS], rows[1:, RADIUS] = landmarks, radii
    rows[1:, START], rows[1:, SLOTS] = ends - 2 * slots, slots
    _enter(table, a, b + 1, costs)
    _enter(table, b, a + 1 if symmetric else ~a, costs)
    return table
