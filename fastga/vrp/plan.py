"""A set of routes, in the engine's numbering."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastga.tsp.engine.arrays import Flags, Floats, Longs, Nodes
from fastga.vrp.engine.instance import Instance


class Plan(NamedTuple):
    """It is never changed in place."""

    stops: Nodes
    """Those of each route in turn."""
    sizes: Longs
    kinds: Longs
    lengths: Floats
    """As of the last time that the engine held the routes."""
    unserved: Nodes

    @property
    def members(self) -> Nodes:
        return np.concatenate((self.stops, self.unserved))

    @property
    def firsts(self) -> Longs:
        """Where each route starts in `stops`."""
        return np.cumsum(self.sizes) - self.sizes

    @property
    def owners(self) -> Longs:
        """The route of each of `stops`."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @property
    def mean_cost(self) -> float:
        """For each stop that is served."""
        return float(self.lengths.sum()) / max(len(self.stops), 1)

    def take(self, routes: Flags) -> Plan:
        """Only these routes, and no unserved stops."""
        stops = self.stops[np.repeat(routes, self.sizes)]
        return Plan(stops, self.sizes[routes], self.kinds[routes], self.lengths[routes], stops[:0])

    def dissolve(self, routes: Flags) -> Plan:
        """With the stops of these routes unserved."""
        unserved = np.concatenate((self.unserved, self.take(routes).stops))
        return self.take(~routes)._replace(unserved=unserved)

    def surplus(self, fleet: Longs, priority: Floats) -> Flags:
        """The routes of lowest priority that the `fleet` has no vehicles for."""
        order = np.lexsort((-priority, self.kinds))
        kinds, surplus = self.kinds[order], np.empty(len(order), bool)
        surplus[order] = np.arange(len(order)) - np.searchsorted(kinds, kinds) >= fleet[kinds]
        return surplus

    def score(self, instance: Instance) -> tuple[int, float, float]:
        """The required stops that are unserved, the cost, and the total length; less is better."""
        prizes, total = instance.sites["prize"][self.unserved], float(self.lengths.sum())
        length = float(self.lengths.max(initial=0)) if instance.longest else total
        required = prizes == np.inf
        return int(required.sum()), length + float(prizes[~required].sum()), total


def new_plan(stops: Nodes, sizes: Longs, kinds: Longs, unserved: Nodes) -> Plan:
    routes = np.asarray(sizes, np.int64), np.asarray(kinds, np.int64), np.zeros(len(sizes))
    return Plan(np.asarray(stops, np.uint32), *routes, np.asarray(unserved, np.uint32))


def join(plans: Sequence[Plan]) -> Plan:
    return Plan(*map(np.concatenate, zip(*plans, strict=True)))
