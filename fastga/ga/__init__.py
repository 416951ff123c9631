"""The general genetic algorithm: search spaces and the one generation loop."""

from fastga.ga.asktell import Optimizer
from fastga.ga.optimize import maximize, minimize
from fastga.ga.result import OptimizeResult
from fastga.ga.spaces import Binary, Integer, Permutation, Real, Space

__all__ = [
    "Binary",
    "Integer",
    "OptimizeResult",
    "Optimizer",
    "Permutation",
    "Real",
    "Space",
    "maximize",
    "minimize",
]
