"""One run of chained Lin-Kernighan on a single tour, in steps short enough to interrupt."""

from typing import Any

import numpy as np

from fastga.jit.compiling import clock
from fastga.jit.random import subkey
from fastga.tsp.engine.arrays import Nodes
from fastga.tsp.engine.graph import Graph, tour_cost
from fastga.tsp.engine.lin_kernighan import Depth, new_search
from fastga.tsp.engine.local_search import polish
from fastga.tsp.engine.tour import new_edits, new_tour

DESCENT = Depth(steps=10, breadth=6)
KICKED = Depth(steps=12, breadth=5)
STEP_WORK, KICK_WORK = 2000, 150  # chain searches in a step of a descent, and after a kick
STEP_KICKS = 50
KICK_SECONDS = 100e-6  # a generous guess, by which the last steps before a deadline are cut short


class Chain:
    """Descends from each of `starts`, then kicks. Call `step` until `done`."""

    def __init__(
        self, graph: Graph, order: Nodes, starts: Nodes, kicks: float, seconds: float, key: int
    ) -> None:
        self.graph, self.starts, self.kicks, self.key = graph, starts, kicks, key
        self.kicked = 0
        self.tour = new_tour(order)
        self.lengths = np.array([tour_cost(graph, order)])
        self._deadline = clock() + seconds
        self._space = new_search(len(order)), new_edits(len(order))

    @property
    def best(self) -> Nodes:
        return self.tour.order

    @property
    def done(self) -> bool:
        return not len(self.starts) and (self.kicked >= self.kicks or clock() >= self._deadline)

    @property
    def fraction(self) -> float:
        return self.kicked / max(self.kicks, 1)

    def step(self) -> bool:
        """Do a little more. Returns whether that is worth a line in the history."""
        starts, kicks, (search, edits) = self.starts[:0], 0, self._space
        if len(self.starts):  # a move costs up to O(n), so a large tour takes fewer at a time
            depth, work = DESCENT, min(STEP_WORK, 20_000 * STEP_WORK // len(self.best))
            starts, self.starts = self.starts[-work:], self.starts[:-work]
        else:
            room = 1 + max(0.0, self._deadline - clock()) / KICK_SECONDS
            depth, work = KICKED, KICK_WORK
            kicks = int(min(STEP_KICKS, self.kicks - self.kicked, room))
        key = subkey(self.key, self.kicked)
        gain, left = polish(self.graph, self.tour, search, edits, starts, kicks, depth, work, key)
        self.lengths -= gain
        self.kicked += kicks
        if left and not kicks:
            self.starts = np.concatenate([self.starts, search.queue[:left]])
        return kicks > 0 and gain > 0

    def state(self) -> dict[str, Any]:
        return {
            "order": self.best,
            "links": self.tour.links,
            "starts": self.starts,
            "kicked": self.kicked,
            "left": self._deadline - clock(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.tour, self.starts = new_tour(state["order"]), state["starts"]
        self._deadline = clock() + float(state["left"])
        self.tour.links[:] = state["links"]
        self.kicked, self.lengths[0] = int(state["kicked"]), tour_cost(self.graph, self.best)
