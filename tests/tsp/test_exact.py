"""A tour that is called optimal is so in exact arithmetic on the user's own costs."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastga
from benchmarks.tsp.matrix_solvers import optimum
from tests.tsp.oracles import brute_force, length_of, route_along

SIZES = [0.1, 1, 2, 3, 1e12, 1e12 + 1, 2.0**60, 1e30, -1e30, 1e300, 5e-324, np.inf]


def test_a_large_cost_is_told_from_a_huge_one():
    p, m = 1e12, 1e30
    result = fastga.solve(matrix=[[0, p, 1, 1], [p, 0, 1, 1], [p, 1, 0, m], [m, 1, 1, 0]])
    assert (result.length, result.stop_reason) == (1_000_000_000_003, "optimal")


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.integers(3, 6), st.booleans(), st.booleans())
def test_costs_of_any_magnitudes(seed, n, symmetric, closed):
    rng = np.random.default_rng(seed)
    matrix = rng.choice(rng.choice(SIZES, 4), (n, n))
    matrix = np.maximum(matrix, matrix.T) if symmetric else matrix
    tour = rng.permutation(n)
    matrix[tour, np.roll(tour, 1)] = matrix[np.roll(tour, 1), tour] = rng.choice(SIZES[:-1], n)
    route = route_along(tour, rng, closed, *rng.integers(2, size=3))
    exact = [[Fraction(cost) if cost < np.inf else 10**400 for cost in row] for row in matrix]
    result = fastga.solve(matrix=matrix, **route)
    assert result.stop_reason == "optimal"
    assert length_of(exact, result.tour, closed) == brute_force(exact, **route)


def test_integers_that_a_float_would_round():
    matrix = 2**62 + np.random.default_rng(0).integers(100, size=(7, 7))
    assert fastga.solve(matrix=matrix).length == brute_force(matrix.tolist())


@pytest.mark.parametrize("seed", range(4))
def test_several_tiers_of_penalties_among_many_cities(seed):
    """City 0 is left at a cost of 1e30, or of 1e12 to one city. The small costs still count."""
    matrix = np.random.default_rng(seed).integers(1, 9, (30, 30)).astype(float)
    matrix[0], matrix[0, 7], matrix[9, 3] = 1e30, 1e12, 1e300
    rest = np.where(matrix > 1e12, np.inf, matrix % 1e12)
    assert fastga.solve(matrix=matrix, seed=0).length == 10**12 + optimum(rest, seconds=600)


def test_duplicates_under_rounding_are_not_called_optimal():
    """Each trip to the hub costs 0, and each from one outer point to another costs 1."""
    outer = [(0.49 * np.cos(a), 0.49 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 6)[:5]]
    result = fastga.solve([*outer, *itertools.repeat((0, 0), 10)], metric="EUC_2D")
    assert result.length == 0 or result.stop_reason != "optimal"
