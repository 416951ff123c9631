"""Local search on real variables: sequential quadratic programming on finite differences.

It follows Powell (1978): damped BFGS updates, and a line search on an exact penalty, here with a
second-order correction. Selection takes thousands of evaluations to reach a corner where several
constraints meet, or to follow an equality or a valley. This takes a few for each variable.

A generation is a point to try, or the points of one gradient. Steps are measured in `scale`.
"""

import math

import numpy as np

from fastga.ga.quadratic import constrained_step
from fastga.ga.spaces import WHOLE, WIDE, Space

IDLE, START, GRADIENT, TRIAL, CORRECTION, RESTORATION = range(6)  # what the next generation is for
MAX_VARIABLES, MAX_CONSTRAINTS = 200, 2000  # a step costs their cube
DIFFERENCE = 2e-8  # the relative step of a finite difference
MARGIN = 1e-14  # the relative distance that a step keeps from a constraint, against rounding
FIRST_STEP = 0.3  # the length of the first step, until the curvature is known
MIN_GAIN = 1e-14  # a step that promises a smaller relative gain is lost in rounding
MAX_RESTORATIONS = 5
MAX_CUTS = 8  # of one step
# After a descent the population gets a multiple of its evaluations: PAUSE for each failure in a
# row, and more if it took over SLOW iterations. Measured on the G suite and bbob-constrained.
PAUSE, MAX_PAUSE, SLOW = 0.1, 4, 30
WAIT = 15  # evaluations a gene before a descent without constraints; measured on BBOB at 50 a gene
RELAXATIONS = (1.0, 0.5, 0.1, 0.0)  # shares of the violation to remove, if all is too much to ask


def differences(x: np.ndarray, scale: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The steps for finite differences at `x`, which stay within the bounds."""
    steps = np.minimum(DIFFERENCE * (abs(x) + np.minimum(scale, 1)), (high - low) / 4)
    return np.where(x + steps > high, -steps, steps)


class Descent:
    def __init__(self, space: Space) -> None:
        self._genes = space.real_genes
        self._low, self._high = space.limits[:, self._genes]
        self.stage, self.iteration, self.cuts, self.slope, self.fraction = IDLE, 0, 0, 0.0, 0.0
        self.points = np.empty((0, space.genes))
        """The next generation."""
        # `values` and the rows of `jacobian` are those of the cost, and then of the constraints.
        self.genome = self.values = self.jacobian = self.hessian = self.scale = np.empty(0)
        self.step = self.moved = self.multipliers = self.weights = np.empty(0)

    def begin(self, genome: np.ndarray) -> None:
        self.stage, self.iteration, self.points = START, 0, np.array([genome])
        self.scale = np.minimum(self._high - self._low, WIDE + abs(genome[self._genes]))

    def learn(self, genomes: np.ndarray, values: np.ndarray) -> None:
        """Take the `points` as they were scored, and a row of values for each. Plan the next."""
        with np.errstate(all="ignore"):
            if self.stage == RESTORATION:
                self.genome, self.values = genomes[0].copy(), values[0].copy()
                self._restore()
                return
            if self.stage == GRADIENT:
                self._differentiate(values)
            elif self.stage == START:
                self._move_to(genomes[0], values[0])
            else:
                self._judge(genomes[0], values[0])
            if self.stage == IDLE and self.iteration:
                self.cuts = 0
                self._restore()

    def _restore(self) -> None:
        """A descent may end just outside a constraint. Take the shortest step to well inside."""
        self.stage, self.cuts = IDLE, self.cuts + 1
        excess, lengths = self.values[1:], np.linalg.norm(self.jacobian[1:], axis=1)
        distance = (excess / lengths).max(initial=0)
        if 0 < distance < math.inf and self.cuts <= MAX_RESTORATIONS:
            unit, zero = np.eye(len(self._genes)), np.zeros(len(self._genes))
            for depth in (distance * self.cuts, 0.0):  # an equality may have no room for more
                if solution := self._step(unit, zero, excess + depth * lengths, (1.0,)):
                    self._try(solution[0], RESTORATION)
                    return

    def _move_to(self, genome: np.ndarray, values: np.ndarray) -> None:
        self.genome, self.values, genes = genome.copy(), values.copy(), self._genes
        x = genome[genes]
        self.points = np.tile(genome, (len(genes), 1))
        self.points[np.arange(len(genes)), genes] += differences(
            x, self.scale, self._low, self._high
        )
        usable = np.isfinite(values).all() and len(values) <= MAX_CONSTRAINTS
        self.stage = GRADIENT if usable and self.iteration < 50 + 10 * len(genes) else IDLE

    def _differentiate(self, values: np.ndarray) -> None:
        steps = (self.points[:, self._genes].diagonal() - self.genome[self._genes]) / self.scale
        jacobian = (values - self.values).T / steps
        if not np.isfinite(jacobian).all():
            self.stage = IDLE
            return
        if self.iteration:
            self._update_hessian(np.append(1.0, self.multipliers) @ (jacobian - self.jacobian))
        else:
            self.weights = np.zeros(len(jacobian) - 1)
            self.hessian = np.eye(len(steps)) * (np.linalg.norm(jacobian[0]) or 1.0) / FIRST_STEP
        self.jacobian, self.iteration = jacobian, self.iteration + 1
        if (solution := self._solve(self.values[1:], RELAXATIONS)) is None:
            self.stage = IDLE
            return
        self.step, self.multipliers = solution
        self.weights = np.maximum(1.5 * self.multipliers, (self.weights + self.multipliers) / 2)
        self.slope = self._merit(self.values + jacobian @ self.step) - self._merit(self.values)
        self.cuts, self.fraction = 0, 1.0
        self._try(self.step, TRIAL)
        if not self.slope < -MIN_GAIN * abs(self.values[0]):
            self.stage = IDLE

    def _update_hessian(self, change: np.ndarray) -> None:
        expected = self.hessian @ self.moved
        curvature, found = self.moved @ expected, self.moved @ change
        if found < 0.2 * curvature:
            share = 0.8 * curvature / (curvature - found)
            change, found = share * change + (1 - share) * expected, 0.2 * curvature
        self.hessian += np.outer(change, change / found) - np.outer(expected, expected / curvature)

    def _solve(
        self, excess: np.ndarray, relaxations: tuple[float, ...]
    ) -> tuple[np.ndarray, np.ndarray] | None:
        try:
            inverse = np.linalg.inv(np.linalg.cholesky(self.hessian))
        except np.linalg.LinAlgError:
            return None
        return self._step(inverse, self.jacobian[0], excess, relaxations)

    def _step(
        self,
        inverse: np.ndarray,
        gradient: np.ndarray,
        excess: np.ndarray,
        relaxations: tuple[float, ...],
    ) -> tuple[np.ndarray, np.ndarray] | None:
        x, slopes, unit = self.genome[self._genes], self.jacobian[1:], np.eye(len(self._genes))
        movable = slopes.any(axis=1)  # the others depend on discrete variables only
        limits = -(excess + MARGIN * (abs(slopes) @ (abs(x) / self.scale))) * movable
        rows = np.vstack([slopes, unit, -unit])
        room = (self._high - x) / self.scale, (x - self._low) / self.scale
        for share in relaxations:
            asked = np.concatenate([np.maximum(limits, share * limits), *room])
            if solution := constrained_step(inverse, gradient, rows, asked):
                return solution[0], solution[1][: len(slopes)]
        return None

    def _merit(self, values: np.ndarray) -> float:
        return float(values[0] + self.weights @ np.maximum(values[1:], 0))

    def _try(self, step: np.ndarray, stage: int) -> None:
        self.points = np.array([self.genome])
        x = self.genome[self._genes] + step * self.scale
        self.points[0, self._genes] = x.clip(self._low, self._high)
        self.stage = stage if np.isfinite(x).all() and (self.points != self.genome).any() else IDLE

    def _judge(self, genome: np.ndarray, values: np.ndarray) -> None:
        rise, expected = self._merit(values) - self._merit(self.values), self.fraction * self.slope
        if rise <= 0.05 * expected + 1e-15 * abs(self.values[0]):
            self.moved = (genome - self.genome)[self._genes] / self.scale
            self._move_to(genome, values)
            return
        if self.stage == TRIAL and not self.cuts and self._merit(values) > values[0]:
            bent = values[1:] - self.jacobian[1:] @ self.step
            if np.isfinite(bent).all() and (solution := self._solve(bent, (1.0,))):
                self._try(solution[0], CORRECTION)
                return
        cut = -0.5 * expected / (rise - expected) if math.inf > rise > expected else 0.1
        self.cuts, self.fraction = self.cuts + 1, self.fraction * min(max(cut, 0.1), 0.5)
        self._try(self.fraction * self.step, TRIAL if self.cuts <= MAX_CUTS else IDLE)


class Descents(Descent):
    """Descents between the generations of a population, which they leave as it is."""

    def __init__(self, space: Space, constrained: bool) -> None:
        super().__init__(space)
        self._space = space
        self.count = self.failures = 0  # descents in all, and in a row that found nothing better
        self.began, self.due = 0, 0 if constrained else WAIT * space.genes  # in evaluations
        self.before = math.inf  # the best cost when the last began

    def start(
        self,
        best: np.ndarray,
        leader: np.ndarray,
        rng: np.random.Generator,
        evaluations: int,
        cost: float,
    ) -> None:
        """From the population's `leader`, a random point, or a discrete neighbour of the `best`."""
        space, genome = self._space, leader.copy()
        whole = np.flatnonzero(space.kinds == WHOLE)
        if self.count % 2 and len(whole):
            genome, sites = best.copy(), rng.choice(whole, rng.integers(1, 3))
            genome[sites] += rng.choice([-1, 1])
        elif self.count % 2:
            genome[self._genes] = space.sample(rng, 1)[0, self._genes]
        self.begin(genome.clip(*space.limits))
        self.count, self.began, self.before = self.count + 1, evaluations, cost

    def end(self, evaluations: int, cost: float) -> None:
        """Leave the population a share of the evaluations that grows while descents fail."""
        self.failures = 0 if cost + 1e-6 * abs(cost) < self.before else self.failures + 1
        pause = min(PAUSE * self.failures + (self.iteration / SLOW) ** 2, MAX_PAUSE)
        self.due = evaluations + int((evaluations - self.began) * pause)
