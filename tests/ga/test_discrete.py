"""The memetic search, repair, the cache and small budgets."""

import itertools
import signal
import time

import numba
import numpy as np
import pytest
from scipy.optimize import LinearConstraint

import fastga
from benchmarks.ga import discrete
from fastga import Binary, Choice, Integer, Optimizer, Permutation, Real
from fastga.ga.fitness import cache
from fastga.ga.populations.memetic import moves, walk


@pytest.mark.parametrize("n", [2, 3, 4, 7, 300])
def test_every_child_is_a_permutation(n):
    optimizer, noise = Optimizer(Permutation(n), seed=n), np.random.default_rng(n).random
    for _ in range(150):
        points = optimizer.ask()
        assert (np.sort(points) == np.arange(n)).all()
        optimizer.tell(noise(len(points)))


@pytest.mark.parametrize(
    ("move", "child"),
    [
        ((moves.SWAP, 1, 4, 1), "042315"),
        ((moves.INVERSION, 4, 1, 1), "043215"),
        ((moves.INSERTION, 1, 4, 1), "023415"),
        ((moves.INSERTION, 4, 1, 1), "041235"),
        ((moves.BLOCK, 1, 5, 2), "034512"),
    ],
)
def test_the_moves(move, child):
    moved = np.arange(6)
    moves._reorder(np.arange(6), move, moved)
    assert "".join(map(str, moved)) == child


def test_quadratic_assignment_matches_enumeration():
    flows, distances = np.random.default_rng(0).integers(0, 99, (2, 8, 8))

    def costs(x):
        return (flows * distances[x[:, :, None], x[:, None]]).sum(axis=(1, 2))

    found = fastga.minimize(costs, Permutation(8), vectorized=True, seed=1)
    assert found.fun == costs(np.array(list(itertools.permutations(range(8))))).min()


@pytest.mark.parametrize("constrained", [False, True])
def test_a_knapsack_is_near_its_optimum(constrained):
    values, weights, capacities = data = discrete.knapsack("uncorrelated/200/1")
    fits = LinearConstraint(weights, ub=capacities) if constrained else None

    def worth(x):
        return x @ values * (constrained or x @ weights[0] <= capacities[0])

    options = {"vectorized": True, "cache": False, "evaluations": 200_000, "seed": 1}
    found = fastga.maximize(worth, Binary(200), constraints=fits, **options)
    assert found.x @ weights[0] <= capacities[0] and found.fun > 0.998 * discrete.optimum(*data)


def test_improving_moves_are_tried_together():
    """One move sets at most two bits, so without that this would take 225 generations."""
    options = {"initial_population": np.zeros((50, 500)), "target": 450, "seed": 1}
    assert fastga.maximize(np.sum, Binary(500), **options).nit < 150


def test_runs_start_from_crossed_elites_or_anneal_the_best_point():
    couplings = np.random.default_rng(0).normal(size=(40, 40))
    optimizer, crossed, annealed = Optimizer(Binary(40), seed=1), 0, 0
    for _ in range(1000):
        restarting, points = optimizer._search.finished, optimizer.ask()
        if restarting and optimizer._offspring.walk.state[walk.LENGTH]:
            annealed += (points[0] == optimizer.result().x).all()
        elif restarting:  # all the children have the bits on which two elites agree
            elites, shared = optimizer._offspring.elites, np.ptp(points, axis=0) == 0
            crossed += any(
                (a == b).any() and (shared == (a == b)).all() for a in elites for b in elites
            )
        spins = 2 * points - 1
        optimizer.tell((spins @ couplings * spins).sum(axis=1))
    assert crossed > 2 and annealed > 2


@pytest.mark.parametrize("key", ["walk_carried", "walk_shares", "walk_genomes"])
def test_a_checkpoint_that_would_mislead_a_kernel_is_refused(key, tmp_path):
    options = {"checkpoint": tmp_path / "run.npz", "seed": 1}
    fastga.minimize(np.argmax, Permutation(9), generations=3, **options)
    state = dict(np.load(tmp_path / "run.npz"))
    np.savez(tmp_path / "run.npz", **state | {key: state[key] + 99})
    with pytest.raises(ValueError, match="the checkpoint"):
        fastga.minimize(np.argmax, Permutation(9), generations=3, **options)


def first_three(x):
    x[np.cumsum(x) > 3] = 0
    return x


def test_repair_comes_before_every_evaluation():
    def worth(x):
        assert (x.sum(axis=-1) <= 3).all()
        return x @ np.arange(12)

    options = {"generations": 40, "seed": 1}
    found = fastga.maximize(worth, Binary(12), repair=first_three, **options)
    assert found.fun == 30 == worth(found.x)
    for other in (
        {"repair": numba.njit(first_three), "threads": 1},
        {"repair": lambda x: x * (x.cumsum(axis=1) <= 3), "vectorized": True},
    ):
        again = fastga.maximize(worth, Binary(12), **other, **options)
        np.testing.assert_array_equal(again.population, found.population)
    for repair, message in (lambda x: None, "must return the point"), (lambda x: x + 1, "0 and 1"):
        with pytest.raises((TypeError, ValueError), match=message):
            fastga.maximize(worth, Binary(12), repair=repair)


@pytest.mark.parametrize("vectorized", [False, True])
def test_repair_of_a_dict(vectorized):
    space = {"x": Real([(0, 1)] * 3), "sign": Choice([1, -1])}
    found = fastga.minimize(
        lambda p: p["sign"] * (p["x"] @ [3, 0, -1]),
        space,
        repair=lambda p: p | {"x": np.sort(p["x"])[..., ::-1]},
        vectorized=vectorized,
        generations=60,
        seed=1,
    )
    assert found.fun == pytest.approx(-3, abs=0.01) and (np.diff(found.x["x"]) <= 0).all()


def counted(space, **options):
    seen = []

    def func(x):
        seen.append(repr(x))
        return len(seen[-1]) + seen[-1].count("1")

    return fastga.minimize(func, space, **{"seed": 1, "generations": 40, **options}), seen


DISCRETE = [Binary(8), Permutation(4), Integer([(0, 11)] * 2), Real([(0, 1)], bits=4)]


@pytest.mark.parametrize("space", [*DISCRETE, {"a": Choice([1, 2]), "b": Permutation(3)}], ids=repr)
def test_no_point_is_scored_twice_unless_the_function_is_noisy(space):
    (found, seen), (plain, every) = counted(space), counted(space, cache=False)
    assert found.calls == len(seen) == len(set(seen)) and set(seen) == set(every)
    assert found.nfev == plain.nfev == plain.calls == len(every)
    np.testing.assert_equal(found.population, plain.population)


def test_a_full_cache_forgets(monkeypatch):
    whole, fewest = counted(Binary(8))
    monkeypatch.setattr(cache, "MAX_BYTES", 10_000)
    found, seen = counted(Binary(8))
    assert len(fewest) < len(seen) == found.calls < found.nfev
    np.testing.assert_array_equal(found.history.mean, whole.history.mean)


def test_a_cheap_function_is_not_worth_the_look_up(monkeypatch):
    def calls(seconds):
        clock = [0.0]

        def tick():
            clock[0] += 1e-5
            return clock[0]

        def func(x):
            clock[0] += seconds * len(x)
            return x.sum(axis=1)

        monkeypatch.setattr(cache, "clock", tick)
        return fastga.minimize(func, Binary(60), vectorized=True, evaluations=20_000, seed=1).calls

    assert calls(1.0) < calls(-1e-7) - 1000


def test_a_stop_within_a_generation_keeps_what_was_scored():
    seen = []

    def interrupted(x):
        seen.append(x @ 2 ** np.arange(9))
        if len(seen) == 60:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.01)
        return seen[-1]

    found = fastga.minimize(interrupted, Binary(9), seed=1)
    assert (found.stop_reason, found.calls, found.fun) == ("interrupted", 60, min(seen))


def test_ask_can_leave_out_known_points():
    optimizer, seen = Optimizer(Binary(5), cache=True, seed=1), []
    for _ in range(20):
        seen += map(tuple, points := optimizer.ask())
        optimizer.tell(points.sum(axis=1))
    assert len(seen) == len(set(seen)) == optimizer.result().calls


@pytest.mark.parametrize("space", [Real([(-5, 5)] * 10), Real([(-5, 5)] * 3), Binary(40)], ids=repr)
def test_a_small_budget_gets_a_small_population(space, tmp_path):
    def run(evaluations, **options):
        func = lambda x: ((x - np.arange(len(x)) % 2) ** 2).sum()  # noqa: E731
        return fastga.minimize(func, space, evaluations=evaluations, seed=1, **options)

    budget = 4 * len(space) if isinstance(space, Binary) else 50 * len(space)
    usual = run(10**9, generations=0).nfev
    small = run(budget, checkpoint=tmp_path / "run")
    assert len(small.population) < usual and small.fun < run(budget, population=usual).fun
    longer = run(10**9, generations=small.nit + 1, checkpoint=tmp_path / "run")
    assert longer.fun <= small.fun and len(longer.population) < usual
