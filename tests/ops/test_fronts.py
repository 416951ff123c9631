"""Non-dominated sorting and crowding, against moocore and their definitions."""

import moocore
import numba
import numpy as np
import pytest

from fastga import ops
from fastga.ops.crowding import crowding_distances
from fastga.ops.dominance import front_ranks, sorted_orders


def ranks_by_definition(points):
    dominates = (points[:, None] <= points).all(axis=2) & (points[:, None] < points).any(axis=2)
    ranks = np.full(len(points), -1)
    while (left := ranks < 0).any():
        ranks[left & ~dominates[left].any(axis=0)] = ranks.max() + 1
    return ranks


def crowding_by_definition(front):
    distances = np.zeros(len(front))
    for column in front.T:
        order = column.argsort()
        distances[order[1:-1]] += (column[order[2:]] - column[order[:-2]]) / np.ptp(column)
        distances[order[[0, -1]]] = np.inf
    return distances


@pytest.mark.parametrize("m", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("size", [0, 1, 2, 9, 17, 150])
def test_ranks_with_ties_and_infinities(m, size):
    points = np.random.default_rng(size).choice([-np.inf, 0, 1, 2, 3, np.inf], (size, m))
    np.testing.assert_array_equal(ops.nondominated_sort(points), ranks_by_definition(points))


@pytest.mark.parametrize("m", [2, 3, 5])
def test_ranks_match_moocore(m):
    rng = np.random.default_rng(m)
    for points in rng.random((3000, m)), rng.dirichlet(np.ones(m), 2000).round(2):
        theirs = moocore.pareto_rank(points)
        np.testing.assert_array_equal(ops.nondominated_sort(points), theirs - theirs.min())


@pytest.mark.parametrize("m", [2, 4])
def test_crowding_is_measured_within_each_front(m):
    points = np.random.default_rng(m).random((300, m))
    ranks = ops.nondominated_sort(points)
    distances = ops.crowding_distance(points, ranks)
    for rank in range(ranks.max() + 1):
        assert distances[ranks == rank] == pytest.approx(
            crowding_by_definition(points[ranks == rank])
        )


def test_pruning_drops_the_most_crowded_point_each_time():
    points = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    kept = np.arange(60)
    while len(kept) > 25:
        kept = np.delete(kept, crowding_by_definition(points[kept]).argmin())
    values = points.T.copy()
    distances = crowding_distances(values, sorted_orders(values, 3), np.zeros(60, np.int64), 25)
    np.testing.assert_array_equal(np.flatnonzero(distances >= 0), kept)


@pytest.mark.parametrize("m", [2, 3])
def test_copies_can_be_ranked_apart(m):
    values = np.ones((m, 3))
    assert front_ranks(values, sorted_orders(values, 1)[0], True).tolist() == [0, 1, 2]


def test_both_are_callable_from_compiled_code():
    both = numba.njit(lambda points: ops.crowding_distance(points, ops.nondominated_sort(points)))
    assert both(np.array([[0.0, 4], [1, 2], [4, 0]])).tolist() == [np.inf, 2, np.inf]


def test_bad_arguments():
    for points, message in ([1, 2], "shape"), ([[0, np.nan]], "NaN"):
        with pytest.raises(ValueError, match=message):
            ops.nondominated_sort(points)
    for ranks in [0], [0, 2], [0, -1]:
        with pytest.raises(ValueError, match="ranks must"):
            ops.crowding_distance([[0, 1], [1, 0]], ranks)
