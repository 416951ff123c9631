"""elkai's older functions."""

from numpy.typing import ArrayLike

from fastga.compat.elkai.types import DistanceMatrix


def solve_int_matrix(matrix: ArrayLike, runs: int = 10, skip_end: bool = True) -> list[int]:
    """The cities in order from 0, with the return to 0 unless `skip_end`."""
    tour = DistanceMatrix(matrix).solve_tsp(runs)
    return tour[:-1] if skip_end else tour


solve_float_matrix = solve_int_matrix
