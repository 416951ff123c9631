"""One run of the genetic algorithm: seed a population, cool it, and let it converge."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fastga.jit.compiling import clock
from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import Floats, Nodes
from fastga.tsp.engine.eax.seeding import seed_tours
from fastga.tsp.engine.eax.crossover import CHAMPION, Rule, Tours, cross, draw_pairs, new_bench
from fastga.tsp.engine.eax.entropy import count_edits, count_tour, new_census
from fastga.tsp.engine.graph import Graph, tour_cost
from fastga.tsp.engine.lin_kernighan import Depth, new_search
from fastga.tsp.engine.tour import Tour, index

SEED_DEPTH = Depth(steps=3, breadth=5)
SEED_NOISE = 0.25
FEW_NOISE = 8  # over the number of nodes: more noise, so that small tours differ too
SEED_SHARE = 0.37  # of a timed run goes to seeding: this sets the population's size
COOL_SHARE = 0.8  # of a timed run has passed when the heat reaches zero
HOT, COLD = 0.25, 0.02
GENERATIONS = 40  # of cooling, in a run with no clock
PATIENCE = 6  # cold generations with no better tour end the run
WARM_RULE = Rule(heat=0.0, reach=30, blocks=0, longest=100)
COLD_RULE = Rule(heat=0.0, reach=100, blocks=6, longest=2**31)

STEP_NODES = 100_000  # tours times nodes in one step, which keeps a step to some milliseconds
STEP_SEEDS = 16
SEED_NODES = 1600  # tours times nodes in one call of the seeding kernel
VISIT_EVERY = 4  # of the new members, to give a good tour early
STEP_PAIRS = 12  # in one step at least, for the threads to share
CROSS_NODES = 6000  # pairs times nodes in one call of the crossover kernel
SHARED_NODES = 24_000  # in a generation: with fewer, threads cost more than they save
BATCH = 4  # generations in one step of such a small run

_PROGRESS = ("size", "seeded", "generation", "crossed", "stalled", "cooled", "seeding_time")


def local_spacing(graph: Graph) -> Floats:
    """The scale of the differences between edges near each node."""
    spread = (graph.near_cost[:, 5] - graph.near_cost[:, 0]).astype(np.float64)
    positive = np.sort(spread[spread > 0])
    typical = positive[len(positive) // 2] if len(positive) else 1.0
    return np.clip(spread, typical / 10, typical * 10)[graph.near[:, :5]].mean(axis=1)


class Evolution:
    """Improves on `order` with up to `size` tours. Call `step` until `done`.

    Given a finite time, it seeds as many tours as it can converge in that time and cools by the
    clock. Otherwise the result depends only on the arguments, and not on the team's size.
    """

    def __init__(
        self,
        graph: Graph,
        order: Nodes,
        size: int,
        seconds: float,
        key: int,
        team: Team,
        stopped: Callable[[], bool],
    ) -> None:
        n = len(order)
        self.graph, self.size, self.seconds, self.key, self.team = graph, size, seconds, key, team
        self.seeded = self.generation = self.crossed = self.stalled = 0
        self.cooled = self.seeding_time = 0.0
        self._began, self._stopped = clock(), stopped
        self.tours = Tours(
            orders=np.empty((size + 1, n), np.uint32),
            places=np.empty((size + 1, n), np.int32),
            links=np.empty((size + 1, n, 2), np.uint32),
            lengths=np.empty(size + 1, np.int64),
        )
        self.tours.orders[CHAMPION] = order
        index(self._tour(CHAMPION))
        self.tours.lengths[CHAMPION] = tour_cost(graph, order)
        self._census = new_census(n, size)
        self._spacing = local_spacing(graph)
        self._nodes = np.arange(n, dtype=np.uint32)
        self._benches = [(new_bench(n), new_search(n)) for _ in range(team.size)]

    @property
    def best(self) -> Nodes:
        return self.tours.orders[CHAMPION]

    @property
    def lengths(self) -> np.ndarray:
        """The champion's length, then the members'."""
        return self.tours.lengths[: self.seeded + 1]

    @property
    def done(self) -> bool:
        return self.stalled >= PATIENCE

    @property
    def fraction(self) -> float:
        """Roughly how much of the work is done."""
        return SEED_SHARE * self.seeded / self.size + (COOL_SHARE - SEED_SHARE) * self.cooled

    def step(self) -> bool:
        """Do a little more. Returns whether that completed a generation."""
        if self.seeded < self.size:
            self._seed()
            return not self._stopped()
        if self.size * len(self._nodes) < SHARED_NODES:
            self._cross_small()
        else:
            self._cross_shared()
        return self.crossed == 0

    def state(self) -> dict[str, Any]:
        rows = self.seeded + 1
        return {
            "orders": self.tours.orders[:rows],
            "links": self.tours.links[:rows],  # which slot holds which link steers the draws
            "lengths": self.lengths,
            "census": self._census.edges,
            "elapsed": clock() - self._began,
        } | {name: getattr(self, name) for name in _PROGRESS}

    def restore(self, state: dict[str, Any]) -> None:
        for name in _PROGRESS:
            setattr(self, name, state[name].item())
        self._began = clock() - float(state["elapsed"])
        self._census.edges[:] = state["census"]
        self.lengths[:] = state["lengths"]
        for row in range(self.seeded + 1):
            self.tours.orders[row] = state["orders"][row]
            index(self._tour(row))
            self.tours.links[row] = state["links"][row]

    def _tour(self, row: int) -> Tour:
        return Tour(self.tours.orders[row], self.tours.places[row], self.tours.links[row])

    def _seed(self) -> None:
        """Add members: each a noisy greedy tour, improved by Lin-Kernighan."""
        first, deadline = self.seeded + 1, self._began + SEED_SHARE * self.seconds
        count = STEP_SEEDS
        if self.seconds < math.inf:  # no more than there is time for, at the pace so far
            room = self.seeded * (deadline - clock()) / self.seeding_time if self.seeded else 0
            count = max(self.team.size, min(count, int(room)))
        count = min(count + count % 2, self.size - self.seeded)

        noise = min(SEED_NOISE + FEW_NOISE / len(self._nodes), 0.8)

        def seed_some(start: int, end: int, member: int) -> None:
            bench, search = self._benches[member]
            rows, space = (first + start, first + end), (search, bench.edits, self._nodes)
            seed_tours(self.graph, self.tours, *rows, *space, noise, SEED_DEPTH, self.key)

        chunk = max(1, min(SEED_NODES // len(self._nodes), count // self.team.size))
        self.team.share_range(seed_some, count, chunk, self._stopped)
        if self._stopped():
            return
        for row in range(first, first + count):
            count_tour(self._census, self.tours.links[row])
        visits = [[CHAMPION, row] for row in range(first, first + count) if row % VISIT_EVERY == 0]
        if visits:
            self._cross(np.array(visits, np.uint32), 0, WARM_RULE, False)
        self.seeded += count
        self.seeding_time = clock() - self._began
        if clock() >= deadline:
            self.size = self.seeded
        self._crown()

    def _rule(self) -> Rule:
        if self.cooled >= 1:
            return COLD_RULE
        return WARM_RULE._replace(heat=HOT * (COLD / HOT) ** self.cooled)

    def _pairs(self, generations: int) -> Nodes:
        members = np.empty(generations * self.size, np.uint32)
        draw_pairs(members, self.size, subkey(self.key, -1 - self.generation))
        return members.reshape(-1, 2)

    def _cross(self, pairs: Nodes, member: int, rule: Rule, recount: bool) -> Nodes:
        bench, key = self._benches[member][0], subkey(self.key, self.generation << 32)
        written = cross(
            self.graph, self._spacing, self._census, self.tours, bench, pairs, rule, key, recount
        )
        return bench.edits.journal[:written].copy()

    def _cross_small(self) -> None:
        pairs, before = self._pairs(BATCH), self.lengths[CHAMPION]
        self._cross(np.append(pairs, self._visit(pairs[0, 0]), axis=0), 0, self._rule(), True)
        self._end_generations(BATCH, before)

    def _cross_shared(self) -> None:
        """Cross some of a generation's pairs, which all see the census as it was before."""
        steps = -(-self.size // (2 * max(STEP_PAIRS, STEP_NODES // 2 // len(self._nodes))))
        pairs = np.array_split(self._pairs(1), steps)[self.crossed]
        rule, before = self._rule(), self.lengths[CHAMPION]
        chunk = max(1, min(CROSS_NODES // len(self._nodes), len(pairs) // 6))
        journals = [pairs] * -(-len(pairs) // chunk)

        def cross_some(first: int, end: int, member: int) -> None:
            work = pairs[first:end]
            if first == self.crossed == 0:
                work = np.append(self._visit(work[0, 0]), work, axis=0)
            journals[first // chunk] = self._cross(work, member, rule, False)

        self.team.share_range(cross_some, len(pairs), chunk, bool)
        journal = np.concatenate(journals)
        count_edits(self._census, journal, len(journal))
        self.crossed = (self.crossed + 1) % steps
        if self.crossed == 0:
            self._end_generations(1, before)
        elif self.lengths[CHAMPION] < before:
            self.stalled = 0

    @staticmethod
    def _visit(member: int) -> Nodes:
        """The pairing in which the champion takes what it can from a member."""
        return np.array([[CHAMPION, member]], np.uint32)

    def _crown(self) -> None:
        """Make the champion a copy of the best member, if that is better."""
        best = self.lengths.argmin()
        if best != CHAMPION:
            for rows in self.tours:
                rows[CHAMPION] = rows[best]

    def _end_generations(self, count: int, before: int) -> None:
        self._crown()
        self.generation += count
        if self.cooled >= 1:
            members = self.lengths[1:]
            self.stalled = 0 if self.lengths[CHAMPION] < before else self.stalled + count
            if members.min() == members.max():
                self.stalled = PATIENCE
        elif self.seconds == math.inf:
            self.cooled = min(1.0, self.generation / GENERATIONS)
        else:
            window = max(COOL_SHARE * self.seconds - self.seeding_time, 1e-9)
            by_clock = (clock() - self._began - self.seeding_time) / window
            self.cooled = min(1.0, max(by_clock, self.generation / (4 * GENERATIONS)))
