"""The default solver on awkward shapes of input: `python -m benchmarks.shapes`."""

import argparse

import numpy as np

import fastga
from benchmarks.tsp.figures import table

LARGEST_MATRIX = 3000


def shapes(n):
    """The name and the arguments of each shape, at about n cities."""
    rng = np.random.default_rng(n)
    square, angles = rng.random((n, 2)), rng.uniform(0, 2 * np.pi, n)
    centres = square[rng.integers(1 + n // 25, size=n)]
    globe = np.c_[np.degrees(np.arcsin(rng.uniform(-1, 1, n))), rng.uniform(-180, 180, n)]
    strokes = square[np.arange(n) // 2] + rng.normal(0, 0.01, (n, 2))
    yield "uniform", {"source": square}
    yield "open path", {"source": square, "closed": False}
    yield "tight clusters", {"source": centres + rng.normal(0, 1e-5, (n, 2))}
    yield "heavy duplicates", {"source": centres}
    yield "thin strip", {"source": square * [1, 1e-4]}
    yield "ring", {"source": np.c_[np.cos(angles), np.sin(angles)]}
    yield "lattice", {"source": np.c_[divmod(np.arange(n), round(n**0.5))]}
    yield "3-D", {"source": rng.random((n, 3))}
    yield "whole globe", {"source": globe, "metric": "haversine"}
    yield "fixed strokes", {"source": strokes, "fixed_edges": np.arange(n // 2 * 2).reshape(-1, 2)}
    if n <= LARGEST_MATRIX:
        matrix = rng.random((n, n))
        yield "random symmetric matrix", {"matrix": matrix + matrix.T}
        yield "random asymmetric matrix", {"matrix": matrix}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cities", type=int, nargs="+", default=[10, 500, 5000])
    sizes, rows = parser.parse_args().cities, {}
    fastga.tsp.warmup()
    for column, n in enumerate(sizes):
        for name, problem in shapes(n):
            seconds = fastga.solve(**problem, seed=1).seconds
            rows.setdefault(name, ["–"] * len(sizes))[column] = f"{seconds:.2g}"
    header = ["Shape", *(f"{n:,} cities" for n in sizes)]
    table("Seconds with no options.", header, [[name, *row] for name, row in rows.items()])


if __name__ == "__main__":
    main()
