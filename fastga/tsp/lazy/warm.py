"""Compile the kernels of lazy costs ahead of time."""

import numpy as np
from scipy.sparse import diags_array

from fastga.problem import Problem
from fastga.tsp.lazy.params import TABULATED_CITIES
from fastga.tsp.solve import solve


def warmup() -> None:
    """The first two problems are just too large to be given a full matrix."""
    n = TABULATED_CITIES + 1
    vectors = np.random.default_rng(0).random((n, 4)) + 9 * np.eye(4)[np.arange(n) % 4]
    solve(vectors, metric="cosine", generations=0, seed=0)
    street = diags_array(np.ones(n - 1), offsets=1)
    solve(Problem.from_graph(street, directed=False), generations=0, seed=0)
    solve(vectors[:5])
