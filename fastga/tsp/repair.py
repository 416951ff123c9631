"""Make any order of the cities obey a problem's fixed edges, start and end.

Fixed edges join cities into chains. A chain is travelled whole, from the end that the order names
first (from its head, if costs are directed). The start's chain comes first and the end's last. An
order that already obeys them stays as it is.
"""

from typing import NamedTuple, Self

import numpy as np

from fastga.jit import kernel
from fastga.ops.permutation_rows import copy_row
from fastga.problem import Problem
from fastga.problem.chains import trace_chains


class Layout(NamedTuple):
    cities: np.ndarray  # chain after chain: the start's first, and the end's last
    place: np.ndarray  # of each city in the layout
    head: np.ndarray  # for each place, the first place of its chain
    tail: np.ndarray  # and the last
    first: int  # the places before this one are pinned,
    last: int  # and those from this one on
    reversible: bool

    @classmethod
    def of(cls, problem: Problem) -> Self | None:
        """None if every order will do."""
        n, (start, end), edges = len(problem), terminals(problem), problem.fixed_edges
        if problem.closed and end is not None:  # the pins supply the leg home
            home = ((edges == start) | (edges == end)).all(axis=1)
            edges = edges[~(home & (problem.symmetric | (edges[:, 0] == end)))]
        edges = edges[: n - 1]  # the ends of a chain of all cities meet by themselves
        if n == 1 or (not len(edges) and start is None and end is None):
            return None
        chains = trace_chains(edges, n, problem.symmetric)
        cities, section = chains.cities, np.zeros(n, np.int8)
        for pin, side, outermost in ((end, 1, -1), (start, -1, 0)):
            if pin is not None:
                span = chains.span(pin)
                section[span] = side
                if cities[span][outermost] != pin:
                    cities[span] = cities[span][::-1]
        order = section.argsort(kind="stable")
        bounds = np.append(np.flatnonzero(chains.opens[order]), n)
        head, tail = (ends.repeat(np.diff(bounds)) for ends in (bounds[:-1], bounds[1:] - 1))
        pinned = int((section < 0).sum()), int((section <= 0).sum())
        return cls(cities[order], cities[order].argsort(), head, tail, *pinned, problem.symmetric)


def terminals(problem: Problem) -> tuple[int | None, int | None]:
    """The cities that must come first and last. A closed tour with no `end` is rotated later."""
    if not problem.closed:
        return problem.start, problem.end
    return (None, None) if problem.end is None else (problem.start or 0, problem.end)


@kernel
def repair(layout: Layout, scratch: np.ndarray, tours: np.ndarray) -> None:
    """Rearrange each tour in place. `scratch` has two rows as long as a tour."""
    cities, place, head, tail, first, last, reversible = layout
    order, waiting = scratch[0], scratch[1]
    for row in range(len(tours)):
        tour, size = tours[row], first
        copy_row(tour, order)
        copy_row(cities, tour)
        for at in range(len(tour)):
            waiting[at] = first <= at < last
        for city in order:
            at = place[city]
            forwards = at == head[at]
            if waiting[at] and (forwards or (reversible and at == tail[at])):
                waiting[head[at]] = waiting[tail[at]] = False
                for i in range(tail[at] - head[at] + 1):
                    tour[size] = cities[at + i if forwards else at - i]
                    size += 1


def straighten(problem: Problem, layout: Layout | None, tour: np.ndarray) -> np.ndarray:
    """The same route, turned so that no chain wraps round its ends and its start comes first."""
    if layout is None:
        return tour
    start, end = terminals(problem)
    if problem.closed and start is not None:
        tour = np.roll(tour, -int((tour == start).argmax()))
        if problem.symmetric and tour[1] == end:
            tour = np.roll(tour[::-1], 1)
    elif problem.closed:
        places = layout.place[tour]
        before = np.roll(places, 1)
        joined = (layout.head[places] == layout.head[before]) & (abs(places - before) == 1)
        tour = np.roll(tour, -int(joined.argmin()))
    elif problem.symmetric and (tour[0] == end or tour[-1] == start):
        tour = tour[::-1]
    straight = np.array([tour], np.int32)
    repair(layout, np.empty((2, len(tour)), np.int32), straight)
    return straight[0]
