"""Ways to choose parents. Each returns positions in the population.

The highest fitness is the best, or the lowest with `minimize=True`. NaN ranks last either way.
`minimize` is not keyword-only, because Numba cannot bind such arguments.
"""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit import kernel
from fastga.jit.jitable import jitable
from fastga.ops.arguments.selection import as_costs, as_count, as_draws, as_entrants
from fastga.ops.selection_rules import build_wheel, first_above, mark_best, sort_draws, winner


@jitable
def pairing(draws: ArrayLike) -> np.ndarray:
    """Everyone once, in the order of their uniform draws in [0, 1). Neighbours are mates.

    >>> pairing([0.7, 0.1, 0.9, 0.4]).tolist()
    [1, 3, 0, 2]
    """
    checked = as_draws(draws).ravel()
    order = np.empty(len(checked), np.int64)
    sort_draws(checked, np.empty_like(order), order)
    return order


@kernel
def _spin(
    costs: np.ndarray, maximizing: bool, draws: np.ndarray, wheel: np.ndarray, picks: np.ndarray
) -> None:
    build_wheel(costs, maximizing, wheel)
    for i in range(len(draws)):
        picks[i] = first_above(wheel, draws[i])


@jitable
def roulette(fitness: ArrayLike, draws: ArrayLike, minimize: bool = False) -> np.ndarray:
    """For each draw in [0, 1), the first individual whose cumulative share exceeds it.

    Shares are proportional to fitness. If a score is negative, or with `minimize`, scores are first
    shifted so that the worst keeps a small share. Equal scores have equal shares.

    >>> roulette([10, 23, 16, 20, 31], [0.13, 0.5]).tolist()
    [1, 3]
    """
    costs, checked = as_costs(fitness, minimize), as_draws(draws)
    picks = np.empty(checked.shape, np.int64)
    _spin(costs, not minimize, checked.ravel(), np.empty_like(costs), picks.ravel())
    return picks[()]


@jitable
def top(fitness: ArrayLike, k: int, minimize: bool = False) -> np.ndarray:
    """The k best, the best first. The earlier wins a tie.

    >>> top([10, 23, 16, 20, 31], 2).tolist()
    [4, 1]
    """
    costs = as_costs(fitness, minimize)
    marks = np.empty(len(costs), np.bool_)
    mark_best(costs, as_count(k, len(costs)), np.empty_like(costs), marks)
    best = np.flatnonzero(marks)
    return best[costs[best].argsort(kind="mergesort")]


@kernel
def _contest(costs: np.ndarray, entrants: np.ndarray, picks: np.ndarray) -> None:
    for row in range(len(entrants)):
        best = entrants[row, 0]
        for entrant in entrants[row]:
            best = winner(costs, best, entrant)
        picks[row] = best


@jitable
def tournament(fitness: ArrayLike, entrants: ArrayLike, minimize: bool = False) -> np.ndarray:
    """The best of each row of `entrants`. The earlier in the row wins a tie.

    >>> tournament([10, 23, 16, 20, 31], [[0, 2], [3, 1]]).tolist()
    [2, 1]
    """
    costs = as_costs(fitness, minimize)
    contests = as_entrants(entrants, len(costs))
    picks = np.empty(len(contests), np.int64)
    _contest(costs, contests, picks)
    return picks
