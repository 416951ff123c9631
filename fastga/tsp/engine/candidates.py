"""Candidate edges: each node's nearest neighbours, and a few that lead in other directions.

The nearest neighbours alone never lead out of a cluster. Among points the others are the nearest
in each empty octant. In a matrix they are the nearest that are no nearer to an earlier choice.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Nodes, insert
from fastga.tsp.engine.graph import BARRED, DIRECTED, Graph, cost
from fastga.tsp.engine.kdtree import Tree, find_neighbours, grow, new_tree
from fastga.tsp.engine.matrix_scan import scan_lines, side_of
from fastga.tsp.engine.tour import wrap
from fastga.tsp.params import CANDIDATES, DIRECTIONAL_CANDIDATES, DUMMY_SHARE, GEOMETRIC_OVERLAP

OFFERS = CANDIDATES + DIRECTIONAL_CANDIDATES  # the nearest come first in a row of offers


@kernel
def keep_cheapest_offers(graph: Graph, offers: Nodes, first: int, end: int) -> None:
    """Fill these nodes' candidates: the directional offers, then as many of the nearest as fit."""
    width = offers.shape[1]
    for a in range(first, end):
        near, prices, kept = graph.near[a], graph.near_cost[a], 0
        for i in range(width):
            b = offers[a, wrap(i + CANDIDATES, width)]
            if kept < CANDIDATES and b != NONE and b != graph.mate[a] and b != a:
                price = cost(graph, np.uint32(a), b)
                if price < BARRED:
                    kept += 1
                    insert(near, prices, kept, b, price)
        for i in range(kept, CANDIDATES):
            near[i], prices[i] = a, BARRED


def rank_offers(graph: Graph, offers: Nodes, team: Team, stopped: Callable[[], bool]) -> None:
    """Fill a node's candidates from each row of `offers`, which may be `graph.near` itself."""
    chunk = min(20_000, max(2000, len(offers) // team.size + 1))
    team.share_range(
        lambda a, b, _: keep_cheapest_offers(graph, offers, a, b), len(offers), chunk, stopped
    )


def find_candidates(
    graph: Graph, tree: Tree | None, dummies: int, team: Team, stopped: Callable[[], bool]
) -> None:
    """Fill `near` and `near_cost`, unless stopped. Dummy nodes, if any, are numbered last."""
    n = len(graph.near) - dummies
    offers = np.full((n + dummies, OFFERS), NONE, np.uint32)
    if tree is not None:
        _offer_from_tree(tree, offers, team, stopped)
    else:
        for inward in (False, True)[: 1 + (graph.kind == DIRECTED)]:
            _offer_from_matrix(graph, n, inward, offers, team, stopped)
    rank_offers(graph, offers[:n], team, stopped)
    if dummies and not stopped():
        _offer_dummy(graph, offers, n)


def renew_candidates(graph: Graph, team: Team) -> None:
    """Find candidates afresh for a small graph with no dummy node, without renumbering it."""
    if not len(graph.points):
        return find_candidates(graph, None, 0, team, bool)
    tree, n = new_tree(graph.points.copy()), len(graph.points)
    found, offers = np.full((2, n, OFFERS), NONE, np.uint32)
    grow(tree, team)
    _offer_from_tree(tree, found, team, bool)
    offers[tree.source] = np.append(tree.source, NONE).take(found, mode="clip")
    keep_cheapest_offers(graph, offers, 0, n)


def candidate_spread(graph: Graph, step: int = 1) -> Floats:
    """How much dearer the sixth candidate is than the first, for every `step`-th node."""
    near = graph.near_cost[::step, :6]
    return np.where(near < BARRED, near - near[:, :1], 0).max(axis=1).astype(np.float64)


def lacks_geometry(graph: Graph) -> bool:
    """Whether the costs lack geometry, so that a node's neighbours share few of their own."""
    pairs = graph.near[graph.near[:: 1 + len(graph.near) // 100, :2]]
    shared = np.count_nonzero(pairs[:, 0, :, None] == pairs[:, 1, None, :]) / len(pairs)
    return bool(shared < GEOMETRIC_OVERLAP)


def _offer_from_tree(tree: Tree, offers: Nodes, team: Team, stopped: Callable[[], bool]) -> None:
    leaves = len(tree.spans) // 2

    def search(first: int, end: int, member: int) -> None:
        space = np.empty(CANDIDATES), np.empty(64, np.int64)
        find_neighbours(tree, leaves + first, leaves + end, CANDIDATES, offers, *space)

    team.share_range(search, leaves, 128, stopped)


def _offer_from_matrix(
    graph: Graph, n: int, inward: bool, offers: Nodes, team: Team, stopped: Callable[[], bool]
) -> None:
    """A way in looks down its city's column, and any other node along its row."""
    matrix, side = graph.matrix, side_of(graph, inward)
    nodes = np.flatnonzero((graph.city[:n] < 0) == inward)
    cities = (~graph.city[nodes] if inward else graph.city[nodes]).astype(np.uint32)

    def scan(first: int, end: int, member: int) -> None:
        some, found = cities[first:end], offers[nodes[first:end]]
        if inward:
            lines = np.ascontiguousarray(matrix.take(some, axis=1).T)
        else:  # no copy, in the usual case of consecutive cities
            lines = matrix[some[0] : some[-1] + 1] if (np.diff(some) == 1).all() else matrix[some]
        space = np.empty(len(matrix)), np.empty(CANDIDATES), np.empty(OFFERS, np.uint32)
        scan_lines(matrix, side, lines, some, found, *space)
        offers[nodes[first:end]] = found

    team.share_range(scan, len(nodes), max(16, 200_000 // len(matrix)), stopped)


def _offer_dummy(graph: Graph, offers: Nodes, n: int) -> None:
    """Link the dummy node with the most remote nodes, where a path is likely to end."""
    remote = np.argsort(graph.penalty[:n] - graph.near_cost[:n].mean(axis=1), kind="stable")
    for dummy in range(n, len(offers)):
        ends = remote
        if graph.kind == DIRECTED:
            ends = remote[(graph.city[remote] < 0) != (graph.city[dummy] < 0)]
        offers[ends[: 100 + int(DUMMY_SHARE * len(ends))], -1] = dummy
        offers[dummy, :CANDIDATES] = ends[:CANDIDATES]
    keep_cheapest_offers(graph, offers, 0, len(offers))
