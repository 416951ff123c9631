"""The genetic algorithm: a population of tours, evolved by edge assembly crossover.

Work comes in steps of some milliseconds, each shared out as jobs. The steps do not depend on the
number of threads, so neither does the result.
"""

import numpy as np

from fastga.jit.compiling import clock
from fastga.jit.random import subkey
from fastga.limits import require_memory
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Floats, Longs, Nodes
from fastga.tsp.engine.candidates import candidate_spread, lacks_geometry
from fastga.tsp.engine.eax.crossover import ELITE, Breeding, Tours, cross, draw_pairs, new_workspace
from fastga.tsp.engine.eax.entropy import count_edits, count_tour, new_frequencies
from fastga.tsp.engine.eax.seeding import seed_style, seed_tours
from fastga.tsp.engine.graph import Graph, tour_cost
from fastga.tsp.engine.lin_kernighan import new_search
from fastga.tsp.engine.tour import Tour, index
from fastga.tsp.params import (
    CROSS_JOB,
    ELITE_INTERVAL,
    RESERVE,
    RESERVE_MATES,
    SEED_JOB,
    SHARED_NODES,
    SMALL_NODES,
    STEP_GENERATIONS,
    STEP_NODES,
    STEP_PAIRS,
    STEP_SEEDS,
)
from fastga.tsp.phases.cooling import Cooling
from fastga.tsp.phases.protocol import Plan, Workers


def local_spacing(graph: Graph) -> Floats:
    """The scale of the differences between edges near each node: the unit of temperature."""
    spread = candidate_spread(graph)
    positive = np.sort(spread[spread > 0])
    typical = positive[len(positive) // 2] if len(positive) else 1.0
    return np.clip(spread, typical / 10, typical * 10)[graph.near[:, :5]].mean(axis=1)


def _with_elite(*members: int) -> Nodes:
    return np.array([[ELITE, member] for member in members], np.uint32)


class Eax:
    """The given order is the first elite. The plan's population must be even.

    The second stage converges fast, and good edges are lost along with the tours that have them.
    So the links of some members are first put in reserve, and the elite is crossed with those too.
    """

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        n, size = len(order), plan.population
        require_memory(16 * n * size, f"a population of {size:,} tours")
        self.graph, self.key, self.team, self.stopped = graph, key, workers.team, workers.stopped
        self._began, non_geometric = clock(), lacks_geometry(graph)
        self.cooling = Cooling(plan, n, non_geometric, size)
        self.tours = Tours(
            orders=np.empty((size + 1, n), np.uint32),
            places=np.empty((size + 1, n), np.int32),
            links=np.empty((size + 1 + min(size, RESERVE), n, 2), np.uint32),
            lengths=np.empty(size + 1, np.int64),
        )
        self._set_tour(ELITE, order)
        self._reserve, self._reserved = self.tours.links[size + 1 :], 0
        self._frequencies, self._spacing = new_frequencies(n, size), local_spacing(graph)
        self._nodes, self._style = np.arange(n, dtype=np.uint32), seed_style(graph, non_geometric)
        self._spaces = [(new_workspace(n), new_search(n)) for _ in range(min(self.team.size, size))]

    @property
    def best(self) -> Nodes:
        return self.tours.orders[ELITE]

    @property
    def lengths(self) -> Longs:
        return self.tours.lengths[: self.cooling.seeded + 1]

    @property
    def done(self) -> bool:
        if self.generations and len(self.graph.matrix):  # among equal costs, tours never become one
            tied = np.count_nonzero(self.lengths == self.lengths[ELITE])
            return self.cooling.done or bool(2 * tied > self.cooling.size)
        return self.cooling.done

    @property
    def fraction(self) -> float:
        return (self.cooling.seeded / self.cooling.size + self.cooling.cooled) * 0.45

    @property
    def generations(self) -> int:
        return self.cooling.generation

    @property
    def busy_seconds(self) -> float:
        return clock() - self._began

    def step(self) -> bool:
        cooling, before = self.cooling, self.lengths[ELITE]
        if cooling.seeded < cooling.size:
            return self._seed()
        if cooling.cooled == 1 and not self._reserved:
            self._reserved = min(cooling.size, RESERVE)
            self._reserve[: self._reserved] = self.tours.links[1 : 1 + self._reserved]
        small = cooling.size * len(self._nodes) < SHARED_NODES
        generations = self._cross_on_one_thread() if small else self._cross_on_all_threads()
        if generations:
            self._update_elite()
        cooling.improved |= bool(self.lengths[ELITE] < before)
        if generations:
            cooling.advance(generations, self.busy_seconds)
        return generations > 0

    def state(self) -> State:
        rows = self.cooling.seeded + 1
        return (
            self.cooling.state()
            | {
                "orders": self.tours.orders[:rows],
                "links": self.tours.links[:rows],  # which slot holds which link steers the draws
                "reserve": self._reserve[: self._reserved],
                "frequencies": self._frequencies.edges,
                "elapsed": self.busy_seconds,
            }
        )

    def restore(self, state: State) -> None:
        self.cooling.restore(state)
        self._began = clock() - float(state["elapsed"])
        self._frequencies.edges[:] = state["frequencies"]
        for row, order in enumerate(state["orders"]):
            self._set_tour(row, order)
        self.tours.links[: len(state["links"])] = state["links"]
        reserve = state.get("reserve", self._reserve[:0])  # version 1 has none
        self._reserve[: len(reserve)], self._reserved = reserve, len(reserve)

    def _set_tour(self, row: int, order: Nodes) -> None:
        tours = self.tours
        tours.orders[row], tours.lengths[row] = order, tour_cost(self.graph, order)
        index(Tour(tours.orders[row], tours.places[row], tours.links[row]))

    def _update_elite(self) -> None:
        """Make the elite a copy of the best member, if that is better."""
        best = self.lengths.argmin()
        if best != ELITE:
            for rows in self.tours:
                rows[ELITE] = rows[best]

    def _seed(self) -> bool:
        """Add some members, or none if stopped meanwhile."""
        cooling, threads = self.cooling, self.team.size
        count = max(2, min(STEP_SEEDS, cooling.room(threads)))
        rows = range(cooling.seeded + 1, cooling.seeded + 1 + count)

        def seed_some(first: int, end: int, thread: int) -> None:
            self._seed_rows(rows[first:end], thread)

        job = max(1, min(SEED_JOB // len(self._nodes), count // threads))
        self.team.share_range(seed_some, count, job, self.stopped)
        if self.stopped():
            return False
        for row in rows:
            count_tour(self._frequencies, self.tours.links[row])
        if mates := [row for row in rows if row % ELITE_INTERVAL == 0]:
            began = clock()
            self._cross(_with_elite(*mates), 0, cooling.stages[0], False)
            cooling.timed_crossings += len(mates)
            cooling.crossing_seconds += clock() - began
        cooling.seeded, cooling.seeding_seconds = rows[-1], self.busy_seconds
        if not cooling.room(threads):
            cooling.size = cooling.seeded
        self._update_elite()
        return True

    def _seed_rows(self, rows: range, thread: int) -> None:
        workspace, search = self._spaces[thread]
        if rows.start == 1 and self.cooling.plan.is_brief:
            self._set_tour(1, self.best)
            rows = rows[1:]
        if len(self._nodes) > SMALL_NODES and not self.cooling.non_geometric:
            search = search._replace(settled=self.tours.links[ELITE])
        space = search, workspace.edits, workspace.subtours, self._nodes
        seed_tours(self.graph, self.tours, rows.start, rows.stop, *space, *self._style, self.key)

    def _pairs(self, generations: int) -> Nodes:
        size, key = self.cooling.size, subkey(self.key, -1 - self.generations)
        members = np.empty(generations * size, np.uint32)
        draw_pairs(members, size, key)
        return members.reshape(-1, 2)

    def _elite_pairs(self, member: int) -> Nodes:
        """The elite with a member and, in turn, with some of the reserve."""
        first = RESERVE_MATES * (self.generations + self.cooling.steps * self.cooling.patience)
        turns = range(first, first + RESERVE_MATES * (self._reserved > 0))
        return _with_elite(member, *(len(self.tours.orders) + t % self._reserved for t in turns))

    def _cross(
        self, pairs: Nodes, thread: int, breeding: Breeding, recount: bool
    ) -> tuple[Nodes, int]:
        """Returns the edits that the edge frequencies do not have yet, and the differing edges."""
        workspace, key = self._spaces[thread][0], subkey(self.key, self.generations)
        population = self.graph, self._spacing, self._frequencies, self.tours
        written, differing = cross(*population, workspace, pairs, breeding, key, recount)
        return workspace.edits.journal[:written].copy(), differing

    def _cross_on_one_thread(self) -> int:
        """Breed several generations in one call. Returns how many."""
        generations = int(min(STEP_GENERATIONS, self.cooling.plan.generations - self.generations))
        pairs = self._pairs(generations)
        pairs = np.concatenate([pairs, self._elite_pairs(pairs[0, 0])])
        _, self.cooling.differing = self._cross(pairs, 0, self.cooling.breeding(), True)
        return generations

    def _cross_on_all_threads(self) -> int:
        """Cross some of a generation's pairs, on fixed frequencies. Returns 1 if that ends it."""
        cooling, n, breeding = self.cooling, len(self._nodes), self.cooling.breeding()
        steps = -(-cooling.size // (2 * max(STEP_PAIRS, STEP_NODES // n)))
        pairs = np.array_split(self._pairs(1), steps)[cooling.steps]
        job, found = max(1, min(CROSS_JOB // n, len(pairs) // 6)), {}

        def cross_some(first: int, end: int, thread: int) -> None:
            some = pairs[first:end]
            if first == 0:
                some = np.concatenate([self._elite_pairs(some[0, 0]), some])
            found[first] = self._cross(some, thread, breeding, False)

        self.team.share_range(cross_some, len(pairs), job, bool)
        journal = np.concatenate([found[first][0] for first in sorted(found)])
        count_edits(self._frequencies, journal, len(journal))
        cooling.differing += sum(differing for _, differing in found.values())
        cooling.steps = (cooling.steps + 1) % steps
        return int(cooling.steps == 0)
