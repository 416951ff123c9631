"""Inputs whose geometry or magnitudes have broken other solvers."""

import math

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import fastga
from fastga.tsp.reduction.costs import power_of_two
from tests.tsp.oracles import brute_force, euclidean_matrix, length_of, public_file

POINTS = np.random.default_rng(0).random((90, 2))


@pytest.fixture(scope="module")
def best():
    return fastga.solve(POINTS, seed=0)


@pytest.mark.parametrize(
    ("points", "length"),
    [
        ([(3, 4)], 0),
        ([(0, 0), (1, 0)], 2),
        ([(0, 0), (3, 0), (0, 4)], 12),
        ([(x, y) for x in range(3) for y in range(3)], 8 + math.sqrt(2)),
        ([(x, y) for x in range(20) for y in range(20)], 400),
        ([(x, y, z) for x in range(6) for y in range(6) for z in range(6)], 216),
        ([(7, 7)] * 5000, 0),
        ([(x % 4 // 2, x % 2) for x in range(5000)], 4),
        ([(3 * x, 4 * x) for x in range(500)], 2 * 5 * 499),
        ([(2.0**x, 0) for x in range(40)], 2 * (2.0**39 - 1)),
    ],
)
def test_degenerate_points(points, length):
    result = fastga.solve(points, seed=0)
    assert sorted(result.tour) == list(range(len(points)))
    assert result.length == pytest.approx(length)


@pytest.mark.parametrize("factor", [1e-100, 1e-9, 1e9, 1e100])
def test_scale_does_not_matter(best, factor):
    assert fastga.solve(POINTS * factor, seed=0).length == pytest.approx(best.length * factor)
    matrix = euclidean_matrix(POINTS) * factor
    assert fastga.solve(matrix=matrix, seed=0).length == pytest.approx(best.length * factor)


@pytest.mark.parametrize("power", [-1040, -1000, 1000])
@pytest.mark.parametrize("directed", [False, True])
def test_a_matrix_may_be_near_either_end_of_the_floats(power, directed):
    matrix = euclidean_matrix(POINTS) * np.random.default_rng(0).uniform(1, 1 + directed, (90, 90))
    tour = fastga.solve(matrix=np.ldexp(matrix, power), seed=0).tour
    assert length_of(matrix, tour) == pytest.approx(fastga.solve(matrix=matrix, seed=0).length)


def test_tiny_costs_without_a_matrix_keep_their_resolution():
    assert 2**19 <= power_of_two(2**20, 1e-300) * 1e-300 <= 2**20


@pytest.mark.parametrize("offset", [-5.0, 1e8])
def test_offsets_do_not_matter(best, offset):
    matrix = euclidean_matrix(POINTS)
    tour = fastga.solve(matrix=matrix + offset, seed=0).tour
    assert length_of(matrix, tour) == pytest.approx(best.length)
    assert length_of(matrix, fastga.solve(POINTS + offset, seed=0).tour) == pytest.approx(
        best.length
    )


def test_service_times_do_not_matter(best):
    matrix, service = euclidean_matrix(POINTS), np.random.default_rng(1).uniform(0, 50, 90)
    for extra in (service[:, None] + service, service[:, None]):
        tour = fastga.solve(matrix=matrix + extra, seed=0).tour
        assert length_of(matrix, tour) == pytest.approx(best.length)


@pytest.mark.parametrize("huge", [1e10, 1e300, np.inf])
def test_small_costs_count_beside_huge_ones(best, huge):
    matrix = euclidean_matrix(POINTS)
    matrix[matrix > 0.5] = huge
    np.fill_diagonal(matrix, np.nan)
    assert fastga.solve(matrix=matrix, seed=0).length == pytest.approx(best.length)


@pytest.mark.parametrize("n", [6, 40])
@pytest.mark.parametrize("limit", [None, 0.3])
def test_huge_costs_count_when_they_must_be_paid(n, limit):
    rng = np.random.default_rng(n)
    matrix = rng.uniform(1, 2, (n, n))
    matrix[0] = rng.uniform(1e30, 9e30, n)
    matrix[1, 2] = 1e300
    result = fastga.solve(matrix=matrix, seed=0, time_limit=limit)
    assert result.length == pytest.approx(matrix[0, 1:].min())


@pytest.mark.parametrize(
    ("dtype", "top"), [("uint8", 255), ("int32", 2**31 - 1), ("float32", 1000)]
)
def test_matrix_types_agree(dtype, top):
    matrix = np.random.default_rng(0).integers(top - 200, top, (40, 40))
    wide, narrow = (fastga.solve(matrix=m, seed=3) for m in (matrix, matrix.astype(dtype)))
    assert np.array_equal(wide.tour, narrow.tour)
    assert narrow.length == length_of(matrix.tolist(), narrow.tour)


def _distances(points, metric):
    gaps = np.abs(points[:, None] - points[None])
    if metric == "haversine":
        lat, lon = np.radians(points).T
        unit = np.c_[np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
        return 2 * 6371.0088 * np.arcsin(np.minimum(euclidean_matrix(unit) / 2, 1))
    return np.linalg.norm(gaps, {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}[metric], 2)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(
    ("metric", "low", "high"),
    [
        ("euclidean", [0], [1]),
        ("euclidean", [0] * 3, [1] * 3),
        ("euclidean", [0] * 5, [1] * 5),
        ("manhattan", [0] * 2, [1] * 2),
        ("chebyshev", [0] * 3, [1] * 3),
        ("haversine", [-90, -180], [90, 180]),
        ("haversine", [89, -180], [90, 180]),
        ("haversine", [10, 179], [11, 181]),
    ],
)
def test_points_give_what_their_matrix_gives(metric, low, high, closed):
    points = np.random.default_rng(4).uniform(low, high, (60, len(low)))
    if metric == "haversine":
        points[:, 1] = (points[:, 1] + 180) % 360 - 180
    matrix = _distances(points, metric)
    options = {"metric": metric, "closed": closed, "seed": 0}
    assert fastga.solve(points[:6], **options).length == pytest.approx(
        brute_force(matrix[:6, :6], closed)
    )
    expected = fastga.solve(matrix=matrix, closed=closed, seed=0).length
    assert fastga.solve(points, **options).length == pytest.approx(expected)


@pytest.mark.parametrize(
    "name",
    [
        "berlin52",
        "att48",
        "gr96",
        "brg180",
        "si175",
        "d198",
        "Tnm52",
        "linhp318",
        "lu980",
        "br17",
        "ftv170",
        "rbg323",
        "p43",
    ],
)
def test_public_instances_reach_their_optimum(instances, name):
    best = fastga.datasets.best_length(name)
    assert fastga.solve(fastga.datasets.load(name), seed=1, target=best).length == best


def test_road_matrix():
    matrix = np.loadtxt(public_file("moscow100-road.txt"))
    assert fastga.solve(matrix=matrix, seed=0, target=30_449).length <= 30_449


@pytest.mark.parametrize("outlier", [1e13, -1e13])
def test_an_outlier_leaves_the_rest_in_order(best, outlier):
    tour = fastga.solve([*POINTS, (outlier, 0)], seed=0).tour
    assert length_of(euclidean_matrix(POINTS), tour[tour < 90]) < 1.1 * best.length


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_clusters_far_apart_come_in_the_best_order(seed, as_matrix):
    rng = np.random.default_rng(seed)
    centres = rng.random((13, 2))
    points = centres[np.arange(1300) % 13] + rng.normal(0, 1e-6, (1300, 2))
    given = {"matrix": euclidean_matrix(points)} if as_matrix else {"source": points}
    found = fastga.solve(**given, seed=seed, population=4)
    assert found.length < fastga.solve(centres).length + 2e-3


def test_random_costs_come_close_to_the_assignment_bound():
    matrix = np.random.default_rng(0).random((500, 500)) + np.diag([9.0] * 500)
    bound = matrix[linear_sum_assignment(matrix)].sum()
    found = fastga.solve(matrix=matrix, seed=0, population=30)
    assert bound <= found.length < 1.02 * bound
