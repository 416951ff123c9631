"""A population of reals or integers in which parents and children compete by their ranks."""

from functools import partial

import numpy as np

from fastga.ga import codes
from fastga.ga.populations.base import Population
from fastga.ga.populations.genetic.kernels import survive
from fastga.ga.populations.mixture.kernels import breed
from fastga.ga.populations.relaxed import redrawing
from fastga.ga.spaces import Space

# The operators' shares, chosen from trials on ZDT4, DTLZ1, DTLZ3 and WFG2, 3, 4, 7 and 9.
# The first and the last help on local fronts, and the others converge sooner.
SHARES = np.cumsum([35.0, 20, 8, 20, 17]) / 100
INDEX = 15  # of binary crossover; a higher one keeps children closer to their parents
LEVELS = 256  # of its spread


def _spreads() -> np.ndarray:
    """Equally likely places of a gene on the line from one parent, at 0, to the other, at 1.

    Half of the genes are not crossed.
    """
    shares = (np.arange(LEVELS) + 0.5) / LEVELS
    beta = np.where(shares < 0.5, 2 * shares, 0.5 / (1 - shares)) ** (1 / (INDEX + 1))
    return np.concatenate([(1 - beta) / 2, (1 + beta) / 2, np.zeros(2 * LEVELS)])


class MixturePopulation(Population):
    patience = 200

    def __init__(self, space: Space, size: int) -> None:
        super().__init__(space, np.empty((size, space.genes), space.dtype))
        parents, children = self.parents, self.children
        given = parents, self.costs, space.limits, SHARES, _spreads()
        self.steps = [partial(breed, *given, np.empty(space.genes), children)]
        self.steps += redrawing(space, children)
        workspace = np.empty(2 * size), np.empty((2, 2 * size), np.int64)
        self.survive = partial(
            survive, codes.COMPETE, parents, children, self.all_costs, *workspace
        )
