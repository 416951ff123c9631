"""`solve` with no options, on one thread and n cities. Each peer gets twice fastga's time, and the
last column says how much longer the best of their tours is."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import fastga
from benchmarks.tsp import instances
from benchmarks.tsp.results import Run
from benchmarks.tsp.solvers import SOLVERS, family, installed
from benchmarks.wide.inputs import globe, points, tsplib
from benchmarks.wide.measure import Case, lead

SIDE = 37_000  # the diagonal of the cube fits fast-tsp's 16 bits
FAST_TSP_CITIES = 500  # it is far behind the other peers by then


def _whole(values, side=SIDE):
    return (values * side).astype(int)


def _repeated(n):
    return points(n)[np.arange(n) % (3 + n // 25)]


def _ring(n):
    angles = 2 * np.pi * points(n, 1)
    return np.hstack([np.cos(angles), np.sin(angles)]) / 2 + 0.5


SHAPES = {
    "uniform": ("EUC_2D", lambda n: _whole(points(n))),
    "tight clusters": ("EUC_2D", lambda n: _whole(_repeated(n) + points(n)[::-1] / 1e3, 1e6)),
    "thin strip": ("EUC_2D", lambda n: _whole(points(n) * [1, 1e-3], 1e6)),
    "lattice": ("EUC_2D", lambda n: 100 * np.column_stack(divmod(np.arange(n), round(n**0.5)))),
    "ring": ("EUC_2D", lambda n: _whole(_ring(n))),
    "heavy duplicates": ("EUC_2D", lambda n: _whole(_repeated(n))),
    "3-D": ("EUC_3D", lambda n: _whole(points(n, 3))),
    "whole globe": ("GEO", lambda n: np.round(np.trunc(g := globe(n)) + np.fmod(g, 1) * 0.59, 2)),
    "random matrix": ("EXPLICIT", lambda n: _whole((m := np.triu(points(n, n), 1)) + m.T)),
    "random asymmetric matrix": ("EXPLICIT", lambda n: _whole(points(n, n))),
}


def _file(shape, n):
    metric, make = SHAPES[shape]
    return (tsplib(make(n), metric, f"{shape.replace(' ', '-')}-{n}.tsp"),)


def _solve(path):
    """As for the compiled peers, the time includes reading the file."""
    return float(fastga.solve(path, seed=1, threads=1).length)


def _peers(problem):
    """Those that can take the problem."""
    names = ["LKH/Delaunay" if problem.metric == "EUC_2D" else "LKH/alpha"]
    if problem.symmetric:
        if problem.points is None or 2 * len(np.unique(problem.points, axis=0)) > len(problem):
            names.append("linkern")  # it can loop for ever when most cities coincide
        if len(problem) <= FAST_TSP_CITIES and instances.matrix(problem).max() < 2**16:
            names.append("fast-tsp")
    return filter(installed, names)


def _race(path, seconds):
    """The length that each peer reaches in time, two running at once."""
    runs = [Run(name, path, budget=seconds) for name in _peers(instances.problem(path))]
    with ThreadPoolExecutor(2) as pool:
        lengths = pool.map(lambda run: SOLVERS[run.solver](run).length_at(seconds), runs)
    return {family(run.solver): length for run, length in zip(runs, lengths, strict=True) if length}


CASES = [
    Case(
        "solve Result",
        shape,
        (20, 100, 1000) if metric == "EXPLICIT" else (20, 200, 2000),
        partial(_file, shape),
        _solve,
        "the best",
        _race,
        power=2 if metric == "EXPLICIT" else 1,
        versus=lead,
    )
    for shape, (metric, _) in SHAPES.items()
]
