"""The problem that the engine solves, and the cost and time of a leg in it.

Places are numbered from 0. One more, the dummy place, is at no cost from any other: a route that
may start or end anywhere does so there.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.metrics import Norm, distance, rounded
from fastga.tsp.engine.arrays import Floats, Node, Nodes

Records = Any  # an array of one of the record types
Record = Any


def record(**fields: str) -> np.dtype:
    """A type whose fields are attributes, in compiled code and in Python."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


SITE = record(
    open="f8",
    close="f8",  # service starts no later
    service="f8",
    prize="f8",  # infinite if the stop is required
    radius="f8",  # the cost to the last neighbour that an insertion tries
    remoteness="f8",  # the cost from the nearest depot
    sparseness="f8",  # scales the temperature, since legs are longer where stops are few
    mate="u4",  # the other half of a pair, or NONE
    sign="i4",  # 1 for the pickup of a pair; -1 where the load falls
)
KIND = record(start="u4", end="u4", earliest="f8", latest="f8", fixed_cost="f8")


class Moves(NamedTuple):
    """The tuned numbers of an iteration, which `params.py` explains."""

    removed: float
    string: float
    split: float
    blink: float
    neighbours: int
    reconnect: float
    reach: float
    exchanges: float
    partners: int
    route_bonus: float


class Instance(NamedTuple):
    sites: Records
    """One for each place but the dummy."""
    kinds: Records
    """Of vehicle."""
    demand: Floats
    """(places, dimensions), never negative. Both halves of a pair have its size."""
    capacity: Floats
    """(kinds, dimensions)."""
    near: Nodes
    """The stops most closely related to each, closest first."""
    matrix: Floats
    """The costs, or empty if they are measured between `points`."""
    points: Floats
    """The dummy place is at NaN."""
    norm: int
    rounding: int
    durations: Floats
    """Travel times, or empty if a leg takes `pace` times its cost."""
    pace: float
    gap: float
    """The cost of a forbidden leg: far more than that of any plan with none."""
    symmetric: bool
    timed: bool
    paired: bool
    longest: bool
    moves: Moves


@helper
def _measure(points: Floats, a: Node, b: Node, norm: int, rounding: int) -> float:
    if math.isnan(points[a, 0] + points[b, 0]):
        return 0.0
    return distance(points, a, b, norm, rounding)


@inline
def cost(instance: Instance, a: Node, b: Node) -> float:
    """From place a to place b. Only the commonest cases are copied into the caller's loop."""
    i, j, points = np.uint32(a), np.uint32(b), instance.points
    if len(instance.matrix):
        return instance.matrix[i, j]
    if instance.norm == Norm.EUCLIDEAN and points.shape[1] == 2:
        dx, dy = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
        square = dx * dx + dy * dy
        return rounded(math.sqrt(square), instance.rounding) if square > 0 else 0.0
    return _measure(points, i, j, instance.norm, instance.rounding)


@inline
def cost_into(instance: Instance, stop: Node, origin: Node) -> float:
    """From `origin` to `stop`. It reads the stop's own row if it can, which is in the cache."""
    a, b = (stop, origin) if instance.symmetric else (origin, stop)
    return cost(instance, a, b)


@inline
def drive(instance: Instance, a: Node, b: Node, leg: float) -> float:
    """The travel time of a leg whose cost is known."""
    if len(instance.durations):
        return instance.durations[np.uint32(a), np.uint32(b)]
    return leg * instance.pace


@inline
def serve(site: Record, arrival: float) -> tuple[float, float]:
    """The departure from a stop, and its time warp (Nagata, Bräysy and Dullaert 2010).

    A vehicle that is late goes back to the closing time, so one delay is counted once.
    """
    begin = min(max(arrival, site.open), site.close)
    return begin + site.service, max(arrival - site.close, 0.0)


@kernel
def _fill_costs(instance: Instance, origins: Nodes, destinations: Nodes, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = cost(instance, origins[i], destinations[i])


def costs(instance: Instance, origins: Any, destinations: Any) -> Floats:
    """The costs between two arrays of places, which broadcast."""
    tails, heads = np.broadcast_arrays(origins, destinations)
    out = np.empty(tails.shape)
    tails, heads = (places.astype(np.uint32, order="C").ravel() for places in (tails, heads))
    _fill_costs(instance, tails, heads, out.reshape(-1))
    return np.where((tails == heads).reshape(out.shape), 0.0, out)  # a diagonal may hold anything
