"""The operators of `fastga.ops` in pure NumPy, with the same results."""

from fastga.reference.lengths import tour_lengths
from fastga.reference.permutation import cx, invert, ox, pmx, swap

__all__ = ["cx", "invert", "ox", "pmx", "swap", "tour_lengths"]
