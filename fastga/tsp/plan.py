"""What to do next, given the size of the problem and what is left of the budget."""

import math
from dataclasses import dataclass

from fastga.tsp.engine.effort import Effort

EXACT_STOPS = 13  # at most, for the exact method
WHOLE_NODES = 24_000  # at most, for one population; a larger tour is taken in regions
SMALL_NODES, SMALL_KICKS = 400, 100  # so small a tour is kicked after each population
DEFAULT_SIZES = ((SMALL_NODES, 96), (WHOLE_NODES, 180), (300_000, 64), (math.inf, 32))
FIRST_TOURS = 32  # on the way to a target; each further round has twice as many
FEWEST_TOURS = 5  # with which a population beats kicks
MOST_TOURS = 1000
POPULATION_NODES = 30_000_000  # tours times nodes, at 16 bytes each
TOUR_COST = 1.3  # the time to seed and evolve one member, in first descents


@dataclass(frozen=True)
class Plan:
    nodes: int
    threads: int
    divisible: bool
    """Whether the graph can be cut into regions, which takes coordinates."""
    has_target: bool
    local_only: bool
    population: int | None
    """The user's own choice of size."""

    @property
    def in_regions(self) -> bool:
        return self.divisible and self.nodes > WHOLE_NODES

    def mends(self, remaining: float, descent_seconds: float) -> bool:
        """Whether to work on the long edges first, which one population would do for itself."""
        if not self.divisible or remaining * self.threads < descent_seconds / 2:
            return False
        effort = self.effort(0, remaining, descent_seconds)
        return self.in_regions or (effort is not None and not effort.population)

    def effort(self, done: int, remaining: float, descent_seconds: float) -> Effort | None:
        """The effort of the round after `done` others, or None to stop.

        `descent_seconds` is what one thread took for the first descent: a measure of both the
        machine and the problem. It counts only when there is a time limit.
        """
        timed = remaining < math.inf
        kicks = Effort(kicks=math.inf, seconds=remaining) if timed else Effort(kicks=1)
        if self.local_only or self.population:
            chosen = Effort(self.population) if self.population else kicks
            return chosen if timed or done == 0 else None
        if self.nodes <= SMALL_NODES:  # the whole population may fall into one hollow
            done, after_population = divmod(done, 2)
            if after_population:
                return Effort(kicks=SMALL_KICKS / self.nodes)
        affordable = remaining * self.threads / (TOUR_COST * descent_seconds)
        size = FIRST_TOURS << min(done, 16)
        if not timed and self.has_target:
            if size <= 8 * self._default_size():
                return Effort(min(size, self._most_tours()))
        elif not timed:
            return Effort(self._default_size()) if done == 0 else None
        elif self.has_target and 3 * size < affordable and size <= self._most_tours():
            return Effort(size)  # for as long as it can, this leaves the clock no say
        else:
            return kicks if affordable < FEWEST_TOURS else Effort(self._most_tours(), 0, remaining)
        return None

    def _default_size(self) -> int:
        sizes = DEFAULT_SIZES if self.divisible else DEFAULT_SIZES[:2]
        size = next((size for nodes, size in sizes if self.nodes <= nodes), sizes[-1][1])
        return min(size, self._most_tours())

    def _most_tours(self) -> int:
        nodes = min(self.nodes, WHOLE_NODES) if self.divisible else self.nodes
        return min(MOST_TOURS, POPULATION_NODES // nodes // 2 * 2)
