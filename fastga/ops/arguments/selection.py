"""Checks of scores, and of the random choices among them."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.jitable import jitable_check
from fastga.ops.arguments.arrays import (
    BadArgument,
    as_integers,
    as_numbers,
    cast,
    check_within,
    first_outside,
)

_BELOW_ONE = 1 - 2**-53


@jitable_check
def as_costs(fitness: ArrayLike, minimize: bool) -> np.ndarray:
    """Scores as float64 of which the lowest is the best."""
    scores = cast(as_numbers("fitness", fitness), np.float64)
    if scores.ndim != 1 or not scores.size:
        raise BadArgument("fitness must have shape (size,) with size > 0, not {}", scores.shape)
    if np.isnan(scores[0]) and np.isnan(scores).all():
        raise ValueError("every fitness value is NaN")
    return scores if minimize else -scores


@jitable_check
def as_objectives(objectives: ArrayLike) -> np.ndarray:
    """Scores with a row for each individual, as float64 with a row for each objective."""
    scores = as_numbers("objectives", objectives)
    if scores.ndim != 2 or not scores.shape[1]:
        raise BadArgument("objectives must have shape (size, m) with m > 0, not {}", scores.shape)
    values = cast(scores.T, np.float64)
    if first_outside(values, -np.inf, np.inf) >= 0:
        raise ValueError("objectives must not hold NaN")
    return values


@jitable_check
def as_ranks(values: ArrayLike, size: int) -> np.ndarray:
    ranks = as_integers("ranks", values)
    if ranks.shape != (size,):
        raise BadArgument("ranks must have shape ({},), not {}", size, ranks.shape)
    check_within("ranks", ranks, 0, size - 1)
    return cast(ranks, np.int64)


@jitable_check
def as_draws(values: ArrayLike) -> np.ndarray:
    draws = cast(as_numbers("draws", values), np.float64)
    if first_outside(draws, 0.0, _BELOW_ONE) >= 0:
        raise ValueError("draws must be at least 0 and less than 1")
    return draws


@jitable_check
def as_count(k: int, size: int) -> int:
    count = as_integers("k", k)
    check_within("k", count, 0, size)
    return int(count.item())


@jitable_check
def as_entrants(values: ArrayLike, size: int) -> np.ndarray:
    entrants = as_integers("entrants", values)
    if entrants.ndim != 2 or not entrants.shape[1]:
        raise BadArgument("entrants must have a row for each contest, not shape {}", entrants.shape)
    check_within("entrants", entrants, 0, size - 1)
    return cast(entrants, np.int64)
