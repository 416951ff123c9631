"""The phases that work on a single tour: a Lin-Kernighan descent, and kicks."""

import numpy as np

from fastga.jit.compiling import clock
from fastga.jit.random import subkey
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Nodes
from fastga.tsp.engine.graph import Graph, tour_cost
from fastga.tsp.engine.kicks import descend_or_kick
from fastga.tsp.engine.lin_kernighan import new_search
from fastga.tsp.engine.tour import new_edits, new_tour
from fastga.tsp.params import DESCENT_DEPTH, KICK_SEARCHES, KICK_SECONDS, STEP_KICKS, STEP_SEARCHES
from fastga.tsp.phases.protocol import Plan, Workers


class _OneTour:
    generations = 0

    def __init__(self, graph: Graph, order: Nodes) -> None:
        self.graph, self._began = graph, clock()
        self.tour, self.lengths = new_tour(order), np.array([tour_cost(graph, order)])
        self._search, self._edits = new_search(len(order)), new_edits(len(order))

    @property
    def best(self) -> Nodes:
        return self.tour.order

    @property
    def busy_seconds(self) -> float:
        return clock() - self._began

    def state(self) -> State:
        return {"order": self.best, "links": self.tour.links}

    def restore(self, state: State) -> None:
        self.tour = new_tour(state["order"])
        self.tour.links[:] = state["links"]  # which slot holds which link steers the random draws
        self.lengths[0] = tour_cost(self.graph, self.best)


class Descent(_OneTour):
    """Lin-Kernighan from every node, until no chain improves the tour."""

    fraction = None

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        super().__init__(graph, order)
        self.starts = np.arange(len(order), dtype=np.uint32)

    @property
    def done(self) -> bool:
        return not len(self.starts)

    def step(self) -> bool:
        # A move costs up to O(n), so a large tour takes fewer at a time.
        searches = min(STEP_SEARCHES, 20_000 * STEP_SEARCHES // len(self.best))
        now, later = self.starts[-searches:], self.starts[:-searches]
        gain, left = descend_or_kick(
            self.graph, self.tour, self._search, self._edits, now, 0, DESCENT_DEPTH, searches, 0
        )
        self.lengths -= gain
        self.starts = np.concatenate([later, self._search.queue[:left]]) if left else later
        return False

    def state(self) -> State:
        return super().state() | {"starts": self.starts}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.starts = state["starts"]


class Kicks(_OneTour):
    """Chained Lin-Kernighan, until the plan's kicks or seconds are used up."""

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        super().__init__(graph, order)
        self.key, self.kicked, self.kicks = key, 0, np.ceil(plan.kicks * len(order))
        self._deadline = clock() + plan.seconds

    @property
    def done(self) -> bool:
        return self.kicked >= self.kicks or clock() >= self._deadline

    @property
    def fraction(self) -> float:
        return self.kicked / self.kicks

    def step(self) -> bool:
        affordable = 1 + max(0.0, self._deadline - clock()) / KICK_SECONDS
        kicks = int(min(STEP_KICKS, self.kicks - self.kicked, affordable))
        space, key = (self._search, self._edits), subkey(self.key, self.kicked)
        gain, _ = descend_or_kick(
            self.graph, self.tour, *space, self.best[:0], kicks, DESCENT_DEPTH, KICK_SEARCHES, key
        )
        self.lengths -= gain
        self.kicked += kicks
        return gain > 0

    def state(self) -> State:
        return super().state() | {"kicked": self.kicked, "left": self._deadline - clock()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.kicked, self._deadline = int(state["kicked"]), clock() + float(state["left"])
