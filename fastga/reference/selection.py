"""Selection in pure NumPy."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.ops.arguments.selection import as_costs, as_count, as_draws, as_entrants
from fastga.ops.selection_rules import HUGE, LARGEST, SHRINK, WORST_SHARE


def sort_key(costs: np.ndarray) -> np.ndarray:
    """The costs in a form that `<` can rank: infinity comes last but for NaN."""
    return np.where(np.isnan(costs), np.inf, np.minimum(costs, LARGEST))


def _in_order(keys: np.ndarray) -> np.ndarray:
    """A stable argsort. The default sort is several times quicker, and will do without ties."""
    order = keys.argsort()
    ranked = keys.take(order)
    return keys.argsort(kind="stable") if (ranked[1:] == ranked[:-1]).any() else order


def _best(costs: np.ndarray, count: int) -> np.ndarray:
    keys = sort_key(costs)
    limit = np.partition(keys, count - 1)[count - 1] if 0 < count <= len(keys) else np.inf
    contenders = np.flatnonzero(keys <= limit)
    return contenders[_in_order(keys[contenders])[:count]]


def mark_best(costs: np.ndarray, count: int) -> np.ndarray:
    marks = np.zeros(len(costs), bool)
    marks[_best(costs, count)] = True
    return marks


def _shares(costs: np.ndarray, maximizing: bool) -> np.ndarray:
    finite = np.isfinite(costs)
    if np.isneginf(costs).any():
        return np.isneginf(costs)
    if not finite.any():
        return ~finite
    scaled = costs * (SHRINK if abs(costs[finite]).max() > HUGE else 1.0)
    low, high = scaled[finite].min(), scaled[finite].max()
    if low == high:
        return finite
    if maximizing and high <= 0:
        return np.where(finite, -scaled, 0.0)
    return np.where(finite, (high - scaled) + WORST_SHARE * (high - low), 0.0)


def spin(costs: np.ndarray, maximizing: bool, draws: np.ndarray) -> np.ndarray:
    """`roulette` for checked arguments."""
    wheel = _shares(costs, maximizing).cumsum(dtype=np.float64)
    return (wheel / wheel[-1]).searchsorted(draws, "right")


def contest(costs: np.ndarray, entrants: np.ndarray) -> np.ndarray:
    """`tournament` for checked arguments."""
    return entrants[np.arange(len(entrants)), sort_key(costs)[entrants].argmin(axis=1)]


def pairing(draws: ArrayLike) -> np.ndarray:
    """See `fastga.ops.pairing`."""
    return _in_order(as_draws(draws).ravel())


def roulette(fitness: ArrayLike, draws: ArrayLike, minimize: bool = False) -> np.ndarray:
    """See `fastga.ops.roulette`."""
    return spin(as_costs(fitness, minimize), not minimize, as_draws(draws))


def top(fitness: ArrayLike, k: int, minimize: bool = False) -> np.ndarray:
    """See `fastga.ops.top`."""
    costs = as_costs(fitness, minimize)
    return _best(costs, as_count(k, len(costs)))


def tournament(fitness: ArrayLike, entrants: ArrayLike, minimize: bool = False) -> np.ndarray:
    """See `fastga.ops.tournament`."""
    costs = as_costs(fitness, minimize)
    return contest(costs, as_entrants(entrants, len(costs)))
