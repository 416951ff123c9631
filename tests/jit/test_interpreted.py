"""NUMBA_DISABLE_JIT, which users set to debug their own compiled functions."""

import os
import subprocess
import sys
from pathlib import Path

import fastga

RUNS = """
import numpy as np
from fastga import Binary, Integer, Permutation, Real, improve, minimize, solve

box = [(0, 9)] * 7
for space in (Real(box), Real(box, bits=12), Integer(box), Binary(300), Permutation(7)):
    print(round(minimize(lambda x: x @ np.arange(len(x)), space, generations=3, seed=1).fun, 6))

rng = np.random.default_rng(0)
points, costs = rng.random((30, 2)), rng.integers(1, 2**30, (20, 20), np.int32)
for options in (
    {"source": points[:9]},
    {"source": np.round(points * 100), "metric": "manhattan"},
    {"source": points * 80, "metric": "haversine", "closed": False, "start": 3},
    {"source": points, "fixed_edges": [(1, 2), (2, 7)]},
    {"matrix": costs + costs.T},
    {"matrix": (costs % 250).astype(np.uint8)},
    {"matrix": np.where(costs % 5, costs, np.inf)},
    {"matrix": costs, "crossover": "pmx", "generations": 3, "closed": False},
    {"source": points, "crossover": "ox", "generations": 3, "fixed_edges": [(1, 2)]},
):
    result = solve(**options, population=6, seed=1)
    print(round(result.length, 6), result.tour, len(result.history))
print(improve(points, range(30)).tour)
"""


def test_interpreted_kernels_give_the_same_runs_without_warnings(capsys):
    exec(RUNS, {})
    printed = subprocess.check_output(
        [sys.executable, "-W", "error", "-c", RUNS],
        cwd=Path(fastga.__file__).parents[1],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        text=True,
    )
    assert printed == capsys.readouterr().out
