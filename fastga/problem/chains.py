"""The paths and cycles that fixed edges form."""

from typing import NamedTuple

import numpy as np

from fastga.jit import kernel


class Chains(NamedTuple):
    """Every city once: the paths, then the cycles, then each city with no edge on its own.

    Directed edges keep their direction. Otherwise a path begins at its lower end.
    """

    cities: np.ndarray
    opens: np.ndarray  # whether a chain begins at each index, and True one past the last
    on_paths: int  # the number of cities on paths,
    joined: int  # and on paths or cycles

    def span(self, city: int) -> slice:
        """The part of `cities` that holds a city's chain."""
        bounds = np.flatnonzero(self.opens)
        chain = bounds.searchsorted((self.cities == city).argmax(), "right")
        return slice(*bounds[chain - 1 : chain + 1].tolist())


def trace_chains(edges: np.ndarray, count: int, symmetric: bool) -> Chains:
    """The chains of `count` cities, none of which has more edges than a tour gives it."""
    cities, opens = np.arange(count, dtype=np.int32), np.ones(count + 1, np.bool_)
    if not len(edges):
        return Chains(cities, opens, 0, 0)
    on_paths, joined = _trace(edges, symmetric, np.full((count, 2), -1, np.int32), cities, opens)
    alone = np.ones(count, np.bool_)
    alone[cities[:joined]] = False
    cities[joined:] = np.flatnonzero(alone)
    return Chains(cities, opens, on_paths, joined)


@kernel
def _trace(
    edges: np.ndarray, symmetric: bool, links: np.ndarray, cities: np.ndarray, opens: np.ndarray
) -> tuple[int, int]:
    """`links` has each city's two neighbours: for directed edges, the one before and the next."""
    for i in range(len(edges)):
        a, b = edges[i, 0], edges[i, 1]
        if links[a, 1] != b and not (symmetric and links[a, 0] == b):  # an edge may be repeated
            links[a, 0 if links[a, 1] >= 0 else 1] = b
            links[b, 1 if links[b, 0] >= 0 else 0] = a
    count = on_paths = 0
    for cycles in range(2):  # a walk erases its links, so the first round leaves only the cycles
        on_paths = count
        for first in range(len(links)):
            before, after = links[first, 0], links[first, 1]
            if not (cycles or before < 0 or (symmetric and after < 0)):
                continue
            city, previous = first, before if cycles else -1
            while city >= 0 and max(links[city, 0], links[city, 1]) >= 0:
                cities[count], opens[count] = city, city == first
                count += 1
                onward = links[city, 0] if links[city, 1] == previous else links[city, 1]
                links[city, 0] = links[city, 1] = -1
                previous, city = city, onward
    return on_paths, count
