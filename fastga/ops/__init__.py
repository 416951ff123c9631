"""Compiled operators over whole populations."""

from fastga.ops.lengths import tour_lengths
from fastga.ops.permutation import cx, invert, ox, pmx, swap

__all__ = ["cx", "invert", "ox", "pmx", "swap", "tour_lengths"]
