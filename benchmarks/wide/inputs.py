"""Random inputs of size n, the same on every run."""

from pathlib import Path

import numpy as np

from fastga import Problem
from fastga.ops.distances import distance_matrix


def points(n, dimensions=2):
    return np.random.default_rng(n).random((n, dimensions))


def towns(n):
    """Points in the unit square, most of them in seven towns of very different sizes."""
    rng = np.random.default_rng(n)
    town = np.minimum(rng.geometric(0.35, n), 7) - 1
    return (points(7)[town] + rng.laplace(size=(n, 2)) * (0.08 / (1 + town))[:, None]) % 1


def globe(n):
    """Latitudes and longitudes, even over the sphere."""
    u, v = points(n).T
    return np.column_stack([np.degrees(np.arcsin(2 * u - 1)), 360 * v - 180])


def matrix(n):
    return distance_matrix(points(n) * 10_000, "EUC_2D")


def tours(size, n):
    return points(size, n).argsort().astype(np.int32)


def tour(n):
    return np.random.default_rng(n).permutation(n)


def places(n):
    return Problem(globe(n), metric="haversine", names=[f"Stop {k}" for k in range(n)])


def saved(name, text):
    """A file in the current folder."""
    path = Path(name).resolve()
    path.write_text(text)
    return path


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def numbered(coordinates):
    return lines([k, *row] for k, row in enumerate(coordinates.tolist(), 1))


def tsplib(values, metric="EUC_2D", name="input.tsp"):
    """A file of coordinates, or of a matrix if the metric is EXPLICIT."""
    if metric == "EXPLICIT":
        kind = "TSP" if np.array_equal(values, values.T) else "ATSP"
        body = f"EDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{lines(values.tolist())}"
    else:
        kind, body = "TSP", f"NODE_COORD_SECTION\n{numbered(values)}"
    header = f"TYPE : {kind}\nDIMENSION : {len(values)}\nEDGE_WEIGHT_TYPE : {metric}\n"
    return saved(name, f"{header}{body}EOF\n")
