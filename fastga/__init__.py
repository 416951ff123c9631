"""Fast genetic algorithms and a TSP solver, in Python on Numba.

Each public name is imported when first used, so a program pays only for the parts it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastga import datasets as datasets
    from fastga import io as io
    from fastga import ops as ops
    from fastga import plot as plot
    from fastga import reference as reference
    from fastga.comparison import compare as compare
    from fastga.ga import Binary as Binary
    from fastga.ga import Choice as Choice
    from fastga.ga import Integer as Integer
    from fastga.ga import Optimizer as Optimizer
    from fastga.ga import OptimizeResult as OptimizeResult
    from fastga.ga import ParetoResult as ParetoResult
    from fastga.ga import Permutation as Permutation
    from fastga.ga import Real as Real
    from fastga.ga import maximize as maximize
    from fastga.ga import minimize as minimize
    from fastga.ga import pareto as pareto
    from fastga.io import read as read
    from fastga.problem import Position as Position
    from fastga.problem import Problem as Problem
    from fastga.run import BatchError as BatchError
    from fastga.tsp.batch import solve_many as solve_many
    from fastga.tsp.bounds.bounding import lower_bound as lower_bound
    from fastga.tsp.result import Result as Result
    from fastga.tsp.solve import improve as improve
    from fastga.tsp.solve import solve as solve
    from fastga.vrp import InfeasibleError as InfeasibleError
    from fastga.vrp import RoutingProblem as RoutingProblem
    from fastga.vrp import RoutingResult as RoutingResult
    from fastga.vrp import Vehicle as Vehicle
    from fastga.vrp import solve_vrp as solve_vrp

__version__ = "0.2.0"

_PACKAGES = ("compat", "datasets", "ga", "io", "ops", "plot", "reference", "tsp", "vrp")
_HOMES = {
    "solve": "tsp.solve",
    "improve": "tsp.solve",
    "solve_many": "tsp.batch",
    "lower_bound": "tsp.bounds.bounding",
    "Problem": "problem",
    "Position": "problem",
    "Result": "tsp.result",
    "solve_vrp": "vrp",
    "Vehicle": "vrp",
    "RoutingProblem": "vrp",
    "RoutingResult": "vrp",
    "InfeasibleError": "vrp",
    "read": "io",
    "minimize": "ga",
    "maximize": "ga",
    "pareto": "ga",
    "Optimizer": "ga",
    "ParetoResult": "ga",
    "OptimizeResult": "ga",
    "Real": "ga",
    "Integer": "ga",
    "Binary": "ga",
    "Permutation": "ga",
    "Choice": "ga",
    "compare": "comparison",
    "BatchError": "run",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"fastga.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fastga' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"fastga.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES, "__version__"]
