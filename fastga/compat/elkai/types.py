"""elkai's two kinds of problem."""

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
    if problem.symmetric and tour[1:2] > tour[-1:]:  # and sets out towards the lower number
        tour[1:] = tour[:0:-1]
    return [*tour, tour[0]]


def _matrix_problem(distances: Any) -> Problem:
    # Three cities have one tour, in two directions, so their zeros raise no question.
    small = not isinstance(distances, Problem) and len(distances) <= 3
    return host_problem(distances, "free" if small else None)


def _points_problem(coords: Mapping[Any, Sequence[float]]) -> Problem:
    return Problem(list(coords.values()), metric="euclidean")


class DistanceMatrix:
    """A square matrix of costs, symmetric or not."""

    def __init__(self, distances: ArrayLike) -> None:
        _matrix_problem(distances)  # like elkai, refuse a bad matrix at once
        self.distances = distances

    def solve_tsp(self, runs: int = 10) -> list[int]:
        """The cities in order, from 0 and back to 0."""
        return _closed_tour(_matrix_problem(self.distances), runs)


class Coordinates2D:
    """Cities in a plane, as `{name: (x, y)}`."""

    def __init__(self, coords: Mapping[Any, Sequence[float]]) -> None:
        if not isinstance(coords, Mapping) or any(len(xy) != 2 for xy in coords.values()):
            raise ValueError("coords must be a dictionary of name: (x, y)")
        _points_problem(coords)
        self.coords = coords

    def solve_tsp(self, runs: int = 10) -> list[Hashable]:
        """The names in order, from the first and back to it."""
        names, problem = list(self.coords), _points_problem(self.coords)
        return [names[city] for city in _closed_tour(problem, runs)]
