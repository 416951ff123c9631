"""A stand-in for elkai 2.0: `from fastga.compat import elkai`. Floats are never rounded."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from fastga.checks import whole
from fastga.compat.matrices import host_problem
from fastga.problem import Problem
from fastga.tsp.batch import finished


def _closed_tour(problem: Problem, runs: int) -> list[int]:
    whole("runs", runs, 1)  # one search of a whole population stands in for any number of runs
    tour = finished(problem, seed=0).tour.tolist()  # elkai too gives the same tour every time
    return [*tour, tour[0]]


class DistanceMatrix:
    """A square matrix of costs, symmetric or not."""

    def __init__(self, distances: ArrayLike) -> None:
        host_problem(distances)  # like elkai, refuse a bad matrix at once
        self.distances = distances

    def solve_tsp(self, runs: int = 10) -> list[int]:
        """The cities in order, from 0 and back to 0."""
        return _closed_tour(host_problem(self.distances), runs)


class Coordinates2D:
    """Cities in a plane, as `{name: (x, y)}`."""

    def __init__(self, coords: Mapping[Any, Sequence[float]]) -> None:
        if not isinstance(coords, Mapping) or any(len(xy) != 2 for xy in coords.values()):
            raise ValueError("coords must be a dictionary of name: (x, y)")
        self.coords = coords

    def solve_tsp(self, runs: int = 10) -> list[Hashable]:
        """The names in order, from the first and back to it."""
        names, problem = list(self.coords), Problem(list(self.coords.values()), metric="euclidean")
        return [names[city] for city in _closed_tour(problem, runs)]


def solve_int_matrix(matrix: ArrayLike, runs: int = 10, skip_end: bool = True) -> list[int]:
    """The cities in order from 0, with the return to 0 unless `skip_end`."""
    tour = _closed_tour(host_problem(matrix), runs)
    return tour[:-1] if skip_end else tour


solve_float_matrix = solve_int_matrix
