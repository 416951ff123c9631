"""What the generation loop needs of a population, however it breeds."""

from collections.abc import Callable

import numpy as np

from fastga.ga.populations.summary import Summary
from fastga.ga.spaces import Space

Step = Callable[[int], object]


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

    def __init__(self, space: Space, parents: np.ndarray) -> None:
        self.space = space
        self.size = len(parents)
        self.parents, self.children = parents, np.empty_like(parents)
        self.all_costs = np.empty(2 * self.size)
        self.child_costs, self.costs = self.all_costs[: self.size], self.all_costs[self.size :]

    def initialise(self) -> None:
        """Make the children the first parents."""
        self.parents[:], self.costs[:] = self.children, self.child_costs

    def review(self) -> bool:
        """Do the updates that cost too much for every generation. False if it cannot go on."""
        return True
