"""The general genetic algorithm: search spaces and the one generation loop."""

from fastga.ga.asktell import Optimizer
from fastga.ga.mixed import Choice
from fastga.ga.optimize import maximize, minimize, pareto
from fastga.ga.result import OptimizeResult, ParetoResult
from fastga.ga.spaces import Binary, Integer, Permutation, Real, Space

__all__ = [
    "Binary",
    "Choice",
    "Integer",
    "OptimizeResult",
    "Optimizer",
    "ParetoResult",
    "Permutation",
    "Real",
    "Space",
    "maximize",
    "minimize",
    "pareto",
]
