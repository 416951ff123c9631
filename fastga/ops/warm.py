"""Calls that reach the operators' kernels with common types, to compile them ahead of time."""

import numpy as np

from fastga import ops
from fastga.ops.distances import distance_matrix, pair_distances

TOURS = np.tile(np.arange(4, dtype=np.int32), (4, 1))
CUTS, SHARES, BOUNDS = np.tile([1, 2], (4, 1)), np.full(4, 0.5), [(0, 1)] * 4


def tours() -> None:
    ops.pmx(TOURS, TOURS, CUTS)  # ox and cx have the same kernel
    ops.invert(TOURS, CUTS)  # and so has swap


def lengths() -> None:
    points = np.eye(4, 2)
    pair_distances(points, "euclidean", 0, 1)
    ops.tour_lengths(TOURS, points=points)
    ops.tour_lengths(TOURS, points=points, metric="haversine")
    for dtype in (np.float64, np.float32, np.int64, np.int32):
        ops.tour_lengths(TOURS, distance_matrix(points, "euclidean").astype(dtype))


def genes() -> None:
    bits = np.zeros(TOURS.shape, np.uint8)
    for dtype in (bool, np.int8, np.uint8, np.int32, np.int64, np.float64):
        x = bits.astype(dtype)
        ops.multi_cut(x, x, CUTS)
        ops.uniform(x, x, bits)
        ops.step(x, CUTS[:, 0], SHARES, BOUNDS)
        ops.differential(x, x, x, x, SHARES, bits, BOUNDS)
    ops.arithmetic(x, x, SHARES)
    ops.decode(bits, BOUNDS)
    ops.pairing(SHARES)
    ops.roulette(SHARES, SHARES)
    ops.top(SHARES, 1)
    ops.tournament(SHARES, CUTS)
