"""Node penalties: amounts added to all of a node's edges, so that useful edges rank first.

They change every tour's length alike. They matter when a matrix hides such amounts already, as
service times do, and when it has many ties.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import NONE, Floats, Longs
from fastga.tsp.engine.candidates import has_random_neighbourhoods
from fastga.tsp.engine.graph import BARRED, DIRECTED, Graph
from fastga.tsp.params import ASCENT_DAMPING, FULL_ASCENT, HUB_SHARE, PART_ASCENT, SMALL_NODES


@kernel
def _balance(graph: Graph, prices: Floats, premium: float, passes: int) -> None:
    """Price each node midway between the dearest edge that it needs and the next dearer.

    A node with no spare edge is priced as if it had one that cost `premium` more.
    """
    for turn in range(passes * len(prices)):
        a = np.uint32(turn) % np.uint32(len(prices))
        first = second = third = np.inf
        for k in range(graph.near.shape[1]):
            if graph.near_cost[a, k] < BARRED:
                net = graph.near_cost[a, k] - prices[graph.near[a, k]]
                third = min(third, max(second, net))
                second, first = min(second, max(first, net)), min(first, net)
        needed, spare = (second, third) if graph.mate[a] == NONE else (first, second)
        if needed < np.inf:
            spare = spare if spare < np.inf else needed + premium
            prices[a] += ASCENT_DAMPING * ((needed + spare) / 2 - prices[a])


def degree_penalties(graph: Graph, stopped: Callable[[], bool]) -> Longs | None:
    """The dual prices of giving each node two of its candidate edges, by coordinate ascent.

    The edges of a remote node then rank higher with its neighbours, which must serve it anyway.
    """
    has_spare = graph.near_cost[:, 2] < BARRED
    non_geometric = has_random_neighbourhoods(graph) or not has_spare.all()
    if not non_geometric and (len(graph.near) <= SMALL_NODES or graph.kind == DIRECTED):
        return None
    passes, weight = FULL_ASCENT if non_geometric else PART_ASCENT
    prices = np.zeros(len(graph.near))
    premium = 1.0 + np.ptp(np.append(graph.near_cost[has_spare, :3], 0))
    at_once = 1 + 50_000 // len(prices)
    for done in range(0, passes, at_once):
        if not stopped():
            _balance(graph, prices, premium, min(at_once, passes - done))
    return graph.penalty - (weight * prices.clip(-graph.cap, graph.cap)).astype(np.int64)


def has_hubs(graph: Graph) -> bool:
    """Whether a few nodes draw all candidate edges, so that many are no other's candidate."""
    n = len(graph.near)
    return bool((np.bincount(graph.near.ravel(), minlength=n) == 0).mean() >= HUB_SHARE)
