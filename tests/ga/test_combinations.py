"""Each space, with each ranking, gives one run through every way to call the functions."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

import fastga
from fastga import Binary, Choice, Integer, Permutation, Real
from fastga.jit import parallel

DICT = {
    "rate": Real([(0.01, 10)] * 2, log=True),
    "count": Integer([(0, 9)]),
    "gear": Choice([5, 1, 3]),
    "order": Permutation(3),
    "inner": {"on": Binary(2)},
}
SPACES = {
    "real": Real([(0, 4)] * 7),
    "log": Real([(0.1, 9)] * 4, log=True),
    "bits": Real([(0, 4)] * 4, bits=4),
    "integer": Integer([(0, 6)] * 4),
    "binary": Binary(12),
    "permutation": Permutation(6),
    "dict": DICT,
    "choice": Choice([4.0, 0.5, 2.0, 1.0]),
}
GENERATIONS = 45


def functions(name, objectives, wrap=lambda func: func):
    """The objective and the constraint. They take one point, or columns."""
    if name == "dict":

        def parts(x):
            order, on = x["order"].T, x["inner"]["on"].T
            return x["rate"].T[0], x["rate"].T[1], x["count"].T[0] + on[0], x["gear"] + order[0]
    elif name == "choice":

        def parts(x):
            return x, x, x, x
    else:

        def parts(x):
            return x.T[0], x.T[1], x.T[2], x.T[3]

    parts = wrap(parts)

    def one(x):
        a, b, c, d = parts(x)
        return abs(a - 1.0) + abs(b - 2) + c - d

    def two(x):
        a, b, c, d = parts(x)
        return a + c, abs(a - 3.0) + b + d

    def three(x):
        a, b, c, d = parts(x)
        return a + d, b + d, c - a - b

    def limit(x):
        a, b, c, d = parts(x)
        return 1 - a - c, d - b - 2.5

    return wrap([one, two, three][objectives - 1]), wrap(limit)


def search(name, objectives, constrained, wrap=lambda func: func, **options):
    func, limit = functions(name, objectives, wrap)
    options = {"generations": GENERATIONS, "seed": 3, "population": 10, **options}
    entry = fastga.minimize if objectives == 1 else fastga.pareto
    return entry(func, SPACES[name], constraints=limit if constrained else None, **options)


def assert_same(found, expected):
    for field in ("x", "fun", "population", "scores", "nfev", "violation", "method"):
        np.testing.assert_equal(getattr(found, field), getattr(expected, field), field)
    np.testing.assert_array_equal(found.history.table[:, 1:], expected.history.table[:, 1:])


@pytest.mark.parametrize("constrained", [False, True], ids=["free", "constrained"])
@pytest.mark.parametrize("objectives", [1, 2, 3])
@pytest.mark.parametrize("name", SPACES)
def test_every_interface_gives_the_same_run(name, objectives, constrained, tmp_path):
    case, (func, limit) = (name, objectives, constrained), functions(name, objectives)
    expected = search(*case)
    points = [expected.x] if objectives == 1 else expected.x
    np.testing.assert_array_equal(np.ravel([func(x) for x in points]), np.ravel(expected.fun))
    np.testing.assert_array_equal(
        np.ravel([expected.func(x) for x in points][:1]).round(9),
        np.ravel(func(points[0])).round(9),
    )
    assert expected.feasible and not (constrained and any(max(limit(x)) > 0 for x in points))

    assert_same(search(*case, vectorized=True, cache=False), expected)
    with ThreadPoolExecutor(2) as pool:
        assert_same(search(*case, executor=pool), expected)
    for stop in (0, 2, 7, 21, GENERATIONS):
        resumed = search(*case, generations=stop, checkpoint=tmp_path / "run")
    assert_same(resumed, expected)
    assert resumed.calls == expected.calls

    options = {"objectives": objectives, "constraints": 2 * constrained, "cache": objectives == 2}
    optimizer = fastga.Optimizer(SPACES[name], seed=3, population=10, **options)
    for generation in range(GENERATIONS + 1):
        asked = optimizer.ask()
        if generation % 8 == 0:
            optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell([func(x) for x in asked], [limit(x) for x in asked] if constrained else None)
    assert_same(optimizer.result(), expected)


@pytest.mark.parametrize(("name", "objectives"), [("dict", 2), ("binary", 1)])
def test_compiled_functions_give_that_run_too(name, objectives, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_PARALLEL_WORK", 0)
    threads = 2 if name == "dict" else 1
    compiled = search(name, objectives, True, numba.njit, threads=threads)
    assert_same(compiled, search(name, objectives, True))


@pytest.mark.parametrize("budget", [1, 13, 64])
@pytest.mark.parametrize("objectives", [1, 2])
@pytest.mark.parametrize("name", ["real", "permutation", "dict"])
def test_a_budget_may_end_within_a_generation(name, objectives, budget):
    assert search(name, objectives, True, evaluations=budget).nfev == budget


@pytest.mark.parametrize("objectives", [1, 2])
def test_a_checkpoint_of_other_constraints_is_refused(objectives, tmp_path):
    func, limit = functions("dict", objectives)
    entry = fastga.minimize if objectives == 1 else fastga.pareto
    options = {"generations": 3, "seed": 1, "checkpoint": tmp_path / "run"}
    entry(func, DICT, constraints=limit, **options)
    for other in None, lambda x: np.add(limit(x), 50), lambda x: 0:
        with pytest.raises(ValueError, match="checkpoint of another problem"):
            entry(func, DICT, constraints=other, **options)
    with pytest.raises(ValueError, match="checkpoint of another problem"):
        entry(func, DICT | {"gear": Choice([5, 1, 4])}, constraints=limit, **options)
