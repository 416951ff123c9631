"""Compile the TSP solver ahead of time."""

import numpy as np

from fastga.ops.distances import distance_matrix
from fastga.tsp.params import CELL_NODES, WHOLE_CELLS
from fastga.tsp.solve import improve, solve


def warmup() -> None:
    """Run each kind of search once, so that its kernels are in the cache."""
    points = np.random.default_rng(0).random((WHOLE_CELLS * CELL_NODES[0] + 1, 2))
    solve(points[:5], closed=False)
    solve(matrix=[[0, 1, np.inf], [1, 0, 1], [1, 1, 0]])
    solve(points[:300], closed=False, start=0)
    solve(matrix=points[:200].reshape(20, 20))
    villages = points[np.arange(200) // 10] + 1e-3 * points[:200]
    solve(villages)
    solve(
        matrix=distance_matrix(villages, "euclidean") + np.tri(20, k=-1).repeat(10, 0).repeat(10, 1)
    )
    solve(points[:20], method="classic", generations=2)
    improve(points, np.argsort(np.floor(points[:, 0] * 100) + points[:, 1]), time_limit=0.5)
