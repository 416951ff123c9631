"""Crossovers and mutations of bits, integers and reals, over whole populations.

Each takes one genome of shape (n,) or a population of shape (size, n), with the random choices for
each genome, and returns new arrays. `bounds` holds a (low, high) pair for each variable.
"""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit import kernel
from fastga.jit.jitable import jitable
from fastga.ops import gene_rows
from fastga.ops.arguments import genes as args
from fastga.ops.arguments.arrays import cast, is_whole, rows
from fastga.ops.arguments.bounds import as_bounds, bits_per_variable
from fastga.ops.permutation_rows import Pair


@kernel
def _cut_all(
    a: np.ndarray,
    b: np.ndarray,
    cuts: np.ndarray,
    turns: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> None:
    for row in range(len(a)):
        gene_rows.cut_rows(a[row], b[row], cuts[row], turns, first[row], second[row])


@jitable
def multi_cut(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """Children that change parent before each position in their row of `cuts`.

    >>> multi_cut([0, 0, 0, 0], [1, 1, 1, 1], (1, 3))[0].tolist()
    [0, 1, 1, 0]
    """
    x, y = args.as_alike(a, b)
    first, second, turns = np.empty_like(x), np.empty_like(x), np.empty(x.shape[-1] + 1, np.uint8)
    _cut_all(rows(x), rows(y), args.as_cuts(cuts, x), turns, rows(first), rows(second))
    return first, second


@jitable
def one_cut(a: ArrayLike, b: ArrayLike, cuts: ArrayLike) -> Pair:
    """The first child takes a's genes before its cut and b's from there on; the second, the rest.

    >>> one_cut([0, 0, 0, 0], [1, 1, 1, 1], 1)[0].tolist()
    [0, 1, 1, 1]
    """
    return multi_cut(a, b, args.as_column(cuts))


@kernel
def _uniform_all(
    a: np.ndarray, b: np.ndarray, mask: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    for row in range(len(a)):
        gene_rows.uniform_rows(a[row], b[row], mask[row], first[row], second[row])


@jitable
def uniform(a: ArrayLike, b: ArrayLike, mask: ArrayLike) -> Pair:
    """Exchange the genes where `mask` is set.

    >>> uniform([1, 2, 3], [4, 5, 6], [True, False, True])[0].tolist()
    [4, 2, 6]
    """
    x, y = args.as_alike(a, b)
    first, second = np.empty_like(x), np.empty_like(x)
    _uniform_all(rows(x), rows(y), args.as_mask(mask, x), rows(first), rows(second))
    return first, second


@kernel
def _arithmetic_all(
    a: np.ndarray, b: np.ndarray, weights: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    for row in range(len(a)):
        gene_rows.arithmetic_rows(a[row], b[row], weights[row], first[row], second[row])


@jitable
def arithmetic(a: ArrayLike, b: ArrayLike, weights: ArrayLike) -> Pair:
    """The weighted means w·a + (1 − w)·b and w·b + (1 − w)·a.

    >>> arithmetic([0.0, 4.0], [4.0, 8.0], 0.75)[0].tolist()
    [1.0, 5.0]
    """
    p, q = args.as_alike(a, b)
    x, y = cast(p, np.float64), cast(q, np.float64)
    first, second = np.empty_like(x), np.empty_like(x)
    shares = args.as_each("weights", weights, x, 0.0, 1.0)
    _arithmetic_all(rows(x), rows(y), shares, rows(first), rows(second))
    return first, second


@jitable
def flip(bits: ArrayLike, mask: ArrayLike) -> np.ndarray:
    """Flip the bits where `mask` is set. The result is uint8.

    >>> flip([0, 1, 1], [True, True, False]).tolist()
    [1, 0, 1]
    """
    old = args.as_bits("bits", bits)
    return old ^ args.as_mask(mask, old).reshape(old.shape)


@kernel
def _step_all(
    x: np.ndarray, sites: np.ndarray, moves: np.ndarray, bounds: np.ndarray, integers: bool
) -> None:
    for row in range(len(x)):
        gene_rows.step_gene(x[row], sites[row], moves[row], bounds, integers)


@jitable
def step(x: ArrayLike, sites: ArrayLike, moves: ArrayLike, bounds: ArrayLike) -> np.ndarray:
    """Move one variable of each genome by a fraction of its range, clipped to its bounds.

    Integer genomes round the step away from zero.

    >>> step([1.0, 1.0], 1, 0.25, [(0, 2), (0, 10)]).tolist()
    [1.0, 3.5]
    """
    old, limits = args.as_bounded(x, bounds)
    new, where = old.copy(), args.as_sites(sites, old)
    fractions = args.as_each("moves", moves, new, -1.0, 1.0)
    _step_all(rows(new), where, fractions, limits, is_whole(new))
    return new


@kernel
def _differential_all(
    parents: tuple[np.ndarray, ...],
    mask: np.ndarray,
    scales: np.ndarray,
    bounds: np.ndarray,
    basis: np.ndarray,
    integers: bool,
    scratch: np.ndarray,
    children: np.ndarray,
) -> None:
    x, leaders, a, b = parents
    move, rotated = scratch[0], scratch[1]
    for row in range(len(x)):
        gene_rows.difference_row(x[row], leaders[row], a[row], b[row], scales[row], move)
        if basis.size:
            gene_rows.mask_row_along(move, mask[row], basis, bounds, rotated)
        else:
            gene_rows.mask_row(move, mask[row])
        gene_rows.move_row(x[row], move, bounds, integers, children[row])


@jitable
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
    """Move x by scale·(leader − x + a − b) along the axes where `mask` is set.

    This is current-to-pbest with binomial crossover (Zhang and Sanderson 2009). The axes are the
    variables, or the rows of an orthonormal `basis` with each variable measured in its range (Guo
    and Yang 2015). A move past a bound stops half way to it. Integer genomes are rounded.

    >>> differential([1.0, 1.0], [3, 3], [2, 2], [1, 1], 0.5, [1, 0], [(0, 5), (0, 5)]).tolist()
    [2.5, 1.0]
    """
    old, best, p, q, limits = args.as_four_bounded(x, leaders, a, b, bounds)
    new, n = np.empty_like(old), limits.shape[1]
    kept, sizes = args.as_mask(mask, old), args.as_each("scales", scales, old, 0.0, 2.0)
    parents, axes = (rows(old), rows(best), rows(p), rows(q)), args.as_basis(basis, n)
    _differential_all(
        parents, kept, sizes, limits, axes, is_whole(old), np.empty((2, n)), rows(new)
    )
    return new


@kernel
def decode_into(codes: np.ndarray, bounds: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(codes)):
        gene_rows.decode_row(codes[row], bounds, out[row])


@jitable
def decode(bits: ArrayLike, bounds: ArrayLike) -> np.ndarray:
    """Binary-coded reals, most significant bit first: all zeros is `low` and all ones is `high`.

    >>> decode([1, 0, 1, 1], [(0, 3), (0, 1)]).tolist()
    [2.0, 1.0]
    """
    codes, limits = args.as_bits("bits", bits), as_bounds(bounds, False)
    bits_per_variable(codes, limits)
    out = np.empty(codes.shape[:-1] + limits.shape[1:])
    decode_into(rows(codes), limits, rows(out))
    return out
