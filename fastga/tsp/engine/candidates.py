"""Candidate edges: each node's nearest neighbours, and a few that lead in other directions.

The nearest alone never leave a cluster. Among points the others are the nearest in each empty
octant. In a matrix they are the nearest that no earlier pick stands in front of.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import inline, kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Longs, Node, Nodes
from fastga.tsp.engine.graph import BARRED, DIRECTED, Graph, cost
from fastga.tsp.engine.kdtree import Tree, find_neighbours, grow, new_tree

WIDTH = 10
OTHERS = 4  # offers in other directions, which push the last of the nearest out
DEPOT_SHARE = 0.05  # of the nodes, the most remote, are offered as the ends of an open path


def new_candidates(n: int) -> tuple[Nodes, Longs]:
    return np.empty((n, WIDTH), np.uint32), np.empty((n, WIDTH), np.int64)


@inline
def _insert(nodes: Nodes, prices: Longs, size: int, node: Node, price: int) -> None:
    """Put a node into the first `size` of a sorted list, in place of the last of them."""
    i = size - 1
    while i > 0 and prices[i - 1] > price:
        nodes[i], prices[i] = nodes[i - 1], prices[i - 1]
        i -= 1
    nodes[i], prices[i] = node, price


@kernel
def settle(graph: Graph, offers: Nodes, first: int, end: int) -> None:
    """Fill these nodes' candidates: the offers beyond WIDTH, then as many of the rest as fit."""
    width = offers.shape[1]
    for a in range(first, end):
        near, prices, kept = graph.near[a], graph.near_cost[a], 0
        for i in range(width):
            b = offers[a, (i + WIDTH) % width]
            if kept < WIDTH and b != NONE and b != graph.mate[a] and b != a:
                price = cost(graph, np.uint32(a), b)
                if price < BARRED:
                    kept += 1
                    _insert(near, prices, kept, b, price)
        for i in range(kept, WIDTH):
            near[i], prices[i] = a, BARRED


@kernel
def _scan_rows(
    graph: Graph,
    n: int,
    offers: Nodes,
    first: int,
    end: int,
    live: Nodes,
    prices: Longs,
    top: Longs,
) -> None:
    for a in range(first, end):
        count = 0
        for i in range(WIDTH):
            top[i] = BARRED
        for i in range(1, n):  # from a onwards, so that ties do not all go to the same few nodes
            b = np.uint32(a + i - (n if a + i >= n else 0))
            price = cost(graph, np.uint32(a), b)
            if price < BARRED and b != graph.mate[a]:
                live[count], prices[count] = b, price
                count += 1
                if price < top[WIDTH - 1]:
                    _insert(offers[a], top, WIDTH, b, price)
        pick, slot = offers[a, 0], WIDTH
        for _ in range(OTHERS + 1):
            onward = graph.mate[pick] if graph.kind == DIRECTED else pick
            listed, count, best = count, 0, BARRED
            for i in range(listed):
                b = live[count] = live[i]
                price = prices[count] = prices[i]
                count += (b != pick) & (b != onward) & (price <= cost(graph, onward, b))
            for i in range(count):
                if prices[i] < best:
                    pick, best = live[i], prices[i]
            if count == 0 or slot == WIDTH + OTHERS:
                break
            if best > top[WIDTH - 1]:
                offers[a, slot] = pick
                slot += 1


def find_candidates(
    graph: Graph, tree: Tree | None, depots: int, team: Team, stopped: Callable[[], bool]
) -> None:
    """Fill `near` and `near_cost`, unless stopped. The depot's nodes, if any, are the last."""
    n = len(graph.near) - depots
    offers = np.full((n + depots, WIDTH + OTHERS), NONE, np.uint32)

    def from_matrix(first: int, end: int, member: int) -> None:
        live, prices = np.empty(n, np.uint32), np.empty(n + WIDTH, np.int64)
        _scan_rows(graph, n, offers, first, end, live, prices, prices[n:])
        settle(graph, offers, first, end)

    def from_tree(first: int, end: int, member: int) -> None:
        assert tree is not None
        first, end = first + len(tree.spans) // 2, end + len(tree.spans) // 2
        find_neighbours(tree, first, end, WIDTH, offers, np.empty(WIDTH), np.empty(64, np.int64))
        settle(graph, offers, int(tree.spans[first, 0]), int(tree.spans[end - 1, 1]))

    if tree is None:
        team.share_range(from_matrix, n, max(1, 500_000 // n), stopped)
    else:
        team.share_range(from_tree, len(tree.spans) // 2, 128, stopped)
    if depots and not stopped():
        _offer_depot(graph, offers, n)


def renew_candidates(graph: Graph) -> None:
    """Find candidates afresh for a small graph of points, whatever their order."""
    tree, n = new_tree(graph.points.copy()), len(graph.points)
    grow(tree, Team(1), bool)
    found, leaves = np.full((n, WIDTH + OTHERS), NONE, np.uint32), len(tree.spans) // 2
    find_neighbours(tree, leaves, 2 * leaves, WIDTH, found, np.empty(WIDTH), np.empty(64, np.int64))
    offers = np.empty_like(found)
    offers[tree.source] = np.append(tree.source, NONE).take(found, mode="clip")
    settle(graph, offers, 0, n)


def _offer_depot(graph: Graph, offers: Nodes, n: int) -> None:
    """Link the depot with the nodes that have the dearest edges: a path is likely to end there."""
    remote = np.argsort(graph.toll[:n] - graph.near_cost[:n].mean(axis=1), kind="stable")
    for depot in range(n, len(offers)):
        ends = remote
        if graph.kind == DIRECTED:
            ends = remote[(graph.city[remote] < 0) != (graph.city[depot] < 0)]
        offers[ends[: 100 + int(DEPOT_SHARE * len(ends))], -1] = depot
        offers[depot, :WIDTH] = ends[:WIDTH]
    settle(graph, offers, 0, len(offers))
