"""The savings method (Clarke and Wright 1964)."""

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import NONE, Floats, Longs, Nodes


@kernel
def join_ends(
    tails: Nodes,
    heads: Nodes,
    reversible: bool,
    loads: Floats,
    capacity: Floats,
    links: Nodes,
    far_end: Nodes,
) -> None:
    """Join routes by each of these legs in turn, if it is between two ends and the load fits.

    Every stop starts as a route. Each end of a route holds its `loads` and its `far_end`. A stop's
    `links` are its predecessor and successor, in either order if routes are `reversible`.
    """
    for i in range(len(tails)):
        a, b = tails[i], heads[i]
        out = 0 if reversible and links[a, 1] != NONE else 1
        into = 1 if reversible and links[b, 0] != NONE else 0
        fits = links[a, out] == NONE and links[b, into] == NONE and far_end[a] != b
        for d in range(loads.shape[1]):
            fits = fits and loads[a, d] + loads[b, d] <= capacity[a, d]
        if fits:
            links[a, out], links[b, into] = b, a
            first, last = far_end[a], far_end[b]
            far_end[first], far_end[last] = last, first
            for d in range(loads.shape[1]):
                loads[first, d] = loads[last, d] = loads[a, d] + loads[b, d]


@kernel
def follow_links(firsts: Nodes, links: Nodes, stops: Nodes, sizes: Longs) -> None:
    """Write out the route that starts at each of `firsts`."""
    count = 0
    for r in range(len(firsts)):
        previous, stop, sizes[r] = np.uint32(NONE), firsts[r], 0
        while stop != NONE:
            stops[count], count, sizes[r] = stop, count + 1, sizes[r] + 1
            previous, stop = stop, links[stop, int(links[stop, 0] == previous)]
