"""Cut a large tour into overlapping regions, each a small graph, and put their tours back."""

from typing import NamedTuple

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import NONE, Nodes
from fastga.tsp.engine.candidates import keep_cheapest_offers
from fastga.tsp.engine.eax.subtours import Subtours, join_subtours, new_subtours
from fastga.tsp.engine.graph import Graph, take_nodes
from fastga.tsp.engine.tour import Edits, Tour, index, new_edits, new_tour, reorder


class Region(NamedTuple):
    """Part of a tour as a problem of its own: each path through the rest is a fixed edge."""

    graph: Graph
    order: Nodes
    nodes: Nodes
    """The number of each node in the whole graph."""


def plan_waves(graph: Graph, tour: Tour, cells: int, margin: int, most: float) -> list[list[Nodes]]:
    """Sets of nodes that cover the graph with overlaps, grouped in waves of `most` that do not.

    `cells` is a power of two, so that equal runs of node numbers are cells of the k-d tree.
    """
    n = len(tour.order)
    last_cell, claims = np.full(n, -1, np.int32), np.zeros(n, np.uint64)
    waves: list[list[Nodes]] = []
    for cell in range(cells):
        rings = [np.arange(cell * n // cells, (cell + 1) * n // cells, dtype=np.uint32)]
        last_cell[rings[0]] = cell
        for _ in range(margin):
            reached = np.append(graph.near[rings[-1]], tour.links[rings[-1]])
            rings.append(np.unique(reached[last_cell[reached] != cell]))
            last_cell[rings[-1]] = cell
        nodes = np.sort(np.concatenate(rings))
        taken = int(np.bitwise_or.reduce(claims[nodes]))  # bit w % 64 stands for wave w
        for w, wave in enumerate([*waves, []]):
            if not wave or (not taken >> w % 64 & 1 and len(wave) < most):
                break
        waves[w : w + 1] = [[*wave, nodes]]
        claims[nodes] |= np.uint64(1 << w % 64)
    return waves


def cut_out(graph: Graph, tour: Tour, nodes: Nodes, local: Nodes) -> Region:
    """The region on these nodes. `local` is working space, NONE throughout, of the graph's size."""
    places = np.sort(tour.place[nodes])
    path = tour.order[places]
    gaps = np.diff(places, append=places[0] + len(tour.order))
    fixed_after = (gaps > 1) | (graph.mate[path] == np.roll(path, -1))
    free = ~(fixed_after & np.roll(fixed_after, 1))
    path, fixed_after = path[free], fixed_after[free]
    nodes = np.sort(path)
    local[nodes] = np.arange(len(nodes))
    order, offers = local[path], local[graph.near[nodes]]
    local[nodes] = NONE

    mate = np.full(len(nodes), NONE, np.uint32)
    tails, heads = order[fixed_after], np.roll(order, -1)[fixed_after]
    mate[tails], mate[heads] = heads, tails
    part = take_nodes(graph, nodes, mate)
    keep_cheapest_offers(part, offers, 0, len(nodes))
    return Region(part, order, nodes)


@kernel
def _join_regions(
    graph: Graph, tour: Tour, edits: Edits, subtours: Subtours, count: int, gain: int
) -> int:
    spent, count = join_subtours(graph, tour, edits, subtours, 0, count, gain, len(tour.order))
    if spent < gain:
        reorder(tour, edits, 0, count)
    return gain - spent


def put_back(graph: Graph, tour: Tour, results: list[tuple[Region, Nodes, int]]) -> int:
    """Give each region its new order, which has the stated gain. Returns the tour's gain.

    Each was optimised with the rest of the tour held fixed, so together they may leave subtours. If
    joining those would cost all that was gained, only the best region goes in.
    """
    edits, touched = new_edits(len(tour.order)), []
    for region, order, _ in results:
        old, new = new_tour(region.order).links, new_tour(order).links
        whole = tour.links[region.nodes]
        kept = (old[:, :, None] == new[:, None, :]).any(axis=1)  # of the new links
        lost = ~(old[:, :, None] == new[:, None, :]).any(axis=2)
        rows, slots = np.nonzero(lost)
        nodes = region.nodes[rows]
        slots = (whole[rows, 1] == region.nodes[old[rows, slots]]).astype(np.intp)
        tour.links[nodes, slots] = region.nodes[new[~kept]]
        touched.append(nodes)
    count, gain = sum(map(len, touched)), sum(result[2] for result in results)
    if not count:
        return 0
    edits.journal[:count, 0] = np.concatenate(touched)
    if kept := _join_regions(graph, tour, edits, new_subtours(len(tour.order)), count, gain):
        return kept
    index(tour)
    best = max(results, key=lambda result: result[2])
    return put_back(graph, tour, [best]) if len(results) > 1 else 0
