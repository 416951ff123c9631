"""What `solve` returns."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastga.problem import Problem
from fastga.run import History
lazy from fastga import plot


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    tour: NDArray[np.int32]
    """Each city once, counted from 0, in the order of travel."""
    length: int | float
    """Recomputed from the problem's own data."""
    history: History
    seconds: float
    """Set-up included, one-off compilation left out."""
    stop_reason: str
    """optimal, converged, generations, time_limit, target, callback or interrupted."""
    problem: Problem
    method: str
    """eax or classic; local_search, from `improve`."""
    bound: int | float | None = None
    """With `prove` or `bound`, a length that no route can beat."""

    @property
    def gap(self) -> float | None:
        """The most by which the length can exceed the optimum, as a share of it: 0.01 is 1%."""
        if self.bound is None or self.bound >= self.length:  # a float length has rounding
            return None if self.bound is None else 0.0
        if self.bound <= 0 <= self.length:
            return math.inf
        return (self.length - self.bound) / min(abs(self.bound), abs(self.length))

    @property
    def names(self) -> list[Hashable] | None:
        """The cities' names in the order of travel, if they have any."""
        names = self.problem.names
        return None if names is None else [names[city] for city in self.tour.tolist()]

    @property
    def path(self) -> list[Hashable] | None:
        """On a road network, every node along the route, and the first again if it is closed."""
        return self.problem.junctions(self.tour)

    @property
    def strokes(self) -> list[NDArray[np.float64]] | None:
        """A drawing's polylines in the order of drawing, each turned as it is to be drawn."""
        return self.problem.drawing(self.tour)

    def plot(self, ax: Any = None) -> Any:
        """Draw the tour, or the convergence if the cities have no places. Returns the Axes."""
        return plot.result(self, ax)

    def __repr__(self) -> str:
        route = "Tour" if self.problem.closed else "Path"
        length = f"{self.length}" if isinstance(self.length, int) else f"{self.length:.10g}"
        unit = f" {self.problem.unit}" if self.problem.unit and self.problem.metric != "GEO" else ""
        unproved = self.bound is not None and self.stop_reason != "optimal"
        return (
            f"{route} of {len(self.tour):,} {'city' if len(self.tour) == 1 else 'cities'}: "
            f"length {length}{unit} in {self.seconds:.3g} s by {self.method} ({self.stop_reason})"
        ) + (f", {verdict(self)}" if unproved else "")


def verdict(result: Result) -> str:
    """What a result's bound says of its length. The figure is rounded up, so it stays true."""
    assert result.gap is not None and result.bound is not None
    if result.stop_reason == "optimal":
        return "proved optimal"
    if result.gap == math.inf:
        return f"within {result.length - result.bound:.10g} of the optimum"
    percent = Context(2, ROUND_CEILING).create_decimal(f"{100 * result.gap:.12g}")
    return f"within {percent:f}% of the optimum"
