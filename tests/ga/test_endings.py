"""A search that ends by itself gets there, or says why it did not."""

import numpy as np
import pytest

import fastga
from fastga import Binary, Integer, Permutation, Real
from fastga.ga import stopping

CUBE = Real([(0, 1)] * 10)


def run(func, space, seed=1, **options):
    return fastga.minimize(func, space, vectorized=True, seed=seed, **options)


def rosenbrock(p):
    return (100 * (p[:, 1:] - p[:, :-1] ** 2) ** 2 + (1 - p[:, :-1]) ** 2).sum(axis=1)


def squares(p):
    return np.square(p).sum(axis=1)


@pytest.mark.parametrize("infeasible", [np.inf, np.nan])
@pytest.mark.parametrize(
    ("space", "feasible", "func", "best"),
    [
        (CUBE, lambda p: p.sum(axis=1) <= 1, lambda p: squares(p - 0.3), 0.4),
        (CUBE, lambda p: p.sum(axis=1) >= 9, squares, 8.1),
        (Real([(-5, 5)] * 12), lambda p: squares(p) <= 1, lambda p: p.sum(axis=1), -(12**0.5)),
        (Integer([(0, 100)] * 10), lambda p: p.sum(axis=1) <= 50, lambda p: squares(p - 6), 10),
        (Binary(100), lambda p: p.sum(axis=1) <= 3, lambda p: -p @ np.arange(100), -294),
    ],
    ids=["simplex", "top corner", "ball", "budget", "few bits"],
)
def test_a_feasible_region_that_uniform_points_miss(space, feasible, func, best, infeasible):
    for seed in range(3):
        found = run(lambda p: np.where(feasible(p), func(p), infeasible), space, seed)
        assert (found.fun, found.stop_reason) == (pytest.approx(best), "converged")


@pytest.mark.parametrize("method", [None, "classic"])
@pytest.mark.parametrize("space", [CUBE, Permutation(5)], ids=repr)
def test_no_finite_score_is_never_converged(space, method):
    options = {"method": method, "population": 200, "vectorized": True}
    lowest = fastga.minimize(lambda p: np.full(len(p), np.inf), space, **options)
    highest = fastga.maximize(lambda p: np.full(len(p), -np.inf), space, **options)
    assert (lowest.fun, lowest.stop_reason, lowest.settled) == (np.inf, "infeasible", False)
    assert (highest.fun, highest.stop_reason) == (-np.inf, "infeasible")
    assert run(lambda p: np.where(p[:, 0] < 0.5, -np.inf, 0), space).stop_reason == "unbounded"


@pytest.mark.parametrize(("n", "low"), [(10, -1e9), (10, 0), (2, -1e9)])
def test_rosenbrock_within_bounds_that_stand_for_none(n, low):
    for seed in range(8):
        assert run(rosenbrock, Real([(low, 1e9)] * n), seed).fun < 1e-12


def test_a_long_crawl_along_a_valley_is_not_cut_off():
    """This minimum is near no point that the first samples favour."""
    for seed in range(3):
        assert run(lambda p: rosenbrock(p - 3e8), Real([(-1e9, 1e9)] * 10), seed).fun < 1e-9


def test_a_restart_that_lags_far_behind_is_given_up():
    """The first population is flat. The second improves for ever, and never catches up."""
    optimizer, sizes = fastga.Optimizer(Real([(0, 1)] * 3), seed=1), []
    for generation in range(1, 200):
        sizes.append(size := len(optimizer.ask()))
        optimizer.tell(np.zeros(size) if size == sizes[0] else 999 - generation + np.arange(size))
    first, second, *later = (sizes.count(size) * size for size in sorted(set(sizes)))
    assert later and 5 * first < second < 8 * first


def test_the_built_in_cap_is_named_unless_a_restart_has_found_the_same_best(monkeypatch):
    space = Real([(-5, 5)] * 3)
    monkeypatch.setattr(stopping, "EFFORT", 1)
    first = run(squares, space)
    assert first.stop_reason == "evaluations"
    monkeypatch.setattr(stopping, "EFFORT", first.nfev // 3 + 1)
    assert run(squares, space).stop_reason == "converged"

    noise = np.random.default_rng(0).random
    assert run(lambda p: noise(len(p)), space).stop_reason == "evaluations"


def test_a_population_that_is_too_small_does_not_claim_convergence(monkeypatch):
    monkeypatch.setattr(stopping, "EFFORT", 2000)
    for seed in range(3):
        found = run(rosenbrock, Real([(-5, 5)] * 10), seed, population=2)
        assert found.fun < 1e-9 or found.stop_reason == "evaluations"


def test_an_unreachable_target_ends():
    assert fastga.minimize(lambda x: 1, Binary(4), target=0).stop_reason == "converged"


def test_early_stop_makes_a_limit_a_cap():
    free = run(squares, CUBE)
    capped = run(squares, CUBE, evaluations=10**6, early_stop=True)
    assert (capped.nfev, capped.stop_reason, capped.settled) == (free.nfev, "converged", True)
    cut = run(squares, CUBE, evaluations=500, early_stop=True)
    assert (cut.nfev, cut.stop_reason, cut.settled) == (500, "evaluations", False)
    assert run(squares, CUBE, evaluations=2 * free.nfev).nfev == 2 * free.nfev


def test_a_tolerance_ends_the_search_sooner():
    rough = run(squares, CUBE, tolerance=1e-6)
    assert rough.fun < 1e-6 and rough.nfev < run(squares, CUBE).nfev / 1.5
    gains = iter(np.arange(10**4) * -1e-9)  # without a tolerance, these would keep it going
    options = {"tolerance": 1e-3, "method": "genetic", "cache": False}
    creeping = run(lambda p: np.full(len(p), next(gains)), Binary(5), **options)
    assert (creeping.stop_reason, creeping.nit) == ("converged", 504)
