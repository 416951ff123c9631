"""Costs without a dense matrix, and bounds, on n stops round a few towns. "The matrix" is SciPy's
pricing of every pair, and then `solve` on that."""

import math
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csgraph
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist, pdist, squareform

import fastga
from benchmarks.wide.inputs import points, towns
from benchmarks.wide.measure import Case
from fastga import Problem

STOPS = (10, 300, 3000)


def _solve(*source, **options):
    return float(fastga.solve(*source, seed=1, **options).length)


def _streets(n):
    """The Delaunay graph of n junctions."""
    junctions = towns(n)
    starts, heads = Delaunay(junctions).vertex_neighbor_vertices
    tails = np.arange(n).repeat(np.diff(starts))
    return coo_array((np.hypot(*(junctions[tails] - junctions[heads]).T), (tails, heads))).tocsr()


def _roads(n):
    return _streets(10 * n), np.arange(n)


def _all_paths(graph, stops):
    return _solve(matrix=csgraph.dijkstra(graph, indices=stops)[:, stops])


def _round_the_edges(a, b):
    """The distance on a torus."""
    return math.hypot(math.remainder(a[0] - b[0], 1), math.remainder(a[1] - b[1], 1))


def _all_pairs(vectors, metric):
    return _solve(matrix=squareform(pdist(vectors, metric)))


def _priced(note, make, metric):
    ours, peer = partial(_solve, metric=metric), partial(_all_pairs, metric=metric)
    return Case("solve", note, STOPS, lambda n: [make(n)], ours, "the matrix", peer)


def _signals(n):
    return np.sin(points(n, 6) @ (6 * points(6, 128)))


def _scribbles(n):
    steps = np.random.default_rng(n).normal(0, 0.004, (n, 8, 2))
    return [list(towns(n)[:, None] + steps.cumsum(axis=1))]


def _named(n):
    """Stops, and a matrix that lists them in another order."""
    stops = pd.DataFrame(towns(n), columns=["x", "y"]).assign(name=[f"Stop {k}" for k in range(n)])
    names, places = stops["name"][::-1], towns(n)[::-1]
    return stops, pd.DataFrame(cdist(places, places), names, names)


def _one_way(n):
    places = towns(n)
    return [Problem(matrix=np.round(1e4 * cdist(places, places) * (1 + points(n, n) / 2)))]


CASES = [
    Case(
        "Problem.from_graph",
        "solved, with ten junctions to a stop",
        STOPS,
        _roads,
        lambda graph, stops: _solve(Problem.from_graph(graph, stops)),
        "the matrix",
        _all_paths,
    ),
    Case(
        "Problem.from_graph",
        "n junctions in NetworkX, unsolved",
        (10, 3000, 30_000),
        lambda n: [nx.from_scipy_sparse_array(_streets(n))],
        Problem.from_graph,
        "to SciPy",
        nx.to_scipy_sparse_array,
    ),
    Case("solve", "a sparse matrix", STOPS, lambda n: [_streets(n)], lambda m: _solve(matrix=m)),
    _priced("a Python function", towns, _round_the_edges),
    _priced("cosines in 128 dimensions", _signals, "cosine"),
    Case(
        "Problem",
        "stops matched to a matrix by name",
        STOPS,
        _named,
        lambda stops, times: Problem(stops, matrix=times),
        "pandas",
        lambda stops, times: times.loc[stops["name"], stops["name"]].to_numpy(),
        power=2,
    ),
    Case(
        "Problem.from_strokes", "unsolved", (10, 10_000, 100_000), _scribbles, Problem.from_strokes
    ),
    Case(
        "Problem.from_strokes",
        "solved",
        (10, 200, 2000),
        _scribbles,
        lambda strokes: fastga.solve(Problem.from_strokes(strokes), seed=1).strokes,
    ),
    Case("lower_bound", "points", STOPS, lambda n: [towns(n)], fastga.lower_bound),
    Case("lower_bound", "asymmetric", (10, 100, 1000), _one_way, fastga.lower_bound, power=2),
    Case("solve", "with a proof", (10, 20, 200), lambda n: [towns(n)], partial(_solve, prove=True)),
    Case("solve", "with a proof, asymmetric", (5, 15, 150), _one_way, partial(_solve, prove=True)),
]
