"""elkai's helpers for matrices that are lists of rows."""

import itertools
from collections.abc import Sequence
from numbers import Real
from typing import Any

type Matrix = Sequence[Sequence[float]]


def path_distance(path: Sequence[int], distance_matrix: Matrix) -> float:
    """The length of the round trip, whether or not a whole tour repeats its first city."""
    stops = [*path, *path[: len(path) != len(distance_matrix) + 1]]
    return sum(distance_matrix[a][b] for a, b in itertools.pairwise(stops))


def flatten_matrix(matrix: Matrix) -> list[float]:
    """The costs, row by row."""
    if len(matrix) < 3 or any(len(row) != len(matrix) for row in matrix):
        raise TypeError("the matrix must be square, with three rows or more")
    return list(itertools.chain(*matrix))


def is_2d_matrix(obj: Any) -> bool:
    """Whether `obj` is a square of numbers."""
    return all(len(row) == len(obj) and all(isinstance(v, Real) for v in row) for row in obj)


def is_symmetric_matrix(obj: Matrix) -> bool:
    return all(obj[a][b] == obj[b][a] for a, b in itertools.combinations(range(len(obj)), 2))
