"""A population that is drawn from a normal distribution, whose shape it learns (CMA-ES)."""

import math
from functools import partial

import numpy as np

from fastga.ga.populations.base import Population
from fastga.ga.populations.cma_es import kernels
from fastga.ga.spaces import WHOLE, Space

# Sigma is measured in half-widths of the box. `python -m benchmarks.ga bbob` tests these numbers.
PARENTS = 0.4  # the share of children in the mean; fewer converge sooner, and explore less
FIRST_SIGMA = 0.2  # a larger one explores for longer
MAX_INTERVAL = 8  # generations between two factorisations, which cost n³
MAX_DRIFT = 0.3  # the share of the covariance that may be replaced between two factorisations
MAX_SIGMA = 1e3  # with longer steps the folded samples are uniform
MIN_WHOLE_STEP = 0.2  # the least deviation of a whole variable (Marty, Hansen and others 2024)


class CmaPopulation(Population):
    def __init__(self, space: Space, size: int) -> None:
        super().__init__(space, np.empty((size, space.n)))
        self.children[:] = space.limits[0]  # breeding leaves fixed variables alone
        self._free = np.flatnonzero(space.limits[0] < space.limits[1])
        n = len(self._free)
        self.vectors, self.sigma = np.zeros((3, n)), np.array([FIRST_SIGMA])
        self.covariance, self.factor = np.eye(n), np.eye(n)
        self._weights, rates = _parameters(n, size)
        self.patience = 100 + round(100 * n**1.5 / size)
        self.interval = max(1, min(MAX_INTERVAL, int(MAX_DRIFT / rates[kernels.C_MU])))

        z, y = np.empty((2, size // 2, n))
        points = self.children if n == space.n else np.empty((size, n))
        bounds, centre = space.limits.take(self._free, axis=1), (self.vectors, self.sigma)
        self._least = 2 * np.max(space.resolution) / np.ptp(bounds, axis=0).max()
        self._whole = np.flatnonzero(space.kinds[self._free] == WHOLE)
        least_step = min(MIN_WHOLE_STEP, rates[kernels.MU_EFF] / n)
        self._least_whole = 2 * least_step / np.ptp(bounds, axis=0)[self._whole]
        self.steps = [partial(kernels.breed, *centre, self.factor, bounds, z, y, points)]
        children, costs, free = self.children, self.child_costs, self._free

        def fill_free_variables(key: int) -> None:
            children[:, free] = points

        if points is not children:
            self.steps.append(fill_free_variables)

        rules = self.covariance, self._weights, rates
        arrays = z, y, np.empty((3, max(size, n))), children, self.parents, self.all_costs
        update = partial(kernels.survive, *centre, *rules, *arrays)
        self.survive = lambda: update(costs.argsort(kind="stable"))  # NaN comes last

    def initialise(self) -> None:
        """Centre the distribution on the best of the first points, less infeasible ones."""
        super().initialise()
        count = np.clip((self.costs < math.inf).sum(), 1, self.size // 2)
        best = self.parents[self.costs.argsort(kind="stable")[:count]][:, self._free]
        low, high = self.space.limits[:, self._free]
        places = (best - (low + high) / 2) / ((high - low) / 2)
        self.vectors[kernels.MEAN] = np.average(places, 0, self._weights[:count])
        # If the two best points lie close together, they give the place and the scale.
        if 0 < (spread := np.ptp(places[:2], axis=0).max()) < FIRST_SIGMA:
            self.vectors[kernels.MEAN], self.sigma[0] = places[0], spread

    def review(self) -> bool:
        if len(whole := self._whole):  # or all children would round to the same numbers
            least = (self._least_whole / self.sigma[0]) ** 2
            self.covariance[whole, whole] = np.maximum(self.covariance[whole, whole], least)
        regular = kernels.factorise(self.vectors, self.sigma, self.covariance, self.factor)
        step = self.sigma[0] * math.sqrt(len(self._free))
        if step < 1e-16:  # lost in rounding, unless the mean is near 0
            rounding = 1e-16 * abs(self.vectors[kernels.MEAN]).max()
            return regular and step > max(rounding, self._least)
        return regular and step < MAX_SIGMA


def _parameters(n: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the kernels' `rates` for an even `size`, from the tutorial's table 1."""
    ranks, mu = np.arange(1, size + 1), math.ceil(PARENTS * size)
    good = np.log((mu + 0.5) / ranks[: size // 2]).clip(0)
    bad = np.log((size + 1) / 2 / ranks[size // 2 :])
    mu_eff, bad_mu_eff = (half.sum() ** 2 / (half @ half) for half in (good, bad))
    c_sigma = (mu_eff + 2) / (n + mu_eff + 5)
    d_sigma = 1 + 2 * max(0, math.sqrt((mu_eff - 1) / (n + 1)) - 1) + c_sigma
    c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n)
    # Over the tutorial's rates: the shape is learnt sooner, and less exactly.
    boost = max(1, math.log(n))
    c_1 = boost * 2 / ((n + 1.3) ** 2 + mu_eff)
    c_mu = min(1 - c_1, boost * 2 * (mu_eff - 1.75 + 1 / mu_eff) / ((n + 2) ** 2 + mu_eff))
    negative = min(1 + c_1 / c_mu, 1 + 2 * bad_mu_eff / (mu_eff + 2), (1 - c_1 - c_mu) / (n * c_mu))
    weights = np.concatenate((good / good.sum(), -negative * bad / bad.sum()))
    decay = 1 - c_1 - c_mu * (1 - negative)
    return weights, np.array([c_sigma, c_c, c_1, c_mu, mu_eff, d_sigma, decay])
