"""The problem that the engine solves, and the cost of an edge in it."""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline, kernel
from fastga.metrics import embedded_distance
from fastga.tsp.engine.arrays import Flags, Floats, Ints, Longs, Node, Nodes
from fastga.tsp.engine.known import look_up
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
    """(n, 3) coordinates; unit vectors for HAVERSINE. With a table, they only say what is near."""
    matrix: Floats
    """The user's own matrix, not a copy; or, if there are points too, a table of `known` costs."""
    city: Ints
    """Each node's row in the matrix. In a DIRECTED graph a city's way in is ~row."""
    penalty: Longs
    """Added to each of a node's edges: it changes all tours alike, but ranks edges better."""
    mate: Nodes
    """The other end of each node's fixed edge, or NONE. A longer fixed path is one such edge."""
    near: Nodes
    """Each node's candidate edges, cheapest first, padded with itself at BARRED."""
    near_cost: Longs
    partner: Nodes
    """Each node's other end in a cheap assignment of a DIRECTED graph; otherwise empty."""
    cheapest: bool = False
    """Whether no assignment, and so no tour, is cheaper than that one."""


def new_candidates(n: int) -> tuple[Nodes, Longs]:
    return np.empty((n, CANDIDATES), np.uint32), np.empty((n, CANDIDATES), np.int64)


def take_nodes(graph: Graph, nodes: Nodes, mate: Nodes) -> Graph:
    """The graph whose node i is nodes[i], with these fixed edges and no candidates yet."""
    points = graph.points.take(nodes, axis=0) if len(graph.points) else graph.points
    near, near_cost = new_candidates(len(nodes))
    return graph._replace(
        points=points,
        city=graph.city[nodes],
        penalty=graph.penalty[nodes],
        mate=mate,
        near=near,
        near_cost=near_cost,
        partner=mate[:0],
        cheapest=False,
    )


def rows_of(graph: Graph) -> Ints:
    """Each node's row or column of the matrix."""
    return np.maximum(graph.city, ~graph.city)


def has_table(graph: Graph) -> bool:
    return len(graph.points) > 0 and len(graph.matrix) > 0


def is_dummy(graph: Graph) -> Flags:
    return (
        np.isnan(graph.points[:, 0]) if len(graph.points) else rows_of(graph) == len(graph.matrix)
    )


@inline
def cost(graph: Graph, a: Node, b: Node) -> int:
    if graph.kind == MATRIX or graph.kind == DIRECTED:
        i, j = graph.city[a], graph.city[b]
        if graph.kind == DIRECTED:
            if (i < 0) == (j < 0):
                return BARRED
            i, j = max(i, j), ~min(i, j)
        if i != j and max(i, j) < len(graph.matrix):  # never so for a table, which has one row
            entry = graph.matrix[i, j]
        else:
            entry = look_up(graph.matrix, i, j) if len(graph.points) else 0.0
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
def tour_cost(graph: Graph, order: Nodes) -> int:
    """The cost of a tour's edges, but for the fixed ones."""
    total, a = 0, order[-1]
    for b in order:
        if graph.mate[a] != b:
            total += cost(graph, a, b)
        a = b
    return total
