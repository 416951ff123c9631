"""The first population: noisy greedy tours, each improved by a Lin-Kernighan descent."""

from fastga.jit import kernel
from fastga.jit.random import draw
from fastga.tsp.engine.arrays import Key, Nodes
from fastga.tsp.engine.construct import construct
from fastga.tsp.engine.eax.crossover import Tours
from fastga.tsp.engine.graph import DIRECTED, Graph, tour_cost
from fastga.tsp.engine.lin_kernighan import Search, descend, enqueue
from fastga.tsp.engine.tour import Edits, Tour
from fastga.tsp.params import (
    DESCENT_DEPTH,
    DIRECTED_SEED_DEPTH,
    FAINT_NOISE,
    NOISE,
    SEED_DEPTH,
    SEED_SEARCHES,
    SMALL_NODES,
    SMALL_NOISE,
    Depth,
)


def seed_style(graph: Graph, non_geometric: bool) -> tuple[float, Depth]:
    """The noise and the depth. Directed or non-geometric tours seldom regain a skipped edge."""
    if non_geometric:
        return FAINT_NOISE, DESCENT_DEPTH
    noise, depth = (
        (FAINT_NOISE, DIRECTED_SEED_DEPTH) if graph.kind == DIRECTED else (NOISE, SEED_DEPTH)
    )
    return SMALL_NOISE if len(graph.mate) <= SMALL_NODES else noise, depth


@kernel
def seed_tours(
    graph: Graph,
    tours: Tours,
    first: int,
    end: int,
    search: Search,
    edits: Edits,
    nodes: Nodes,
    noise: float,
    depth: Depth,
    key: Key,
) -> None:
    for row in range(first, end):
        tour = Tour(tours.orders[row], tours.places[row], tours.links[row])
        construct(graph, tour, edits.spare, noise, draw(key, row))
        descend(
            graph,
            tour,
            search,
            edits,
            enqueue(search, 0, nodes),
            0,
            depth,
            SEED_SEARCHES * len(nodes),
        )
        tours.lengths[row] = tour_cost(graph, tour.order)
