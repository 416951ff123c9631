"""Check a solver's tour and recompute its length."""

from typing import Any

import numpy as np

from fastga.problem import Problem


def length_of(answer: Any, problem: Problem) -> float:
    """The length of a tour, or of a result's, or an error if it is no tour of the problem."""
    try:
        tour = problem.check_tour(getattr(answer, "tour", answer))
        _check_route(problem, tour)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the solver gave no valid tour: {error}") from None
    return problem.length(tour)


def _check_route(problem: Problem, tour: np.ndarray) -> None:
    """A tour that ignores the route's rules could be shorter than any that keeps them."""
    n, place = len(tour), np.argsort(tour)
    edges = problem.fixed_edges
    if not problem.closed:
        for city, at, verb in ((problem.start, 0, "begin"), (problem.end, -1, "finish")):
            if city is not None and tour[at] != city:
                raise ValueError(f"it does not {verb} at city {city}")
    elif problem.end is not None and n > 1:
        edges = np.vstack([edges, (problem.end, problem.start or 0)])
    steps = place[edges[:, 1]] - place[edges[:, 0]]
    if problem.closed:
        steps = np.where(steps % n == 1, 1, np.where(steps % n == n - 1, -1, 0))
    for a, b in edges[(abs(steps) if problem.symmetric else steps) != 1]:
        raise ValueError(f"it lacks the edge from city {a} to city {b}")
