"""Proofs, found before any search, that the forbidden edges of a matrix leave no finite tour."""

import itertools

import numpy as np

from fastga.jit import kernel
from fastga.problem.definition import Problem

_MOST_NAMED = 4  # cities in a message


def check_connected(problem: Problem) -> None:
    """Refuse a problem whose roads, the finite costs, cannot carry its route.

    Takes O(n²) time and O(n) memory. A problem that passes may still have no finite tour.
    """
    matrix, survey = problem.matrix, problem.survey
    if matrix is None or survey is None or not survey.forbidden:
        return
    if fault := _city_fault(problem, matrix) or _group_fault(problem, matrix):
        raise ValueError(f"no finite tour exists: {fault} (inf forbids an edge)")


def strong_components(
    matrix: np.ndarray, start: int | None = None, end: int | None = None
) -> np.ndarray:
    """Each city's strongly connected component, numbered so that no road leads to a lower one.

    Roads into `start` and out of `end` are ignored, as a path cannot use them. Kosaraju's method.
    """
    n = len(matrix)
    pins = -1 if start is None else start, -1 if end is None else end
    order = np.arange(n, dtype=np.int32)
    for backwards in (False, True):
        component, finished, stack, tried = np.full((4, n), -1, np.int32)
        _depth_first(matrix, backwards, *pins, order, component, finished, stack, tried)
        order = finished[::-1].copy()
    return component


def _city_fault(problem: Problem, matrix: np.ndarray) -> str | None:
    """Names cities that have too few roads of their own."""
    n, start, end = len(matrix), problem.start, problem.end
    ways_in, ways_out, neighbours = np.zeros((3, n), np.int32)
    _count_roads(matrix, ways_in, ways_out, neighbours)
    for lacking, fault, role, pin, other in (
        (neighbours == 0, "no road leads to or from {}", "", None, None),
        (ways_in == 0, "no road leads to {}", "start", start, end),
        (ways_out == 0, "no road leads away from {}", "end", end, start),
    ):
        cities = np.flatnonzero(lacking).tolist()
        excused = role and not problem.closed  # one such city can start or end a path
        if cities and not (excused and cities != [other] and len({*cities, pin} - {None}) == 1):
            note = f", and only the path's {role} can do without" if excused else ""
            return fault.format(_listed(problem, cities)) + note
    dead_ends = np.flatnonzero(neighbours == 1).tolist() if n > 2 else []
    if dead_ends and (problem.closed or len({*dead_ends, start, end} - {None}) > 2):
        listed = _listed(problem, [c for c in dead_ends if problem.closed or c not in (start, end)])
        need = "a tour needs two" if problem.closed else "a path needs two, except at its two ends"
        return f"roads join {listed} to only one other city, and {need}"
    if problem.closed and end is not None and matrix[end, start or 0] == np.inf:
        return f"no road leads from the end, {problem.places.label(end)}, back to the start"
    return None


def _group_fault(problem: Problem, matrix: np.ndarray) -> str | None:
    """A tour needs one component. A path needs a road from each component to the next."""
    start, end = (None, None) if problem.closed else (problem.start, problem.end)
    component = strong_components(matrix, start, end)
    groups = np.split(component.argsort(kind="stable"), np.bincount(component).cumsum()[:-1])
    if problem.closed and len(groups) > 1:
        if len(groups[0]) <= len(groups[-1]):
            return f"no road leads to {_listed(problem, groups[0].tolist())} from the other cities"
        return f"no road leads from {_listed(problem, groups[-1].tolist())} to the other cities"
    for earlier, later in itertools.pairwise(groups):
        roads = (matrix[city, later].min() < np.inf for city in earlier)
        if earlier[0] == end or later[0] == start or not any(roads):
            a, b = (_listed(problem, group.tolist()) for group in (earlier, later))
            pinned = "" if start is None and end is None else " with this start and end"
            return f"no path{pinned} can visit both {a} and {b}"
    return None


def _listed(problem: Problem, cities: list[int]) -> str:
    named = [problem.places.label(city) for city in cities[:_MOST_NAMED]]
    more = f" and {len(cities) - len(named):,} more" if len(cities) > len(named) else ""
    return named[0] if len(cities) == 1 else f"[{', '.join(named)}{more}]"


@kernel
def _count_roads(
    matrix: np.ndarray, ways_in: np.ndarray, ways_out: np.ndarray, neighbours: np.ndarray
) -> None:
    """Stops counting for a city once it has enough, so that a dense matrix is hardly read."""
    n = len(matrix)
    for city in range(n):
        for step in range(1, n):
            other = city + step if city + step < n else city + step - n
            inward, outward = matrix[other, city] < np.inf, matrix[city, other] < np.inf
            ways_in[city] += inward
            ways_out[city] += outward
            neighbours[city] += inward or outward
            if ways_in[city] and ways_out[city] and neighbours[city] > 1:
                break


@kernel
def _depth_first(
    matrix: np.ndarray,
    backwards: bool,
    start: int,
    end: int,
    roots: np.ndarray,
    tree: np.ndarray,
    finished: np.ndarray,
    stack: np.ndarray,
    tried: np.ndarray,
) -> None:
    """Number each city's search tree, and list the cities in the order that they are finished."""
    n, trees, done = len(matrix), 0, 0
    for root in roots:
        if tree[root] >= 0:
            continue
        tree[root], stack[0], depth = trees, root, 1
        while depth:
            city, found = stack[depth - 1], False
            step = other = tried[city]
            while not found and step < n - 1 and done + depth < n:
                step += 1
                other = city + step if city + step < n else city + step - n
                a, b = (other, city) if backwards else (city, other)
                found = tree[other] < 0 and a != end and b != start and matrix[a, b] < np.inf
            tried[city] = step
            if found:
                tree[other], stack[depth] = trees, other
                depth += 1
            else:
                finished[done] = city
                done, depth = done + 1, depth - 1
        trees += 1
