"""The other ways to solve a route, on n cities unless the row says otherwise."""

import math
from functools import partial

import numpy as np

import fastga
from benchmarks.costs import road_network
from benchmarks.wide.inputs import globe, points, tour
from benchmarks.wide.measure import Case
from fastga.comparison import Comparison, Trial

CITIES = (10, 200, 2000)


def _strokes(n):
    ends = points(n)[np.arange(n) // 2] + points(n)[::-1] / 50
    return {"source": ends, "fixed_edges": np.arange(n // 2 * 2).reshape(-1, 2)}


def _network(n):
    rng = np.random.default_rng(n)
    graph, usable = road_network(10 * n, 0, rng)
    return graph, rng.choice(usable, n, replace=False)


ROUTES = {
    "open path": lambda n: {"source": points(n), "closed": False},
    "great circles": lambda n: {"source": globe(n), "metric": "haversine"},
    "Manhattan": lambda n: {"source": points(n), "metric": "manhattan"},
    "half the edges fixed": _strokes,
    "a function": lambda n: {"source": points(n), "metric": math.dist},
    "cosines in 100 dimensions": lambda n: {"source": points(n, 100), "metric": "cosine"},
}


def _solve(problem):
    fastga.solve(**problem, seed=1)


def _classic(cities, **options):
    fastga.solve(cities, crossover="ox", generations=50, seed=1, **options)


def _trials(n):
    lengths = np.ndenumerate(np.random.default_rng(n).uniform(1, 2, (n, 3, 5)))
    return [[Trial(str(i), str(s), seed, length, 1.0) for (i, s, seed), length in lengths]]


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
    Case("lower_bound", "", CITIES, lambda n: [points(n)], fastga.lower_bound),
    Case(
        "solve",
        "with a proof",
        (20, 100, 200),
        lambda n: [{"source": points(n), "prove": True}],
        _solve,
    ),
    Case(
        "Problem.from_graph",
        "solved, with ten junctions to a stop",
        CITIES,
        _network,
        lambda graph, stops: fastga.solve(fastga.Problem.from_graph(graph, stops), seed=1),
    ),
    Case(
        "Problem.from_strokes",
        "solved",
        CITIES,
        lambda n: [_strokes(n)["source"].reshape(-1, 2, 2)],
        lambda strokes: fastga.solve(fastga.Problem.from_strokes(strokes), seed=1),
    ),
    Case(
        "solve_vrp Vehicle RoutingProblem RoutingResult InfeasibleError",
        "ten stops to a vehicle",
        (10, 100, 1000),
        lambda n: [points(n)],
        partial(fastga.solve_vrp, vehicles=fastga.Vehicle(None, 10), demand=1, seed=1),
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
    Case(
        "compare comparison.Comparison comparison.Trial",
        "2 solvers, 2 seeds",
        (10, 50, 500),
        lambda n: [points(n)],
        lambda cities: str(fastga.compare(cities, ["eax", "ox+inversion"], seeds=2)),
    ),
    Case(
        "comparison.Ranking",
        "3 solvers, n instances",
        (10, 100, 1000),
        _trials,
        lambda trials: Comparison(trials).ranking().to_latex(),
    ),
    Case("tsp.warmup", "", (1,), lambda n: (), fastga.tsp.warmup),
]
