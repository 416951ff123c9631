"""A tour's longest edges, taken as a small problem of their own.

Between clusters, what matters is which long edge leads to which. Their ends are seldom candidates
of each other, and no region holds them all, so nothing else can put them right.
"""

import math

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Nodes
from fastga.tsp.engine.candidates import renew_candidates
from fastga.tsp.engine.chained import Chain
from fastga.tsp.engine.effort import Effort
from fastga.tsp.engine.graph import Graph
from fastga.tsp.engine.regions import cut_out, put_back
from fastga.tsp.engine.sweep import FEWEST_NODES, optimise_region
from fastga.tsp.engine.tour import new_tour

LONG = 3.0  # times the mean edge
LONG_SHARE, MOST_LONG = 0.03, 3000
TOURS = 12
STRAY = 8.0  # times the mean edge: such an edge is also attacked in the whole tour


def _long_edges(graph: Graph, order: Nodes, factor: float) -> Nodes:
    """Both ends of the longest edges that are free to go."""
    following = np.roll(order, -1)
    steps = graph.points.take(order, axis=0) - graph.points.take(following, axis=0)
    lengths = np.nan_to_num(np.sqrt(np.einsum("ij,ij->i", steps, steps)), copy=False)
    lengths[graph.mate[order] == following] = 0
    long = np.flatnonzero(lengths > factor * lengths.mean())
    long = long[np.argsort(-lengths[long], kind="stable")]
    long = long[: min(MOST_LONG, int(LONG_SHARE * len(order)))]
    return np.union1d(order[long], following[long])


def mend_long_edges(graph: Graph, order: Nodes, key: int, team: Team) -> Chain:
    """Rearrange the long edges, and return the local search that tidies up after that."""
    tour, ends = new_tour(order), _long_edges(graph, order, LONG)
    before = tour.links[ends]
    if len(ends) >= FEWEST_NODES:
        region = cut_out(graph, tour, ends, np.full(len(order), NONE, np.uint32))
        renew_candidates(region.graph)
        best, gain, _ = optimise_region(region.graph, region.order, Effort(TOURS), key, bool, team)
        put_back(graph, tour, [(region, best, gain)])
    changed = ends[(tour.links[ends] != before).any(axis=1)]
    starts = np.union1d(changed, _long_edges(graph, tour.order, STRAY))
    return Chain(graph, tour.order, starts, 0, math.inf, key)
