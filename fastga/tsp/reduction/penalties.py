"""Node penalties: amounts added to all of a node's edges, so that useful edges rank first.

They change every tour's length alike. They matter when a matrix hides such amounts already, as
service times do, and when it has many ties.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import NONE, Flags, Floats, Ints, Longs
from fastga.tsp.engine.candidates import lacks_geometry
from fastga.tsp.engine.graph import BARRED, DIRECTED, Graph
from fastga.tsp.params import (
    ASCENT_DAMPING,
    ASSIGNMENT_WORK,
    FEWEST_ASSIGNMENT_ROWS,
    FULL_ASCENT,
    HUB_SHARE,
    PART_ASCENT,
    SMALL_NODES,
)


class Assignment(NamedTuple):
    leave: Floats
    arrive: Floats
    successor: Ints
    predecessor: Ints


@kernel
def _reduce_row(matrix: Floats, prices: Assignment, i: int, dearest: float) -> None:
    """Price a row at its minimum, and each column at the least that any row then leaves of it."""
    row, arrive, low = matrix[i], prices.arrive, dearest
    for j in range(len(row)):
        low = row[j] if row[j] < low and j != i else low
    prices.leave[i], own = low, arrive[i]
    for j in range(len(row)):
        arrive[j] = row[j] - low if row[j] - low < arrive[j] else arrive[j]
    arrive[i] = own


@kernel
def _augment(
    matrix: Floats,
    prices: Assignment,
    source: int,
    scans: int,
    dearest: float,
    reach: Floats,
    via: Ints,
    done: Flags,
) -> None:
    """Give `source` a successor by the cheapest chain of swaps, if so many rows reveal one."""
    leave, arrive, successor, predecessor = prices
    n, row, column, level = len(matrix), source, -1, 0.0
    for j in range(n):
        reach[j], done[j] = np.inf, False
    while row >= 0 and scans > 0:
        base, level, scans = level - leave[row], np.inf, scans - 1
        for j in range(n):
            if not done[j]:
                offer = base + matrix[row, j] - arrive[j]
                if offer < reach[j] and j != row:
                    reach[j], via[j] = offer, row
                if reach[j] < level or (reach[j] == level and predecessor[j] < 0):
                    column, level = j, reach[j]
        if level > dearest:
            return
        done[column], row = True, predecessor[column]
    leave[source] += level
    for j in range(n):
        if done[j] and j != column:
            leave[predecessor[j]] += level - reach[j]
            arrive[j] -= level - reach[j]
    if row < 0:
        while column >= 0:
            row = predecessor[column] = via[column]
            successor[row], column = column, successor[row]


def assignment_penalties(graph: Graph, hurried: Callable[[], bool]) -> Longs:
    """For a DIRECTED graph: the dual prices of giving each city a successor at the least cost.

    The method is the shortest augmenting path (Jonker and Volgenant 1987). Its prices hold
    wherever it is broken off, so its work can be bounded.
    """
    matrix, n = graph.matrix, len(graph.matrix)
    dearest, scans = (
        graph.cap / graph.scale / 2,
        max(FEWEST_ASSIGNMENT_ROWS, ASSIGNMENT_WORK // n**2),
    )
    prices = Assignment(np.zeros(n), np.full(n, dearest), *np.full((2, n), -1, np.int32))
    space = np.empty(n), np.empty(n, np.int32), np.empty(n, np.bool_)
    for turn in range(2 * n):
        if hurried():
            break
        if turn < n:
            _reduce_row(matrix, prices, turn, dearest)
        else:
            _augment(matrix, prices, turn - n, scans, dearest, *space)
    leave = np.append(prices.leave, 0)  # 0 for the dummy node
    arrive = np.append(np.where(prices.arrive < dearest, prices.arrive, 0), 0)
    price = np.where(graph.city < 0, arrive[~graph.city], leave[graph.city])
    return -(price.clip(-dearest, dearest) * graph.scale).astype(np.int64)


@kernel
def _balance(graph: Graph, prices: Floats, premium: float) -> None:
    """Price each node midway between the dearest edge that it needs and the next dearer.

    A node with no spare edge is priced as if it had one that cost `premium` more.
    """
    for a in range(len(prices)):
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
    non_geometric = lacks_geometry(graph) or not has_spare.all()
    if not non_geometric and (len(graph.near) <= SMALL_NODES or graph.kind == DIRECTED):
        return None
    sweeps, weight = FULL_ASCENT if non_geometric else PART_ASCENT
    prices = np.zeros(len(graph.near))
    premium = 1.0 + np.ptp(np.append(graph.near_cost[has_spare, :3], 0))
    for _ in range(sweeps):
        if not stopped():
            _balance(graph, prices, premium)
    return graph.penalty - (weight * prices.clip(-graph.cap, graph.cap)).astype(np.int64)


def detour_penalties(graph: Graph) -> Longs | None:
    """For a MATRIX graph with hubs: half the least detour through each city, between candidates."""
    n = len(graph.near)
    if np.count_nonzero(np.bincount(graph.near.ravel(), minlength=n)) > (1 - HUB_SHARE) * n:
        return None
    own = np.minimum(graph.city, len(graph.matrix) - 1)
    near, dearest = own[graph.near], graph.cap / graph.scale / 4
    spokes = np.minimum(graph.matrix[own[:, None], near], dearest)
    first, second = near[:, :, None], near[:, None, :]
    detours = (
        spokes[:, :, None] + spokes[:, None, :] - np.minimum(graph.matrix[first, second], dearest)
    )
    real = (first != second) & (first != own[:, None, None]) & (second != own[:, None, None])
    least = detours.min(axis=(1, 2), where=real, initial=2 * dearest)
    return -(least / 2 * graph.scale).astype(np.int64)
