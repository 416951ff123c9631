"""A route as a cycle: an open one gains a dummy node, numbered after the last city."""

import numpy as np

from fastga.problem import Problem
from fastga.tsp.engine.arrays import Ints


def has_dummy(problem: Problem) -> bool:
    return not problem.closed and (problem.start is None or problem.end is None)


def required_edges(problem: Problem) -> Ints:
    """The fixed edges, and those that tie the ends of the route together or to the dummy node."""
    start, end, dummy = problem.start, problem.end, len(problem)
    if has_dummy(problem):
        ties = [tie for tie in ((dummy, start), (end, dummy)) if None not in tie]
    else:
        ties = [] if end is None else [(end, start or 0)]
    return np.vstack([problem.fixed_edges, np.array(ties, np.int32).reshape(-1, 2)])


def places(problem: Problem, tour: Ints) -> np.ndarray:
    """Where each city is in the tour; the dummy node is last."""
    place = np.arange(len(problem) + has_dummy(problem))
    place[tour] = np.arange(len(tour))
    return place


def obeys(problem: Problem, tour: Ints) -> bool:
    """Whether a tour has the fixed edges and the pinned ends."""
    place, edges = places(problem, tour), required_edges(problem)
    steps = (place[edges[:, 1]] - place[edges[:, 0]]) % len(place)
    kept = (steps == 1) | ((steps == len(place) - 1) & problem.symmetric)
    pins = ((problem.start, tour[0]), (problem.end, tour[-1]))
    return bool(kept.all()) and (problem.closed or all(pin in (None, city) for pin, city in pins))


def orient(problem: Problem, cycle: Ints) -> Ints:
    """Begin a cycle, which holds the dummy node if there is one, where the route begins."""
    dummy = has_dummy(problem)
    at = int(np.argmax(cycle == (len(problem) if dummy else problem.start or 0)))
    tour = np.concatenate([cycle[at + dummy :], cycle[:at]])
    if problem.start not in (None, tour[0]) or problem.end not in (None, tour[-1]):
        tour[1 - dummy :] = tour[1 - dummy :][::-1]
    return tour
