"""Compiled operators over whole populations."""

from fastga.ops.fronts import crowding_distance, nondominated_sort
from fastga.ops.genes import (
    arithmetic,
    decode,
    differential,
    flip,
    multi_cut,
    one_cut,
    step,
    uniform,
)
from fastga.ops.lengths import tour_lengths
from fastga.ops.permutation import cx, invert, ox, pmx, swap
from fastga.ops.selection import pairing, roulette, top, tournament

__all__ = [
    "arithmetic",
    "crowding_distance",
    "cx",
    "decode",
    "differential",
    "flip",
    "invert",
    "multi_cut",
    "nondominated_sort",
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
