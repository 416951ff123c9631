"""A population that breeds by adaptive differential evolution."""

from functools import partial

import numpy as np

from fastga.ga.populations.base import Population
from fastga.ga.populations.relaxed import redrawing
from fastga.ga.populations.shade import kernels
from fastga.ga.spaces import Space

# `python -m benchmarks.ga bbob` tests these numbers.
FIRST_SETTINGS = (0.6, 0.8)  # F and CR, until the memory has better ones
MEMORY = 5  # generations; a longer memory adapts more slowly
P_BEST = 0.1  # the share of the population that the others move towards; less is greedier
MAX_ROTATED = 32  # variables; principal axes cost n² a child
AXES_SMOOTHING = 0.3  # the weight of the newest sample in the running covariance


class ShadePopulation(Population):
    interval = 16  # each review costs an eigendecomposition

    def __init__(self, space: Space, size: int) -> None:
        n = space.n
        self.pool = np.empty((2 * size, n), space.dtype)
        super().__init__(space, self.pool[:size])
        self.patience = 60 + 15 * n
        self.memory, self.success = np.tile(FIRST_SETTINGS, (MEMORY, 1)), np.zeros(2)
        axes = n if 1 < n <= MAX_ROTATED else 0
        self.basis, self.covariance = np.array([np.eye(axes)] * 2), np.zeros((axes, axes))
        span = space.limits[1] - space.limits[0]
        self._span = np.where(span > 0, span, 1.0)

        settings, learned = np.empty((3, size)), (self.memory, self.success)
        leaders = max(2, round(P_BEST * size))
        room = max(size, n + 3)
        workspace = np.empty((2, room)), np.empty((3, room), np.int64)
        given = self.pool, self.costs, leaders, *learned, self.basis, space.limits
        self.steps = [partial(kernels.breed, *given, *workspace, settings, self.children)]
        self.steps += redrawing(space, self.children)
        self.survive = partial(
            kernels.survive, self.pool, self.children, self.all_costs, settings, *learned
        )

    def initialise(self) -> None:
        super().initialise()
        self.pool[self.size :] = self.parents

    def review(self) -> bool:
        offsets = self.parents - self.parents[0]
        if (abs(offsets) <= self.space.resolution).all():
            return False
        if self.basis.size:
            self._update_axes(offsets / self._span)
        return True

    def _update_axes(self, offsets: np.ndarray) -> None:
        offsets /= abs(offsets).max()
        offsets -= offsets.sum(axis=0) / len(offsets)
        scatter = np.einsum("ij,ik->jk", offsets, offsets)  # BLAS would start its threads
        self.covariance += AXES_SMOOTHING * (scatter / scatter.trace() - self.covariance)
        axes = np.linalg.eigh(self.covariance)[1]
        self.basis[0], self.basis[1] = axes.T, axes
