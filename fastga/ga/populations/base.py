"""What the generation loop needs of a population, however it breeds."""

from collections.abc import Callable

import numpy as np

from fastga.ga.spaces import Space
from fastga.jit import helper

type Step = Callable[[int], object]
type Summary = tuple[float, float, float]


class Population:
    """Parents, their children, and the costs of both. Arrays are filled, never replaced."""

    steps: list[Step]
    """Called in turn with a generation's key, these fill `children` and change no saved state."""
    survive: Callable[[], Summary]
    """Makes the next parents, once `child_costs` is filled."""
    patience: int
    """The number of generations without improvement after which the population has stalled."""
    interval = 0
    """The number of generations between two calls of `review`; 0 for none."""
    converges = True
    """Whether costs that have become alike show that the population has finished."""

    def __init__(self, space: Space, parents: np.ndarray) -> None:
        self.space = space
        self.size = len(parents)
        self.parents, self.children = parents, np.empty_like(parents)
        self.all_costs = np.empty(2 * self.size)
        self.child_costs, self.costs = self.all_costs[: self.size], self.all_costs[self.size :]
        # With constraints or several objectives, the costs above are ranks. The ranking then keeps
        # here a row of violations and a row for each objective, in the order of `all_costs`.
        self.values = np.empty((0, 2 * self.size))

    def inherit(self, earlier: Population, rng: np.random.Generator) -> None:
        """Take what is of use from the population that this one replaces. `children` is filled."""

    def initialise(self) -> None:
        """Make the children the first parents."""
        self.parents[:], self.costs[:] = self.children, self.child_costs

    def review(self) -> bool:
        """Do the updates that cost too much for every generation. False if it cannot go on."""
        return True


@helper
def summarise(costs: np.ndarray) -> Summary:
    """The lowest, mean and highest cost, leaving NaN out."""
    low, high, total, count = np.inf, -np.inf, 0.0, 0
    for cost in costs:
        if cost == cost:
            low, high = cost if cost < low else low, cost if cost > high else high
            total += cost
            count += 1
    if not count:
        return np.nan, np.nan, np.nan
    mean = total / count
    return low, low if mean < low else high if mean > high else mean, high


def summarise_in_numpy(costs: np.ndarray) -> Summary:
    known = costs[costs == costs]
    if not len(known):
        return np.nan, np.nan, np.nan
    low, high = float(known.min()), float(known.max())
    with np.errstate(invalid="ignore", over="ignore"):
        mean = float(known.cumsum()[-1]) / len(known)  # in the kernel's order
    return low, low if mean < low else high if mean > high else mean, high
