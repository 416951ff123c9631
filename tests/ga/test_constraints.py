"""Constraints, against known optima and SciPy's solvers."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import LinearConstraint, NonlinearConstraint, linprog

import fastga
from benchmarks.ga import design_peers
from benchmarks.ga.design_problems import design
from fastga import Integer, Real
from fastga.ga.descent import Descent
from fastga.ga.quadratic import constrained_step

SQUARE = Real([(-2, 2)] * 2)


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_pressure_vessel(seed):
    assert design_peers.hits("fastga", design("vessel"), np.array([0.005]), 8000, seed)


@pytest.mark.parametrize("name", ["g1", "g3", "g5", "g7", "g10", "g13", "g21"])
def test_problems_of_the_g_suite(name):
    assert design_peers.hits("fastga", design(name), np.array([1e-4]), 2500, 1)


def test_a_linear_programme():
    rng = np.random.default_rng(0)
    costs, rows, sums = rng.normal(size=8), rng.normal(size=(6, 8)), rng.random((2, 8))
    limits = [LinearConstraint(sparse.csr_array(rows), ub=1), LinearConstraint(sums, 1, 1)]
    found = fastga.maximize(
        costs.dot, Real([(0, 1)] * 8), constraints=limits, evaluations=400, seed=1
    )
    best = linprog(-costs, rows, np.ones(6), sums, np.ones(2), (0, 1))
    assert (found.feasible, found.violation) == (True, 0)
    assert found.fun == pytest.approx(-best.fun, abs=1e-4) == found.history.best[-1]


@pytest.mark.parametrize("tolerance", [None, 1e-2, 1e-10])
def test_an_equality_is_met_within_its_tolerance(tolerance):
    circle = NonlinearConstraint(lambda x: x @ x, 1, 1)
    options = {"equality_tolerance": tolerance, "evaluations": 500, "seed": 1}
    found = fastga.minimize(np.sum, SQUARE, constraints=circle, **options)
    assert found.x @ found.x - 1 == pytest.approx(tolerance or 1e-6, rel=1e-2)
    assert found.x == pytest.approx([-(0.5**0.5)] * 2, abs=1e-2)


def test_children_are_moved_on_to_a_linear_equality():
    whole = LinearConstraint(np.ones(5), 1, 1)
    optimizer = fastga.Optimizer(Real([(0, 1)] * 5), objectives=2, constraints=whole, seed=1)
    for _ in range(5):
        points = optimizer.ask()
        assert points.sum(axis=1) == pytest.approx(1, abs=1e-6)
        optimizer.tell(points[:, :2])


def test_a_descent_that_ends_outside_a_constraint_steps_back_in():
    """Its iterates near a convex border all lie outside it."""
    rng = np.random.default_rng(0)
    for slope in rng.normal(size=(10, 2)):
        descent = Descent(SQUARE)
        descent.begin(rng.uniform(1, 2, 2))
        while descent.stage:
            x = descent.points
            descent.learn(x, np.column_stack([1e6 + x @ slope, (x * x).sum(axis=1) - 1]))
        assert -1e-4 < descent.values[1] <= 0


def test_selection_alone_follows_an_equality():
    circle = NonlinearConstraint(lambda x: x @ x, 1e6, 1e6)
    options = {"constraints": circle, "equality_tolerance": 500, "evaluations": 4000, "seed": 1}
    assert fastga.minimize(np.sum, Integer([(-2000, 2000)] * 3), **options).fun < -1700


def test_units_do_not_matter():
    def run(scale):
        def limits(x):
            return scale * (1 - x[0]), x[0] - x[1]

        space = Integer([(-50, 50)] * 2)
        return fastga.minimize(np.sum, space, constraints=limits, generations=9, seed=1)

    np.testing.assert_array_equal(run(1).population, run(2.0**40).population)


@pytest.mark.parametrize("entry", [fastga.minimize, fastga.maximize])
def test_an_infeasible_point_is_no_answer(entry, monkeypatch):
    monkeypatch.setattr("fastga.ga.stopping.MAX_INFEASIBLE", 1000)
    found = entry(np.sum, SQUARE, constraints=lambda x: [3 - x[0], x[1]], target=0, seed=1)
    assert (found.feasible, found.stop_reason, abs(found.fun)) == (False, "infeasible", np.inf)
    assert 1 <= found.violation == 3 - found.x[0] < 1.01 and not found.settled
    assert "no feasible point" in repr(found) and np.isinf(found.history.best).all()


def test_values_that_are_nan():
    def root(x):
        return np.nan if x[0] < 1.99 else np.sqrt(x[0] - 1.99) + x[1] ** 2

    options = {"evaluations": 2500, "seed": 1}
    assert fastga.minimize(root, SQUARE, constraints=lambda x: 1.99 - x[0], **options).fun < 1e-3
    found = fastga.minimize(
        np.sum, SQUARE, constraints=lambda x: np.nan if x[0] < 0 else -1, **options
    )
    assert found.x[0] >= 0 and found.fun == pytest.approx(-2, abs=1e-3)


def test_args_reach_the_constraints_that_need_them():
    limits = [lambda x, least: least - x[0], lambda x: 0.25 - x[1]]
    options = {"constraints": limits, "args": (0.5,), "evaluations": 100, "seed": 1}
    assert fastga.minimize(lambda x, _: x.sum(), SQUARE, **options).x == pytest.approx([0.5, 0.25])


def test_args_reach_a_constraint_that_collects_them():
    def at_least(x: Unknown, *args):  # noqa: F821 (as if imported for a type checker only)
        return args[0] - x

    options = {"constraints": at_least, "args": (0.5,), "evaluations": 100, "seed": 1}
    assert fastga.minimize(lambda x, _: x.sum(), SQUARE, **options).x == pytest.approx([0.5, 0.5])


def test_the_objective_and_the_constraints_get_a_point_in_turn():
    seen = []

    def note(x):
        seen.append(tuple(x))
        return x[0]

    fastga.minimize(note, SQUARE, constraints=note, evaluations=50)
    assert seen[::2] == seen[1::2] and len(seen) == 100


def test_the_quadratic_step_meets_the_conditions_of_an_optimum():
    rng = np.random.default_rng(0)
    for _ in range(30):
        factor, rows = np.tril(rng.normal(size=(4, 4))) + 3 * np.eye(4), rng.normal(size=(7, 4))
        gradient, limits = 10 * rng.normal(size=4), rows @ rng.normal(size=4) + rng.random(7)
        step, weights = constrained_step(np.linalg.inv(factor), gradient, rows, limits)
        slack = limits - rows @ step
        assert slack.min() > -1e-12 and weights.min() >= 0 and abs(weights @ slack) < 1e-8
        assert gradient + factor @ factor.T @ step == pytest.approx(-weights @ rows)
    assert constrained_step(np.eye(1), np.ones(1), np.array([[1.0], [-1]]), -np.ones(2)) is None


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        (3.0, "must be a function"),
        (lambda x: x[0] > 0, "not True or False"),
        (lambda x: (x[0] > 0, x[1]), "not True or False"),
        (lambda x: [x > 0, x[1]], "not True or False"),
        (lambda x: None, "real number"),
        (lambda x: x[x > 0], "equally many values"),
        (LinearConstraint([1, 2, 3]), "each of 2 variables"),
        (NonlinearConstraint(np.sum, 1, 0), "no value lies between"),
        (NonlinearConstraint(np.abs, [0, 0, 0], 1), "3 bounds, but 2 values"),
    ],
)
def test_bad_constraints(constraints, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fastga.minimize(np.sum, SQUARE, constraints=constraints, generations=3, seed=1)
