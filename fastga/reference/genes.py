"""The operators on bits, integers and reals in pure NumPy."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.ops.arguments import genes as args
from fastga.ops.arguments.arrays import cast
from fastga.ops.arguments.bounds import as_bounds, bits_per_variable

type Children = tuple[np.ndarray, np.ndarray]


def uniform(a: ArrayLike, b: ArrayLike, mask: ArrayLike) -> Children:
    """See `fastga.ops.uniform`."""
    x, y = args.as_alike(a, b)
    exchanged = args.as_mask(mask, x).reshape(x.shape)
    return np.where(exchanged, y, x), np.where(exchanged, x, y)


def multi_cut(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Children:
    """See `fastga.ops.multi_cut`."""
    x, y = args.as_alike(a, b)
    places = args.as_cuts(cuts, x)
    turns = np.zeros((len(places), x.shape[-1] + 1), bool)
    np.logical_xor.at(turns, (np.arange(len(places))[:, None], places), True)
    return uniform(x, y, np.logical_xor.accumulate(turns[:, :-1], axis=1).reshape(x.shape))


def one_cut(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Children:
    """See `fastga.ops.one_cut`."""
    return multi_cut(a, b, args.as_column(cuts))


def arithmetic(a: ArrayLike, b: ArrayLike, weights: ArrayLike) -> Children:
    """See `fastga.ops.arithmetic`."""
    x, y = (cast(parent, np.float64) for parent in args.as_alike(a, b))
    w = args.as_each("weights", weights, x, 0.0, 1.0).reshape(*x.shape[:-1], 1)
    low, high = np.minimum(x, y), np.maximum(x, y)
    return (w * x + (1 - w) * y).clip(low, high), (w * y + (1 - w) * x).clip(low, high)


def stepped(
    rows: np.ndarray, sites: np.ndarray, moves: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """`step` for checked arguments. It changes `rows` and returns it."""
    each, (low, high) = np.arange(len(rows)), bounds[:, sites]
    change = moves * (high - low)
    if rows.dtype == np.int64:
        change = np.where(change > 0, np.ceil(change), np.floor(change))
    rows[each, sites] = (rows[each, sites] + change).clip(low, high)
    return rows


def step(x: ArrayLike, sites: ArrayLike, moves: ArrayLike, bounds: ArrayLike) -> np.ndarray:
    """See `fastga.ops.step`."""
    old, limits = args.as_bounded(x, bounds)
    new = old.copy()
    stepped(
        np.atleast_2d(new),
        args.as_sites(sites, old),
        args.as_each("moves", moves, new, -1.0, 1.0),
        limits,
    )
    return new


def _combine(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights @ rows`, summed in the kernels' order, which BLAS would not keep."""
    return (weights[..., None] * rows).cumsum(axis=-2)[..., -1, :]


def differential(
    x: ArrayLike,
    leaders: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    scales: ArrayLike,
    mask: ArrayLike,
    bounds: ArrayLike,
    basis: ArrayLike | None = None,
) -> np.ndarray:
    """See `fastga.ops.differential`."""
    old, best, p, q, limits = args.as_four_bounded(x, leaders, a, b, bounds)
    kept = args.as_mask(mask, old)
    move = args.as_each("scales", scales, old, 0.0, 2.0)[:, None] * ((best - old) + (p - q))
    axes = args.as_basis(basis, limits.shape[1])
    if axes.size:
        span = limits[1] - limits[0]
        relative = np.divide(move, span, out=np.zeros_like(move), where=span > 0)
        move = _combine(axes[0], np.where(kept, _combine(axes[1], relative), 0.0)) * span
    else:
        move = np.where(kept, move, 0.0)
    value = old + move.reshape(old.shape)
    inside = value.clip(*limits)
    value = np.where(value == inside, value, 0.5 * (old + inside))
    return np.rint(value).astype(np.int64) if old.dtype == np.int64 else value


def decoded(codes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """`decode` for checked arguments."""
    bits, (low, high) = bits_per_variable(codes, bounds), bounds
    levels = codes.reshape(*codes.shape[:-1], len(low), bits) @ (1 << np.arange(bits)[::-1])
    largest = (1 << bits) - 1
    between = (low + (high - low) * (levels / largest)).clip(low, high)
    return np.where(levels == largest, high, between)


def decode(bits: ArrayLike, bounds: ArrayLike) -> np.ndarray:
    """See `fastga.ops.decode`."""
    return decoded(args.as_bits("bits", bits), as_bounds(bounds, False))
