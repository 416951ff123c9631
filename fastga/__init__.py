"""Fast genetic algorithms and a TSP solver, in Python on Numba.

The imports are lazy, so a program pays only for the parts that it uses.
"""

lazy from fastga import compat, datasets, ga, io, ops, plot, reference, tsp, vrp  # noqa: F401
lazy from fastga.comparison import compare
lazy from fastga.ga import (
    Binary,
    Choice,
    Integer,
    Optimizer,
    OptimizeResult,
    ParetoResult,
    Permutation,
    Real,
    maximize,
    minimize,
    pareto,
)
lazy from fastga.io import read
lazy from fastga.problem import Position, Problem
lazy from fastga.run import BatchError
lazy from fastga.tsp.batch import solve_many
lazy from fastga.tsp.bounds.bounding import lower_bound
lazy from fastga.tsp.result import Result
lazy from fastga.tsp.solve import improve, solve
lazy from fastga.vrp import InfeasibleError, RoutingProblem, RoutingResult, Vehicle, solve_vrp

__version__ = "0.2.0"

__all__ = [
    "BatchError",
    "Binary",
    "Choice",
    "InfeasibleError",
    "Integer",
    "OptimizeResult",
    "Optimizer",
    "ParetoResult",
    "Permutation",
    "Position",
    "Problem",
    "Real",
    "Result",
    "RoutingProblem",
    "RoutingResult",
    "Vehicle",
    "compare",
    "improve",
    "lower_bound",
    "maximize",
    "minimize",
    "pareto",
    "read",
    "solve",
    "solve_many",
    "solve_vrp",
]
