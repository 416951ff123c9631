"""Operators for scikit-opt's `GA_TSP`, to pass to `register`. They draw from `np.random`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastga import ops
from fastga.compat.populations import Lengths, cross, mutate


def _cross(operator: Callable[..., Any], ga: Any) -> np.ndarray:
    tours = ga.Chrom
    tours[::2], tours[1::2] = cross(operator, tours[::2], tours[1::2], np.random.random)
    return tours


def _mutate(operator: Callable[..., Any], ga: Any) -> np.ndarray:
    ga.Chrom = mutate(operator, ga.Chrom, np.random.random, ga.prob_mut)
    return ga.Chrom


def crossover_pmx(ga: Any) -> np.ndarray:
    """Partially mapped crossover of each neighbouring pair."""
    return _cross(ops.pmx, ga)


def crossover_ox(ga: Any) -> np.ndarray:
    """Order crossover of each neighbouring pair."""
    return _cross(ops.ox, ga)


def crossover_cx(ga: Any) -> np.ndarray:
    """Cycle crossover of each neighbouring pair."""
    return _cross(ops.cx, ga)


def mutation_reverse(ga: Any) -> np.ndarray:
    """Reverse a stretch of each tour, at `prob_mut`."""
    return _mutate(ops.invert, ga)


def mutation_swap(ga: Any) -> np.ndarray:
    """Exchange two cities of each tour, at `prob_mut`."""
    return _mutate(ops.swap, ga)


class TourLength(Lengths):
    """A `func`, from a `matrix`, or from `points` and a `metric`."""

    mode = "vectorization"  # scikit-opt then passes the whole population

    def __call__(self, tours: np.ndarray) -> Any:
        return self.measure(tours)
