"""A directed tour made from the cheapest assignment by joining its subtours (Karp 1979)."""

import numpy as np

from fastga.jit import helper, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Ints, Key, Node, Nodes
from fastga.tsp.engine.construct import greedy_order
from fastga.tsp.engine.eax.subtours import Subtours, join_subtours, new_subtours
from fastga.tsp.engine.graph import BARRED, Graph, cost, tour_cost
from fastga.tsp.engine.tour import Edits, Tour, new_edits, new_tour, reorder
from fastga.tsp.params import NODES_PER_SUBTOUR


@helper
def _perturb(graph: Graph, links: Nodes, walk: Nodes, seen: Ints, steps: int, key: Key) -> None:
    """Swap in the alternating cycles that random walks over cheap edges close.

    Each step takes another node's partner, and goes on from that node. `seen`, which starts at -1,
    holds the step at which each node was last left, and `walk` the partner that it asked for.
    """
    a: Node = np.uint32(below(draw(key, -1), len(links)))
    began = 0
    for step in range(steps):
        bits = draw(key, step)
        k = below(bits, 2)  # either of the two cheapest edges that it does not have
        k += graph.near[a, k] == links[a, 1]
        if graph.near_cost[a, k] > graph.cap / 2:  # which is forbidden
            k = int(graph.near[a, 0] == links[a, 1])
        seen[a], walk[a] = step, graph.near[a, k]
        dead_end, a = graph.near_cost[a, k] > graph.cap / 2, links[walk[a], 1]
        if dead_end or seen[a] >= began:
            for _ in range(0 if dead_end else step + 1 - seen[a]):
                following = links[walk[a], 1]
                links[a, 1], links[walk[a], 1] = walk[a], a
                a = following
            a, began = np.uint32(below(draw(bits, 0), len(links))), step + 1


@kernel
def patch(
    graph: Graph, tour: Tour, edits: Edits, subtours: Subtours, walk: float, key: Key
) -> bool:
    """Fill `tour`, after a walk of `walk` steps for each node. Returns whether it did.

    It gives up on a perturbed assignment with many subtours: a greedy tour is then the better seed.
    """
    n, links, placed, cycles = len(tour.order), tour.links, 0, 0
    for a in range(n):
        links[a, 0], links[a, 1], tour.place[a] = graph.mate[a], graph.partner[a], -1
    _perturb(graph, links, edits.spare, tour.place, int(walk * n), key)
    for a in range(n):
        tour.place[a] = -1
    for first in range(n):  # each subtour becomes one piece of the order
        node = np.uint32(first)
        if tour.place[node] < 0:
            while tour.place[node] < 0:
                tour.order[placed], tour.place[node] = node, placed
                node, placed = links[node, placed & 1], placed + 1
            edits.journal[cycles, 0], cycles = tour.order[placed - 1], cycles + 1
    if cycles == 1 or (walk > 0 and cycles > 4 + n // NODES_PER_SUBTOUR):
        return cycles == 1
    spent, end = join_subtours(graph, tour, edits, subtours, 0, cycles, BARRED // 4, n)
    if spent < BARRED // 4:
        reorder(tour, edits, 0, end)
    return spent < BARRED // 4


def first_order(graph: Graph, key: int) -> Nodes:
    """The greedy tour, or the patched assignment if there is one and it is cheaper."""
    order, n = greedy_order(graph, key), len(graph.mate)
    if len(graph.partner):
        tour = new_tour(order)
        if patch(graph, tour, new_edits(n), new_subtours(n), 0.0, np.uint64(key)):
            return min(order, tour.order, key=lambda order: tour_cost(graph, order))
    return order


@kernel
def assignment_cost(graph: Graph) -> int:
    total = 0
    for a in range(len(graph.partner)):
        total += cost(graph, np.uint32(a), graph.partner[a]) if graph.city[a] < 0 else 0
    return total
