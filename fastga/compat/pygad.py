"""Operators for `pygad.GA`, on solutions that are permutations of 0..n-1.

Pass an `initial_population` of tours, and leave `allow_duplicate_genes=True`: these operators never
make a duplicate. They draw from the instance's own generator, so `random_seed` repeats a run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastga import ops
from fastga.compat.populations import Lengths, cross, mutate


def _offspring(
    operator: Callable[..., Any], parents: np.ndarray, count: int, ga: Any
) -> np.ndarray:
    """As in PyGAD, child k comes from parents k and k + 1, counted round the end."""
    uniform, turn = ga.numpy_random_generator.random, np.arange(count)
    children, mates = parents[turn % len(parents)], parents[(turn + 1) % len(parents)]
    crossed = uniform(count) < _rate(ga.crossover_probability)
    children[crossed] = cross(operator, children[crossed], mates[crossed], uniform)[0]
    return children


def _rate(probability: float | None) -> float:
    return 1.0 if probability is None else probability


def pmx(parents: np.ndarray, offspring_size: tuple[int, int], ga: Any) -> np.ndarray:
    """A `crossover_type`: partially mapped crossover, at `crossover_probability`."""
    return _offspring(ops.pmx, parents, offspring_size[0], ga)


def ox(parents: np.ndarray, offspring_size: tuple[int, int], ga: Any) -> np.ndarray:
    """A `crossover_type`: order crossover, at `crossover_probability`."""
    return _offspring(ops.ox, parents, offspring_size[0], ga)


def cx(parents: np.ndarray, offspring_size: tuple[int, int], ga: Any) -> np.ndarray:
    """A `crossover_type`: cycle crossover, at `crossover_probability`."""
    return _offspring(ops.cx, parents, offspring_size[0], ga)


def invert(offspring: np.ndarray, ga: Any) -> np.ndarray:
    """A `mutation_type`: reverse a stretch of each child, at `mutation_probability`."""
    uniform = ga.numpy_random_generator.random
    return mutate(ops.invert, offspring, uniform, _rate(ga.mutation_probability))


def swap(offspring: np.ndarray, ga: Any) -> np.ndarray:
    """A `mutation_type`: exchange two cities of each child, at `mutation_probability`."""
    uniform = ga.numpy_random_generator.random
    return mutate(ops.swap, offspring, uniform, _rate(ga.mutation_probability))


class TourFitness(Lengths):
    """A `fitness_func`, for one solution or a batch: minus the length, since PyGAD maximises."""

    def __call__(self, ga: Any, solutions: np.ndarray, indices: Any) -> Any:
        return np.negative(np.asarray(self.measure(solutions), float)).tolist()
