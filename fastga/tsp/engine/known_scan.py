"""Find neighbours in a table of known costs: each city's cheapest, then some in other directions.

A new direction is as in `matrix_scan`. The k-d tree's offers count too, at their guessed costs.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import helper, kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Nodes, insert
from fastga.tsp.engine.graph import DIRECTED, Graph, rows_of
from fastga.tsp.engine.known import CITIES, FORBIDDEN, ROW, SLOTS, START, look_up
from fastga.tsp.params import DIRECTIONS

_LISTED = 64  # of a node's edges are ranked


def offer_known(
    graph: Graph, n: int, offers: Nodes, team: Team, stopped: Callable[[], bool]
) -> None:
    """Rewrite the first n rows of `offers`, which hold those of the k-d tree."""
    rows = rows_of(graph)
    node = np.full((2, int(graph.matrix[0, CITIES])), NONE, np.uint32)  # any other node; a way in
    node[(graph.city[:n] < 0).astype(np.intp), rows[:n]] = np.arange(n)

    def scan(first: int, end: int, member: int) -> None:
        space = np.empty(_LISTED, np.uint32), np.empty(_LISTED), np.empty(_LISTED, np.int32)
        _scan_nodes(graph, rows, node, first, end, offers, *space)

    team.share_range(scan, n, 5000, stopped)


@helper
def _leg(table: Floats, inward: bool, near: int, far: int) -> float:
    return look_up(table, far if inward else near, near if inward else far)


@helper
def _list_edges(
    graph: Graph, rows: np.ndarray, node: Nodes, a: int, guesses: Nodes, picks: Nodes, top: Floats
) -> int:
    """Fill `picks` with the nodes that `a` may be joined to, cheapest first. Returns how many."""
    table, inward, count = graph.matrix, graph.city[a] < 0, 0
    facing = node[int(graph.kind == DIRECTED and not inward)]
    row, stranded = ROW * (rows[a] + 1), False
    start, slots = int(table[0, row + START]), int(table[0, row + SLOTS])
    for k in range(slots + len(guesses)):
        stranded = count == 0 if k == slots else stranded  # a forbidden edge is then of some use
        if k < slots:
            key, cost = int(table[0, start + 2 * k]), table[0, start + 2 * k + 1]
            b = NONE if key == 0 or (key < 0) != inward else facing[abs(key) - 1]
        else:
            b = guesses[k - slots]
            b = b if b != NONE and facing[rows[b]] == b else NONE
            for i in range(count):
                b = NONE if picks[i] == b else b
            cost = 0.0 if b == NONE else _leg(table, inward, rows[a], rows[b])
        if b != NONE and b != graph.mate[a] and (cost < table[0, FORBIDDEN] or stranded):
            price = cost + graph.penalty[b] / graph.scale
            if count < len(picks) or price < top[-1]:
                count = min(count + 1, len(picks))
                insert(picks, top, count, np.uint32(b), price)
    return count


@kernel
def _scan_nodes(
    graph: Graph,
    rows: np.ndarray,
    node: Nodes,
    first: int,
    end: int,
    offers: Nodes,
    picks: Nodes,
    top: Floats,
    chosen: np.ndarray,
) -> None:
    table, width = graph.matrix, graph.near.shape[1]
    for a in range(first, end):
        count = _list_edges(graph, rows, node, a, offers[a], picks, top)
        inward, directions, slot = graph.city[a] < 0, 0, width
        for k in range(offers.shape[1]):
            offers[a, k] = picks[k] if k < min(count, width) else NONE
        for k in range(count if count > width else 0):
            # With directions enough, only an edge that is far longer can lead out of a group.
            far = top[k] - top[0] > 3 * (top[width - 1] - top[0])
            if k >= width and not far and directions >= DIRECTIONS + slot - width:
                continue
            own, covered = _leg(table, inward, rows[a], rows[picks[k]]), False
            for other in chosen[:directions]:
                covered = covered or _leg(table, inward, other, rows[picks[k]]) < own
            if not covered:
                chosen[directions], directions = rows[picks[k]], directions + 1
                if k >= width:
                    offers[a, slot], slot = picks[k], slot + 1
            if slot == offers.shape[1] - 1:  # the last is left for the dummy node
                break
