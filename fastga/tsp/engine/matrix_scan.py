"""Find neighbours in a matrix: each row's cheapest, then the cheapest in other directions.

City j lies in a new direction from city i if it is no nearer to any neighbour already chosen than
to i. That is the rule of the relative neighbourhood graph.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import NONE, Floats, Nodes, insert
from fastga.tsp.engine.graph import DIRECTED, Graph, rows_of
from fastga.tsp.params import DIRECTIONS


class Side(NamedTuple):
    """The cities as seen from one kind of node: any of a symmetric graph, a way in or a way out."""

    node: Nodes
    """The node by which each city is reached."""
    penalty: Floats
    """That node's penalty in the matrix's units; infinite if the city has no such node."""
    own_penalty: Floats
    """The penalty of each city's node of this kind."""


def side_of(graph: Graph, inward: bool) -> Side:
    """What a way in sees, or any other node."""
    size, rows = len(graph.matrix), rows_of(graph)
    side = Side(np.full(size + 1, NONE, np.uint32), np.full(size + 1, np.inf), np.zeros(size + 1))
    alike = np.flatnonzero((graph.city < 0) == inward)
    facing = np.flatnonzero((graph.city < 0) != inward) if graph.kind == DIRECTED else alike
    side.node[rows[facing]] = facing
    side.penalty[rows[facing]] = graph.penalty[facing] / graph.scale
    side.own_penalty[rows[alike]] = graph.penalty[alike] / graph.scale
    return side


@inline
def keep_cheapest(prices: Floats, first: int, end: int, picks: Nodes, top: Floats) -> None:
    worst = top[-1]
    for j in range(first, end):
        if prices[np.uint64(j)] < worst:
            insert(picks, top, len(top), j, prices[j])
            worst = top[-1]


@helper
def _drop_nearer_to(prices: Floats, own: Floats, other: Floats, offset: float) -> None:
    """Rule out the cities that cost less from a chosen neighbour than from the city itself."""
    for j in range(len(prices)):
        prices[j] = np.inf if other[j] + offset < own[j] else prices[j]


@kernel
def scan_lines(
    matrix: Floats,
    side: Side,
    lines: Floats,
    cities: Nodes,
    offers: Nodes,
    prices: Floats,
    top: Floats,
    chosen: Nodes,
) -> None:
    """Fill a row of `offers` for each city, whose row or column of the matrix is in `lines`."""
    count, n = len(top), len(prices)
    for i in range(len(cities)):
        city, own, picks = cities[i], lines[i], offers[i]
        for j in range(n):
            prices[j] = own[j] + side.penalty[j]
        prices[city] = np.inf
        for k in range(count):
            top[k] = np.inf
        keep_cheapest(prices, city, n, picks, top)  # so that ties do not all go to the same few
        keep_cheapest(prices, 0, city, picks, top)
        directions = 0
        for k in range(count):
            if top[k] < np.inf:
                j, covered = picks[k], False
                for other in chosen[:directions]:
                    covered |= (
                        matrix[other, j] + side.own_penalty[other] < own[j] + side.own_penalty[city]
                    )
                chosen[directions], prices[j] = j, np.inf
                directions += not covered
        applied, slot = 0, count
        while directions < DIRECTIONS + slot - count <= DIRECTIONS + 2 and top[-1] < np.inf:
            for other in chosen[applied:directions]:
                _drop_nearer_to(
                    prices, own, matrix[other], side.own_penalty[other] - side.own_penalty[city]
                )
            top[-1] = np.inf
            keep_cheapest(prices, 0, n, picks[slot:], top[-1:])
            if top[-1] < np.inf:
                chosen[directions], prices[picks[slot]] = picks[slot], np.inf
                applied, directions, slot = directions, directions + 1, slot + 1
        for k in range(len(picks)):
            picks[k] = NONE if picks[k] == NONE else side.node[picks[k]]
