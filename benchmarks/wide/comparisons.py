"""`compare`, and the tables of 3 solvers with 5 seeds on n instances."""

from pathlib import Path

import numpy as np
import pandas as pd

import fastga
from benchmarks.wide.inputs import points
from benchmarks.wide.measure import Case
from fastga.comparison import Comparison, Trial

BATCH = (2, 20, 200)
INSTANCES = (10, 100, 1000)


def _batch(n):
    return [points(20 * n).reshape(n, 20, 2)]


def _compare(batch, **options):
    return fastga.compare(batch, ["fastga"], seeds=2, **options)


def _loop(batch):
    return [fastga.solve(cities, seed=seed) for cities in batch for seed in range(2)]


def _with_checkpoint(batch):
    Path("runs.jsonl").unlink(missing_ok=True)
    _compare(batch, checkpoint="runs.jsonl")


def _functions(n):
    return [{str(k): (lambda x, k=k: x @ x + k, fastga.Real([(-5, 5)] * 3)) for k in range(n)}]


def _trials(n):
    lengths = np.ndenumerate(np.random.default_rng(n).uniform(1, 2, (n, 3, 5)))
    return [[Trial(str(i), str(s), seed, length, 1.0) for (i, s, seed), length in lengths]]


def _table(method, *peer):
    def ours(trials):
        return getattr(Comparison(trials), method)()

    return Case(f"Comparison.{method}", "", INSTANCES, _trials, ours, *peer)


def _frame(trials):
    return pd.DataFrame(map(vars, trials))[["instance", "solver", "seed", "length", "seconds"]]


def _summary(trials):
    return _frame(trials).groupby(["instance", "solver"])["length"].agg(["min", "median", "max"])


CASES = [
    Case("compare", "n tours of 20 cities, 2 seeds", BATCH, _batch, _compare, "a loop", _loop),
    Case("compare", "with a checkpoint", BATCH, _batch, _with_checkpoint, "a loop", _loop),
    Case("compare", "and ranked by proofs", BATCH, _batch, lambda b: _compare(b).ranking()),
    Case(
        "compare",
        "n first plans for vehicles",
        BATCH,
        _batch,
        lambda batch: _compare(batch, demand=1, capacity=5, time_limit=0),
    ),
    Case(
        "compare",
        "n functions, 100 calls each",
        BATCH,
        _functions,
        lambda functions: _compare(functions, evaluations=100),
    ),
    _table("to_markdown"),
    _table("to_latex", "pandas", lambda trials: _summary(trials).to_latex()),
    _table("to_csv", "pandas", lambda trials: _frame(trials).to_csv()),
    _table("to_pandas", "pandas", _frame),
    *map(_table, ("ranking", "profile", "times_to_target")),
]
