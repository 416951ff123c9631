"""One run of local search, whose generations are the neighbours of a walker.

The best points of the runs are the elites. Most runs are descents from a child of two elites (Merz
and Freisleben 2000), which suits costs with a structure. In between, the best point ever is
annealed, each time for longer, which suits those without.
"""

import math
from functools import partial

import numpy as np

from fastga.ga.populations.base import Population, Summary
from fastga.ga.populations.memetic import annealing, moves, params
from fastga.ga.populations.memetic.walk import (
    AGE,
    BEST_COST,
    BEST_VIOLATION,
    DUE,
    IDLE,
    KEY,
    LENGTH,
    MILD,
    PENALTY,
    SPENT,
    TEMPERATURE,
    Walk,
)
from fastga.ga.spaces import Permutation, Space
from fastga.ops.permutation import ox, pmx

RISES = 1024
CHAMPION = -1  # the row after the elites, with the best point ever
DESCENTS, STALE = range(2)  # in `tally`: since the elites were renewed, and since they improved


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * math.exp(rng.random() * math.log(high / low))


class MemeticPopulation(Population):
    interval, converges, patience = 2, False, 2**62

    def __init__(self, space: Space, size: int) -> None:
        super().__init__(space, np.empty((size, space.genes), space.dtype))
        n, self._orders = space.genes, isinstance(space, Permutation)
        if self._orders:
            tuning, kinds, flips = params.ORDERS, moves.ORDER_KINDS, 2
            promises = min(1 << (4 * n * n).bit_length(), params.MAX_PROMISES)
            neighbours, points = min(n * n / 2, 100 * n), math.factorial(min(n, 20))
        else:
            tuning, kinds, flips = params.BITS, len(moves.FLIPS), 4
            promises, neighbours, points = 2 * n, 10 * n, 2 ** min(n, 62)
        self._tuning, self._longest = tuning, 4 * points / size
        self._calm = min(neighbours, points) / size  # generations that show a local optimum

        self.elites = np.zeros((params.ELITES + 1, n), space.dtype)
        self.elite_values = np.full((params.ELITES + 1, 2), math.inf)  # violations and costs
        self.tally = np.zeros(2, np.int64)
        self.walk = walk = Walk(
            np.zeros(DUE + 1),
            np.zeros((2, n), space.dtype),
            np.zeros((2, kinds)),
            np.arange(1, kinds + 1) / kinds,
            np.ones(promises, np.float32),
            np.full((min(size // 4, params.MAX_CARRIED), 5), -1),
            np.zeros(RISES),
        )
        tried = np.zeros((size, 5), np.int64), np.zeros((size, flips), np.int64)
        given = walk.genomes[0], walk.shares, walk.promise, walk.carried, *tried, self.children
        if self._orders:
            breed = partial(moves.breed_orders, *given)
        else:
            breed = partial(moves.breed_bits, np.empty(n, np.int64), *given)
        entrants = tuning.descent_entrants, tuning.entrants
        self.steps = [lambda key: breed(entrants[bool(walk.state[LENGTH])], key)]
        arrays = np.empty(size), self.children, self.parents, self.all_costs
        self._step = partial(annealing.step, walk, tuning, *tried, *arrays)
        self._feasible = np.zeros(size)

    def survive(self) -> Summary:  # type: ignore[override]
        return self._step(*self._judged())

    def _judged(self) -> tuple[np.ndarray, np.ndarray]:
        """The children's violations and costs."""
        if len(self.values):
            return self.values[0, : self.size], self.values[1, : self.size]
        return self._feasible, self.child_costs

    def inherit(self, earlier: Population, rng: np.random.Generator) -> None:
        assert isinstance(earlier, MemeticPopulation)
        walk, old = self.walk, earlier.walk
        state, tuning = walk.state, self._tuning
        walk.record[:], walk.shares[:], walk.promise[:] = old.record, old.shares, old.promise
        state[[PENALTY, DUE]], state[KEY] = old.state[[PENALTY, DUE]], rng.integers(2**52)
        state[SPENT] = old.state[SPENT] + old.state[AGE]
        if len(rises := np.sort(old.rises[(old.rises > 0) & (old.rises < 1e300)])):
            share = _log_uniform(rng, tuning.coolest, tuning.hottest)
            state[TEMPERATURE] = rise = rises[int(share * len(rises))]
            state[MILD] = rise * _log_uniform(rng, tuning.strictest, tuning.mildest)

        self.elites[:], self.elite_values[:] = earlier.elites, earlier.elite_values
        self.tally[:] = earlier.tally
        self._admit(old.genomes[1], old.state[[BEST_VIOLATION, BEST_COST]], old.state[LENGTH] > 0)
        if self.elite_values[CHAMPION, 1] < math.inf and state[SPENT] >= state[DUE]:
            state[LENGTH] = math.ceil(min(params.LONG_RUN * state[SPENT], self._longest))
            state[DUE] = state[SPENT] + state[LENGTH] * (1 + params.DESCENTS)
            self.children[0] = self.elites[CHAMPION]
            return
        if self._orders:
            walk.promise[:] = 1  # or they would lead the walker back to the last optimum
        self.tally[:] += 1
        if self.tally[STALE] > params.MAX_STALE:  # the elites have converged
            self.elite_values[:CHAMPION], self.tally[:] = math.inf, 0
        if len(known := self._known()) > 1 and self.tally[DESCENTS] > params.RANDOM_STARTS:
            a, b = self.elites[rng.choice(known, 2, replace=False)]
            self.children[:] = self._crossed(a, b, rng)

    def _known(self) -> np.ndarray:
        """The rows that hold elites, the best first."""
        values = self.elite_values[:CHAMPION]
        order = np.lexsort(values.T[::-1])
        return order[values[order, 1] < math.inf]  # type: ignore[no-any-return]

    def _admit(self, genome: np.ndarray, found: np.ndarray, annealed: bool) -> None:
        """An annealed champion joins the elites only if it has improved."""
        if not np.isfinite(found).all():
            return
        elites, values = self.elites[:CHAMPION], self.elite_values[:CHAMPION]
        if record := tuple(found) < tuple(self.elite_values[CHAMPION]):
            self.elites[CHAMPION], self.elite_values[CHAMPION] = genome, found
        if (annealed and not record) or (values == found).all(axis=1).any():
            return
        known, distances = self._known(), (elites != genome).sum(axis=1)
        if len(known) < params.ELITES:
            rival = values[:, 1].argmax()
        elif distances.min() < params.RIVALRY * np.median(distances):
            rival = distances.argmin()
        else:
            rival = known[-1]
        if tuple(found) < tuple(values[rival]):
            if not len(known) or tuple(found) < tuple(values[known[0]]):
                self.tally[STALE] = 0
            elites[rival], values[rival] = genome, found

    def _crossed(self, a: np.ndarray, b: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        size, n = self.children.shape
        mask = rng.random((size, n)) < 0.5
        if not self._orders:
            return np.where(mask, a, b)
        # Positions, neighbours or precedence may matter, so there is a crossover that keeps each.
        starts = rng.integers(n - n // 2, size=size)
        parents = np.tile(a, (size, 1)), np.tile(b, (size, 1)), np.c_[starts, starts + n // 2]
        blends = np.where(mask, a.argsort(), b.argsort()).argsort(kind="stable")
        return np.choose(np.arange(size)[:, None] % 3, (pmx(*parents)[0], ox(*parents)[0], blends))  # type: ignore[no-any-return]

    def initialise(self) -> None:
        """The walker starts at the best of the first points."""
        super().initialise()
        row = self.costs.argsort(kind="stable")[0]
        self.walk.genomes[:] = self.parents[row]
        self.walk.state[:TEMPERATURE] = [values[row] for values in self._judged()] * 2

    def review(self) -> bool:
        state = self.walk.state
        return bool(state[AGE] < state[LENGTH] or state[IDLE] < self._calm)

    def check(self, name: str) -> None:
        """Refuse saved arrays that would make a kernel reach outside an array."""
        walk = self.walk
        elites = self.elites[self.elite_values[:, 1] < math.inf]
        self.space.check(name, np.vstack([walk.genomes, elites]))
        carried = walk.carried[walk.carried[:, 0] >= 0, 1:]
        sound = (carried < self.space.genes).all() and walk.shares[-1] == 1
        if self._orders:
            spans = np.ptp(carried[:, :2], axis=1)
            sound &= (carried >= 0).all() and (carried[:, 2] <= spans).all()
        if not (sound and (walk.promise >= 0).all()):
            raise ValueError(f"{name} is damaged")
