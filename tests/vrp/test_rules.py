"""Plans obey every combination of the rules, and are optimal where brute force can tell."""

import math

import numpy as np
import pytest

from fastga import InfeasibleError, Vehicle, solve_vrp
from fastga.vrp import params
from tests.vrp.cases import random_case
from tests.vrp.checker import Broken, Case

INF = math.inf


def checked(**case):
    """The result, or None if no plan was found. A partial plan is checked too."""
    try:
        result = solve_vrp(**case, seed=0, threads=1)
    except InfeasibleError as error:
        assert error.stops
        if error.result:
            Case(**case).check(error.result, error.stops)
        return None
    Case(**case).check(result)
    return result


@pytest.mark.parametrize("seed", range(100))
def test_tiny_problems_are_solved_exactly(seed):
    case = random_case(seed, 4 + seed % 4)
    result = checked(**case)
    assert (result and result.cost) == pytest.approx(Case(**case).optimum())


@pytest.mark.parametrize("seed", range(40))
def test_larger_problems_break_no_rule(seed, monkeypatch):
    monkeypatch.setattr(params, "DEFAULT_EFFORT", 1e5)
    monkeypatch.setattr(params, "TOUR_STOPS", 20)
    if seed % 2:  # as for many thousands of stops
        monkeypatch.setattr(params, "DENSE_PLACES", 0)
        monkeypatch.setattr(params, "REGION_STOPS", 15)
    checked(**random_case(seed, 60))


@pytest.mark.parametrize(
    ("routes", "rule"),
    [
        ([[1, 2, 3]], "capacity"),
        ([[2, 1], [3]], "pair"),
        ([[1], [2]], "pair"),
        ([[1, 2], [3], [4]], "fleet"),
        ([[3, 4]], "window"),
        ([[3], [3]], "visits"),
    ],
)
def test_the_checker_finds_each_fault(routes, rule):
    case = Case(
        [(x, 0) for x in (0, 1, 2, 5, 4)],
        vehicles=[Vehicle(2, 3)],
        demand=[0, 2, -2, 2, 0],
        pairs=[(1, 2)],
        windows=[(0, 99)] * 4 + [(0, 4)],
    )
    with pytest.raises(Broken, match=rule):
        case.cost(routes, [0] * len(routes))


def test_limits_that_are_met_exactly_are_met():
    points = np.random.default_rng(0).random((12, 2))
    arrivals = np.cumsum(np.append(0, np.hypot(*np.diff(points, axis=0).T)))
    windows = [(0, INF), *((t, t) for t in arrivals[1:])]
    result = checked(
        source=points, vehicles=[Vehicle(1, 1.1)], windows=windows, demand=[0] + [0.1] * 11
    )
    assert result.routes == [list(range(1, 12))]


def test_a_stop_may_be_reachable_only_by_way_of_another():
    ring = np.where(np.roll(np.eye(6), 1, axis=1), 1, INF)
    assert checked(matrix=ring, vehicles=[Vehicle(2)]).routes == [[1, 2, 3, 4, 5]]
    slow = [[0, 1, 9], [1, 0, 1], [1, 1, 0]]
    windows = [(0, 20), (0, 20), (0, 2)]
    assert checked(matrix=slow, vehicles=[Vehicle(2)], windows=windows).routes == [[1, 2]]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"demand": {"b": 5}, "capacity": 4}, "carry its demand"),
        ({"windows": {"b": (0, 4)}}, "before it closes"),
        ({"vehicles": Vehicle(shift=9)}, "finish in time"),
        ({"matrix": [[0, 1, INF], [1, 0, INF], [1, 1, 0]]}, "no road"),
    ],
)
def test_a_stop_that_no_vehicle_could_serve_is_named_before_the_search(rules, reason):
    with pytest.raises(InfeasibleError, match=rf"stop 2 \(b\): .*{reason}") as error:
        solve_vrp({"depot": (0, 0), "a": (1, 0), "b": (5, 0)}, **rules)
    assert (error.value.stops, error.value.result) == ([2], None)


def test_the_error_has_the_best_partial_plan():
    with pytest.raises(InfeasibleError, match=r"leaves out stop 3\. The demand is 3, but") as error:
        solve_vrp([(0, 0), (1, 0), (2, 0), (9, 0)], vehicles=Vehicle(1, 2), demand=1, seed=0)
    assert (error.value.result.cost, error.value.result.unserved) == (4, [3])
