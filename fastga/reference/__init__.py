"""The operators of `fastga.ops` in pure NumPy, with the same results."""

# ruff: noqa: F401 (it exports the names that `ops` does)
from fastga.ops import __all__, flip  # `flip` needs no kernel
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
