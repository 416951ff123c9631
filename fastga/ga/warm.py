"""Calls that reach the optimisers' kernels, to compile them ahead of time."""

import numpy as np

from fastga.ga.methods import HYBRID_BY_DEFAULT
from fastga.ga.optimize import minimize, pareto
from fastga.ga.spaces import Binary, Integer, Permutation, Real

BOUNDS = [(0, 9)] * 100
SPACES = Real(BOUNDS), Real(BOUNDS, bits=2), Integer(BOUNDS), Binary(100), Permutation(100)


def genetic() -> None:
    for space in SPACES:
        for crossover in space.crossovers:
            minimize(np.sum, space, generations=2, population=4, crossover=crossover, seed=0)


def defaults() -> None:
    for space in (Real(BOUNDS[: HYBRID_BY_DEFAULT[0]]), *SPACES):
        minimize(np.sum, space, generations=2, seed=0)


def designs() -> None:
    minimize(len, {"x": Integer(BOUNDS), "y": Real(BOUNDS)}, generations=2, seed=0)
    for space in SPACES:
        minimize(np.sum, space, constraints=np.ptp, generations=2, seed=0)
        for method in ("nsga2", "nsga3"):
            pareto(lambda x: x[:2], space, method=method, generations=2, seed=0)
