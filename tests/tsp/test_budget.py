"""The planner, and time limits on a clock that the test controls."""

import itertools
import math
import time
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastga
from fastga.tsp.budget import Budget, Progress, Request, next_plan

POINTS = np.random.default_rng(0).random((800, 2))


def plans(nodes, request=Request(), descent=1e-3, gains=(), lengths=(9, 9), **budget):  # noqa: B008
    """The first twenty, if rounds alone take time and each population breeds for 50 generations."""
    found, progress = [], Progress()
    while len(found) < 20 and (plan := next_plan(Budget(request, nodes=nodes, **budget), progress)):
        found.append(plan)
        bred = min(50, plan.generations) * plan.kind.endswith("eax")
        phase = SimpleNamespace(
            generations=bred, busy_seconds=descent, lengths=lengths[: 1 + bool(bred)]
        )
        progress = progress.after(plan, phase, gain=progress.rounds in gains)
        if plan.seconds < math.inf:
            budget["seconds"] -= plan.seconds
            budget["spent"] = budget.get("spent", 0) + plan.seconds
    return found


def kinds(*args, **options):
    return [plan.kind for plan in plans(*args, **options)]


def test_with_no_limit_one_population_is_evolved():
    assert kinds(5000) == ["descend", "long_edges", "eax"]
    assert kinds(100) == ["descend", "eax", "kicks"]
    assert kinds(5000, Request(local_only=True)) == ["descend", "long_edges", "kicks"]


@given(st.integers(14, 10**7), st.integers(1, 64), st.floats(1e-6, 100), st.booleans())
def test_with_no_limit_nothing_depends_on_the_machine(nodes, threads, descent, unsatisfied):
    here = plans(nodes, unsatisfied=unsatisfied)
    assert len(here) < 20
    assert here == plans(
        nodes, descent=descent, threads=threads, remote=True, unsatisfied=unsatisfied
    )


def test_populations_double_on_the_way_to_a_target():
    sizes = [plan.population for plan in plans(1000, unsatisfied=True) if plan.kind == "eax"]
    assert len(sizes) > 3 and all(1.9 * a < b <= 2 * a for a, b in itertools.pairwise(sizes))


def test_on_irregular_costs_populations_grow_until_they_agree():
    def sizes(**facts):
        return [plan.population for plan in plans(1000, has_points=False, **facts) if plan.is_round]

    assert sizes() == [160]
    assert sizes(non_geometric=True) == sizes(grouped=True, gains=[0]) == [32, 64]
    assert sizes(non_geometric=True, gains=[1]) == [32, 64, 128]
    assert sizes(non_geometric=True, gains=[1], lengths=(9, 10)) == [32, 64, 128, 256]
    assert sizes(non_geometric=True, at_bound=True) == []
    assert kinds(100, has_points=False, grouped=True)[:3] == [
        "descend",
        "long_edges",
        "grouped_eax",
    ]


def test_a_short_limit_goes_to_kicks_and_a_long_one_to_populations():
    assert kinds(5000, seconds=1e-4)[:2] == ["descend", "kicks"]
    assert kinds(5000, seconds=1e-2) == ["descend", "long_edges", "kicks"]
    assert kinds(5000, seconds=2e-2) == ["descend", "long_edges", "eax", "kicks"]
    assert kinds(5000, seconds=2e-2, has_points=False) == ["descend", "long_edges", "kicks"]
    assert kinds(5000, seconds=2e-2, threads=8) == ["descend", "long_edges", "eax"]
    assert [(plan.kind, plan.seconds) for plan in plans(5000, seconds=1)[2:]] == [("eax", 1)]
    assert kinds(5000, seconds=0) == ["descend"]


def test_only_many_points_are_partitioned_and_more_time_gives_larger_regions():
    assert not any(plan.regions for plan in plans(20_000) + plans(40_000, has_points=False))
    brief, long = (plans(10**6, descent=2, seconds=s)[-1].regions for s in (30, 3000))
    assert brief.cell < long.cell and brief.margin < long.margin


@given(st.integers(30_000, 10**7), st.floats(50, 10_000))
def test_a_large_tour_has_a_round_end_in_each_last_three_quarters_of_the_time(nodes, descents):
    descent = 1.5e-6 * nodes
    found = plans(nodes, descent=descent, seconds=descents * descent)
    ends = np.cumsum([plan.seconds for plan in found if plan.kind.endswith("eax")]) / descent
    assert ends[0] < 50 and ends[-1] == pytest.approx(descents)
    assert ends[1:] / ends[:-1] == pytest.approx(4)


def test_large_populations_search_the_whole_tour():
    def in_regions(nodes, **budget):
        return [bool(plan.regions) for plan in plans(nodes, **budget) if plan.is_round]

    assert kinds(100_000)[2:] == ["eax", "long_edges", "grouped_eax"]
    assert in_regions(100_000) == [True, False]
    assert in_regions(100_000, descent=0.1, seconds=30) == [True, False, False]
    assert all(in_regions(10**6, descent=1, seconds=300))


@given(st.integers(14, 10**6), st.sampled_from([2, 300, 5000]), st.sampled_from([5.0, math.inf]))
def test_a_population_that_is_asked_for_is_used(nodes, population, seconds):
    rounds = [plan for plan in plans(nodes, Request(population), seconds=seconds) if plan.is_round]
    assert {plan.population for plan in rounds} == {population}
    assert all(plan.regions or population * nodes < 10**8 or nodes < 30_000 for plan in rounds)


def test_generations_are_capped_over_all_rounds():
    rounds = plans(1000, Request(generations=120), unsatisfied=True)[2:]
    assert [plan.generations for plan in rounds] == [120, 70, 20]


@pytest.fixture
def ticking(monkeypatch):
    """A clock that gains 0.1 ms each time that it is read, and none while kernels are loaded."""
    fastga.solve(POINTS, population=40, generations=1)
    fastga.solve(matrix=POINTS.reshape(40, 40))
    start, ticks = time.perf_counter(), itertools.count()
    clock = SimpleNamespace(perf_counter=lambda: start + 1e-4 * next(ticks))
    monkeypatch.setattr("fastga.jit.compiling.time", clock)
    return clock.perf_counter


def nearly_symmetric(n):
    return np.linalg.norm(POINTS[:n, None] - POINTS[:n], axis=2) * (1 + np.tri(n) / 50)


@pytest.mark.parametrize("limit", [0.04, 0.3])
@pytest.mark.parametrize(
    "call",
    [
        lambda **budget: fastga.solve(POINTS, **budget),
        lambda **budget: fastga.solve(POINTS[:60], **budget),
        lambda **budget: fastga.solve(POINTS, population=10, **budget),
        lambda **budget: fastga.solve(POINTS, target=1, **budget),
        lambda **budget: fastga.solve(matrix=nearly_symmetric(100), **budget),
        lambda **budget: fastga.improve(POINTS, np.arange(800), **budget),
    ],
)
def test_a_time_limit_is_used_and_kept(ticking, call, limit):
    began = ticking()
    result = call(time_limit=limit, threads=1, seed=0)
    assert result.stop_reason == "time_limit"
    assert ticking() - began == pytest.approx(limit, abs=0.004)


def test_regions_share_a_time_limit(ticking, monkeypatch):
    monkeypatch.setattr("fastga.tsp.budget.CELL_NODES", (100, 100))
    began, seen = ticking(), []
    result = fastga.solve(POINTS, time_limit=0.5, threads=1, seed=0, callback=seen.append)
    assert ticking() - began == pytest.approx(0.5, abs=0.01)
    assert result.length < 1.01 * fastga.solve(POINTS, seed=0).length


def test_a_timed_population_converges_within_its_limit(ticking):
    history = fastga.solve(POINTS, time_limit=0.2, threads=1, seed=0).history
    spread = history.mean / history.best - 1
    assert spread[spread.argmax() :].min() < spread.max() / 20


def test_the_shortest_limit_still_allows_a_descent(ticking):
    assert fastga.solve(POINTS, time_limit=0, threads=1, seed=0).length < 22.5
