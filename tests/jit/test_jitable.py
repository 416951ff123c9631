"""The gene operators and selections, whose checks serve Python and compiled callers alike."""

import re

import numpy as np
import pytest
from numba import njit

from fastga import ops

RNG = np.random.default_rng(0)
CUTS = np.sort(RNG.integers(9, size=(5, 2)))


@njit
def vary(x, y, cuts, shares, bounds):
    a, b = ops.one_cut(x, y, cuts[:, 0].copy())
    a, b = ops.multi_cut(a, b, cuts)
    bits = ops.flip(a > b, x > 0.5)
    a, b = ops.uniform(a, b, bits)
    a, b = ops.arithmetic(a, b, shares)
    a = ops.step(a, cuts[:, 1].copy(), shares, bounds)
    return ops.differential(a, b, x, y, shares, bits, bounds), ops.decode(bits, bounds)


@njit
def choose(scores, entrants):
    spun, best = ops.roulette(scores, scores, minimize=True), ops.top(scores, 3)
    return ops.pairing(scores), spun, best, ops.tournament(scores, entrants)


X, Y = RNG.random((2, 5, 9))
SHARES, BOUNDS = RNG.random(5), np.array([(0.0, 1.0)] * 9)


@pytest.mark.parametrize(
    ("function", "arguments"), [(vary, (X, Y, CUTS, SHARES, BOUNDS)), (choose, (SHARES, CUTS % 5))]
)
def test_gene_operators_and_selections(function, arguments):
    for found, expected in zip(function(*arguments), function.py_func(*arguments), strict=True):
        np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (vary, (X, Y[:4], CUTS, SHARES, BOUNDS)),
        (vary, (X, Y, CUTS + 9, SHARES, BOUNDS)),
        (vary, (X, Y, CUTS, SHARES * np.nan, BOUNDS)),
        (vary, (X, Y, CUTS, SHARES, BOUNDS / 2)),
        (vary, (X, Y, CUTS, SHARES, BOUNDS[:8])),
        (vary, (X, Y, CUTS, SHARES, -BOUNDS)),
        (choose, (SHARES + 1, CUTS % 5)),
        (choose, (SHARES[:2], CUTS % 2)),
        (choose, (SHARES, CUTS + 5)),
    ],
)
def test_they_refuse_bad_values_in_the_same_words(function, arguments):
    with pytest.raises(ValueError) as plain:
        function.py_func(*arguments)
    with pytest.raises(ValueError, match=re.escape(str(plain.value))):
        function(*arguments)
