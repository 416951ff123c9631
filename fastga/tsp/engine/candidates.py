"""Candidate edges: each node's nearest neighbours, and a few that lead in other directions.

The nearest neighbours alone never lead out of a cluster. Among points the others are the nearest
in each empty octant. In a matrix they are the nearest that are no nearer to an earlier choice.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Nodes, insert
from fastga.tsp.engine.graph import BARRED, DIRECTED, Graph, cost, has_table, is_dummy
from fastga.tsp.engine.kdtree import Tree, find_neighbours
from fastga.tsp.engine.known_scan import offer_known
from fastga.tsp.engine.matrix_scan import scan_lines, side_of
from fastga.tsp.engine.tour import wrap
from fastga.tsp.params import CANDIDATES, DIRECTIONAL_CANDIDATES, DUMMY_SHARE, GEOMETRIC_OVERLAP


@kernel
def keep_cheapest_offers(graph: Graph, offers: Nodes, first: int, end: int) -> None:
    """Fill these nodes' candidates: the directional offers, then as many of the nearest as fit."""
    offered, width = offers.shape[1], graph.near.shape[1]
    for a in range(first, end):
        near, prices, kept = graph.near[a], graph.near_cost[a], 0
        for i in range(offered):
            b = offers[a, wrap(i + width, offered)]
            if kept < width and b != NONE and b != graph.mate[a] and b != a:
                price = cost(graph, np.uint32(a), b)
                if price < BARRED:
                    kept += 1
                    insert(near, prices, kept, b, price)
        for i in range(kept, width):
            near[i], prices[i] = a, BARRED


def rank_offers(graph: Graph, offers: Nodes, team: Team, stopped: Callable[[], bool]) -> None:
    """Fill a node's candidates from each row of `offers`, which may be `graph.near` itself."""
    chunk = min(20_000, max(2000, len(offers) // team.size + 1))
    team.share_range(
        lambda a, b, _: keep_cheapest_offers(graph, offers, a, b), len(offers), chunk, stopped
    )


def no_offers(graph: Graph) -> Nodes:
    """A row for each node, with room for its nearest and then for the directional offers."""
    n, width = graph.near.shape
    return np.full((n, width + DIRECTIONAL_CANDIDATES), NONE, np.uint32)


def find_candidates(
    graph: Graph, tree: Tree | None, team: Team, stopped: Callable[[], bool]
) -> None:
    """Fill `near` and `near_cost`, unless stopped. Dummy nodes, if any, are numbered last."""
    n = len(graph.near) - int(np.count_nonzero(is_dummy(graph)))
    offers = no_offers(graph)
    if tree is not None:
        offer_from_tree(tree, offers, team, stopped)
    else:
        for inward in (False, True)[: 1 + (graph.kind == DIRECTED)]:
            _offer_from_matrix(graph, n, inward, offers, team, stopped)
    if has_table(graph) and not stopped():
        offer_known(graph, n, offers, team, stopped)
    rank_offers(graph, offers[:n], team, stopped)
    if n < len(offers) and not stopped():
        _offer_dummy(graph, offers, n)


def candidate_spread(graph: Graph, step: int = 1) -> Floats:
    """How much dearer the sixth candidate is than the first, for every `step`-th node."""
    near = graph.near_cost[::step, :6]
    return np.where(near < BARRED, near - near[:, :1], 0).max(axis=1).astype(np.float64)


def typical_spread(graph: Graph) -> float:
    """The mean among points. In a matrix, a few small groups would dominate that: the median."""
    spread = np.sort(candidate_spread(graph, 1 + len(graph.near) // 2000))
    return float(spread.mean() if len(graph.points) else spread[len(spread) // 2])


def lacks_geometry(graph: Graph) -> bool:
    """Whether the costs are directed, mostly forbidden, or unlike distances near each node."""
    sparse = len(graph.matrix) > 0 and (graph.near_cost[:, -1] == BARRED).mean() > 0.5
    return graph.kind == DIRECTED or bool(sparse) or has_random_neighbourhoods(graph)


def has_random_neighbourhoods(graph: Graph) -> bool:
    return share_few_neighbours(graph.near)


def share_few_neighbours(near: Nodes) -> bool:
    """Whether a node's two nearest neighbours share few of their own."""
    pairs = near[near[:: 1 + len(near) // 100, :2]]
    shared = np.count_nonzero(pairs[:, 0, :, None] == pairs[:, 1, None, :]) / len(pairs)
    return bool(shared < GEOMETRIC_OVERLAP)


def offer_from_tree(tree: Tree, offers: Nodes, team: Team, stopped: Callable[[], bool]) -> None:
    leaves = len(tree.spans) // 2

    def search(first: int, end: int, member: int) -> None:
        space = np.empty(CANDIDATES), np.empty(64, np.int64)
        find_neighbours(tree, leaves + first, leaves + end, CANDIDATES, offers, *space)

    team.share_range(search, leaves, 128, stopped)
    if (np.diff(tree.source) != 1).any():  # the nodes are not numbered in the tree's order
        found = np.append(tree.source, NONE).take(offers[: len(tree.source)], mode="clip")
        offers[tree.source] = found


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
        space = np.empty(len(matrix)), np.empty(graph.near.shape[1]), np.empty_like(offers[0])
        scan_lines(matrix, side, lines, some, found, *space)
        offers[nodes[first:end]] = found

    team.share_range(scan, len(nodes), max(16, 200_000 // len(matrix)), stopped)


def _offer_dummy(graph: Graph, offers: Nodes, n: int) -> None:
    """Link the dummy node with the most remote nodes, where a path is likely to end."""
    remote = np.argsort(graph.penalty[:n] - graph.near_cost[:n].mean(axis=1), kind="stable")
    width = graph.near.shape[1]
    for dummy in range(n, len(offers)):
        ends = remote
        if graph.kind == DIRECTED:
            ends = remote[(graph.city[remote] < 0) != (graph.city[dummy] < 0)]
        offers[ends[: 100 + int(DUMMY_SHARE * len(ends))], -1] = dummy
        offers[dummy, : min(len(ends), width)] = ends[:width]
    keep_cheapest_offers(graph, offers, 0, len(offers))
