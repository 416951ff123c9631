"""The instances by name: those of fastga.datasets, and generated `uniformN` and `roadN`."""

import functools
import math
import re
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import Delaunay

from fastga import datasets, reference
from fastga.atomic import atomic_write
from fastga.comparison.peers.programs import format_points
from fastga.io import read
from fastga.ops.distances import distance_matrix

FOLDER = Path(__file__).parents[1] / "results"
SIDE = 1_000_000  # of the square that generated cities lie in, as in the DIMACS challenge


def _write_uniform(file, n):
    file.write(format_points(np.random.default_rng(n).integers(SIDE, size=(n, 2))))


def _write_road(file, n):
    """Travel times between n junctions of a planar street map with one-way streets."""
    rng = np.random.default_rng(n)
    towns = rng.random((20, 2))
    junctions = towns[rng.integers(20, size=2 * n)] + rng.normal(0, 0.05, (2 * n, 2))
    starts, heads = Delaunay(junctions).vertex_neighbor_vertices
    tails = np.repeat(np.arange(2 * n), np.diff(starts))
    times = np.hypot(*(junctions[tails] - junctions[heads]).T) * rng.uniform(1, 1.5, len(heads))
    # The wrong way up a street is slow rather than closed, so that every stop can be reached.
    times[rng.random(len(heads)) < 0.2] *= 10
    streets = coo_array((np.ceil(times * 20_000), (tails, heads))).tocsr()
    header = (
        f"TYPE : ATSP\nDIMENSION : {n}\nEDGE_WEIGHT_TYPE : EXPLICIT\n"
        "EDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION"
    )
    matrix = dijkstra(streets, indices=np.arange(n))[:, :n].astype(np.int64)
    np.savetxt(file, matrix, "%d", header=header, footer="EOF", comments="")


GENERATORS = {"uniform": (_write_uniform, ".tsp"), "road": (_write_road, ".atsp")}


def _generated(name):
    match = re.fullmatch(r"(uniform|road)(\d+)", name)
    return (match[1], int(match[2])) if match else (None, None)


def path(name):
    if isinstance(name, Path):
        return name
    kind, n = _generated(name)
    if kind is None:
        return Path(datasets.path(name)).resolve()
    write, suffix = GENERATORS[kind]
    made = FOLDER / (name + suffix)
    if not made.exists():
        with atomic_write(made) as file:
            write(file, n)
    return made


@functools.lru_cache(maxsize=1)
def problem(name):
    return read(path(name))


def best_length(name):
    """The best known length. For uniform cities it is an estimate, good to about 30/√n percent."""
    kind, n = _generated(name)
    if kind == "uniform":  # Beardwood, Halton and Hammersley's law, with a term for the border
        return SIDE * (0.7124 * math.sqrt(n) + 0.6)
    return None if kind else datasets.best_length(name)


def matrix(instance):
    """The distances of a problem as integers."""
    if instance.matrix is not None:
        return np.where(np.eye(len(instance), dtype=bool), 0, instance.matrix).astype(np.int64)
    return distance_matrix(instance.points, instance.metric).astype(np.int64)


def checked_length(instance, tour, claimed=None):
    """The length of a tour by plain NumPy, which also sees that it visits each city once."""
    if instance.matrix is not None:
        length = reference.tour_lengths(tour, instance.matrix)
    else:
        length = reference.tour_lengths(tour, points=instance.points, metric=instance.metric)
        if not instance.closed:
            ends = instance.points[[tour[0], tour[-1]]]
            length -= reference.tour_lengths([0, 1], points=ends, metric=instance.metric) / 2
    if claimed is not None and not math.isclose(length, claimed, rel_tol=1e-11):
        raise ValueError(f"the solver claims a length of {claimed}, but its tour has {length}")
    return float(length)
