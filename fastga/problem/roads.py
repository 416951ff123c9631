"""Costs that are the shortest paths through a network of roads and junctions."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from fastga.problem.dijkstra import fill_distances, new_search
from fastga.problem.lazy import LazyCosts
from fastga.problem.networks import Network
from fastga.problem.sparse import is_symmetric, ordered_components


class RoadCosts(LazyCosts):
    kind = "road network"

    def __init__(self, network: Network, junctions: np.ndarray) -> None:
        self.network, self.roads = network, network.roads
        self.junctions = junctions
        """Each city's, as an int32 position in the network."""
        self.symmetric = is_symmetric(self.roads)
        self.integral = bool((self.roads.data == np.floor(self.roads.data)).all())

    @property
    def identity(self) -> tuple[object, ...]:
        return self.roads.indptr, self.roads.indices, self.roads.data, self.junctions

    @cached_property
    def components(self) -> np.ndarray:
        """Each city's strong component, numbered so that no road leads to a lower one."""
        return np.unique(ordered_components(self.roads)[self.junctions], return_inverse=True)[1]

    def price_some(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        return fill_distances(new_search(self.roads), self.junctions, origins, destinations, costs)

    def sites(self) -> np.ndarray:
        return self.junctions

    def junctions_along(self, cities: np.ndarray) -> list[Hashable]:
        nodes = self.network.nodes
        return [junction if nodes is None else nodes[junction] for junction in self._path(cities)]

    def track(self, cities: np.ndarray) -> np.ndarray | None:
        points = self.network.points
        return None if points is None else points[self._path(cities)]

    def _path(self, cities: np.ndarray) -> list[int]:
        """The position of each junction on the way through these cities."""
        search, cost, stops = new_search(self.roads), np.empty(1), self.junctions[cities].tolist()
        before, path = search.before.data, stops[:1]
        for i, junction in enumerate(stops[1:]):
            fill_distances(search, self.junctions, cities[i : i + 1], cities[i + 1 : i + 2], cost)
            if cost[0] == np.inf:
                raise ValueError(f"no road leads from city {cities[i]} to city {cities[i + 1]}")
            leg = []
            while junction != stops[i]:
                leg.append(junction)
                junction = before[junction]
            path += reversed(leg)
        return path
