"""The programs in examples/ print right answers."""

import itertools
import re
import runpy
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def run(capsys):
    """Gives an example's variables and what it printed."""

    def run_example(name):
        names = runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"))
        return names, capsys.readouterr().out

    return run_example


def test_queens_do_not_attack_each_other(run):
    board = np.array([line.split() for line in run("queens")[1].splitlines()])
    queens = np.argwhere(board == "Q")
    assert board.shape == (12, 12) and len(queens) == 12
    for a, b in itertools.combinations(queens, 2):
        down, across = abs(a - b)
        assert 0 not in (down, across, down - across)


def test_the_knapsack_matches_dynamic_programming(run):
    names, printed = run("knapsack")
    value, weight, capacity = map(int, re.findall(r"\d+", printed))
    best = np.zeros(capacity + 1, int)
    for size, worth in zip(names["weights"], names["values"], strict=True):
        best[size:] = np.maximum(best[size:], best[:-size] + worth)
    assert weight <= capacity == names["weights"].sum() // 3
    assert value == names["best"].x @ names["values"] == best[-1]


def test_himmelblau_finds_several_of_its_minima(run):
    minima = np.array([[3, 2], [-2.805, 3.131], [-3.779, -3.283], [3.584, -1.848]])
    points = [text.split() for text in re.findall(r"\[(.*)\]", run("himmelblau")[1])]
    near = abs(np.array(points, float)[:, None] - minima).max(axis=2) < 0.05
    assert near.any(axis=1).tolist() == [True] * 6 and near.any(axis=0).sum() > 1


def test_rosenbrock_is_solved_better_by_the_defaults(run):
    textbook, default = map(float, re.findall(r"fun = (\S+)", run("rosenbrock")[1]))
    assert default <= 1e-8 < textbook < 1


def test_the_worked_examples(run):
    assert run("coded_wave")[1] == "code 675: x = 3.29912, value 6.43582\n"
    assert re.findall(r"individual (\d)", run("roulette")[1]) == ["1", "3"]


def test_the_pressure_vessel_reaches_its_proven_optimum(run):
    names, printed = run("pressure_vessel")
    assert "fun = 6059.71" in printed and max(names["shortfalls"](names["found"].x)) <= 0


def test_the_portfolio_spans_the_least_risk_and_the_most_return(run):
    names, _ = run("portfolio")
    front, least = names["front"], (1 / names["variances"]).sum() ** -0.5
    assert front.x.sum(axis=1) == pytest.approx(1)
    assert (front.fun[0, 0], front.fun[-1, 1]) == pytest.approx((least, 0.12), rel=0.01)


def test_the_flow_shop_is_near_its_lower_bound(run):
    names, _ = run("flow_shop")
    times = names["times"]
    before, after = times.cumsum(axis=1) - times, times[:, ::-1].cumsum(axis=1)[:, ::-1] - times
    bound = (before.min(axis=0) + times.sum(axis=0) + after.min(axis=0)).max()
    assert bound <= names["found"].fun < 1.06 * bound


def test_feature_selection_finds_the_columns_and_repeats_no_fit(run):
    names, _ = run("feature_selection")
    found, fitted = names["found"], names["fitted"]
    assert found.x[[2, 3, 11, 19]].all() and found.x.sum() <= 5
    assert found.calls == len(fitted) == len(set(fitted)) < found.nfev


def test_tuning_gets_down_to_the_noise(run):
    assert run("tuning")[0]["found"].fun < 0.12
