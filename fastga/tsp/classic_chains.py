"""Make any order of the cities obey a problem's fixed edges, start and end.

Fixed edges join cities into chains. A chain is travelled whole, from the end that the order names
first (from its head, if costs are directed). The start's chain comes first and the end's last. An
order that already obeys them stays as it is.
"""

from collections import defaultdict
from typing import NamedTuple, Self

import numpy as np

from fastga.jit import kernel
from fastga.ops.permutation_rows import copy_row
from fastga.problem import Problem


class Chains(NamedTuple):
    layout: np.ndarray  # the cities, chain after chain: the start's first, and the end's last
    place: np.ndarray  # of each city in the layout
    head: np.ndarray  # for each place, the first place of its chain
    tail: np.ndarray  # and the last
    first: int  # the places before this one are pinned,
    last: int  # and those from this one on
    reversible: bool

    @classmethod
    def of(cls, problem: Problem) -> Self | None:
        """None if every order will do."""
        n, (start, end) = len(problem), terminals(problem)
        edges = problem.fixed_edges.tolist()
        if problem.closed and end is not None:  # the pins supply the leg home
            home = [[end, start], [start, end]][: 1 + problem.symmetric]
            edges = [edge for edge in edges if edge not in home]
        edges = edges[: n - 1]  # the ends of a chain of all cities meet by themselves
        if n == 1 or (not edges and start is None and end is None):
            return None
        opening, middle, closing = _trace(edges, problem.symmetric, start, end)
        listed = np.array([city for chain in (opening, *middle, closing) for city in chain], int)
        alone = np.setdiff1d(np.arange(n), listed, assume_unique=True)
        layout = np.insert(listed, len(opening), alone)
        sizes = np.array([len(opening), *[1] * len(alone), *map(len, middle), len(closing)])
        ends = sizes.cumsum()
        head, tail = (ends - sizes).repeat(sizes), (ends - 1).repeat(sizes)
        pinned = len(opening), n - len(closing)
        return cls(layout, layout.argsort(), head, tail, *pinned, problem.symmetric)


def terminals(problem: Problem) -> tuple[int | None, int | None]:
    """The cities that must come first and last. A closed tour with no `end` is rotated later."""
    if not problem.closed:
        return problem.start, problem.end
    return (None, None) if problem.end is None else (problem.start or 0, problem.end)


def _trace(
    edges: list[list[int]], symmetric: bool, start: int | None, end: int | None
) -> tuple[list[int], list[list[int]], list[int]]:
    """The chain from `start`, the chains in between, and the chain to `end`."""
    neighbours = defaultdict(list)
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    entered = set() if symmetric else {v for _, v in edges}
    seen: set[int] = set()

    def walk(city: int | None) -> list[int]:
        chain = []
        while city is not None and city not in seen:
            seen.add(city)
            chain.append(city)
            city = next((other for other in neighbours.get(city, ()) if other not in seen), None)
        return chain

    opening, closing = walk(start), walk(end)[::-1]
    heads = (city for city, near in neighbours.items() if len(near) == 1 and city not in entered)
    return opening, [chain for city in heads if (chain := walk(city))], closing


@kernel
def repair(chains: Chains, scratch: np.ndarray, tours: np.ndarray) -> None:
    """Rearrange each tour in place. `scratch` has two rows as long as a tour."""
    layout, place, head, tail, first, last, reversible = chains
    order, waiting = scratch[0], scratch[1]
    for row in range(len(tours)):
        tour, size = tours[row], first
        copy_row(tour, order)
        copy_row(layout, tour)
        for at in range(len(tour)):
            waiting[at] = first <= at < last
        for city in order:
            at = place[city]
            forwards = at == head[at]
            if waiting[at] and (forwards or (reversible and at == tail[at])):
                waiting[head[at]] = waiting[tail[at]] = False
                for i in range(tail[at] - head[at] + 1):
                    tour[size] = layout[at + i if forwards else at - i]
                    size += 1


def repair_in_numpy(chains: Chains, scratch: np.ndarray, tours: np.ndarray) -> None:
    """The twin of `repair`."""
    layout, _, head, tail, first, last, reversible = chains
    places = np.arange(first, last)
    named = tours.argsort(axis=1)[:, layout]  # when each place's city comes up
    by_head, by_tail = named[:, head[places]], named[:, (tail if reversible else head)[places]]
    within = np.where(by_tail < by_head, tail[places] - places, places - head[places])
    order = (np.minimum(by_head, by_tail) * len(layout) + within).argsort(axis=1)
    tours[:] = layout
    tours[:, first:last] = layout[first:last][order]


def straighten(problem: Problem, chains: Chains | None, tour: np.ndarray) -> np.ndarray:
    """The same route, turned so that no chain wraps round its ends and its start comes first."""
    if chains is None:
        return tour
    start, end = terminals(problem)
    if problem.closed and start is not None:
        tour = np.roll(tour, -int((tour == start).argmax()))
        if problem.symmetric and tour[1] == end:
            tour = np.roll(tour[::-1], 1)
    elif problem.closed:
        places = chains.place[tour]
        before = np.roll(places, 1)
        joined = (chains.head[places] == chains.head[before]) & (abs(places - before) == 1)
        tour = np.roll(tour, -int(joined.argmin()))
    elif problem.symmetric and (tour[0] == end or tour[-1] == start):
        tour = tour[::-1]
    straight = np.array([tour], np.int32)
    repair_in_numpy(chains, straight, straight)
    return straight[0]
