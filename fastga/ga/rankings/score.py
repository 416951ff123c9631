"""The ranking by one score, and what the generation loop needs of any ranking."""

import math

import numpy as np

from fastga.ga.fitness.objective import Tables, padded
from fastga.ga.populations.base import Population, Summary, summarise_in_numpy


class Ranking:
    """A cost is the score times `sign`. Populations select on the costs as they stand."""

    scalar = True
    """Whether that is so. Other rankings give a population ranks in place of its costs."""

    def __init__(self, sign: float | np.ndarray) -> None:
        self.sign = sign

    def enter(self, offspring: Population, tables: Tables) -> None:
        """Take the children's values. Those of the last children may be missing."""
        np.multiply(padded(tables[0], offspring.size), self.sign, offspring.child_costs)

    def initialise(self, population: Population) -> Summary:
        """Make the children the first parents, and summarise their costs."""
        population.initialise()
        return summarise_in_numpy(population.costs)

    def survive(self, population: Population) -> Summary:
        return population.survive()

    def probe(self, brood: Population) -> tuple[Summary, np.ndarray]:
        """Summarise children that are not selected from, and give their costs and excesses."""
        return self.initialise(brood), brood.costs[:, None]

    def leader(self, population: Population, low: float) -> tuple[float, float, np.ndarray]:
        """The violation, cost and genome of the last generation's best. `low` is its summary's."""
        row = (population.costs == low).argmax()
        return 0.0 if low < math.inf else math.inf, low, population.parents[row]

    def advances(self, population: Population, age: int, improved: bool) -> bool:
        """Whether the population has got further, given whether its lowest cost has `improved`."""
        return improved

    def costs(self, population: Population) -> np.ndarray:
        """The parents' costs, which are infinite if they are infeasible."""
        return population.costs

    def witnesses(
        self, population: Population, genome: np.ndarray, cost: float
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Two genomes with their `values_of`, as known. `genome` and `cost` are the best ever."""
        row = np.nan_to_num(population.costs, nan=-math.inf).argmax()
        worst = population.parents[row], population.costs[row : row + 1]
        return [(genome, np.array([cost])) if cost == cost else worst, worst]

    def values_of(self, genomes: np.ndarray, tables: Tables) -> np.ndarray:
        """What is kept of the tables of one genome."""
        return self.sign * tables[0]  # type: ignore[no-any-return]
