"""python-tsp's measure of a tour, and its first tour."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def compute_permutation_distance(distance_matrix: ArrayLike, permutation: Sequence[int]) -> float:
    """The length of the round trip through these cities, which need not be all of them."""
    stops = np.asarray(permutation)
    return np.asarray(distance_matrix)[stops, np.concatenate([stops[1:], stops[:1]])].sum()


def setup_initial_solution(
    distance_matrix: ArrayLike, x0: Sequence[int] | None = None
) -> tuple[Sequence[int], float]:
    """`x0`, or a random tour from city 0; and its length."""
    if x0 is None or not len(x0):
        others = range(1, np.shape(distance_matrix)[0])
        x0 = [0, *random.sample(others, len(others))]
    return x0, compute_permutation_distance(distance_matrix, x0)
