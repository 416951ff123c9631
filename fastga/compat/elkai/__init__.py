"""A stand-in for elkai 2.0: `from fastga.compat import elkai`. Floats are never rounded."""

from fastga.compat.elkai import utils
from fastga.compat.elkai.deprecated import solve_float_matrix, solve_int_matrix
from fastga.compat.elkai.types import Coordinates2D, DistanceMatrix

__all__ = ["Coordinates2D", "DistanceMatrix", "solve_float_matrix", "solve_int_matrix", "utils"]
