"""Tour lengths and distances, against each metric written out for one pair of points."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastga import ops, reference
from fastga.metrics import METRICS
from fastga.ops.distances import distance_matrix, pair_distances

both = pytest.mark.parametrize("library", [ops, reference], ids=["ops", "reference"])


def arc(p, q):
    """The angle between two (lat, lon) in radians, from the chord between them."""
    ends = [(math.cos(a) * math.cos(o), math.cos(a) * math.sin(o), math.sin(a)) for a, o in (p, q)]
    return 2 * math.asin(math.dist(*ends) / 2)


def slow_distance(metric, p, q):
    if metric == "haversine":
        return 6371.0088 * arc(np.radians(p), np.radians(q))
    if metric == "GEO":
        ends = [[3.141592 * (int(x) + (x - int(x)) / 0.6) / 180 for x in end] for end in (p, q)]
        return int(6378.388 * arc(*ends) + 1)
    if metric == "ATT":
        exact = math.dist(p, q) / math.sqrt(10)
        return int(exact + 0.5) + (int(exact + 0.5) < exact)
    if metric == "CEIL_2D":
        return math.ceil(math.dist(p, q))
    gaps = [abs(x - y) for x, y in zip(p, q, strict=True)]
    exact = {"euc": math.hypot(*gaps), "man": sum(gaps)}.get(metric[:3].lower(), max(gaps))
    return int(exact + 0.5) if metric.isupper() else exact


def legs(tour):
    return pairwise([*tour, tour[0]]) if len(tour) > 1 else []


def random_tours(rng, n):
    return rng.permuted(np.tile(np.arange(n), (4, 1)), axis=1)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("n", [1, 2, 4, 5, 6, 31])
def test_every_metric(metric, n):
    rng = np.random.default_rng(n)
    points, tours = rng.uniform(-89, 89, (n, 3 if "3D" in metric else 2)), random_tours(rng, n)
    slow = np.array([[slow_distance(metric, p, q) for q in points] for p in points])
    np.testing.assert_allclose(distance_matrix(points[:2], metric, points), slow[:2], 1e-10)
    np.fill_diagonal(slow, 0)
    np.testing.assert_allclose(distance_matrix(points, metric), slow, 1e-10)
    np.testing.assert_allclose(pair_distances(points, metric, 0, tours), slow[0, tours], 1e-10)

    lengths = ops.tour_lengths(tours, points=points, metric=metric)
    np.testing.assert_allclose(lengths, [sum(slow[leg] for leg in legs(t)) for t in tours], 1e-10)
    assert np.array_equal(lengths, ops.tour_lengths(tours, distance_matrix(points, metric)))
    np.testing.assert_allclose(  # NumPy may bring its own trigonometry
        reference.tour_lengths(tours, points=points, metric=metric),
        lengths,
        1e-14 if metric == "haversine" else 0,
    )


@both
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("dimensions", [1, 9])
def test_any_number_of_dimensions(library, metric, dimensions):
    points = np.random.default_rng(0).integers(200, size=(7, dimensions), dtype=np.uint8)
    expected = sum(slow_distance(metric, *points[[i, j]].tolist()) for i, j in legs(range(7)))
    assert library.tour_lengths(range(7), points=points, metric=metric) == pytest.approx(expected)


@both
def test_halves_round_up_and_antipodes_are_half_the_earth_apart(library):
    line = [(2.5 * i, 0) for i in range(6)]
    assert library.tour_lengths(range(6), points=line, metric="EUC_2D") == 5 * 3 + 13
    length = library.tour_lengths([0, 1], points=[(12, 179), (-12, -1)], metric="haversine")
    assert length == pytest.approx(2 * math.pi * 6371.0088)


@both
@pytest.mark.parametrize(
    ("name", "metric", "length"),
    [("pcb442", "EUC_2D", 221_440), ("gr666", "GEO", 423_710), ("att532", "ATT", 309_636)],
)
def test_tsplibs_own_checks(library, instances, name, metric, length):
    rows = (instances / f"{name}.tsp").read_text().split("NODE_COORD_SECTION")[1].split("EOF")[0]
    points = np.array(rows.split(), float).reshape(-1, 3)[:, 1:]
    assert library.tour_lengths(range(len(points)), points=points, metric=metric) == length


@both
@given(st.integers(1, 80), st.sampled_from(["f4", "f8", ">f8", "f2"]))
def test_asymmetric_float_costs_are_added_in_tour_order(library, n, dtype):
    rng = np.random.default_rng(n)
    matrix, tours = rng.normal(size=(n, n)).astype(dtype), random_tours(rng, n)
    np.fill_diagonal(matrix, np.nan)
    expected = [0.0] * len(tours)
    for row, tour in enumerate(tours):
        for leg in legs(tour):
            expected[row] += float(matrix[leg])
    assert library.tour_lengths(tours, matrix).tolist() == expected


@both
@given(st.integers(1, 9), st.sampled_from(["u1", "i4", "i8", "u8"]), st.integers(0, 3))
def test_integer_sums_never_overflow(library, n, dtype, shift):
    rng, limits = np.random.default_rng(n), np.iinfo(dtype)
    matrix = rng.integers(limits.min >> shift, limits.max >> shift, (n, n), dtype, endpoint=True)
    tours = random_tours(rng, n)
    expected = [sum(int(matrix[leg]) for leg in legs(tour)) for tour in tours]
    lengths = library.tour_lengths(tours, matrix)
    assert lengths.tolist() == expected
    assert lengths.dtype == (np.int64 if all(-(2**63) <= x < 2**63 for x in expected) else object)


@both
def test_a_single_tour_gives_a_scalar_and_inf_forbids_an_edge(library):
    matrix = np.array([[0, 1, np.inf], [9, 0, 2], [3, 9, 0]])
    assert np.ndim(library.tour_lengths([0, 1, 2], matrix)) == 0
    assert library.tour_lengths([[0, 1, 2], [0, 2, 1]], matrix.T).tolist() == [np.inf, 6]
    assert library.tour_lengths(np.empty((0, 3), int), matrix).shape == (0,)


@both
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, TypeError, "either matrix or points"),
        ({"matrix": np.eye(2), "points": np.eye(2)}, TypeError, "either matrix or points"),
        ({"matrix": np.eye(2), "metric": "ATT"}, ValueError, "applies to points"),
        ({"matrix": np.eye(3)}, ValueError, r"shape \(2, 2\), not \(3, 3\)"),
        ({"matrix": np.eye(2) * 1j}, TypeError, "complex"),
        ({"matrix": [[0, 1], [np.nan, 0]]}, ValueError, "nan in row 1, column 0"),
        ({"matrix": [[0, np.inf], [-np.inf, 0]]}, ValueError, "-inf in row 1, column 0"),
        ({"points": np.eye(3)}, ValueError, "need 2 points, not 3"),
        ({"points": [1, 2]}, ValueError, "points of shape"),
        ({"points": [(0, 0), (np.nan, 0)]}, ValueError, "row 1"),
        ({"points": [(0, 0), (1e200, 0)]}, ValueError, "row 1"),
        ({"points": np.eye(2), "metric": "EUC_3D"}, ValueError, "needs 3 coordinates"),
        ({"points": np.eye(2), "metric": "taxi"}, ValueError, "one of euclidean"),
        ({"points": [(0, 0), (120, 0)], "metric": "haversine"}, ValueError, "swapped"),
    ],
)
def test_bad_costs_are_refused(library, options, error, message):
    with pytest.raises(error, match=message):
        library.tour_lengths([0, 1], **options)


def test_distances_refuse_cities_and_points_that_do_not_fit():
    with pytest.raises(ValueError, match=r"in 0\.\.1"):
        pair_distances(np.eye(2), "euclidean", [0], [2])
    with pytest.raises(ValueError, match="2 and 3 coordinates"):
        distance_matrix(np.eye(2), "euclidean", np.eye(3))
