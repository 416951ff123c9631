"""The problem that the engine solves, and the cost of an edge in it."""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline, kernel
from fastga.metrics import embedded_distance
from fastga.tsp.engine.arrays import Flags, Floats, Ints, Longs, Node, Nodes
from fastga.tsp.params import CANDIDATES

MATRIX, DIRECTED = -1, -2  # the other kinds of graph are the norms of `metrics.embed`

BARRED = 2**60
"""The cost of an edge that would turn a directed tour round. No tour ever has one."""


class Graph(NamedTuple):
    """Nodes 0..n-1, numbered so that those close in number tend to be close in cost.

    The dummy node, which closes an open path, is at no cost from any node. Its point is NaN, or its
    city is one past the matrix's last.
    """

    kind: int
    scale: float
    """Engine units per matrix unit, or per radian of arc. Other points come ready scaled."""
    bias: float
    """Added to a distance before it is truncated: this is the rounding rule."""
    cap: float
    """Scaled matrix entries are clipped to this."""
    points: Floats
    """(n, 3) coordinates; unit vectors for HAVERSINE."""
    matrix: Floats
    """The user's own matrix, not a copy."""
    city: Ints
    """Each node's row in the matrix. In a DIRECTED graph a city's way in is ~row."""
    penalty: Longs
    """Added to each of a node's edges: it changes all tours alike, but ranks edges better."""
    mate: Nodes
    """The other end of each node's fixed edge, or NONE. A longer fixed path is one such edge."""
    near: Nodes
    """Each node's candidate edges, cheapest first, padded with itself at BARRED."""
    near_cost: Longs


def new_candidates(n: int) -> tuple[Nodes, Longs]:
    return np.empty((n, CANDIDATES), np.uint32), np.empty((n, CANDIDATES), np.int64)


def take_nodes(graph: Graph, nodes: Nodes, mate: Nodes) -> Graph:
    """The graph whose node i is nodes[i], with these fixed edges and no candidates yet."""
    points = graph.points.take(nodes, axis=0) if len(graph.points) else graph.points
    near, near_cost = new_candidates(len(nodes))
    city, penalty = graph.city[nodes], graph.penalty[nodes]
    return graph._replace(
        points=points, city=city, penalty=penalty, mate=mate, near=near, near_cost=near_cost
    )


def is_dummy(graph: Graph, nodes: Nodes) -> Flags:
    if len(graph.points):
        return np.isnan(graph.points[nodes, 0])
    return np.maximum(graph.city[nodes], ~graph.city[nodes]) == len(graph.matrix)


@inline
def cost(graph: Graph, a: Node, b: Node) -> int:
    if graph.kind == MATRIX or graph.kind == DIRECTED:
        i, j = graph.city[a], graph.city[b]
        if graph.kind == DIRECTED:
            if (i < 0) == (j < 0):
                return BARRED
            i, j = max(i, j), ~min(i, j)
        entry = graph.matrix[i, j] if i != j and max(i, j) < len(graph.matrix) else 0.0
        return int(min(entry * graph.scale, graph.cap)) + graph.penalty[a] + graph.penalty[b]
    points = graph.points
    dx = points[a, 0] - points[b, 0]
    dy = points[a, 1] - points[b, 1]
    dz = points[a, 2] - points[b, 2]
    distance = embedded_distance(graph.kind, graph.scale, dx, dy, dz)
    return (
        int(distance + graph.bias if distance >= 0 else 0.0) + graph.penalty[a] + graph.penalty[b]
    )


@inline
def joins(links: Nodes, a: Node, b: Node) -> bool:
    """Whether an (n, 2) table of links has the edge from a to b."""
    return (links[a, 0] == b) | (links[a, 1] == b)


@kernel
def edge_excess(graph: Graph, order: Nodes, excess: Floats) -> None:
    """How much dearer the edge after each place is than its ends' cheapest; 0 if it is fixed."""
    for p in range(len(order)):
        a, b = order[p], order[p + 1 if p + 1 < len(order) else 0]
        cheapest = (graph.near_cost[a, 0] + graph.near_cost[b, 0]) / 2
        excess[p] = 0 if graph.mate[a] == b else cost(graph, a, b) - cheapest


@kernel
def tour_cost(graph: Graph, order: Nodes) -> int:
    """The cost of a tour's edges, but for the fixed ones."""
    total, a = 0, order[-1]
    for b in order:
        if graph.mate[a] != b:
            total += cost(graph, a, b)
        a = b
    return total
