"""The scouts of road networks and of sparse matrices."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order, dijkstra, minimum_spanning_tree

from fastga.problem.dijkstra import fill_nearest, new_search
from fastga.problem.roads import RoadCosts
from fastga.problem.sparse import SparseCosts, arcs, cheapest_arcs
from fastga.tsp.engine.arrays import Floats, Ints
from fastga.tsp.lazy.ledger import Ledger
from fastga.tsp.lazy.params import LINK_SEARCHES, TABULATED_CITIES, TABULATED_JUNCTIONS
from fastga.tsp.lazy.scouts import Scout, Stopped, both_ways


class RoadScout(Scout):
    bounding = True

    def __init__(self, ledger: Ledger, costs: RoadCosts) -> None:
        super().__init__(ledger)
        self._costs, self._junctions = costs, costs.junctions[ledger.cities]
        self.tabulated = min(TABULATED_CITIES, TABULATED_JUNCTIONS // costs.roads.shape[0])

    @cached_property
    def _ways(self) -> list[Any]:
        """The roads and, if any is one-way, the same turned round."""
        roads = self._costs.roads
        return [roads] if self._costs.symmetric else [roads, roads.T.tocsr()]

    @cached_property
    def _links(self) -> Any:
        """The cities whose Voronoi cells touch, over roads taken as two-way (Mehlhorn 1988).

        Like a Delaunay graph, these links hold the spanning tree and join every group of cities.
        """
        roads, junctions = self._costs.roads, self._junctions
        distance, _, source = dijkstra(
            roads, self._costs.symmetric, np.unique(junctions), True, min_only=True
        )
        city = np.empty(roads.shape[0], np.int32)
        city[junctions] = self.cities
        a, b, lengths = arcs(roads)
        border = np.flatnonzero(source[a] != source[b])
        a, b, lengths = a[border], b[border], lengths[border]
        lengths = np.append(distance[a] + lengths + distance[b], np.zeros(len(junctions)))
        a, b = np.append(city[source[a]], self.cities), np.append(city[source[b]], city[junctions])
        return cheapest_arcs(np.minimum(a, b), np.maximum(a, b), lengths, len(junctions))

    @cached_property
    def _tree(self) -> Any:
        ranks = self._links.copy()
        ranks.data = 1.0 + ranks.data.argsort(kind="stable").argsort()  # SciPy drops a link of 0
        return csr_array(minimum_spanning_tree(ranks))

    @cached_property
    def _walk(self) -> Ints:
        """The cities depth first, which is at most twice as long as the tree."""
        return depth_first_order(self._tree, 0, False, False).astype(np.int32)

    def rough_order(self, seconds: float) -> Ints:
        components = self._costs.components[self.ledger.cities[self._walk]]
        return self._walk[components.argsort(kind="stable")]

    def distances(self, city: int, stopped: Stopped = bool) -> Floats:
        """Over roads taken as two-way, which makes them lower bounds in both directions."""
        costs = self._costs
        return dijkstra(costs.roads, costs.symmetric, self._junctions[city])[self._junctions]

    def learn_nearest(self, cities: Ints, count: int, stopped: Stopped, late: Stopped) -> None:
        cities = self._walk[np.isin(self._walk, cities)]  # searches in a row then share the cache
        for backward, roads in enumerate(self._ways):
            a, b, costs = self._nearest(roads, cities, count, late)
            self.ledger.enter(*((b, a) if backward else (a, b)), costs)

    def _nearest(
        self, roads: Any, cities: Ints, count: int, stopped: Stopped
    ) -> tuple[Ints, Ints, Floats]:
        sources, team = self._junctions[cities], self.ledger.team
        wanted, city = np.zeros(roads.shape[0], np.int32), np.empty(roads.shape[0], np.int32)
        wanted[sources], city[sources] = 1, cities
        near = np.full((len(cities), min(count + 1, int(wanted.sum()))), -1, np.int32)
        costs = np.empty(near.shape)

        def search_some(first: int, end: int, member: int) -> None:
            search = new_search(roads)
            while first < end and not stopped():
                rows = slice(first, end)
                first += fill_nearest(search, sources[rows], wanted, near[rows], costs[rows])

        team.share_range(search_some, len(cities), 1 + len(cities) // team.size, stopped)
        found = near >= 0
        return cities[found.nonzero()[0]], city[near[found]], costs[found]

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        super().survey(stopped, late)
        roads, (a, b, lengths) = self._costs.roads, arcs(self._links)
        # A search settles about as many junctions as the square of the roads on its path.
        order, road = lengths.argsort(kind="stable"), float(roads.data.mean()) or 1.0
        work = np.minimum((lengths[order] / road) ** 2, roads.shape[0]).cumsum()
        affordable = order[work <= LINK_SEARCHES * max(roads.shape[0], 100_000)]
        self.ledger.learn(*both_ways([arcs(self._tree)[:2], (a[affordable], b[affordable])]), late)


class SparseScout(Scout):
    """A pair that is absent is guessed to cost more the farther apart its cities are.

    So the search draws the ends of such edges together, until a road can join them.
    """

    complete, tabulated = True, 0

    def __init__(self, ledger: Ledger, costs: SparseCosts) -> None:
        super().__init__(ledger)
        self._roads = costs.roads.copy()
        self._roads.data -= self._roads.data.min()
        self._roads.data += np.median(self._roads.data) or self._roads.data.mean() or 1.0

    def rough_order(self, seconds: float) -> Ints:
        return self.cities

    def distances(self, city: int, stopped: Stopped = bool) -> Floats:
        return dijkstra(self._roads, self.ledger.symmetric, [city])[0]

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        self.ledger.learn(*arcs(self._roads)[:2], stopped)
