"""Dicts of spaces, choices and logarithmic scales."""

import numba
import numpy as np
import pytest

import fastga
from fastga import Binary, Choice, Integer, Optimizer, Permutation, Real

SPACE = {
    "rate": Real([(1e-9, 1)], log=True),
    "layers": Integer([(1, 4), (7, 7)]),
    "kind": Choice([None, "tanh", (3, 3), max]),
    "mask": Binary(3),
    "order": Permutation(4),
    "coded": Real([(0, 7)], bits=3),
}
GOAL = {"rate": 1e-7, "layers": [4, 7], "kind": (3, 3), "mask": [1, 0, 1], "order": [2, 0, 3, 1]}
GOAL["coded"] = [5.0]


def distance(x):
    wrong = sum(abs(x[key] - GOAL[key]).sum() for key in ("layers", "mask", "order", "coded"))
    return wrong + (x["kind"] != GOAL["kind"]) + np.log10(x["rate"][0] / 1e-7) ** 2


def test_every_kind_of_variable_is_found():
    found = fastga.minimize(distance, SPACE, target=1e-10, seed=1)
    assert found.stop_reason == "target" and list(found.x) == list(SPACE)
    assert found.x["layers"].dtype == np.int64 and "'kind': (3, 3)" in repr(found)


def test_a_dict_can_start_the_search():
    assert fastga.minimize(distance, SPACE, initial_population=GOAL, generations=0).fun < 1e-20
    for change, message in ({"kind": 7}, "not in Choice"), ({"rate": 2}, r"\['rate'\].*bounds"):
        with pytest.raises(ValueError, match=message):
            fastga.minimize(distance, SPACE, initial_population=[GOAL | change])
    with pytest.raises(ValueError, match="with the keys"):
        fastga.minimize(distance, SPACE, initial_population={"rate": 0.1})


def test_samples_are_uniform():
    points = Optimizer(SPACE, population=4000, seed=1).ask()
    decades = [-int(np.log10(x["rate"][0])) for x in points]
    kinds = [SPACE["kind"].values.index(x["kind"]) for x in points]
    for values in decades, kinds, [x["layers"][0] - 1 for x in points]:
        counts = np.bincount(values)
        assert counts.min() > 0.8 * counts.mean()


@pytest.mark.parametrize("bits", [None, 8])
def test_a_logarithmic_variable_stays_within_its_bounds(bits):
    space = Real([(3e-5, 0.7), (0.1, 0.1)], bits, log=True)
    assert fastga.minimize(np.sum, space, seed=1).x == pytest.approx([3e-5, 0.1], rel=1e-9)
    found = fastga.maximize(np.sum, space, seed=1)
    assert 0.7 - 1e-9 < found.x[0] <= 0.7 and (found.population[:, 1] == 0.1).all()


def test_whole_variables_keep_moving_under_cma_es():
    space = {"whole": Integer([(0, 15)] * 8), "real": Real([(-5, 5)] * 2)}

    def bowl(x):
        return ((x["whole"] - 7) ** 2).sum(axis=1) + 1e6 * (x["real"] ** 2).sum(axis=1)

    runs = [
        fastga.minimize(bowl, space, vectorized=True, generations=120, seed=s) for s in range(5)
    ]
    assert {(found.method, found.fun < 0.5) for found in runs} == {("hybrid", True)}


def test_a_choice_that_the_population_has_lost_comes_back():
    space = {"k": Choice(["a", "b", "c"]), "x": Real([(0, 1)])}
    start = [{"k": "a", "x": x} for x in np.linspace(0, 1, 10)]
    options = {"initial_population": start, "restarts": False, "generations": 15, "seed": 1}
    assert fastga.minimize(lambda p: p["x"] + (p["k"] != "c"), space, **options).x["k"] == "c"


def test_a_compiled_function_can_compare_strings():
    func = numba.njit(lambda x: x["n"][0] + (x["metal"] != "tin"))
    space = {"metal": Choice(["copper", "tin"]), "n": Integer([(0, 3)])}
    assert fastga.minimize(func, space, target=0, seed=1).x["metal"] == "tin"
    with pytest.raises(TypeError, match="only numbers or only strings"):
        fastga.minimize(func, space | {"metal": Choice([1, "tin"])})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Choice([]), "at least one"),
        (lambda: Choice("abc"), "list of values"),
        (lambda: Choice({1, 2}), "list of values"),
        (lambda: Real([(1, 2), (0, 1)], log=True), "variable 1"),
        (lambda: Optimizer({}), "at least one"),
        (lambda: Optimizer({"a": (0, 1)}), r"space\['a'\] must be"),
    ],
)
def test_bad_spaces(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
