"""The cost of travel between places: a metric on their points, or a matrix."""

from typing import Protocol

import numpy as np

from fastga.checks import whole
from fastga.limits import MAX_COORDINATE, MAX_EXACT, MIN_SPAN
from fastga.metrics import Norm, Rounding
from fastga.ops.arguments.costs import as_points
from fastga.ops.distances import fill_pairs
from fastga.ops.lengths import matrix_length, points_length
from fastga.problem.survey import Survey, survey
from fastga.problem.zeros import resolve_zeros


class Costs(Protocol):
    """Cities are given to the methods as int32 positions that are already checked."""

    symmetric: bool
    integral: bool  # every finite cost is whole
    metric: str | None = None  # a key of METRICS
    matrix: np.ndarray | None = None  # C-contiguous float64 (n, n)
    survey: Survey | None = None  # of the matrix

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        """The cost from each origin to its destination, in a type that holds it exactly."""

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        """The sum of the legs, and whether it is sure to be exact if the costs are whole."""


class PointCosts(Costs):
    def __init__(self, points: np.ndarray, metric: str) -> None:
        self._points, self._norm, self._rounding = as_points(points, metric, MAX_COORDINATE)
        # Two points far enough apart spare a pass over all of them.
        doubtful = abs(points[0, 0] - points[-1, 0]) < MIN_SPAN
        if doubtful and 0 < (span := max(np.ptp(axis) for axis in points.T)) < MIN_SPAN:
            raise ValueError(f"the points span only {span:g}; scale them to {MIN_SPAN:g} or more")
        self.metric, self.symmetric = metric, True
        self.integral = self._rounding != Rounding.NONE or (
            self._norm in (Norm.MANHATTAN, Norm.CHEBYSHEV)
            and np.array_equal(points, np.floor(points))
        )

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        costs = np.empty(len(origins))
        fill_pairs(self._points, self._norm, self._rounding, origins, destinations, costs)
        return costs

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        total = points_length(tour, self._points, self._norm, self._rounding, closed)
        return total, total < MAX_EXACT


class MatrixCosts(Costs):
    def __init__(self, values: np.ndarray, zeros: str | None, threads: int | None) -> None:
        threads = None if threads is None else whole("threads", threads, 1)
        self._floats, facts = survey(values, threads)
        if (resolved := resolve_zeros(values, facts, zeros)) is not values:
            values, (self._floats, facts) = resolved, survey(resolved, threads)
        self.matrix, self.survey = self._floats, facts
        self.symmetric, self.integral = facts.symmetric, facts.integral
        self._largest = max(facts.highest, -facts.lowest)
        rounded = values.dtype.kind in "iu" and self._largest >= MAX_EXACT
        self._exact = values.copy() if rounded else self._floats

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        return self._exact[origins, destinations]

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        total = matrix_length(tour, self._floats, closed)
        assert self.survey is not None
        # With no negative cost, no partial sum exceeds the total.
        negative = self.survey.lowest < 0
        return total, total < MAX_EXACT and not (
            negative and len(tour) * self._largest >= MAX_EXACT
        )
