"""Proofs, found before any search, that the forbidden edges of a matrix leave no finite tour."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from fastga.problem.definition import Problem

_MOST_NAMED = 4  # cities in a message


def check_connected(problem: Problem) -> None:
    """Refuse a problem whose roads, the finite costs, cannot carry its route.

    Takes O(n²) time, and a byte for each cost. A problem that passes may have no finite tour.
    """
    matrix, survey = problem.matrix, problem.survey
    if matrix is None or survey is None or not survey.forbidden:
        return
    for find_fault in (_city_fault, _group_fault, _successor_fault):
        if fault := find_fault(problem, matrix):
            raise ValueError(f"no finite tour exists: {fault} (inf forbids an edge)")


def path_components(problem: Problem) -> np.ndarray:
    """The components of a matrix's roads. A path uses no road into its start or from its end."""
    assert problem.matrix is not None
    roads, (start, end) = problem.matrix < np.inf, (problem.start, problem.end)
    if not problem.closed:
        roads[:, [] if start is None else start] = roads[[] if end is None else end] = False
    return strong_components(roads)


def strong_components(roads: np.ndarray) -> np.ndarray:
    """Each city's component, numbered so that no road leads to a lower one. Kosaraju's method."""
    finished = list(itertools.chain(*_depth_first(roads, range(len(roads)))))
    component = np.empty(len(roads), np.int32)
    for number, tree in enumerate(_depth_first(roads.T, reversed(finished))):
        component[tree] = number
    return component


def _as_sets(roads: np.ndarray) -> list[int]:
    """Each row as the bits of an integer, so that one step covers all of a city's roads."""
    return [int.from_bytes(row, "little") for row in np.packbits(roads, 1, "little")]


def _depth_first(roads: np.ndarray, roots: Iterable[int]) -> Iterator[list[int]]:
    """The cities of each search tree, in the order that they are finished."""
    onward, unseen = _as_sets(roads), (1 << len(roads)) - 1
    for root in roots:
        if unseen >> root & 1:
            stack, tree = [root], []
            unseen ^= 1 << root
            while stack:
                if ahead := onward[stack[-1]] & unseen:
                    stack.append(ahead.bit_length() - 1)
                    unseen ^= 1 << stack[-1]
                else:
                    tree.append(stack.pop())
            yield tree


def _city_fault(problem: Problem, matrix: np.ndarray) -> str | None:
    """Names cities that have too few roads of their own."""
    n, start, end = len(matrix), problem.start, problem.end
    roads = matrix < np.inf
    np.fill_diagonal(roads, False)
    # Columns are slow to read, so count the roads in only where too few lead out.
    neighbours = np.count_nonzero(roads, axis=1)
    few = neighbours < 2
    neighbours[few] = np.count_nonzero(roads[few] | roads[:, few].T, axis=1)
    for lacking, fault, role, pin, other in (
        (neighbours == 0, "no road leads to or from {}", "", None, None),
        (~roads.any(axis=0), "no road leads to {}", "start", start, end),
        (~roads.any(axis=1), "no road leads away from {}", "end", end, start),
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
    component = path_components(problem)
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


def _successor_fault(problem: Problem, matrix: np.ndarray) -> str | None:
    """Each city but a path's last needs a successor of its own. Augmenting paths, breadth first."""
    roads = matrix < np.inf
    np.fill_diagonal(roads, False)
    onward, free, crowded = _as_sets(roads), (1 << len(roads)) - 1, set[int]()
    before: dict[int, int] = {}
    after: dict[int, int] = {}
    for root in np.argsort(np.count_nonzero(roads, axis=1), kind="stable").tolist():
        queue, via, seen = [root], {}, 0
        for city in queue:
            if onward[city] & free:
                break
            ahead, seen = onward[city] & ~seen, seen | onward[city]
            while ahead:
                taken = ahead.bit_length() - 1
                ahead, via[before[taken]] = ahead ^ 1 << taken, city
                queue.append(before[taken])
        else:
            if problem.closed or crowded:
                cities = sorted(crowded.union(queue))
                count = np.count_nonzero(roads[cities].any(axis=0))
                listed = _listed(problem, cities)
                return f"the roads from {listed} lead to only {count:,} of the cities"
            crowded.update(queue)
            continue
        successor = (onward[city] & free).bit_length() - 1
        free ^= 1 << successor
        while city >= 0:
            before[successor], after[city], successor = city, successor, after.get(city, -1)
            city = via.get(city, -1)
    return None


def _listed(problem: Problem, cities: list[int]) -> str:
    named = [problem.places.label(city) for city in cities[:_MOST_NAMED]]
    more = f" and {len(cities) - len(named):,} more" if len(cities) > len(named) else ""
    return named[0] if len(cities) == 1 else f"[{', '.join(named)}{more}]"
