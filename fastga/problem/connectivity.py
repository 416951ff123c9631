"""Proofs, found before any search, that forbidden edges or missing roads leave no finite tour."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from fastga.problem.definition import Problem
lazy from fastga.problem.sparse import arcs, ordered_components

_MOST_NAMED = 4  # cities in a message


def check_connected(problem: Problem) -> None:
    """Refuse a problem whose roads, the finite costs, cannot carry its route.

    A full matrix takes O(n²) time, and a byte for each cost. A problem that passes may have no
    finite tour.
    """
    for fault in filter(None, _faults(problem)):
        raise ValueError(f"no finite tour exists: {fault}{_advice(problem)}")


def _advice(problem: Problem) -> str:
    if problem.costs.kind == "road network":
        return "" if problem.symmetric else " (if no road is one-way, give directed=False)"
    if not problem.symmetric and 2 * problem.gaps > len(problem) ** 2:
        return " (if the roads are two-way, give zeros='mirror')"
    return " (inf or a gap forbids an edge)"


def _faults(problem: Problem) -> Iterator[str | None]:
    costs: Any = problem.costs
    if costs.kind == "road network":
        yield _group_fault(problem, costs.components, partial(_has_path, problem))
    elif costs.kind == "sparse matrix":
        yield from _sparse_faults(problem, costs.roads)
    elif (matrix := problem.matrix) is not None and costs.survey.forbidden:

        def joined(earlier: np.ndarray, later: np.ndarray) -> bool:
            return any(matrix[city, later].min() < np.inf for city in earlier)

        yield _city_fault(problem, *_degrees(matrix))
        yield _group_fault(problem, path_components(problem), joined)
        yield _successor_fault(problem, matrix)


def _has_path(problem: Problem, earlier: np.ndarray, later: np.ndarray) -> bool:
    return bool(problem.costs.between(earlier[:1], later[:1])[0] < np.inf)


def _sparse_faults(problem: Problem, table: Any) -> Iterator[str | None]:
    roads, (a, b, _) = table.astype(np.bool_), arcs(table)
    roads.data[:] = True  # a cost of 0 is a road too
    entered, left = np.bincount(b, minlength=len(problem)) > 0, np.diff(roads.indptr) > 0
    yield _city_fault(problem, np.diff((roads + roads.T).indptr), entered, left)
    if not problem.closed:
        roads.data[(b == problem.start) | (a == problem.end)] = False
        roads.eliminate_zeros()
    component, (a, b, _) = ordered_components(roads), arcs(roads)
    leads_on = np.isin(component, component[a[component[b] == component[a] + 1]])
    yield _group_fault(problem, component, lambda earlier, _: leads_on[earlier[0]])
    # A whole matching can take longer than the search, so look only at cities with one road out.
    single = np.diff(roads.indptr)[a] == 1
    claims = np.bincount(b[single], minlength=1)
    if (claims - 1).clip(0).sum() > (not problem.closed):
        listed = _listed(problem, a[single & (b == claims.argmax())].tolist())
        yield f"the roads from {listed} lead to only 1 of the cities"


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
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(roads, 1, "little")]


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


def _degrees(matrix: np.ndarray) -> tuple[Any, Any, Any]:
    """Each city's neighbours, counted up to two at least; and whether roads enter and leave it."""
    roads = matrix < np.inf
    np.fill_diagonal(roads, False)
    # Columns are slow to read, so count the roads in only where too few lead out.
    neighbours = np.count_nonzero(roads, axis=1)
    few = neighbours < 2
    neighbours[few] = np.count_nonzero(roads[few] | roads[:, few].T, axis=1)
    return neighbours, roads.any(axis=0), roads.any(axis=1)


def _city_fault(
    problem: Problem, neighbours: np.ndarray, entered: np.ndarray, left: np.ndarray
) -> str | None:
    """Names cities that have too few roads of their own."""
    n, start, end = len(problem), problem.start, problem.end
    for lacking, fault, role, pin, other in (
        (neighbours == 0, "no road leads to or from {}", "", None, None),
        (~entered, "no road leads to {}", "start", start, end),
        (~left, "no road leads away from {}", "end", end, start),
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
    home = np.array([[end or 0], [start or 0]], np.int32)
    if problem.closed and end is not None and not _has_path(problem, *home):
        return f"no road leads from the end, {problem.places.label(end)}, back to the start"
    return None


def _group_fault(
    problem: Problem, component: np.ndarray, joined: Callable[[np.ndarray, np.ndarray], bool]
) -> str | None:
    """A tour needs one component. A path needs a road from each component to the next."""
    start, end = (None, None) if problem.closed else (problem.start, problem.end)
    groups = np.split(component.argsort(kind="stable"), np.bincount(component).cumsum()[:-1])
    if problem.closed and len(groups) > 1:
        if len(groups[0]) <= len(groups[-1]):
            return f"no road leads to {_listed(problem, groups[0].tolist())} from the other cities"
        return f"no road leads from {_listed(problem, groups[-1].tolist())} to the other cities"
    for earlier, later in itertools.pairwise(groups):
        if end in earlier or start in later or not joined(earlier, later):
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
