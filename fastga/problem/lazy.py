"""Costs that are worked out pair by pair when asked for, because a matrix of them would not fit."""

from collections.abc import Callable

import numpy as np

from fastga.jit.threads import Team
from fastga.limits import MAX_EXACT, check_matrix_size
from fastga.problem.costs import Costs

ROUNDING = 1e-9  # the relative difference up to which two directions cost the same
_TABULATED_PAIRS = 50_000  # at a time


class LazyCosts(Costs):
    lazy = True
    parallel = True  # whether several threads may price at once
    proven = True  # whether `symmetric` is known to hold for all pairs, not just for a sample
    negative = False  # whether a cost may be below 0
    _legs: tuple[np.ndarray, np.ndarray] | None = None  # each city's successor and its cost

    def price_some(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        """Fill as many of the first `costs` as take some milliseconds. Returns how many."""
        raise NotImplementedError

    def sites(self) -> np.ndarray | None:
        """A number for each city, shared by cities that a tour may as well take together."""
        return None

    def price(
        self,
        origins: np.ndarray,
        destinations: np.ndarray,
        team: Team | None = None,
        stopped: Callable[[], bool] = bool,
    ) -> np.ndarray:
        """The cost from each origin to its destination, or NaN if it was stopped before that."""
        origins, destinations = (np.array(cities, np.int32) for cities in (origins, destinations))
        costs = np.full(len(origins), np.nan)

        def price_part(first: int, end: int, member: int) -> None:
            while first < end and not stopped():
                part = slice(first, end)
                first += self.price_some(origins[part], destinations[part], costs[part])

        team = team if team and self.parallel else Team(1)
        team.share_range(price_part, len(costs), 1 + len(costs) // team.size, stopped)
        return costs

    def remember(self, tour: np.ndarray, legs: np.ndarray) -> None:
        """Keep the legs of a result, so that measuring or writing it prices nothing again."""
        successors, costs = np.full(len(tour), -1, np.int32), np.zeros(len(tour))
        origins = tour[: len(legs)]
        successors[origins], costs[origins] = np.roll(tour, -1)[: len(legs)], legs
        self._legs = successors, costs

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        costs, new = np.zeros(len(origins)), origins != destinations
        if (legs := self._legs) is not None:
            kept = legs[0][origins] == destinations
            costs[kept], new = legs[1][origins[kept]], new & ~kept
        costs[new] = self.price(origins[new], destinations[new])
        return costs

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        legs = self.legs(tour, closed)
        return add_up(legs), add_up(np.abs(legs)) < MAX_EXACT


def add_up(legs: np.ndarray) -> float:
    """The sum in the order of travel, as for every other kind of cost."""
    return float(np.cumsum(legs)[-1]) if len(legs) else 0.0


def tabulate(
    costs: Costs, cities: np.ndarray, team: Team | None = None, stopped: Callable[[], bool] = bool
) -> np.ndarray | None:
    """The matrix of the costs among these cities, or None if it was stopped."""
    check_matrix_size(count := len(cities))
    lazy = costs if isinstance(costs, LazyCosts) else None
    mirrored = costs.symmetric and (lazy is None or lazy.proven)
    matrix, columns = np.zeros((count, count)), np.arange(count)
    height = 1 + _TABULATED_PAIRS // count
    for top in range(0, count, height):
        rows = columns[top : top + height, None]
        a, b = np.nonzero(rows < columns if mirrored else rows != columns)
        a, pairs = a + top, (cities[a + top], cities[b])
        matrix[a, b] = found = lazy.price(*pairs, team, stopped) if lazy else costs.between(*pairs)
        if np.isnan(found).any():
            return None
        if mirrored:
            matrix[b, a] = found
    if costs.symmetric and not mirrored and np.allclose(matrix, matrix.T, ROUNDING, 0):
        return np.minimum(matrix, matrix.T)
    return matrix
