"""Checks of genomes, and of the random choices that go with them."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.jitable import jitable_check
from fastga.ops.arguments.arrays import (
    BadArgument,
    as_integers,
    as_numbers,
    cast,
    check_rows,
    check_within,
    common_type,
    first_outside,
    is_whole,
    rows,
    wide_type,
)
from fastga.ops.arguments.bounds import as_bounds, check_inside
from fastga.ops.permutation_rows import Pair


@jitable_check
def as_genomes(name: str, values: ArrayLike) -> np.ndarray:
    """One genome or a population, C-contiguous. Floats become float64; integers keep their type."""
    array = as_numbers(name, values)
    check_rows(name, array)
    return cast(array, common_type(array))


@jitable_check
def _check_shape(name: str, array: np.ndarray, shape: tuple[int, ...]) -> None:
    if array.shape != shape:
        raise BadArgument("{} must have shape {}, not {}", name, shape, array.shape)


@jitable_check
def as_alike(a: ArrayLike, b: ArrayLike) -> Pair:
    """Two populations of one shape, in their common type."""
    x, y = as_genomes("a", a), as_genomes("b", b)
    if x.shape != y.shape:
        raise BadArgument("a and b must have the same shape, not {} and {}", x.shape, y.shape)
    dtype = common_type(x, y)
    return cast(x, dtype), cast(y, dtype)


@jitable_check
def as_bits(name: str, values: ArrayLike) -> np.ndarray:
    """Zeros and ones, as uint8."""
    array = as_genomes(name, values)
    i = first_outside(array, 0, 1)
    if i < 0 and not is_whole(array):
        i = first_outside(array * (1.0 - array), 0, 0)
    if i >= 0:
        raise BadArgument("{} must hold only 0 and 1, not {}", name, array.flat[i])
    return cast(array, np.uint8)


@jitable_check
def as_mask(values: ArrayLike, genomes: np.ndarray) -> np.ndarray:
    """A bit for each gene, with a row for each genome."""
    mask = as_bits("mask", values)
    _check_shape("mask", mask, genomes.shape)
    return rows(mask)


@jitable_check
def as_each(
    name: str, values: ArrayLike, genomes: np.ndarray, low: float, high: float
) -> np.ndarray:
    """One float in [low, high] for each genome."""
    array = as_numbers(name, values)
    _check_shape(name, array, genomes.shape[:-1])
    check_within(name, array, low, high)
    return cast(array, np.float64).reshape(array.size)


@jitable_check
def as_sites(values: ArrayLike, genomes: np.ndarray) -> np.ndarray:
    """One position in each genome."""
    sites = as_integers("sites", values)
    _check_shape("sites", sites, genomes.shape[:-1])
    check_within("sites", sites, 0, genomes.shape[-1] - 1)
    return cast(sites, np.int64).reshape(sites.size)


@jitable_check
def as_column(values: ArrayLike) -> np.ndarray:
    """One cut for each genome, in the form of several."""
    cuts = cast(as_integers("cuts", values), np.int64)
    return cuts.reshape(cuts.shape + (1,))  # noqa: RUF005 (Numba cannot unpack into a tuple)


@jitable_check
def as_cuts(values: ArrayLike, genomes: np.ndarray) -> np.ndarray:
    """Any number of cuts for each genome, with shape (size, count)."""
    cuts = as_integers("cuts", values)
    if cuts.ndim != genomes.ndim or cuts.shape[:-1] != genomes.shape[:-1]:
        raise BadArgument("cuts must have a row for each genome, not shape {}", cuts.shape)
    check_within("cuts", cuts, 0, genomes.shape[-1])
    return cast(cuts, np.int64).reshape(len(rows(genomes)), cuts.shape[-1])


@jitable_check
def as_bounded(x: ArrayLike, bounds: ArrayLike) -> Pair:
    """A population inside its bounds, as int64 or float64, and the bounds."""
    genomes = as_genomes("x", x)
    limits = as_bounds(bounds, is_whole(genomes))
    check_inside("x", genomes, limits)
    return cast(genomes, wide_type(genomes)), limits


@jitable_check
def as_four_bounded(
    x: ArrayLike, leaders: ArrayLike, a: ArrayLike, b: ArrayLike, bounds: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """As `as_bounded`, for four populations of one shape. They are int64 only if all can be."""
    old, best, (p, q) = as_genomes("x", x), as_genomes("leaders", leaders), as_alike(a, b)
    _check_shape("leaders", best, old.shape)
    _check_shape("a", p, old.shape)
    limits = as_bounds(bounds, is_whole(old) and is_whole(best) and is_whole(p))
    check_inside("x", old, limits)
    check_inside("leaders", best, limits)
    check_inside("a", p, limits)
    check_inside("b", q, limits)
    dtype = wide_type(old, best, p)
    return cast(old, dtype), cast(best, dtype), cast(p, dtype), cast(q, dtype), limits


@jitable_check
def as_basis(values: ArrayLike | None, n: int) -> np.ndarray:
    """Orthonormal axes as rows, stacked with their transpose; empty for the variables' own axes."""
    if values is None:
        return np.empty((2, 0, 0))
    basis = cast(as_numbers("basis", values), np.float64)
    if basis.shape != (n, n) or first_outside(basis @ basis.T - np.eye(n), -1e-5, 1e-5) >= 0:
        raise BadArgument("basis must be an orthonormal matrix of shape {}", (n, n))
    return np.concatenate((basis, cast(basis.T, np.float64))).reshape(2, n, n)
