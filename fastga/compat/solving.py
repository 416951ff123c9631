"""`fastga.Problem` and `fastga.solve`, as the stand-ins for other solvers need them."""

from typing import Any

import fastga
from fastga.problem import Problem
from fastga.problem.arrays import as_array


def host_problem(matrix: Any) -> Problem:
    """A matrix as the hosts read it: square, never condensed or labelled, with 0 as a cost."""
    costs = as_array(matrix, "matrix")
    if costs.ndim != 2:
        raise ValueError(f"the matrix must have a row for each city, not the shape {costs.shape}")
    return Problem(matrix=costs, zeros="free")


def finished(source: Any = None, **options: Any) -> Any:
    """These callers cannot see `stop_reason`, so Ctrl-C stops their program too."""
    result = fastga.solve(source, **options)
    if result.stop_reason == "interrupted":
        raise KeyboardInterrupt
    return result
