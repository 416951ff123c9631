"""`minimize` and `maximize` as users meet them."""

import pickle
import signal
import time

import numba
import numpy as np
import pytest
from numba.core import event
from scipy.optimize import Bounds

import fastga
from benchmarks.ga import functions
from fastga import Binary, Integer, Permutation, Real, limits
from fastga.ga.scheme import Scheme
from fastga.jit import parallel

BOX = Real([(-5, 5)] * 3)


def sphere(x):
    return x[0] ** 2 + x[1] ** 2 + x[2] ** 2


@pytest.mark.parametrize("func", functions.HALF_WIDTHS, ids=lambda func: func.__name__)
def test_defaults_reach_a_target(func):
    half = functions.HALF_WIDTHS[func]
    space = Real([(-half, half)] * 2)

    def scores(points):
        return [func(x) for x in points]

    runs = [fastga.minimize(scores, space, vectorized=True, target=1e-8, seed=s) for s in range(20)]
    assert sum(run.fun <= 1e-8 and run.stop_reason == "target" for run in runs) >= 19


@pytest.mark.parametrize("seed", range(5))
def test_no_options_at_all(seed):
    crest = fastga.maximize(functions.wave, Real([(0, 5)], bits=10), seed=seed)
    assert round(crest.x[0] / 5 * 1023) == 675
    assert fastga.maximize(functions.total, Binary(100), seed=seed).x.all()
    queens = fastga.minimize(functions.attacks, Permutation(12), seed=seed)
    assert (queens.fun, queens.stop_reason) == (0, "converged")
    assert sorted(queens.x) == list(range(12))


def test_integers_include_both_ends():
    goal = np.array([-3, 7, 123_456_789, 0, 4])
    space = Integer([(-3, 9), (0, 7), (0, 10**9), (-1, 1), (4, 4)])
    found = fastga.minimize(lambda p: abs(p - goal).sum(axis=1), space, vectorized=True, seed=0)
    np.testing.assert_array_equal(found.x, goal, strict=True)


def test_every_kind_of_function_gives_the_same_run(monkeypatch):
    def shifted(x, centre, scale):
        return scale[0] * abs(x[0] - centre[0]) + abs(x[1] - centre[1])

    monkeypatch.setattr(parallel, "MIN_PARALLEL_WORK", 0)
    options = {"args": (np.array([1.0, 2.0]), (3, "nested")), "generations": 50, "seed": 4}
    plain = fastga.maximize(shifted, BOX, **options)
    compiled = numba.njit(shifted)
    for other in (
        fastga.maximize(lambda p, *args: shifted(p.T, *args), BOX, vectorized=True, **options),
        fastga.maximize(compiled, BOX, threads=1, **options),
        fastga.maximize(compiled, BOX, threads=2, **options),
    ):
        np.testing.assert_array_equal(other.population, plain.population)
        assert other.fun == plain.fun == other.func(other.x)

    optimizer = fastga.Optimizer(BOX, maximize=True, seed=4)
    for _ in range(51):
        assert (optimizer.ask() == optimizer.ask()).all()
        optimizer.tell([plain.func(x) for x in optimizer.ask()])
    told = optimizer.result()
    np.testing.assert_array_equal(told.history.table[:, 1:], plain.history.table[:, 1:])
    assert (told.fun, told.nfev) == (plain.fun, plain.nfev)


def test_ask_and_tell_must_alternate_and_fit():
    optimizer = fastga.Optimizer(BOX, population=5)
    with pytest.raises(RuntimeError, match="needs an ask"):
        optimizer.tell([1] * 6)
    assert optimizer.ask().shape == (6, 3)
    with pytest.raises(ValueError, match="each of 6 rows"):
        optimizer.tell([1] * 5)
    optimizer.tell([3, 2, np.nan, 4, 5, 6])
    assert optimizer.result().fun == 2


def test_a_new_function_compiles_only_its_own_loop():
    fastga.minimize(functions.sphere, BOX, generations=2)
    with event.install_recorder("numba:compile") as recorder:
        fastga.minimize(numba.njit(lambda x: x[0]), BOX, generations=2)
    modules = {found.data["dispatcher"].py_func.__module__ for _, found in recorder.buffer}
    assert "<fitness>" in modules
    assert not [module for module in modules if module.startswith("fastga")]


def vandal(x):
    score = abs(x[0]) + abs(x[1])
    x[0] = 99
    return score


def brittle(x):
    if x[0] > 4:
        raise ZeroDivisionError("too far")
    return -x[0]


@pytest.mark.parametrize("wrap", [lambda func: func, numba.njit], ids=["python", "njit"])
def test_functions_that_raise_or_change_their_argument(wrap, monkeypatch):
    found = fastga.minimize(wrap(vandal), BOX, generations=20, seed=1)
    assert found.fun == vandal(found.x.copy()) and found.population.max() <= 5
    monkeypatch.setattr(parallel, "MIN_PARALLEL_WORK", 0)
    with pytest.raises(ZeroDivisionError, match="too far"):
        fastga.minimize(wrap(brittle), BOX, seed=1)


def test_a_compiled_function_keeps_its_own_rules_for_division():
    ratio = numba.njit(lambda x: 1 / x[0])
    with pytest.raises(ZeroDivisionError):
        fastga.minimize(ratio, Binary(1), generations=1, seed=1)


@pytest.mark.parametrize("scheme", [{}, {"survival": "compete"}, {"survival": "replace"}])
def test_nan_ranks_last(scheme):
    def patchy(x):
        return np.nan if x[0] < 1 else np.inf if x[1] < 1 else sphere(x)

    options = {"generations": 100, "seed": 1, **scheme}
    assert 2 <= fastga.minimize(patchy, BOX, **options).fun < 2.3
    assert fastga.maximize(patchy, BOX, **options).fun == np.inf
    assert fastga.minimize(lambda x: np.inf if x[0] > 0 else np.nan, BOX, **options).fun == np.inf
    for limit in ({"generations": 2}, {"time_limit": 600}):
        with pytest.raises(ValueError, match="every fitness value is NaN"):
            fastga.minimize(lambda x: np.nan, BOX, **limit, **scheme)


@pytest.mark.parametrize("score", [None, "1", 1j, np.complex128(1j), [1.0, 2.0]])
def test_a_score_must_be_a_number(score):
    with pytest.raises(TypeError, match="one real number"):
        fastga.minimize(lambda x: score, BOX)
    scores = iter([1.0, score])
    with pytest.raises(TypeError, match="one real number"):
        fastga.minimize(lambda x: next(scores, 1.0), BOX)


@pytest.mark.parametrize("wrap", [np.array, tuple, lambda x: np.ma.array(x)[0]])
def test_a_lone_score_may_come_wrapped(wrap):
    found = fastga.minimize(lambda x: wrap(x**2), Real([(-1, 1)]), evaluations=1e3, seed=1)
    assert found.fun < 1e-12 and found.nfev == 1000
    assert found.func(found.x) == found.fun


def test_masked_scores_count_as_nan():
    def masked(points):
        return np.ma.log(points[:, 0]) ** 2

    found = fastga.minimize(masked, Real([(-5, 5)]), vectorized=True, seed=1)
    assert found.x == pytest.approx([1])


@pytest.mark.parametrize(("n", "half"), [(2, 1e100), (10, 1e30)])
def test_bounds_that_stand_for_unbounded_cost_no_precision(n, half):
    space = Real([(-half, half)] * n)
    found = fastga.minimize(lambda p: ((p - 1) ** 2).sum(axis=1), space, vectorized=True, seed=1)
    assert found.x == pytest.approx(np.ones(n))


@pytest.mark.parametrize("infeasible", [np.nan, np.inf])
@pytest.mark.parametrize("seed", range(5))
def test_a_small_feasible_region_is_found(infeasible, seed):
    def scores(points):
        gap = abs(points - 1).max(axis=1)
        return np.where(gap < 0.15, gap, infeasible)

    assert fastga.minimize(scores, Real([(-5, 5)] * 2), vectorized=True, seed=seed).fun < 1e-9


def test_long_genomes_get_a_population_that_fits(monkeypatch):
    assert Scheme(Real([(0, 1)] * 100_000)).population(9)[1] < 200
    monkeypatch.setattr(limits, "machine_memory", lambda: 1e9)
    with pytest.raises(ValueError, match="GB of memory"):
        fastga.minimize(sphere, BOX, population=10**8)


@pytest.mark.parametrize("space", [BOX, Real([(-5, 5)] * 8), Permutation(9)], ids=repr)
def test_a_pickled_optimizer_goes_on_as_the_original_does(space):
    kept, copied = (fastga.Optimizer(space, seed=1) for _ in range(2))
    for _ in range(40):
        kept.tell([sphere(x) for x in kept.ask()])
        scores = [sphere(x) for x in copied.ask()]
        copied = pickle.loads(pickle.dumps(copied))
        copied.tell(scores)
    np.testing.assert_array_equal(copied.result().population, kept.result().population)
    np.testing.assert_array_equal(copied.result().history.mean, kept.result().history.mean)


def test_a_fixed_gene_keeps_its_value():
    for crossover in BOX.crossovers:
        space = Real([(-1, 1), (0.1, 0.1), (-1, 1)])
        found = fastga.minimize(sphere, space, crossover=crossover, generations=40)
        assert (found.population[:, 1] == 0.1).all()


@pytest.mark.parametrize("bound", [(None, 1), (2, 1), (0, np.inf), (np.nan, 1), ("0", "1")])
@pytest.mark.parametrize("space", [Real, Integer])
def test_a_bad_bound_names_its_variable(space, bound):
    with pytest.raises(ValueError, match="variable 1"):
        space([(0, 1), bound])


def test_bounds_in_other_forms():
    assert Real(Bounds([0, 1], [2, 3])).bounds.tolist() == [[0, 2], [1, 3]]
    assert Real(np.array([[0, 2]], np.uint8)).bounds.tolist() == [[0, 2]]
    with pytest.raises(ValueError, match="whole numbers"):
        Integer([(0, 1.5)])
    with pytest.raises(ValueError, match="pair for each variable"):
        Real((0, 1))
    with pytest.raises(TypeError, match=r"fastga\.Real\(bounds\)"):
        fastga.minimize(sphere, [(0, 1)])
    with pytest.raises(TypeError, match="did you mean generations"):
        fastga.minimize(sphere, BOX, generation=3)
    with pytest.raises(TypeError, match="did you mean initial_population"):
        fastga.minimize(sphere, BOX, x0=[0, 0, 0])


@pytest.mark.parametrize(
    ("space", "start", "outside", "message"),
    [
        (BOX, [1.5, 2, 3], [0, 6, 0], "variable 1"),
        (Real([(0, 7)] * 2, bits=3), [6, 1], [0, -1], "variable 1"),
        (Integer([(0, 99)] * 2), [6, 1], [0, 0.5], "variable 1"),
        (Binary(20), [0, 1] * 10, [2] * 20, "only 0 and 1"),
        (Permutation(9), list(range(9)), [0] * 9, "not a permutation"),
    ],
)
def test_initial_population(space, start, outside, message):
    def distance(x):
        return abs(x - start).sum()

    assert fastga.minimize(distance, space, initial_population=start, generations=0).fun == 0
    with pytest.raises(ValueError, match=message):
        fastga.minimize(distance, space, initial_population=[start, outside])


@pytest.mark.parametrize("budget", [1, 11, 12, 13, 333])
def test_the_evaluation_budget_is_exact(budget):
    seen = []
    found = fastga.minimize(lambda x: seen.append(sphere(x)) or seen[-1], BOX, evaluations=budget)
    assert (found.nfev, len(seen), found.stop_reason) == (budget, budget, "evaluations")
    assert found.fun == min(seen) == found.history.best[-1]


@pytest.mark.parametrize(
    ("limit", "nit"),
    [
        ({"patience": 3}, 5),
        ({"unchanged": 3}, 10),
        ({"unchanged": 3, "tolerance": 0.5}, 7),
        ({"patience": 2, "tolerance": 1}, 3),
        ({"target": 4}, 2),
    ],
)
def test_stopping_rules(limit, nit):
    bests = iter([9, 5, 4, 6, 7, 7.1, 7.2, 7.3, 7.3, 7.3, 7.3])
    scheme = {"survival": "replace", "vectorized": True}
    found = fastga.minimize(lambda p: np.full(len(p), next(bests)), BOX, **scheme, **limit)
    assert (found.nit, found.stop_reason) == (nit, next(iter(limit)))


def test_the_callback_sees_every_generation(capsys):
    seen = []

    def callback(status):
        seen.append(status.generation)
        assert status.best == sphere(status.x) and status.population.shape[1] == 3
        return status.generation == 7

    found = fastga.maximize(sphere, BOX, callback=callback, progress=True)
    assert (seen, found.nit, found.stop_reason) == (list(range(8)), 7, "callback")
    assert "callback" in repr(found) and capsys.readouterr().err


def test_the_clock_stops_a_generation_of_slow_evaluations():
    def slow(x):
        time.sleep(0.01)
        return sphere(x)

    @numba.njit
    def slow_compiled(x):
        total = x[0]
        for _ in range(1_000_000):
            total = np.sqrt(total * total + 1)
        return total

    for func in (slow, slow_compiled):
        found = fastga.minimize(func, BOX, population=1000, time_limit=0.1)
        assert (found.stop_reason, found.nit) == ("time_limit", 0)
        assert 0 < found.nfev < 200 and found.fun == func(found.x)


def test_ctrl_c_in_mid_generation_keeps_the_best():
    seen = []

    def interrupted(x):
        seen.append(sphere(x))
        if len(seen) == 130:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.01)
        return seen[-1]

    found = fastga.minimize(interrupted, BOX, population=100)
    assert (found.stop_reason, found.nfev, found.fun) == ("interrupted", 130, min(seen))
