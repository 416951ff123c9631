"""The other ways to solve a route, on n cities unless the row says otherwise."""

from functools import partial

import numpy as np

import fastga
from benchmarks.wide.inputs import globe, points, tour
from benchmarks.wide.measure import Case

CITIES = (10, 200, 2000)


def _strokes(n):
    ends = points(n)[np.arange(n) // 2] + points(n)[::-1] / 50
    return {"source": ends, "fixed_edges": np.arange(n // 2 * 2).reshape(-1, 2)}


ROUTES = {
    "open path": lambda n: {"source": points(n), "closed": False},
    "great circles": lambda n: {"source": globe(n), "metric": "haversine"},
    "Manhattan": lambda n: {"source": points(n), "metric": "manhattan"},
    "half the edges fixed": _strokes,
}


def _solve(problem):
    fastga.solve(**problem, seed=1)


def _classic(cities, **options):
    fastga.solve(cities, crossover="ox", generations=50, seed=1, **options)


CASES = [
    *(
        Case("solve", route, CITIES, lambda n, make=make: [make(n)], _solve)
        for route, make in ROUTES.items()
    ),
    Case(
        "solve",
        "classic, 50 generations",
        CITIES,
        lambda n: [points(n)],
        _classic,
        "NumPy",
        partial(_classic, backend="numpy"),
    ),
    Case(
        "improve",
        "a random tour",
        (10, 2000, 20_000),
        lambda n: (points(n), tour(n)),
        fastga.improve,
    ),
    Case(
        "solve_many",
        "n problems of 30 cities",
        (2, 30, 300),
        lambda n: [list(points(30 * n).reshape(n, 30, 2))],
        partial(fastga.solve_many, seed=1),
        "a loop",
        lambda problems: [fastga.solve(cities, seed=1) for cities in problems],
    ),
    Case("tsp.warmup", "", (1,), lambda n: (), fastga.tsp.warmup),
]
