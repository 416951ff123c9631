"""Which algorithm a call runs: names decide, and numbers never do."""

import numpy as np
import pytest

import fastga
from fastga import Binary, Integer, Optimizer, Permutation, Real

SMALL, LARGE, WHOLE = Real([(-5, 5)] * 3), Real([(-5, 5)] * 10), Integer([(0, 9)] * 10)
NUMBERS = {"crossover_rate": 0.7, "mutation_rate": 0.1, "step": 0.1, "cuts": 3, "elitism": 1}
NUMBERS["selection_size"] = 2


def ramp(x):
    return x @ np.arange(len(x))


def run(space, **options):
    return fastga.minimize(ramp, space, seed=1, generations=9, **options)


@pytest.mark.parametrize(
    ("space", "options", "method"),
    [
        (SMALL, {}, "differential"),
        (SMALL, {"method": "hybrid"}, "hybrid"),
        (LARGE, {}, "hybrid"),
        (LARGE, {"population": 300}, "hybrid"),
        (LARGE, {"restarts": False}, "differential"),
        (LARGE, {"crossover": "differential"}, "differential"),
        (LARGE, {"crossover": "uniform"}, "classic"),
        (LARGE, {"mutation": "step", "step": 0.5}, "classic"),
        (LARGE, {"selection": "top"}, "classic"),
        (LARGE, {"survival": "replace"}, "classic"),
        (LARGE, {"method": "classic", "backend": "numpy", **NUMBERS}, "classic"),
        (WHOLE, {}, "differential"),
        (Real([(0, 1)] * 10, bits=3), {}, "genetic"),
        (Binary(9), {"mutation_rate": 0.2, "cuts": 3, "backend": "numpy"}, "genetic"),
        (Permutation(9), {"crossover_rate": 0.9}, "genetic"),
        (Permutation(9), {"restarts": False}, "genetic"),
        (Permutation(9), {}, "memetic"),
        (Binary(9), {"population": 10}, "memetic"),
    ],
)
def test_the_result_names_the_method_that_repeats_it(space, options, method):
    found = run(space, **options)
    assert found.method == method and f"{method}: 9 generations" in repr(found)
    again = run(space, **options | {"method": method})
    np.testing.assert_array_equal(again.population, found.population)
    optimizer = Optimizer(space, **options)
    optimizer.tell(np.zeros(len(optimizer.ask())))
    assert optimizer.result().method == method


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("space", [SMALL, LARGE, WHOLE], ids=repr)
def test_a_number_that_the_default_cannot_use_is_refused(space, name):
    for entry in (run, Optimizer, lambda space, **given: fastga.maximize(sum, space, **given)):
        with pytest.raises(ValueError, match=f"takes no {name}.*method='classic'"):
            entry(space, **{name: NUMBERS[name]})


@pytest.mark.parametrize(
    ("space", "name", "default"),
    [
        (Permutation(20), "crossover_rate", 0.3),
        (Binary(20), "mutation_rate", 1 / 20),
        (Binary(20), "cuts", 2),
    ],
)
def test_a_number_tunes_the_genetic_search_and_changes_nothing_else(space, name, default):
    def history(**options):  # long enough to restart
        return fastga.minimize(ramp, space, seed=1, generations=300, **options).history.mean

    np.testing.assert_array_equal(history(**{name: default}), history(method="genetic"))
    assert (history(**{name: 3 * default}) != history(method="genetic")).any()


@pytest.mark.parametrize(
    ("space", "options", "message"),
    [
        (SMALL, {"method": "simplex"}, "hybrid, differential, genetic, classic"),
        (SMALL, {"method": "genetic"}, "use method hybrid or differential or classic"),
        (WHOLE, {"method": "hybrid"}, "use method differential or classic"),
        (Binary(9), {"method": "differential"}, "use method memetic or genetic or classic"),
        (Binary(9), {"elitism": 1}, "takes no elitism"),
        (Binary(9), {"method": "genetic", "selection": "top"}, "takes no selection"),
        (SMALL, {"method": "differential", "crossover": "uniform"}, "takes no crossover"),
        (SMALL, {"crossover": "differential", "mutation": "step"}, "takes no mutation"),
        (SMALL, {"method": "classic", "crossover": "differential"}, "is a method"),
        (Binary(9), {"method": "memetic", "cuts": 3}, "takes no cuts"),
        (LARGE, {"method": "hybrid", "restarts": False}, "needs them"),
        (SMALL, {"backend": "numpy"}, "Leave out backend='numpy'"),
        (LARGE, {"backend": "numpy"}, "Leave out backend='numpy'"),
    ],
)
def test_contradictions_are_refused(space, options, message):
    with pytest.raises(ValueError, match=message):
        run(space, **options)
