"""The operators of `fastga.ops` in pure NumPy, with the same results."""

from fastga.ops import flip  # `flip` needs no kernel
from fastga.reference.genes import (
    arithmetic,
    decode,
    differential,
    multi_cut,
    one_cut,
    step,
    uniform,
)
from fastga.reference.lengths import tour_lengths
from fastga.reference.permutation import cx, invert, ox, pmx, swap
from fastga.reference.selection import pairing, roulette, top, tournament

__all__ = [
    "arithmetic",
    "cx",
    "decode",
    "differential",
    "flip",
    "invert",
    "multi_cut",
    "one_cut",
    "ox",
    "pairing",
    "pmx",
    "roulette",
    "step",
    "swap",
    "top",
    "tour_lengths",
    "tournament",
    "uniform",
]
