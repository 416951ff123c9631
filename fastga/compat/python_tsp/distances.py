"""python-tsp's distance matrices."""

import os

import numpy as np
from numpy.typing import ArrayLike

from fastga.compat.python_tsp.osrm import osrm_distance_matrix as osrm_distance_matrix
from fastga.io import read
from fastga.limits import check_matrix_size
from fastga.metrics import EARTH_RADIUS_KM
from fastga.ops.distances import distance_matrix

EARTH_RADIUS_METERS = 6_371_000  # python-tsp's


def process_input(
    sources: ArrayLike, destinations: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Both as rows of points. The destinations are by default the sources."""
    return np.atleast_2d(sources), np.atleast_2d(sources if destinations is None else destinations)


def _between(
    sources: ArrayLike, destinations: ArrayLike | None, metric: str, columns: int | None = None
) -> np.ndarray:
    origins, ends = (rows[:, :columns] for rows in process_input(sources, destinations))
    return distance_matrix(origins, metric, None if destinations is None else ends)


def euclidean_distance_matrix(
    sources: ArrayLike, destinations: ArrayLike | None = None
) -> np.ndarray:
    """The straight distance from each source to each destination, or among the sources."""
    return _between(sources, destinations, "euclidean")


def great_circle_distance_matrix(
    sources: ArrayLike, destinations: ArrayLike | None = None
) -> np.ndarray:
    """Metres over the Earth, between rows that begin with latitude and longitude in degrees."""
    matrix = _between(sources, destinations, "haversine", columns=2)
    matrix *= EARTH_RADIUS_METERS / EARTH_RADIUS_KM
    return matrix


def tsplib_distance_matrix(tsplib_file: str | os.PathLike[str]) -> np.ndarray:
    """The costs of a TSPLIB file with a zero diagonal, as integers if they are whole."""
    problem = read(tsplib_file)
    check_matrix_size(len(problem))
    if problem.matrix is not None:
        matrix = problem.matrix
    else:
        assert problem.points is not None and problem.metric is not None
        matrix = distance_matrix(problem.points, problem.metric)
    np.fill_diagonal(matrix, 0)
    return matrix.astype(np.int64) if problem.integral and abs(matrix).max() < 2**63 else matrix
