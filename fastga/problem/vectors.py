"""Points with more than three coordinates, and the metrics that measure the angle between them."""

import numpy as np

from fastga.checks import RowError
from fastga.jit import kernel
from fastga.problem.costs import ANGULAR, PointCosts
from fastga.problem.lazy import LazyCosts

_STEP_COORDINATES = 10_000_000  # pairs times dimensions in one step


class VectorCosts(LazyCosts):
    """Cosine and correlation are SciPy's: 1 less the cosine of the angle, or less Pearson's r."""

    def __init__(self, points: np.ndarray, metric: str) -> None:
        self._straight = PointCosts(points, "euclidean" if metric in ANGULAR else metric)
        self.points, self.metric, self.kind, self.symmetric = points, metric, metric, True
        self.integral = self._straight.integral
        self._shifts, self._scales = np.zeros(len(points)), np.ones(len(points))
        if metric in ANGULAR:
            _fill_scales(points, metric == "correlation", self._shifts, self._scales)
            for row in np.flatnonzero(self._scales == np.inf).tolist():
                alike = "0" if metric == "cosine" else "equal"
                raise RowError(row, f"all its values are {alike}, so its {metric} is undefined")

    def vectors(self, cities: np.ndarray) -> np.ndarray:
        """New rows, among which the straight distance ranks pairs as the metric does, or nearly."""
        rows = self.points[cities]
        if self.metric in ANGULAR:
            rows -= self._shifts[cities, None]
            rows *= self._scales[cities, None]
        return rows

    def price_some(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        count = min(len(costs), 1 + _STEP_COORDINATES // (16 + self.points.shape[1]))
        a, b = origins[:count], destinations[:count]
        if self.metric in ANGULAR:
            _fill_angles(self.points, self._shifts, self._scales, a, b, costs[:count])
        else:
            costs[:count] = self._straight.between(a, b)
        return count

    def sites(self) -> np.ndarray:
        return equal_rows(self.points)


def equal_rows(points: np.ndarray) -> np.ndarray:
    """For each row, the first that has the same bits. Rows are sorted by a hash, then compared."""
    words = points.view(np.uint32)
    factors = np.random.default_rng(0).integers(2**64, size=words.shape[1], dtype=np.uint64)
    _, first, inverse = np.unique(np.einsum("ij,j->i", words, factors), True, True)
    sites = first[inverse]
    repeats = np.flatnonzero(sites != np.arange(len(points)))
    for rows in np.array_split(repeats, 1 + len(repeats) * points.shape[1] // _STEP_COORDINATES):
        sites[rows] = np.where((points[rows] == points[sites[rows]]).all(axis=1), sites[rows], rows)
    return sites


@kernel
def _fill_scales(points: np.ndarray, centre: bool, shifts: np.ndarray, scales: np.ndarray) -> None:
    """What makes each row a unit vector; the scale is infinite if nothing can."""
    for i in range(len(points)):
        row, total, squares = points[i], 0.0, 0.0
        for k in range(len(row) if centre else 0):
            total += row[k] - row[0]  # so that a constant row has exactly its value as its mean
        shift = row[0] + total / len(row) if centre else 0.0
        for k in range(len(row)):
            squares += (row[k] - shift) * (row[k] - shift)
        shifts[i], scales[i] = shift, 1 / np.sqrt(squares)


@kernel
def _fill_angles(
    points: np.ndarray,
    shifts: np.ndarray,
    scales: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Half the squared distance of unit vectors is 1 - cos, and keeps its digits when small."""
    for i in range(len(costs)):
        u, u_shift, u_scale = points[a[i]], shifts[a[i]], scales[a[i]]
        v, v_shift, v_scale = points[b[i]], shifts[b[i]], scales[b[i]]
        squares = 0.0
        for k in range(len(u)):
            gap = (u[k] - u_shift) * u_scale - (v[k] - v_shift) * v_scale
            squares += gap * gap
        costs[i] = squares / 2
