"""Raise a bound on many points by LPs on regions, which are quick and can run side by side.

A region's LP chooses anew the values of its nodes and of the cuts within it. An edge between two
regions gives each half its reduced cost, so that no two regions count the same gain. The next
partition has its borders elsewhere.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import NO_CUTS, Cuts, join
from fastga.tsp.bounds.duals import Duals, checked_duals, reduced_costs
from fastga.tsp.bounds.lp import Relaxation, Snapshot
from fastga.tsp.bounds.model import Edges
from fastga.tsp.bounds.network import new_network
from fastga.tsp.bounds.params import Pass
from fastga.tsp.bounds.separation import Separator
from fastga.tsp.bounds.subproblem import PRICING_NOISE
from fastga.tsp.engine.arrays import Flags, Floats, Longs


def partition(points: Floats, most: int, rng: np.random.Generator) -> list[Longs]:
    """Regions of equal size, each split across the widest of a few random directions."""

    def split(nodes: Longs, parts: int) -> list[Longs]:
        if parts == 1:
            return [np.sort(nodes)]
        directions = rng.normal(size=(3, 3)) * (np.ptp(points[nodes[::8]], axis=0) > 0)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-9
        along = points[nodes] @ directions.T
        left = int(np.clip(round(parts * rng.uniform(0.3, 0.7)), 1, parts - 1))
        middle = len(nodes) * left // parts
        order = nodes[along[:, along.std(axis=0).argmax()].argpartition(middle)]
        return split(order[:middle], left) + split(order[middle:], parts - left)

    return split(np.arange(len(points)), 2 * -(-len(points) // (2 * most)))


def _by_region(labels: Longs, regions: int) -> list[Longs]:
    """The positions of each label. The last list has those of -1."""
    order = (labels % (regions + 1)).argsort(kind="stable")
    return np.split(order, np.bincount(labels[labels >= 0], minlength=regions).cumsum())


def improve_regions(
    regions: list[Longs],
    edges: Edges,
    essential: int,
    duals: Duals,
    plan: Pass,
    team: Team,
    stopped: Callable[[], bool],
) -> Duals:
    """Better values for these edges, of which the first so many make a cycle."""
    n, cuts = len(duals.nodes), duals.cuts
    region, local = np.empty((2, n), np.int64)
    for r, nodes in enumerate(regions):
        region[nodes], local[nodes] = r, np.arange(1, len(nodes) + 1)
    reduced, sides = reduced_costs(edges, new_network(n, edges.ends), duals), region[edges.ends]
    shared = sides[:, 0] != sides[:, 1]
    reduced[shared] //= 2
    sides[~shared, 1] = -1
    edges_of = [places // 2 for places in _by_region(sides.ravel(), len(regions))]
    starts, homes = cuts.bounds[cuts.sets[:-1]], region[cuts.nodes]
    low, high = np.minimum.reduceat(homes, starts), np.maximum.reduceat(homes, starts)
    cuts_of = _by_region(np.where(low == high, low, -1), len(regions))
    parts, offsets = [(cuts.take(own), duals.values[own]) for own in cuts_of], np.zeros(n)

    def improve(r: int, member: int) -> None:
        if stopped():
            return
        nodes, own, (inside, values) = regions[r], edges_of[r], parts[r]
        ends = np.where(region[edges.ends[own]] == r, local[edges.ends[own]], 0)
        some = Edges(ends, reduced[own], edges.fixed[own])
        zeros = np.zeros(len(nodes) + 1, np.int64)
        inside = inside._replace(nodes=local[inside.nodes].astype(np.int32))
        freed = reduced_costs(some, new_network(len(zeros), ends), Duals(zeros, inside, -values))
        first = (own < essential) | cheapest_edges(some.cost, len(nodes))
        found = _solve(zeros, some._replace(cost=freed), first, inside, plan, stopped)
        if found is not None:
            offsets[nodes] = found.nodes[1:]
            renumbered = nodes[found.cuts.nodes - 1].astype(np.int32)
            parts[r] = found.cuts._replace(nodes=renumbered), found.values

    team.share(improve, len(regions))
    values = np.concatenate([values for _, values in parts]).astype(np.float64)
    return checked_duals(duals.nodes, offsets, join(*(cuts for cuts, _ in parts)), values)


def cheapest_edges(reduced: Longs, n: int) -> Flags:
    """Those with which an LP on so many nodes starts."""
    place = min(int(params.STARTING_EDGES * n), len(reduced) - 1)
    return reduced <= np.partition(reduced, place)[place]


def _solve(
    base: Longs, edges: Edges, used: Flags, cuts: Cuts, plan: Pass, stopped: Callable[[], bool]
) -> Duals | None:
    """The last values of an LP that starts with the `used` edges; None if it had no optimum."""
    lp = Relaxation(base, Snapshot(edges.take(used), cuts), stopped, in_region=True)
    separator, duals = Separator(lp, NO_CUTS, plan.nodes, plan.combs), None
    network, rounds = new_network(len(base), edges.ends), 0
    while not stopped() and lp.solve():
        duals, rounds = lp.duals(), rounds + 1
        wanted = (reduced_costs(edges, network, duals) < -PRICING_NOISE) & ~used
        if not ((rounds <= plan.rounds and separator.add_cuts()) or wanted.any()):
            break
        lp.add_edges(edges.take(wanted), at_one=not plan.combs)
        used = used | wanted
    return duals
