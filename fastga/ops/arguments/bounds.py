"""Checks of bounds, and of genomes against them."""

from numbers import Real
from typing import Any

import numpy as np

from fastga.jit.jitable import compiles, jitable_check
from fastga.ops.arguments.arrays import BadArgument, as_numbers, cast, first_outside, rows

MAX_BITS = 52  # codes and whole genes stay exact as floats
MAX_WHOLE = 2.0**MAX_BITS
MAX_REAL = 1e300  # sums of a few ranges stay finite

_SHAPE = "bounds must hold a (low, high) pair for each variable, as in [(0, 1)]"
_FAULT = "the bounds of variable {} must be {}, not ({}, {})"
_RANGE = "the bounds of variable {} must be finite numbers within ±{:.3g}, not ({}, {})"


def _as_pairs(bounds: Any) -> np.ndarray:
    """The user's pairs as numbers of shape (n, 2)."""
    if hasattr(bounds, "lb"):  # scipy.optimize.Bounds
        bounds = np.column_stack([bounds.lb, bounds.ub])
    try:
        pairs = np.asarray(list(bounds) if isinstance(bounds, zip) else bounds)
    except ValueError:  # rows of different lengths
        raise ValueError(_SHAPE) from None
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(_SHAPE)
    if pairs.dtype.kind not in "biuf":
        for i, pair in enumerate(np.array(bounds, object).reshape(-1, 2)):
            if not all(isinstance(end, Real) for end in pair):
                raise BadArgument(_FAULT, i, "finite numbers", *map(repr, pair))
    return pairs


@compiles(_as_pairs)
def _compiled_as_pairs(bounds: Any) -> Any:
    return lambda bounds: as_numbers("bounds", bounds)


@jitable_check
def as_bounds(bounds: Any, integers: bool) -> np.ndarray:
    """The lower and the upper bounds, as the two rows of a float64 array."""
    pairs = cast(_as_pairs(bounds), np.float64)
    if pairs.shape[1] != 2 or not len(pairs):
        raise ValueError(_SHAPE)
    limit, limits = MAX_WHOLE if integers else MAX_REAL, cast(pairs.T, np.float64)
    low, high = limits[0], limits[1]
    i = first_outside(pairs, -limit, limit) // 2
    if i >= 0:
        raise BadArgument(_RANGE, i, limit, low[i], high[i])
    i = first_outside(pairs - np.floor(pairs), 0.0, 0.0) // 2 if integers else -1
    if i >= 0:
        raise BadArgument(_FAULT, i, "whole numbers", low[i], high[i])
    i = first_outside(low, low, high)
    if i >= 0:
        raise BadArgument(_FAULT, i, "in order, the lower first", low[i], high[i])
    return limits


@jitable_check
def check_inside(name: str, x: np.ndarray, bounds: np.ndarray) -> None:
    n = bounds.shape[1]
    if x.shape[-1] != n:
        raise ValueError(_SHAPE)
    at = first_outside(x, bounds[0], bounds[1])
    if at >= 0:
        row, i = at // n, at % n
        message = "variable {} is {} in row {} of {}, outside its bounds ({:g}, {:g})"
        raise BadArgument(message, i, rows(x)[row, i], row, name, bounds[0, i], bounds[1, i])


@jitable_check
def bits_per_variable(codes: np.ndarray, bounds: np.ndarray) -> int:
    genes, n = codes.shape[-1], bounds.shape[1]
    if genes % n:
        raise BadArgument("{} bits do not split among {} variables", genes, n)
    if genes // n > MAX_BITS:
        raise BadArgument("bits per variable must be from 1 to {}, not {}", MAX_BITS, genes // n)
    return genes // n
