import subprocess
import sys
from pathlib import Path

import fastga
from fastga.cli import main

LATER_WORK = """
import numpy as np, fastga
from numba.core import event

points = np.random.default_rng(1).random((1500, 2))
with event.install_recorder("numba:compile") as compiled:
    fastga.solve(fastga.read("data/oneway40.atsp"), closed=False)
    fastga.solve(fastga.datasets.load("europe"), time_limit=0.1)
    fastga.solve(fastga.read("data/grid100.tsp"), fixed_edges=[(1, 5)])
    fastga.solve(points, crossover="cx", mutation="swap", generations=2)
    fastga.minimize(np.sum, fastga.Real([(0, 1)] * 3), generations=30)
    fastga.maximize(np.sum, fastga.Binary(30), selection="roulette", generations=2)
    fastga.ops.swap(np.tile(np.arange(1000), (1000, 1)), np.tile([1, 2], (1000, 1)))
    fastga.ops.tour_lengths([0, 1, 2], points=points[:3], metric="haversine")
    fastga.ops.ox([0, 1, 2], [2, 1, 0], (0, 1))
print(*{each.data["dispatcher"].__name__ for _, each in compiled.buffer})
"""


def test_after_warmup_a_new_process_compiles_nothing():
    assert main(["warmup"]) == 0
    root = Path(fastga.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", LATER_WORK], cwd=root).split() == []
