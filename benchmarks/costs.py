"""Lazy costs against the full matrix, their time and memory at scale, and strokes against vpype.

    python -m benchmarks.costs [CASE ...] [--scale 0.1] [--seed 1] [--threads 2]

Each case runs in a process of its own, whose peak memory includes the input.
"""

import argparse
import math
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import fastga
from fastga import Problem


def road_network(junctions, one_way, rng):
    """A jittered grid with a fifth of its streets gone, fast roads, and a river with few bridges.

    Returns the graph, and the junctions of its largest strong component.
    """
    side = math.isqrt(junctions)
    grid = np.arange(side * side).reshape(side, side)
    points = np.column_stack(np.divmod(grid.ravel(), side)) + 0.7 * rng.random((grid.size, 2))
    a = np.append(grid[:, :-1], grid[:-1]).astype(np.int32)
    b = np.append(grid[:, 1:], grid[1:]).astype(np.int32)
    fast = np.where(b - a == 1, a // side, a % side) % 20 == 0
    river = (b - a > 1) & (a // side == side // 2)
    kept = fast | ((rng.random(len(a)) > 0.2) & ~river)
    a, b, fast = a[kept], b[kept], fast[kept]
    times = np.hypot(*(points[a] - points[b]).T) * np.where(fast, 0.35, 1 + rng.random(len(a)))
    turned, both = rng.random(len(a)) < 0.5, fast | (rng.random(len(a)) >= one_way)
    a, b = np.where(turned, b, a), np.where(turned, a, b)
    arcs = np.append(a, b[both]), np.append(b, a[both])
    graph = sparse.csr_array((np.append(times, times[both]), arcs), (grid.size, grid.size))
    component = connected_components(graph, connection="strong")[1]
    return graph, np.flatnonzero(component == np.bincount(component).argmax())


def clusters(n, dimensions, count, spread, rng):
    centres = rng.normal(size=(count, dimensions)).astype(np.float32)
    noise = rng.standard_normal((n, dimensions), np.float32)
    return centres[rng.integers(count, size=n)] + spread * noise


def roads(n, rng, one_way=0.0):
    graph, usable = road_network(10 * n, one_way, rng)
    stops = rng.choice(usable, n, replace=False)

    def full():
        rows = [dijkstra(graph, True, some)[:, stops] for some in np.array_split(stops, 30)]
        matrix = np.vstack(rows)
        return matrix if one_way else np.minimum(matrix, matrix.T)

    return partial(Problem.from_graph, graph, stops), full, None


def function(n, rng, clustered=False):
    points = clusters(n, 2, 40, 0.04, rng).astype(float) if clustered else rng.random((n, 2))
    calls = [0]

    def metric(a, b):
        calls[0] += 1
        return math.hypot(a[0] - b[0], a[1] - b[1])

    def note():
        return f"1/{n * (n - 1) / 2 / calls[0]:.0f} of the calls of `pdist`"

    return partial(Problem, points, metric=metric), partial(cdist, points, points), note


def vectors(n, rng, metric="cosine", clustered=False):
    rows = clusters(n, 384, n // 100, 0.5, rng) if clustered else rng.random((n, 384), np.float32)
    return partial(Problem, rows, metric=metric), partial(cdist, rows, rows, metric), None


def neighbours(n, rng):
    points = rng.random((n, 2))
    costs, near = (part[:, 1:].ravel() for part in cKDTree(points).query(points, 11))
    matrix = sparse.csr_array((costs, (np.arange(n).repeat(10), near)), (n, n))

    def full():
        dense = matrix.maximum(matrix.T).toarray()
        return np.where(dense > 0, dense, np.inf)

    return partial(Problem, matrix=matrix, zeros="mirror"), full, None


# The instance, its stops, whether to solve its full matrix too, and the time limit.
CASES = {
    "roads": (roads, 3000, True, None),
    "one-way-roads": (partial(roads, one_way=0.25), 3000, True, None),
    "function": (function, 5000, True, None),
    "clustered-function": (partial(function, clustered=True), 5000, True, None),
    "embeddings": (partial(vectors, clustered=True), 3000, True, None),
    "sparse": (neighbours, 3000, True, None),
    "vectors-in-1-s": (partial(vectors, metric="euclidean"), 10_000, False, 1),
    "large-roads": (roads, 100_000, False, None),
    "large-one-way-roads": (partial(roads, one_way=0.25), 100_000, False, None),
    "large-vectors": (vectors, 100_000, False, None),
    "large-embeddings": (partial(vectors, clustered=True), 100_000, False, None),
    "large-vectors-in-10-s": (vectors, 100_000, False, 10),
    "large-sparse": (neighbours, 100_000, False, None),
}


def measure(name, scale, seed, threads):
    import resource  # Windows lacks it, and the tests import this module

    make, n, compared, limit = CASES[name]
    n = round(scale * n)
    problem, full, note = make(n, np.random.default_rng(seed))
    began = time.perf_counter()
    result = fastga.solve(problem(), seed=seed, threads=threads, time_limit=limit)
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    notes = [f"{result.seconds:.2f} s on the solver's clock"] if limit else []
    if compared:
        best = fastga.solve(matrix=full(), seed=seed, threads=threads).length
        notes.append(f"{result.length / best - 1:+.3%} on the full matrix's tour")
    notes += [note()] if note else []
    cells = name, f"{n:,}", f"{result.length:,.6g}", f"{seconds:.1f} s", f"{megabytes:,.0f} MB"
    return *cells, "; ".join(notes)


def strokes(scale, seed, threads):
    import vpype
    import vpype_cli

    n, rng = round(scale * 3000), np.random.default_rng(seed)
    starts = 1000 * (rng.random(n) + 1j * rng.random(n))
    lines = np.column_stack([starts, starts + 30 * np.exp(2j * np.pi * rng.random(n))])
    result = fastga.solve(Problem.from_strokes(lines), seed=seed, threads=threads)
    notes = []
    for command in ("linesort", "linesort --two-opt --passes 5"):
        began = time.perf_counter()
        done = vpype_cli.execute(command, vpype.Document(vpype.LineCollection(lines)))
        change, seconds = result.length / done.pen_up_length() - 1, time.perf_counter() - began
        notes.append(f"{change:+.0%} on `{command}` ({seconds:.1f} s)")
    cells = "strokes", f"{n:,}", f"{result.length:,.6g}", f"{result.seconds:.1f} s", ""
    return *cells, "; ".join(notes)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join([*CASES, "strokes"]))
    parser.add_argument("--scale", type=float, default=1.0, help="times the number of stops")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    print("| Case | Stops | Length | Time | Memory | Notes |\n|---|--:|--:|--:|--:|---|")
    for name in options.cases or [*CASES, "strokes"]:
        job = strokes if name == "strokes" else partial(measure, name)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            cells = pool.submit(job, options.scale, options.seed, options.threads).result()
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
