"""Find neighbours in a matrix: each row's cheapest, then the cheapest in other directions."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import NONE, Floats, Nodes, insert
from fastga.tsp.engine.graph import DIRECTED, Graph

SURROUNDED = 3  # neighbours in different directions, with which a node needs no others


class Side(NamedTuple):
    """The cities as one kind of node sees them: all of a symmetric graph, or its ways in or out."""

    node: Nodes
    """The node by which each city is reached."""
    toll: Floats
    """That node's toll in the matrix's units; infinite if the city has no such node."""
    own_toll: Floats
    """The toll of the node of the same kind as the onlooker."""


def side_of(graph: Graph, inward: bool) -> Side:
    """What a way in sees, or any other node."""
    size, rows = len(graph.matrix), np.where(graph.city < 0, ~graph.city, graph.city)
    side = Side(np.full(size + 1, NONE, np.uint32), np.full(size + 1, np.inf), np.zeros(size + 1))
    alike = np.flatnonzero((graph.city < 0) == inward)
    facing = np.flatnonzero((graph.city < 0) != inward) if graph.kind == DIRECTED else alike
    side.node[rows[facing]], side.toll[rows[facing]] = facing, graph.toll[facing] / graph.scale
    side.own_toll[rows[alike]] = graph.toll[alike] / graph.scale
    return side


@inline
def _keep_cheapest(prices: Floats, first: int, end: int, picks: Nodes, top: Floats) -> None:
    worst = top[-1]
    for j in range(first, end):
        if prices[np.uint64(j)] < worst:
            insert(picks, top, len(top), j, prices[j])
            worst = top[-1]


@helper
def _hide_behind(prices: Floats, own: Floats, guard: Floats, handicap: float) -> None:
    """Rule out the cities that are cheaper from the guard than from the onlooker."""
    for j in range(len(prices)):
        prices[j] = np.inf if guard[j] + handicap < own[j] else prices[j]


@kernel
def scan_lines(
    matrix: Floats,
    side: Side,
    lines: Floats,
    cities: Nodes,
    offers: Nodes,
    prices: Floats,
    top: Floats,
    guards: Nodes,
) -> None:
    """Fill a row of `offers` for each city, whose row or column of the matrix is in `lines`."""
    count, n = len(top), len(prices)
    for i in range(len(cities)):
        city, own, picks = cities[i], lines[i], offers[i]
        for j in range(n):
            prices[j] = own[j] + side.toll[j]
        prices[city] = np.inf
        for k in range(count):
            top[k] = np.inf
        _keep_cheapest(prices, city, n, picks, top)  # so that ties do not all go to the same few
        _keep_cheapest(prices, 0, city, picks, top)
        guarded = 0
        for k in range(count):
            if top[k] < np.inf:
                j, hidden = picks[k], False
                for guard in guards[:guarded]:
                    hidden |= matrix[guard, j] + side.own_toll[guard] < own[j] + side.own_toll[city]
                guards[guarded], prices[j] = j, np.inf
                guarded += not hidden
        applied, slot = 0, count
        while guarded < SURROUNDED + slot - count <= SURROUNDED + 2 and top[-1] < np.inf:
            for guard in guards[applied:guarded]:
                _hide_behind(prices, own, matrix[guard], side.own_toll[guard] - side.own_toll[city])
            top[-1] = np.inf
            _keep_cheapest(prices, 0, n, picks[slot:], top[-1:])
            if top[-1] < np.inf:
                guards[guarded], prices[picks[slot]] = picks[slot], np.inf
                applied, guarded, slot = guarded, guarded + 1, slot + 1
        for k in range(len(picks)):
            picks[k] = NONE if picks[k] == NONE else side.node[picks[k]]
