"""Calls that reach the TSP solvers' kernels, to compile them ahead of time."""

import numpy as np

from fastga.ops.distances import distance_matrix
from fastga.tsp.params import CELL_NODES, EXACT_STOPS, WHOLE_CELLS
from fastga.tsp.solve import improve, solve
lazy from fastga.tsp.classic import MAX_TABULATED


def warmup() -> None:
    """Run each kind of search once, so that its kernels are loaded, and in the cache."""
    points()
    matrices()
    classic()


def _cities(n: int) -> np.ndarray:
    return np.random.default_rng(0).random((n, 2))


def _villages() -> np.ndarray:
    return _cities(20).repeat(10, axis=0) + 1e-3 * _cities(200)


def smallest_search() -> None:
    """The kernels of every search that is not exact, in few enough steps for plain Python."""
    solve(_cities(EXACT_STOPS + 1), population=2, generations=1, seed=0, threads=1)


def points() -> None:
    solve(_cities(5), closed=False)
    solve(_cities(300), closed=False, start=0, seed=0)
    solve(_villages(), seed=0)
    many = _cities(WHOLE_CELLS * CELL_NODES[0] + 1)
    improve(many, np.argsort(np.floor(many[:, 0] * 100) + many[:, 1]), time_limit=0.5)


def matrices() -> None:
    solve(matrix=[[0, 1, np.inf], [1, 0, 1], [1, 1, 0]])
    solve(matrix=_cities(200).reshape(20, 20), seed=0)
    one_way = np.tri(20, k=-1).repeat(10, 0).repeat(10, 1)
    solve(matrix=distance_matrix(_villages(), "euclidean") + one_way, seed=0)


def classic() -> None:
    solve(_cities(MAX_TABULATED + 1), method="classic", population=4, generations=1)
    solve(_cities(20), method="classic", population=4, generations=1, fixed_edges=[(1, 2)])
