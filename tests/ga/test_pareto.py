"""Several objectives, against known fronts and enumeration."""

import itertools

import moocore
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import NonlinearConstraint

import fastga
from benchmarks.ga import fronts
from fastga import Binary, Permutation, Real
from fastga.ga.rankings import dominance, niches


def sphere_front(m):
    def func(x):
        directions = x[:, :m] + 1e-9
        radii = 1 + ((x[:, m:] - 0.3) ** 2).sum(axis=1, keepdims=True)
        return radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)

    return func


def run(m, **options):
    options = {"vectorized": True, "seed": 1, **options}
    return fastga.pareto(sphere_front(m), Real([(0, 1)] * (m + 5)), **options)


@pytest.mark.parametrize(("name", "volume"), [("zdt1", 0.87), ("zdt3", 1.32), ("dtlz2", 0.76)])
def test_hypervolume_in_10000_evaluations(name, volume):
    assert fronts._run("fastga", name, 10_000, 1)[0] > volume


@pytest.mark.parametrize(
    ("m", "options", "method"),
    [
        (2, {}, "nsga2"),
        (2, {"method": "nsga3"}, "nsga3"),
        (2, {"crossover": "arithmetic"}, "nsga2"),
        (3, {"method": "nsga2"}, "nsga2"),
        (8, {}, "nsga3"),
    ],
)
def test_the_front_is_reached_and_spanned(m, options, method):
    found = run(m, generations=200, **options)
    assert found.method == method and moocore.is_nondominated(found.fun).all()
    assert (
        np.median(np.linalg.norm(found.fun, axis=1)) < 1.03 and found.fun.max(axis=0).min() > 0.95
    )
    assert (np.diff(found.fun[:, 0]) >= 0).all() and "non-dominated" in repr(found)


def test_it_ends_by_itself():
    found = run(2)
    assert (found.stop_reason, found.settled) == ("converged", True)
    assert np.linalg.norm(found.fun, axis=1).mean() < 1.001


@pytest.mark.parametrize("space", [Binary(10), Permutation(6)], ids=repr)
def test_a_discrete_front_is_found_whole(space, monkeypatch):
    monkeypatch.setattr(dominance, "ARCHIVE", 60)
    gains = np.random.default_rng(0).integers(1, 50, (len(space), 2))
    binary = isinstance(space, Binary)
    every = itertools.product((0, 1), repeat=10) if binary else itertools.permutations(range(6))
    scores = np.array(list(every)) @ gains
    best = moocore.filter_dominated(scores, maximise=[True, False])
    found = fastga.pareto(lambda x: x @ gains, space, maximize=[True, False], population=20, seed=1)
    assert {*map(tuple, found.fun)} == {*map(tuple, best)} and len(found.fun) == len(best)


def test_constraints_cut_the_front():
    found = run(2, constraints=lambda x: 0.5 - sphere_front(2)(x)[:, 0], generations=100)
    assert 0.5 <= found.fun[0, 0] < 0.51 and found.fun[-1, 1] < 0.01
    nothing = run(2, constraints=lambda x: 1 + x[:, 0], generations=50)
    assert (nothing.x.shape, nothing.fun.shape, nothing.feasible) == ((0, 7), (0, 2), False)
    assert nothing.violation == pytest.approx(1) and "no feasible" in repr(nothing)


def test_a_front_on_a_curved_equality():
    circle = NonlinearConstraint(lambda x: x @ x, 1, 1)
    found = fastga.pareto(
        lambda x: x, Real([(0, 2)] * 2), constraints=circle, evaluations=10_000, seed=1
    )
    assert abs((found.x**2).sum(axis=1) - 1).max() <= 1e-6
    assert len(found.x) > 20 and np.ptp(found.x, axis=0).min() > 0.8


def test_points_with_nan_or_infinite_scores_are_left_out():
    def patchy(x):
        return (np.nan, 0) if x[0] < 0.2 else (0, np.inf) if x[0] > 0.8 else (x[0], 1 - x[0])

    for method in ("nsga2", "nsga3"):
        found = fastga.pareto(patchy, Real([(0, 1)]), generations=30, method=method, seed=1)
        assert (found.x.min(), found.x.max()) == pytest.approx((0.2, 0.8), abs=0.02)
    with pytest.raises(ValueError, match="NaN"):
        fastga.pareto(lambda x: (np.nan, np.nan), Real([(0, 1)]), generations=3)


def test_a_large_population():
    found = run(3, population=20_000, generations=1)
    assert len(found.population) == 20_000 and moocore.is_nondominated(found.fun).all()


def test_each_point_of_the_lattice_is_its_own_niche():
    lattice = np.array([p for p in itertools.product(range(5), repeat=3) if sum(p) == 4]) / 4
    points = np.vstack([lattice, 2 * lattice + 0.01]).T.copy()
    codes, distances = niches._associate(points, *niches._lattices(3, 15), 3.0)
    assert len(set(codes)) == 15 and (codes[:15] == codes[15:]).all()
    assert distances[:15] == pytest.approx(np.linalg.norm(lattice, axis=1))


@pytest.mark.parametrize("m", [2, 3, 5])
def test_the_plot_shows_every_point(m):
    found = run(m, generations=2)
    drawn = found.plot(Figure().subplots()).collections[0]
    assert len(drawn.get_segments() if m > 3 else drawn.get_offsets()) == len(found.fun)
    nothing = run(m, generations=0, constraints=lambda x: 1 + x[:, 0])
    assert nothing.plot(Figure().subplots()).get_title() == "no feasible point"


@pytest.mark.parametrize(
    ("func", "options", "message"),
    [
        (np.sum, {}, "two or more objectives"),
        (lambda x: x[x > 0.5], {}, "equally many"),
        (np.abs, {"maximize": [True] * 2}, "2 entries, for 3 objectives"),
        (np.abs, {"maximize": [1, -1, 1]}, "True, False"),
        (np.abs, {"target": 0}, "needs one score"),
        (np.abs, {"method": "hybrid"}, "nsga2, nsga3"),
        (np.abs, {"elitism": 1}, "takes no elitism"),
        (np.abs, {"mutation_rate": 0.1}, "name a crossover"),
        (np.abs, {"constraint": np.sum}, "did you mean constraints"),
        (lambda x: (x[:, 0], x[:, 1] > 0), {"vectorized": True}, "not True or False"),
        (np.transpose, {"vectorized": True}, "a row for each"),
    ],
)
def test_bad_calls(func, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fastga.pareto(func, Real([(0, 1)] * 3), generations=2, seed=1, **options)


def test_minimize_sends_several_objectives_here():
    with pytest.raises(TypeError, match="pareto takes several"):
        fastga.minimize(lambda x: (x[0], -x[0]), Real([(0, 1)]))


@pytest.mark.parametrize("vectorized", [False, True])
def test_arrays_may_stand_beside_numbers(vectorized):
    space = {"size": fastga.Real([(1, 2)]), "price": fastga.Choice([3, 5])}
    front = fastga.pareto(
        lambda x: (x["size"], x["price"]),
        space,
        constraints=lambda x: (1 - x["size"], 4 - x["price"]),
        vectorized=vectorized,
        generations=5,
        seed=0,
    )
    assert front.fun.tolist() == [[front.x[0]["size"][0], 5]]
