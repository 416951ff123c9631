"""Compile the kernels of bounds and proofs ahead of time."""

import numpy as np

from fastga.tsp.solve import solve


def warmup() -> None:
    solve(np.random.default_rng(0).random((100, 2)), prove=True, seed=0)
