import itertools
import os
import sys

import numpy as np
import pytest

import fastga
from fastga import Problem, Vehicle
from fastga.comparison.peers import optimisers, tours, vehicles
from fastga.comparison.peers.cycles import Cycle
from fastga.tsp.reduction import obeys

RNG = np.random.default_rng(0)
POINTS, COSTS = RNG.random((12, 2)), RNG.integers(-20, 50, (12, 12)).astype(float)
COSTS[np.roll(np.eye(12, dtype=bool), 1, axis=1)] = np.inf
ROUTES = [
    {},
    {"closed": False},
    {"closed": False, "start": 2, "end": 4},
    {"closed": False, "end": 1, "fixed_edges": [(0, 3)]},
    {"start": 3, "end": 0},
]


def require(peers, name):
    if not peers[name].installed:
        pytest.skip(f"{name} is not installed")


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("costs", [{"points": POINTS[:6]}, {"matrix": COSTS[:6, :6]}])
def test_the_shortest_cycle_is_the_shortest_route(costs, route):
    problem = Problem(**costs, **route)
    cycle = Cycle(problem, 2**16 - 1)
    orders = np.array(list(itertools.permutations(range(len(cycle.matrix)))))
    totals = cycle.matrix[orders, np.roll(orders, -1, 1)].sum(1)
    tour = cycle.tour(orders[totals.argmin()])
    assert obeys(problem, tour) and 0 <= cycle.matrix.min() <= cycle.matrix.max() < 2**16
    assert problem.length(tour) == pytest.approx(fastga.solve(problem).length)
    assert cycle.goal(problem.length(tour)) == pytest.approx(totals.min(), abs=len(orders[0]))


@pytest.mark.parametrize("name", tours.PEERS)
def test_a_peer_finds_a_short_tour(name):
    require(tours.PEERS, name)
    problems = [POINTS, Problem(POINTS, **ROUTES[3])]
    trials = fastga.compare(problems, ["eax", name], seeds=1).trials
    for ours, theirs in zip(trials[::2], trials[1::2], strict=True):
        assert theirs.length == pytest.approx(ours.length, rel=0.05 if name == "ortools" else 1e-4)


@pytest.mark.parametrize("name", ["lkh", "linkern"])
@pytest.mark.parametrize("closed", [True, False])
def test_a_program_stops_at_the_target(name, closed):
    require(tours.PEERS, name)
    problem = Problem(np.random.default_rng(1).random((300, 2)), closed=closed)
    shortest = fastga.solve(problem, seed=0).length
    [trial] = fastga.compare(problem, name, seeds=1, target=1.1 * shortest, time_limit=60).trials
    assert trial.length <= 1.1 * shortest and trial.seconds < 60  # it did not run to its limit


@pytest.mark.parametrize("name", vehicles.PEERS)
def test_a_peer_keeps_the_rules_of_vehicles(name):
    require(vehicles.PEERS, name)
    fleet = [Vehicle(0, 9), Vehicle(2, 2.5, fixed_cost=0.1), Vehicle(2, 4.5, start=1, end=None)]
    rules = {"demand": [0, 0, *[1.1] * 6], "service": 0.05, "windows": [(0.2, 2.6)] * 8}
    rules |= {"pairs": [(3, 2)], "prize": [0] * 7 + [0.001], "vehicles": fleet}
    ours, theirs = fastga.compare(POINTS[:8], ["fastga", name], seeds=1, **rules).trials
    assert ours.length - 1e-9 <= theirs.length < 1.5 * ours.length


def test_cma_is_stopped_at_its_budget():
    require(optimisers.PEERS, "cma")
    problem = lambda x: x @ x, fastga.Real([(-5, 5)] * 3)
    [trial] = fastga.compare(problem, "cma", seeds=1, evaluations=300).trials
    assert trial.evaluations == 300 and trial.length < 0.01


def test_a_missing_peer_is_named_before_any_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="no LKH on the PATH"):
        fastga.compare(POINTS, ["eax", "lkh"])


@pytest.mark.skipif(os.name != "posix", reason="the stand-in is a script")
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("print('no licence'); raise SystemExit(3)", "status 3: no licence"),
        ("import time; time.sleep(60)", "no tour within the time limit"),
        ("open('best.sol', 'w').write('12 ' + '0 ' * 12)", "repeats"),
    ],
)
def test_a_program_that_misbehaves_fails_its_run(body, message, tmp_path, monkeypatch):
    (tmp_path / "concorde").write_text(f"#!{sys.executable} -S\n{body}\n")
    (tmp_path / "concorde").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(fastga.BatchError, match=message):
        fastga.compare(POINTS, "concorde", seeds=1, time_limit=0.1 if "sleep" in body else 30)
