"""Costs that are known for some pairs and guessed for the rest, as the engine reads them."""

from typing import Any

import numpy as np

from fastga.problem.costs import Costs
from fastga.tsp.engine.arrays import Floats
from fastga.tsp.engine.graph import DIRECTED, MATRIX
from fastga.tsp.engine.known import FORBIDDEN, look_up_all
from fastga.tsp.params import TYPICAL_EDGE_UNITS
from fastga.tsp.reduction.costs import LONGEST_TOUR, power_of_two


class GuessedCosts(Costs):
    """Cities that cost little to join are near among `points`, as far as three dimensions allow."""

    kind, integral = "guessed", False

    def __init__(self, table: Floats, points: Floats, symmetric: bool, typical: float) -> None:
        self.table, self.points, self.symmetric, self._typical = table, points, symmetric, typical

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        costs = np.empty(len(origins))
        look_up_all(self.table, origins.astype(np.int32), destinations.astype(np.int32), costs)
        return costs

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        return float(self.legs(tour, closed).sum()), False

    def fields(self) -> dict[str, Any]:
        """The Graph's cost fields. Huge costs are clipped if a typical one needs the resolution."""
        cap = LONGEST_TOUR / (len(self.points) + 1)
        scale = max(
            power_of_two(cap / 2, self.table[0, FORBIDDEN]),
            power_of_two(min(TYPICAL_EDGE_UNITS, cap / 2**20), self._typical),
        )
        kind = MATRIX if self.symmetric else DIRECTED
        return {"kind": kind, "scale": scale, "bias": 0.0, "cap": cap}
