"""A drawing as a problem: cities 2i and 2i + 1 are the ends of stroke i, joined by a fixed edge.

The pen's home, if it has one, is the last city.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from fastga.limits import MAX_COORDINATE, MAX_EXACT
from fastga.problem.arrays import as_array
from fastga.problem.costs import PointCosts


class StrokeCosts(PointCosts):
    """Only travel with the pen up counts, so the edge between a stroke's ends is free."""

    def __init__(self, points: np.ndarray, metric: str, strokes: tuple[np.ndarray, ...]) -> None:
        super().__init__(points, metric)
        self.strokes = strokes
        self.fixed_edges = np.arange(2 * len(strokes), dtype=np.int32).reshape(-1, 2)

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        return np.where(origins ^ destinations == 1, 0.0, super().between(origins, destinations))

    def legs(self, tour: np.ndarray, closed: bool) -> np.ndarray:
        legs = super().legs(tour, closed)
        if closed and len(tour) == 2:  # the way back along the only stroke is made with the pen up
            legs[1:] = super().between(tour[1:], tour[:1])
        return legs

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        total = float(self.legs(tour, closed).sum())
        return total, total < MAX_EXACT

    def drawing(self, tour: np.ndarray) -> list[np.ndarray]:
        """The strokes in the order of a tour, each turned to begin where the pen comes down."""
        ends = tour[tour < 2 * len(self.strokes)]
        if ends[0] ^ ends[1] != 1:  # a closed tour may begin at the far end of its last stroke
            ends = np.roll(ends, -1)
        if (ends[::2] ^ ends[1::2] != 1).any():
            raise ValueError("this tour does not go from each stroke's one end to its other")
        return [self.strokes[end // 2][:: -1 if end % 2 else 1] for end in ends[::2].tolist()]


def unpack_strokes(polylines: Any, home: Any) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """Each stroke as a new float64 array of x and y; and their ends, followed by the home."""
    polylines = getattr(polylines, "geoms", polylines)  # Shapely's MultiLineString
    if isinstance(polylines, str | bytes | Mapping) or not isinstance(polylines, Iterable):
        raise TypeError(f"polylines must be a sequence of strokes, not {type(polylines).__name__}")
    strokes = tuple(_polyline(line, f"stroke {i}") for i, line in enumerate(polylines))
    if not strokes:
        raise ValueError("there are no strokes")
    vertices, lasts = np.concatenate(strokes), np.cumsum(list(map(len, strokes))) - 1
    for vertex in np.flatnonzero(~(np.abs(vertices) <= MAX_COORDINATE).all(axis=1)):
        raise ValueError(f"stroke {lasts.searchsorted(vertex)} has a coordinate that is not finite")
    ends = vertices[np.column_stack([np.append(0, lasts[:-1] + 1), lasts]).ravel()]
    return strokes, ends if home is None else np.vstack([ends, _polyline([home], "home")])


def _polyline(line: Any, what: str) -> np.ndarray:
    line = getattr(line, "coords", line)  # Shapely's LineString
    try:
        values = as_array(line, "a point")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what}: {error}") from None
    if values.ndim == 1 and values.dtype.kind == "c":  # as in vpype
        values = np.column_stack([values.real, values.imag])
    if values.ndim != 2 or values.shape[1] != 2 or not len(values) or values.dtype.kind == "c":
        raise ValueError(f"{what} must be one or more (x, y) points, not of shape {values.shape}")
    return np.array(values, np.float64)
