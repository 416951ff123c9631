"""The schedule of one population: seed it, cool it on single AB-cycles, then converge on blocks."""

import math
from dataclasses import dataclass

import numpy as np

from fastga.run.checkpoint import State
from fastga.tsp.engine.eax.crossover import Breeding
from fastga.tsp.params import (
    ARCS,
    BLOCKS,
    COOLING_GENERATIONS,
    COOLING_PER_PAIR,
    COOLING_SHARES,
    CROSSINGS_TO_CONVERGE,
    DIVERSITY_KEPT,
    ELITE_INTERVAL,
    FEEDBACK,
    JOIN_REACH,
    LARGE_CROSSING,
    LARGE_NODES,
    MEMBERS_PER_PATIENCE,
    PATIENCE,
    SEEDING_SHARES,
    SLOW_COOLING_SHARE,
    SLOW_POPULATION,
    TEMPERATURES,
)
from fastga.tsp.phases.protocol import Plan

FIRST_STAGE = Breeding(temperature=0.0, reach=JOIN_REACH[0], blocks=0)
SECOND_STAGE = Breeding(temperature=0.0, reach=JOIN_REACH[1], blocks=BLOCKS)

_STORED = {  # checkpoint key: field
    "size": "size",
    "seeded": "seeded",
    "seeding_seconds": "seeding_seconds",
    "visits": "timed_crossings",
    "visit_seconds": "crossing_seconds",
    "generation": "generation",
    "crossed": "steps",
    "differing": "differing",
    "first_differing": "first_differing",
    "diversity": "diversity",
    "cooled": "cooled",
    "stalled": "stalled",
}


@dataclass
class Cooling:
    """If the plan has no seconds, nothing here depends on the clock."""

    plan: Plan
    nodes: int
    non_geometric: bool
    """Such parents differ by a few giant cycles, so the first stage needs arcs and more time."""
    size: int
    """The most members, and once seeding is over their number."""
    seeded: int = 0
    seeding_seconds: float = 0.0
    timed_crossings: int = 0
    """Of the elite with a new member. They tell how long evolution will take."""
    crossing_seconds: float = 0.0
    generation: int = 0
    steps: int = 0
    """Those taken within this generation."""
    differing: int = 0
    """The edges on which this generation's pairs have differed so far."""
    first_differing: float = 0.0
    diversity: float = 1.0
    """The last generation's differing edges over the first's."""
    cooled: float = 0.0
    """From 0 to 1. The second stage starts at 1."""
    stalled: int = 0
    """Generations of the second stage since the elite last improved."""
    improved: bool = False
    """Whether it has within this generation."""

    def room(self, threads: int) -> int:
        """How many more members there is time to seed and evolve, at the pace so far."""
        left, seconds, (least, most) = self.size - self.seeded, self.plan.seconds, SEEDING_SHARES
        if seconds == math.inf:
            return left
        if not self.timed_crossings:
            return min(left, ELITE_INTERVAL if self.seeding_seconds < most * seconds else 0)
        seed = self.seeding_seconds / self.seeded
        crossings = min(CROSSINGS_TO_CONVERGE, 1.2 * self.seeded)  # few members converge sooner
        crossing = self.crossing_seconds / self.timed_crossings / threads
        if self.nodes > LARGE_NODES:  # an earlier round's elite gains little, so it crosses fast
            crossing = max(crossing, LARGE_CROSSING * seed)
        share = min(max(seed / (seed + crossings * crossing), least), most)
        return min(left, max(0, 2 * round((share * seconds / seed - self.seeded) / 2)))

    @property
    def stages(self) -> tuple[Breeding, Breeding]:
        if not self.non_geometric:
            return FIRST_STAGE, SECOND_STAGE
        second = SECOND_STAGE._replace(reach=JOIN_REACH[0], arcs=int(ARCS * self.seeded))
        return second._replace(blocks=0), second

    def breeding(self) -> Breeding:
        """The temperature falls geometrically, and is raised if diversity falls too fast."""
        if self.cooled == 1:
            return self.stages[1]
        (hot, cold), planned = TEMPERATURES, 1 - (1 - DIVERSITY_KEPT) * self.cooled**1.5
        correction = math.exp(FEEDBACK * (planned - self.diversity))
        stage = self.stages[0]
        return stage._replace(temperature=hot * (cold / hot) ** self.cooled * correction)

    def advance(self, generations: int, elapsed: float) -> None:
        improved, self.improved = self.improved, False
        differing, self.differing = self.differing / generations, 0
        self.first_differing = self.first_differing or differing or 1.0
        self.diversity = differing / self.first_differing
        self.generation += generations
        if differing == 0:
            self.stalled = self.patience
        elif self.cooled == 1:
            self.stalled = 0 if improved else self.stalled + generations
        else:
            self.cooled = min(1.0, self._progress(elapsed))

    def _progress(self, elapsed: float) -> float:
        """How far cooling has come. It takes half of a cap on the generations, at most."""
        least, most = COOLING_GENERATIONS
        slow = self.non_geometric and self.size >= SLOW_POPULATION
        planned = min(max(self.nodes / 10, least), most) * (2 if slow else 1)
        by_cap = 2 * self.generation / self.plan.generations
        if self.plan.seconds == math.inf:
            return max(by_cap, self.generation / planned)
        share = float(np.interp(self.size, list(COOLING_SHARES), list(COOLING_SHARES.values())))
        share = SLOW_COOLING_SHARE if self.non_geometric else share
        window = max(share * (self.plan.seconds - self.seeding_seconds), 1e-9)
        by_clock = (elapsed - self.seeding_seconds) / window
        pairs = math.inf if self.non_geometric else self.size * (self.size - 1) / 2
        return max(by_cap, by_clock, self.generation / min(4 * planned, COOLING_PER_PAIR * pairs))

    @property
    def patience(self) -> int:
        """The elite improves sooner than the members, and a large population lags further."""
        if self.plan.is_brief:
            return self.size // 2
        return max(PATIENCE, self.size // MEMBERS_PER_PATIENCE)

    @property
    def done(self) -> bool:
        return self.stalled >= self.patience or self.generation >= self.plan.generations

    def state(self) -> State:
        stored = {key: getattr(self, field) for key, field in _STORED.items()}
        return stored | {"improved": self.improved}

    def restore(self, state: State) -> None:
        for key, field in _STORED.items():
            setattr(self, field, state[key].item())
        self.improved = bool(state.get("improved"))  # version 1 has none
