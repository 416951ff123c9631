"""The stops that are related to each stop: near it in cost and, if there are windows, in time."""

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import Floats, Nodes
from fastga.tsp.engine.kdtree import Tree, find_neighbours
from fastga.vrp import params
from fastga.vrp.engine.instance import Instance, costs

_CHUNK = 200_000  # pairs of stops that are ranked at a time


def find_related(instance: Instance, stops: Nodes, tree: Tree | None, team: Team) -> None:
    """Fill `instance.near`. With a `tree`, the stops are the first places, in its order."""
    width, offers = instance.near.shape[1], None
    if tree is not None and not (instance.timed and len(instance.matrix)):
        offers = _nearest(tree, min(width * (2 if instance.timed else 1), len(stops) - 1), team)
        if not instance.timed:
            instance.near[: len(stops)] = offers
            return

    def rank(first: int, end: int, member: int) -> None:
        some = stops[first:end, None]
        others = stops[None, :] if offers is None else offers[first:end]
        remoteness = _remoteness(instance, some, others)
        if instance.timed or not instance.symmetric:
            remoteness = np.minimum(remoteness, _remoteness(instance, others, some))
        remoteness[some == others] = np.inf
        nearest = np.argpartition(remoteness, width - 1, axis=1)[:, :width]
        order = np.lexsort((nearest, np.take_along_axis(remoteness, nearest, 1)))
        instance.near[some[:, 0]] = np.take_along_axis(
            others, np.take_along_axis(nearest, order, 1), 1
        )

    row = len(stops) if offers is None else offers.shape[1]
    team.share_range(rank, len(stops), max(1, _CHUNK // row), bool)


def _nearest(tree: Tree, count: int, team: Team) -> Nodes:
    leaves, near = len(tree.spans) // 2, np.zeros((len(tree.points), max(count, 1)), np.uint32)

    def search(first: int, end: int, member: int) -> None:
        space = np.empty(count), np.empty(64, np.int64)
        find_neighbours(tree, leaves + first, leaves + end, count, near, *space)

    team.share_range(search, leaves if count else 0, 128, bool)
    return near


def _remoteness(instance: Instance, a: Nodes, b: Nodes) -> Floats:
    """The cost from a to b, with the least wait and time warp (Vidal and others 2013)."""
    legs = costs(instance, a, b)
    if not instance.timed:
        return legs
    opening, closing = instance.sites["open"], instance.sites["close"]
    times = instance.durations[a, b] if len(instance.durations) else legs * instance.pace
    usable = legs < instance.gap
    pace = times[usable].sum() / (np.abs(legs[usable]).sum() or 1.0) or 1.0
    times = times + instance.sites["service"][a]
    wait = np.maximum(opening[b] - closing[a] - times, 0)
    warp = np.maximum(opening[a] - closing[b] + times, 0)
    return legs + (params.WAITING * wait + warp) / pace
