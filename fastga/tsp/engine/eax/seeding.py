"""The first population: noisy greedy tours, each improved by a Lin-Kernighan descent.

In a directed graph, every other member starts as a perturbed assignment, patched into a tour.
"""

from fastga.jit import kernel
from fastga.jit.random import draw
from fastga.tsp.engine.arrays import Key, Nodes
from fastga.tsp.engine.construct import construct
from fastga.tsp.engine.eax.crossover import Tours
from fastga.tsp.engine.eax.subtours import Subtours
from fastga.tsp.engine.graph import DIRECTED, Graph, tour_cost
from fastga.tsp.engine.lin_kernighan import Search, descend, enqueue
from fastga.tsp.engine.patching import patch
from fastga.tsp.engine.tour import Edits, Tour
from fastga.tsp.params import (
    ASSIGNMENT_WALK,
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
    """The noise and the depth. Without geometry, a tour seldom regains a skipped edge."""
    deep = DIRECTED_SEED_DEPTH if graph.kind == DIRECTED else DESCENT_DEPTH
    noise, depth = (FAINT_NOISE, deep) if non_geometric else (NOISE, SEED_DEPTH)
    return SMALL_NOISE if len(graph.mate) <= SMALL_NODES else noise, depth


@kernel
def seed_tours(
    graph: Graph,
    tours: Tours,
    first: int,
    end: int,
    search: Search,
    edits: Edits,
    subtours: Subtours,
    nodes: Nodes,
    noise: float,
    depth: Depth,
    key: Key,
) -> None:
    for row in range(first, end):
        tour = Tour(tours.orders[row], tours.places[row], tours.links[row])
        stream, steps = draw(key, row), ASSIGNMENT_WALK * (1 << row % 5)
        from_assignment = len(graph.partner) > 0 and row % 2 == 1
        if not (from_assignment and patch(graph, tour, edits, subtours, steps, stream)):
            construct(graph, tour, edits.spare, noise, stream)
        waiting = enqueue(search, 0, nodes)
        descend(graph, tour, search, edits, waiting, 0, depth, SEED_SEARCHES * len(nodes))
        tours.lengths[row] = tour_cost(graph, tour.order)
