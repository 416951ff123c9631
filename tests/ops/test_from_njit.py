"""The operators inside a user's own compiled code."""

import numpy as np
import pytest
from numba import njit
from numba.core.errors import TypingError

from fastga import ops, reference
from fastga.ops import tour_lengths
from fastga.ops.arguments.bounds import as_bounds

RNG = np.random.default_rng(0)
A, B = RNG.permuted(np.tile(np.arange(9, dtype=np.int32), (2, 5, 1)), axis=2)
CUTS = np.sort(RNG.integers(9, size=(5, 2)))
POINTS = RNG.uniform(0, 80, (9, 2))


@njit
def breed(a, b, cuts):
    a, b = ops.pmx(a, b, cuts)
    a, b = ops.ox(a, b, cuts)
    a, b = ops.cx(a, b)
    return ops.invert(a, cuts), ops.swap(b, cuts)


@njit
def from_matrix(tours, matrix):
    return tour_lengths(tours, matrix)


@njit
def from_points(tours, points, metric):
    return ops.tour_lengths(tours, points=points, metric=metric)


@njit
def whole_bounds(bounds):
    return as_bounds(bounds, True)


def test_populations():
    assert np.array_equal(breed(A, B, CUTS), breed.py_func(A, B, CUTS))
    matrix = RNG.random((9, 9))
    assert np.array_equal(from_matrix(A, matrix), reference.tour_lengths(A, matrix))
    for metric in ("euclidean", "ATT", "GEO"):
        expected = reference.tour_lengths(A, points=POINTS, metric=metric)
        assert np.array_equal(from_points(A, POINTS, metric), expected)


def test_single_tours_of_another_type():
    @njit
    def step(tour, points):
        child = ops.invert(tour, (2, 5))
        return child, ops.tour_lengths(child, points=points)

    tour = A[0].astype(np.int64)
    child, length = step(tour, POINTS)
    assert np.array_equal(child, reference.invert(tour, (2, 5)))
    assert length == reference.tour_lengths(child, points=POINTS)
    tour[0] += 2**32
    with pytest.raises(ValueError, match="not a permutation"):
        step(tour, POINTS)


def test_integer_lengths_are_exact_or_refused():
    assert from_matrix(A, np.full((9, 9), 2**59 + 1)).tolist() == [9 * (2**59 + 1)] * 5
    with pytest.raises(OverflowError, match="int64"):
        from_matrix(A, np.full((9, 9), 2**62))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (breed, (A, B + 1, CUTS), "not a permutation"),
        (breed, (A, B, CUTS + 9), "cuts must be in"),
        (breed, (A, B, CUTS[:4]), "two positions for each tour"),
        (breed, (A, B[:4], CUTS), r"same shape, not \(5, 9\) and \(4, 9\)"),
        (from_matrix, (A // 2, np.eye(9)), "not a permutation"),
        (from_matrix, (A, np.eye(8)), "shape"),
        (from_matrix, (A, np.full((9, 9), np.nan)), "NaN"),
        (from_points, (A, POINTS[:8], "euclidean"), "need 9 points, not 8"),
        (from_points, (A, POINTS, "taxi"), "metric"),
        (from_points, (A, POINTS, "EUC_3D"), "coordinates"),
        (from_points, (A, POINTS * np.inf, "euclidean"), "finite"),
        (from_points, (A, POINTS + 90, "haversine"), "swapped"),
    ],
)
def test_bad_values_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_cuts_have_the_shapes_that_python_allows():
    with pytest.raises(ValueError, match="two positions for each tour"):
        njit(lambda tours, cuts: ops.invert(tours, cuts))(A, CUTS[:, None])


def test_bad_types_are_refused_while_compiling():
    with pytest.raises(TypingError, match="must hold integers"):
        from_matrix(A.astype(float), np.eye(9))
    with pytest.raises(TypingError, match="2-D array"):
        from_matrix(A, np.ones(9))


@pytest.mark.parametrize("second", [(0, np.inf), (0, 1.5), (2, 1)])
def test_bad_bounds_name_their_variable(second):
    with pytest.raises(ValueError, match="bounds of variable 1 must"):
        whole_bounds(np.array([(0, 1), second], float))
