"""`fastga warmup`: use each part of the library once, which leaves its kernels in the cache."""

import argparse
import time

import numpy as np

import fastga
from fastga import ops, tsp
from fastga.ga import Binary, Integer, Permutation, Real, minimize
from fastga.ga.methods import HYBRID_BY_DEFAULT
from fastga.jit.parallel import MIN_PARALLEL_WORK
from fastga.ops.distances import distance_matrix, pair_distances
from fastga.tsp.classic import MAX_TABULATED

GENES = 100
# Small jobs and large ones have kernels of their own. A mutation counts half a step for a gene.
SIZES = (4, 2 * (MIN_PARALLEL_WORK // GENES + 1))


def run(options: argparse.Namespace) -> int:
    for name, part in (
        ("TSP solver", tsp.warmup),
        ("classic TSP operators", _classic),
        ("minimize and maximize", _optimisers),
        ("population kernels", _kernels),
    ):
        began = time.perf_counter()
        part()
        print(f"{name}: ready ({time.perf_counter() - began:.1f} s)", flush=True)
    return 0


def _classic() -> None:
    points = np.random.default_rng(0).random((MAX_TABULATED + 1, 2))
    for size in SIZES:
        fastga.solve(points, method="classic", population=size, generations=1)
        fastga.solve(
            points[:GENES], method="classic", population=size, generations=1, fixed_edges=[(1, 2)]
        )


def _optimisers() -> None:
    bounds = [(0, 9)] * GENES
    spaces = Real(bounds), Real(bounds, bits=2), Integer(bounds), Binary(GENES), Permutation(GENES)
    minimize(np.sum, Real(bounds[: HYBRID_BY_DEFAULT[0]]), generations=2)
    for space in spaces:
        minimize(np.sum, space, generations=2)
        for size in SIZES:
            for crossover in space.crossovers:
                minimize(np.sum, space, generations=2, population=size, crossover=crossover)


def _kernels() -> None:
    """Each kernel, for the types of gene that the library's own populations have."""
    points, bounds = np.random.default_rng(0).random((GENES, 2)), [(0, 1)] * GENES
    matrix = distance_matrix(points, "euclidean")
    pair_distances(points, "euclidean", 0, 1)
    for size in SIZES:
        tours = np.tile(np.arange(GENES, dtype=np.int32), (size, 1))
        cuts, shares = np.tile([1, 2], (size, 1)), np.full(size, 0.5)
        bits = np.zeros(tours.shape, np.uint8)
        ops.tour_lengths(tours, points=points)
        ops.tour_lengths(tours, points=points, metric="haversine")
        for costs in (matrix, matrix.astype(np.int64), matrix.astype(np.int32)):
            ops.tour_lengths(tours, costs)
        ops.pmx(tours, tours, cuts)  # ox and cx have the same kernel
        ops.invert(tours, cuts)  # and so has swap
        for genes in (bits, bits.astype(np.int64), bits.astype(np.float64)):
            ops.multi_cut(genes, genes, cuts)
            ops.uniform(genes, genes, bits)
        for genes in (bits.astype(np.int64), bits.astype(np.float64)):
            ops.step(genes, cuts[:, 0], shares, bounds)
            ops.differential(genes, genes, genes, genes, shares, bits, bounds)
        ops.arithmetic(genes, genes, shares)
        ops.decode(bits, bounds)
        ops.pairing(shares)
        ops.roulette(shares, shares)
        ops.top(shares, 1)
        ops.tournament(shares, cuts)
