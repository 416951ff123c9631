"""Quality, budgets, repeatability and the arguments."""

import signal

import numpy as np
import pandas as pd
import pytest

import fastga
from fastga import Vehicle, solve_vrp
from fastga.vrp import params

POINTS = np.random.default_rng(0).random((150, 2))
FLEET = {"demand": 1, "capacity": 8}
LINE = [(0, 0), (1, 0), (2, 0)]


@pytest.mark.parametrize("effort", [2e4, 2e5])
def test_a_seed_gives_one_plan_on_any_threads_and_after_resuming(effort, monkeypatch, tmp_path):
    monkeypatch.setattr(params, "DEFAULT_EFFORT", effort)
    monkeypatch.setattr(params, "MEMBER_EFFORT", 1e4)
    whole = solve_vrp(POINTS, **FLEET, seed=3, threads=1)
    options = FLEET | {"seed": 3, "threads": 3, "checkpoint": tmp_path / "run.npz"}
    first = solve_vrp(POINTS, **options, callback=lambda status: status.generation == 9)
    assert first.stop_reason == "callback" and len(first.history) < len(whole.history)
    resumed = solve_vrp(POINTS, **options)
    assert resumed.routes == whole.routes
    assert np.array_equal(resumed.history.mean, whole.history.mean)
    assert whole.history.best[-1] == pytest.approx(whole.cost)
    with pytest.raises(ValueError, match="another problem"):
        solve_vrp(POINTS, **options | {"capacity": 9})


def test_the_search_stops_at_its_limit_or_target():
    hurried = solve_vrp(POINTS, **FLEET, time_limit=0)
    assert hurried.stop_reason == "time_limit" and not hurried.unserved
    reached = solve_vrp(POINTS, **FLEET, target=0.99 * hurried.cost, seed=0)
    assert reached.stop_reason == "target" and reached.cost <= 0.99 * hurried.cost


def test_the_summary_says_what_was_minimised(monkeypatch):
    monkeypatch.setattr(params, "DEFAULT_EFFORT", 2e5)
    total = solve_vrp(POINTS, vehicles=3, seed=0)
    assert total.cost == pytest.approx(fastga.solve(POINTS, seed=0).length, rel=1e-3)
    assert "minimising the total" in str(total) and "objective='longest'" in str(total)
    even = solve_vrp(POINTS, vehicles=3, objective="longest", seed=0)
    assert "minimising the longest route" in str(even)
    assert 0.95 * even.cost < min(even.route_costs) and even.cost < 0.42 * total.cost


def test_the_schedule_has_times_waits_and_loads():
    windows = [("08:00", None), (None, "8:05"), ("08:30", "9:00 am")]
    result = solve_vrp(LINE, windows=windows, service=5, demand=[0, 1, 2], speed=30)
    assert result.schedule.drop(columns="route").to_dict("list") == {
        "stop": [0, 1, 2, 0],
        "arrival": [480, 482, 489, 519],
        "wait": [0, 0, 21, 0],
        "departure": [480, 487, 515, 519],
        "load": [3, 2, 0, 0],
    }


@pytest.mark.parametrize("places", [1, 2])
def test_hardly_any_stops(places):
    assert solve_vrp(LINE[:places]).routes == [[1]] * (places - 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"demand": [1, 1]}, "each of the 3 places"),
        ({"demand": [1, 1, 1]}, "stop 0: it is a depot"),
        ({"demand": [0, -1, 1]}, "stop 1: its demand is negative"),
        ({"capacity": 3}, "no demand"),
        ({"demand": 1, "capacity": (3, 3)}, "dimensions"),
        ({"windows": {2: (5, 4)}}, "stop 2: it closes before"),
        ({"windows": {2: ("soon", 4)}}, "'soon'"),
        ({"windows": {2: (4, 9)}, "vehicles": Vehicle(shift=50)}, "when the shift starts"),
        ({"windows": {2: (4, 9)}, "metric": "haversine"}, "give speed="),
        ({"pairs": [(1, 2), (2, 1)]}, "twice"),
        ({"pairs": [(0, 1)]}, "depot cannot"),
        ({"pairs": [(1, 2)], "demand": [0, 2, 3]}, "differs"),
        ({"objective": "longest"}, "number of vehicles"),
        ({"vehicles": [Vehicle(0)]}, "at least one"),
        ({"durations": np.ones((3, 3)), "speed": 3}, "not both"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        solve_vrp(LINE, **options)


def test_a_series_is_matched_by_name_and_one_window_serves_all_stops():
    stops = dict(zip(("Depot", "Bath", "Yate"), LINE, strict=True))
    problem = solve_vrp(stops, demand=pd.Series({"Yate": 2, "Bath": 1}), windows=(5, 9)).problem
    assert problem.demand.ravel().tolist() == [0, 1, 2]
    assert problem.windows[1:].tolist() == [[5, 9]] * 2
    with pytest.raises(ValueError, match="did you mean 'Yate'"):
        solve_vrp(stops, demand=pd.Series({"Depot": 0, "Yates": 2, "Bath": 1}))


def test_a_prize_is_weighed_against_the_longest_route():
    result = solve_vrp(LINE, vehicles=2, objective="longest", prize=[0, 0, 1.5], seed=0)
    assert (result.cost, result.unserved) == (3.5, [2])


@pytest.mark.parametrize("pairs", [None, [(1, 2)]])
def test_a_dear_vehicle_is_used_if_it_saves_many_cheap_ones(pairs):
    points = np.random.default_rng(1).random((9, 2))
    fleet = [Vehicle(None, 1, fixed_cost=1000), Vehicle(None, 10, fixed_cost=2500)]
    rules = {"demand": 1, "service": 1, "windows": (0, 999), "pairs": pairs}
    assert solve_vrp(points, **rules, vehicles=fleet, seed=1).vehicles == [1]


@pytest.mark.parametrize("pairs", [None, [(1, 2)]])
def test_the_first_plan_serves_every_stop_if_there_are_vehicles_enough(pairs, monkeypatch):
    monkeypatch.setattr(params, "MOVES", params.MOVES._replace(blink=0.5))
    result = solve_vrp(POINTS, **FLEET, windows=(0, 9), pairs=pairs, time_limit=0, seed=0)
    assert not result.unserved


def test_ctrl_c_returns_the_best_plan_so_far():
    def interrupt(status):
        if status.generation == 3:
            signal.raise_signal(signal.SIGINT)

    result = solve_vrp(POINTS, **FLEET, time_limit=600, callback=interrupt, seed=0)
    assert (result.stop_reason, len(result.history)) == ("interrupted", 4)
    assert result.cost == pytest.approx(result.history.best[-1]) and not result.unserved


def planted_packing(seed):
    """Stops far from the depot, whose demands fill 50 vehicles to within 1%."""
    rng = np.random.default_rng(seed)
    two = rng.integers(25, 40, (50, 2))
    demand = rng.permutation(np.column_stack((two, 99 - two.sum(axis=1))).ravel())
    return {"source": np.vstack([(-3, 0), POINTS]), "demand": np.append(0, demand), "capacity": 100}


def test_a_short_search_packs_the_fewest_vehicles(monkeypatch):
    monkeypatch.setattr(params, "DEFAULT_EFFORT", 3e4)
    used = [len(solve_vrp(**planted_packing(seed), seed=0).routes) for seed in range(10)]
    assert used.count(50) >= 4


def test_the_first_plan_shares_the_work_evenly():
    points = np.vstack([(0, 0), np.random.default_rng(0).random((1500, 2)) * (4, 1)])
    first = solve_vrp(points, vehicles=8, objective="longest", callback=lambda _: True, seed=0)
    assert len(first.history) == 1 and min(first.route_costs) > 0.9 * first.cost


def test_rings_that_meet_only_at_the_depot_are_driven_in_turn():
    rings = [[0, *range(1, 80), 0], [0, *range(80, 160), 0]]
    matrix = np.full((160, 160), np.inf)
    for ring in rings:
        matrix[ring[:-1], ring[1:]] = 1
    first = solve_vrp(matrix=matrix, vehicles=2, callback=lambda _: True, seed=0)
    assert first.routes == [ring[1:-1] for ring in rings]


@pytest.mark.parametrize("objective", ["longest", "total"])
def test_a_cost_that_every_route_has_does_not_change_the_plan(objective):
    rules = {"objective": objective, "demand": 1, "capacity": 8 if objective == "total" else 40}
    plain, dear = (
        solve_vrp(POINTS[:41], vehicles=Vehicle(5, fixed_cost=cost), **rules, seed=0)
        for cost in (0, 1e6)
    )
    paid = 5e6 if objective == "total" else 1e6
    assert dear.cost - paid == pytest.approx(plain.cost, rel=2e-3)
