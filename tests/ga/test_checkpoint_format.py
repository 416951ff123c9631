"""The keys of a checkpoint, and files of format 1, which must never be made again."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import fastga
from fastga import Binary, Integer, Permutation, Real

BOX, SEVEN = Real([(-5, 5)] * 3), Real([(-5, 5)] * 7)
MIX = {"uniform": 2, "arithmetic": 1}
CALLS = {  # "rate" and "replace" were written without a method, and "integer" on the NumPy back end
    "differential": (BOX, {}),
    "cma-es": (SEVEN, {}),
    "cma-es-start": (SEVEN, {"initial_population": [2.0] * 7, "population": 8}),
    "integer": (Integer([(-500, 500)] * 3), {"crossover": "differential", "patience": 500}),
    "binary": (Binary(30), {"population": 6}),
    "binary-rate": (Binary(30), {"population": 6, "mutation_rate": 0.1}),
    "permutation": (Permutation(9), {"population": 6}),
    "rate": (BOX, {"population": 6, "crossover_rate": 0.5, "step": 0.2, "method": "classic"}),
    "replace": (BOX, {"population": 6, "elitism": 1, "crossover": MIX, "selection": "roulette"}),
}


def distance(x):
    return float(np.abs(x - np.arange(len(x)) % 2).sum())


@pytest.mark.parametrize("name", CALLS)
def test_format_1_opens_with_its_population_and_history(name, tmp_path):
    path = shutil.copy(Path(__file__).parent / "v1" / f"{name}.npz", tmp_path)
    with np.load(path) as file:
        saved = dict(file)
    (space, options), func = CALLS[name], np.ptp if name == "differential" else distance
    assert saved["fastga_checkpoint"] == 1
    parents = saved["pool"][: len(saved["costs"])] if "pool" in saved else saved["parents"]

    opened = fastga.minimize(func, space, generations=0, checkpoint=path, **options)
    np.testing.assert_array_equal(opened.population, parents)
    np.testing.assert_array_equal(opened.history.table, saved["history"])
    later = fastga.minimize(func, space, generations=150, checkpoint=path, **options)
    np.testing.assert_array_equal(later.history.table[: opened.nit + 1], saved["history"])
    assert later.nit == 150 and later.fun <= opened.fun == saved["best"]


@pytest.mark.parametrize(
    ("space", "own"),
    [
        (BOX, "pool memory success basis covariance"),
        (SEVEN, "parents vectors sigma covariance factor"),
        (Real([(0, 1)], bits=5), "parents cache cache_0 repeats"),
        (
            Binary(5),
            "parents cache cache_0 repeats elites elite_values walk_state walk_genomes walk_record "
            "walk_shares walk_promise walk_carried walk_rises tally",
        ),
    ],
)
def test_the_keys_are_fixed(space, own, tmp_path):
    shared = (
        "fastga_checkpoint identity seed seconds history method limits costs generation "
        "evaluations best best_genome incumbent_genome spent fruitless confirmed restarts age "
        "idle mark before"
    )
    fastga.minimize(distance, space, generations=1, checkpoint=tmp_path / "run")
    with np.load(tmp_path / "run") as saved:
        assert set(saved) == set(f"{shared} {own}".split())


def test_another_methods_checkpoint_is_refused(tmp_path):
    options = {"mutation_rate": 0.1, "generations": 1, "checkpoint": tmp_path / "run"}
    fastga.minimize(distance, Binary(5), method="classic", **options)
    with pytest.raises(ValueError, match="method='classic'"):
        fastga.minimize(distance, Binary(5), **options)


def test_a_classic_tour_run_names_the_method_that_resumes_it(tmp_path):
    path = shutil.copy(Path(__file__).parent / "v1" / "classic-tour.npz", tmp_path)
    points = np.random.default_rng(0).random((60, 2))
    options = {"population": 20, "generations": 30, "checkpoint": path}
    with np.load(path) as file:
        history = file["history"]
    for _ in "format 1", "format 2":
        with pytest.raises(ValueError, match="method='classic'"):
            fastga.solve(points, **options)
        resumed = fastga.solve(points, method="classic", **options)
        np.testing.assert_array_equal(resumed.history.table[: len(history)], history)
