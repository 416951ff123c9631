"""A matrix, as the stand-ins for other solvers take it."""

from typing import Any

from fastga.problem import Problem
from fastga.problem.arrays import as_array


def host_problem(matrix: Any, zeros: str | None = None) -> Problem:
    """A matrix as the hosts read it: square, never condensed or labelled.

    A `Problem` may stand for it, which is how a caller says what a triangle of zeros means.
    """
    if isinstance(matrix, Problem) and matrix.matrix is not None:
        if not matrix.closed or len(matrix.fixed_edges) or matrix.start or matrix.end is not None:
            raise ValueError("a Problem with a start, an end or fixed edges needs fastga.solve")
        return Problem(matrix=matrix.matrix, zeros="free")
    costs = as_array(matrix, "matrix")
    if costs.ndim != 2:
        raise ValueError(f"the matrix must have a row for each city, not the shape {costs.shape}")
    return Problem(matrix=costs, zeros=zeros)
