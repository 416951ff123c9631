"""What a phase of the search is asked to do, and what it offers in return."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Literal, NamedTuple, Protocol

from fastga.jit.compiling import clock
from fastga.jit.threads import Team
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Longs, Nodes
from fastga.tsp.engine.graph import Graph
from fastga.tsp.params import FEW_MEMBERS


class Regions(NamedTuple):
    cell: float
    """The most nodes in one region, less its margin."""
    margin: int
    """How many edges a region reaches into its neighbours."""
    wave_share: float = 0
    """The share of all regions that one wave may hold, if that is more than WAVE_REGIONS."""


class Plan(NamedTuple):
    kind: Literal["descend", "long_edges", "kicks", "eax", "grouped_eax"]
    population: int = 0
    """The most members. With `seconds`, the phase takes as many as it has time for."""
    kicks: float = 0
    """For each node."""
    generations: float = math.inf
    seconds: float = math.inf
    regions: Regions | None = None
    """If set, the plan is carried out on each region in turn, and its seconds are for them all."""

    @property
    def is_round(self) -> bool:
        """Whether this is one of the rounds that follow the first descent and the long edges."""
        return self.kind not in ("descend", "long_edges")

    @property
    def is_brief(self) -> bool:
        """Whether there is time for only a few members."""
        return self.seconds < math.inf and self.population <= FEW_MEMBERS


class Workers(NamedTuple):
    team: Team
    stopped: Callable[[], bool]
    executor: Executor | None = None


class Phase(Protocol):
    """Improves an order of the nodes, in steps short enough to interrupt."""

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers): ...

    @property
    def best(self) -> Nodes: ...

    @property
    def lengths(self) -> Longs:
        """The cost of `best`, then those of the population if there is one."""

    @property
    def done(self) -> bool: ...

    @property
    def fraction(self) -> float | None:
        """Roughly how much of the work is done, if that is worth showing."""

    @property
    def generations(self) -> int: ...

    @property
    def busy_seconds(self) -> float:
        """The time taken so far. Regions that ran side by side each count."""

    def step(self) -> bool:
        """Do a little more. Returns whether that is worth a line in the history."""

    def state(self) -> State:
        """What `restore` needs. The keys are part of the checkpoint format."""

    def restore(self, state: State) -> None:
        """Go on from a state that a phase made with the same arguments gave."""


class Outcome(NamedTuple):
    order: Nodes
    gain: int
    generations: int
    seconds: float


def run_to_end(
    kind: type[Phase],
    graph: Graph,
    order: Nodes,
    plan: Plan,
    key: int,
    stopped: Callable[[], bool] = bool,
    team: Team | None = None,
) -> Outcome:
    """Carry out a plan on a subproblem. This is the job that a thread or a cluster is given."""
    began = clock()

    def over() -> bool:
        return stopped() or clock() - began > plan.seconds

    phase = kind(graph, order, plan, key, Workers(team or Team(1), over))
    before = int(phase.lengths[0])
    while not phase.done and not over():
        phase.step()
    gain = before - int(phase.lengths[0])
    return Outcome(phase.best.copy(), gain, phase.generations, clock() - began)
