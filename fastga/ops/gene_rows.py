"""The operators on one row of bits, integers or reals, for compiled callers. None validates.

Only exactly rounded arithmetic is used, in a fixed order, so NumPy can match it to the bit.
"""

import numpy as np

from fastga.jit import helper, inline
from fastga.ops.permutation_rows import copy_row

FEW_CUTS = 8  # up to so many, exchanging the tails at each is quicker than making a mask


@inline
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@inline
def uniform_rows(
    a: np.ndarray, b: np.ndarray, mask: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    for i in range(len(a)):
        x, y = a[i], b[i]
        first[i] = y if mask[i] else x
        second[i] = x if mask[i] else y


@inline
def cut_rows(
    a: np.ndarray,
    b: np.ndarray,
    cuts: np.ndarray,
    turns: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> None:
    """Change parent before each position in `cuts`. `turns` is room for one more than the genes."""
    n = len(a)
    if len(cuts) <= FEW_CUTS:
        copy_row(a, first)
        copy_row(b, second)
        for cut in cuts:
            x, y = first[cut:], second[cut:]
            for i in range(len(x)):
                x[i], y[i] = y[i], x[i]
        return
    for i in range(n + 1):
        turns[i] = 0
    for cut in cuts:
        turns[cut] ^= 1
    side = 0
    for i in range(n):
        side ^= turns[i]
        turns[i] = side
    uniform_rows(a, b, turns, first, second)


@inline
def arithmetic_rows(
    a: np.ndarray, b: np.ndarray, weight: float, first: np.ndarray, second: np.ndarray
) -> None:
    for i in range(len(a)):
        x, y = a[i], b[i]
        low, high = (x, y) if x < y else (y, x)  # rounding must not carry a gene past its bounds
        first[i] = clip(weight * x + (1 - weight) * y, low, high)
        second[i] = clip(weight * y + (1 - weight) * x, low, high)


@inline
def step_gene(x: np.ndarray, site: int, move: float, bounds: np.ndarray, integers: bool) -> None:
    """Move one gene by a fraction of its range, in place."""
    low, high = bounds[0, site], bounds[1, site]
    change = move * (high - low)
    if integers:
        change = np.ceil(change) if change > 0 else np.floor(change)
    x[site] = clip(x[site] + change, low, high)


@inline
def decode_row(code: np.ndarray, bounds: np.ndarray, x: np.ndarray) -> None:
    bits = len(code) // len(x)
    largest = (1 << bits) - 1
    for i in range(len(x)):
        level = 0
        for bit in code[i * bits : (i + 1) * bits]:
            level = 2 * level + int(bit)
        low, high = bounds[0, i], bounds[1, i]
        x[i] = high if level == largest else clip(low + (high - low) * (level / largest), low, high)


@helper
def combine(rows: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """`weights @ rows`, summed from the first row to the last."""
    for j in range(len(out)):
        out[j] = 0.0
    rest = len(weights) & ~3
    for i in range(0, rest, 4):  # four rows at a time, as these loops are short
        p, q, r, s = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        a, b, c, d = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        for j in range(len(out)):
            out[j] = out[j] + p * a[j] + q * b[j] + r * c[j] + s * d[j]
    for i in range(rest, len(weights)):
        weight, row = weights[i], rows[i]
        for j in range(len(out)):
            out[j] += weight * row[j]


@inline
def difference_row(
    x: np.ndarray, leader: np.ndarray, a: np.ndarray, b: np.ndarray, scale: float, move: np.ndarray
) -> None:
    for i in range(len(x)):
        move[i] = scale * ((leader[i] - x[i]) + (a[i] - b[i]))


@inline
def mask_row(move: np.ndarray, mask: np.ndarray) -> None:
    for i in range(len(move)):
        move[i] = move[i] if mask[i] else 0.0


@inline
def mask_row_along(
    move: np.ndarray, mask: np.ndarray, basis: np.ndarray, bounds: np.ndarray, rotated: np.ndarray
) -> None:
    """Keep the parts of `move` along the masked axes, with each variable measured in its range."""
    for i in range(len(move)):
        span = bounds[1, i] - bounds[0, i]
        move[i] = move[i] / span if span > 0 else 0.0
    combine(basis[1], move, rotated)
    mask_row(rotated, mask)
    combine(basis[0], rotated, move)
    for i in range(len(move)):
        move[i] *= bounds[1, i] - bounds[0, i]


@inline
def move_row(
    x: np.ndarray, move: np.ndarray, bounds: np.ndarray, integers: bool, child: np.ndarray
) -> None:
    """`x + move`, but only half way to a bound that this would cross. Overwrites `move`."""
    for i in range(len(x)):
        value = x[i] + move[i]
        inside = clip(value, bounds[0, i], bounds[1, i])
        move[i] = value if value == inside else 0.5 * (x[i] + inside)
    if integers:
        for i in range(len(x)):
            move[i] = np.rint(move[i])
    copy_row(move, child)
