"""The steps of selection, for compiled callers. The lowest cost is the best, and NaN the worst."""

import numpy as np
from numpy import uint64 as index

from fastga.jit import helper, inline, kernel
from fastga.jit.random import below, draw

LARGEST = float(np.finfo(np.float64).max)
WORST_SHARE = 0.01  # on a shifted wheel the worst has this much of the spread of the scores
HUGE, SHRINK = 1e280, 2.0**-100  # costs beyond the first are scaled, so that their sum is finite


@inline
def sort_key(cost: float) -> float:
    """The cost in a form that `<` can rank: infinity comes last but for NaN."""
    return cost if cost < LARGEST else LARGEST if cost == cost else np.inf


@inline
def _insertion_sort(draws: np.ndarray, gap: int, order: np.ndarray) -> None:
    """Sort the entries of `order` that are `gap` apart, by their draws and then by themselves."""
    for i in range(gap, len(order)):
        moving, place = order[index(i)], i
        while place >= gap:
            other = order[index(place - gap)]
            ahead, behind = draws[index(other)], draws[index(moving)]
            if ahead < behind or (ahead == behind and other < moving):
                break
            order[index(place)] = other
            place -= gap
        order[index(place)] = moving


@kernel
def sort_draws(draws: np.ndarray, starts: np.ndarray, order: np.ndarray) -> None:
    """A stable argsort of numbers in [0, 1), in linear time if they are evenly spread."""
    size = len(draws)
    for bucket in range(size):
        starts[bucket] = 0
    for value in draws:
        starts[index(int(value * size))] += 1
    total = fullest = 0
    for bucket in range(size):
        fullest = max(fullest, starts[bucket])
        starts[bucket], total = total, total + starts[bucket]
    for i in range(size):
        home = index(int(draws[i] * size))
        order[index(starts[home])] = i
        starts[home] += 1
    gap = fullest // 8  # Shell's sort keeps a crowded bucket from costing its size squared
    while gap > 1:
        _insertion_sort(draws, gap, order)
        gap = gap * 5 // 11
    _insertion_sort(draws, 1, order)


@inline
def _kth_smallest(values: np.ndarray, size: int, k: int) -> float:
    """Quickselect among the first `size` values, which it overwrites. Its loops do not branch."""
    while True:
        pivot = values[below(draw(size, k), size)]
        less = more = 0
        for i in range(size):
            less += values[i] < pivot
            more += values[i] > pivot
        if less <= k < size - more:
            return pivot
        lower, kept = k < less, 0
        for i in range(size):
            value = values[i]
            values[index(kept)] = value
            kept += value < pivot if lower else value > pivot
        k, size = k if lower else k - (size - more), kept


@kernel
def mark_best(costs: np.ndarray, count: int, scratch: np.ndarray, marks: np.ndarray) -> None:
    """Mark the `count` lowest costs, the earlier among equals, in linear time."""
    size = len(costs)
    if count == 0 or count == size:
        for i in range(size):
            marks[i] = count > 0
        return
    for i in range(size):
        scratch[i] = sort_key(costs[i])
    limit = _kth_smallest(scratch, size, count - 1)
    ties = count
    for i in range(size):
        ties -= sort_key(costs[i]) < limit
    for i in range(size):
        rank = sort_key(costs[i])
        marks[i] = (rank < limit) | ((rank == limit) & (ties > 0))
        ties -= rank == limit


@inline
def list_marked(marks: np.ndarray, wanted: bool, out: np.ndarray) -> int:
    """Write the positions whose mark is `wanted`, and count them. `out` is as long as `marks`."""
    count = 0
    for i in range(len(marks)):
        out[index(count)] = i
        count += marks[i] == wanted
    return count


@helper
def build_wheel(costs: np.ndarray, maximizing: bool, wheel: np.ndarray) -> None:
    """The cumulative shares of a roulette wheel. When `maximizing`, a cost is minus the fitness."""
    low, high, minus_infinity = np.inf, -np.inf, False
    for cost in costs:
        minus_infinity |= cost == -np.inf
        if abs(cost) < np.inf:
            low, high = cost if cost < low else low, cost if cost > high else high
    scale = SHRINK if low < -HUGE or high > HUGE else 1.0
    low, high, total = low * scale, high * scale, 0.0
    for i in range(len(costs)):
        cost = costs[i] * scale
        if minus_infinity:
            total += cost == -np.inf
        elif low > high:  # nothing is finite
            total += 1.0
        elif cost < np.inf:
            if low == high:
                total += 1.0
            elif maximizing and high <= 0:
                total -= cost
            else:
                total += (high - cost) + WORST_SHARE * (high - low)
        wheel[i] = total
    for i in range(len(costs)):
        wheel[i] /= total


@inline
def first_above(rising: np.ndarray, value: float) -> int:
    """The first position whose entry exceeds `value`, or the length if there is none."""
    start, size = 0, len(rising)
    while size > 1:
        half = size >> 1
        start += half if rising[index(start + half - 1)] <= value else 0
        size -= half
    return start + (rising[index(start)] <= value)


@inline
def winner(costs: np.ndarray, best: int, challenger: int) -> int:
    return challenger if sort_key(costs[challenger]) < sort_key(costs[best]) else best
