"""Time reading, checking and writing problems: `python benchmarks/files.py [--quick]`."""

import argparse
import gc
import gzip
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from fastga.io import read, write
from fastga.tsp.inputs import as_problem


def report(task, work, calls=1):
    seconds = min(timeit.repeat(work, gc.enable, number=calls, repeat=2)) / calls
    figure = f"{seconds:.2f} s" if seconds >= 1e-3 else f"{seconds * 1e6:.0f} µs"
    print(f"| {task} | {figure} |", flush=True)


def samples(n, rng):
    """Each kind of file. All but one have 17 digits a coordinate, the slowest to convert."""
    points = rng.uniform(-80, 80, (n, 2)).tolist()
    rows = "".join(f"{k} {x} {y}\n" for k, (x, y) in enumerate(points, 1))
    tsplib = f"DIMENSION: {n}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}EOF\n".encode()
    places = "name,lat,lon\n" + "".join(f"Stop {k},{x},{y}\n" for k, (x, y) in enumerate(points))
    yield "TSPLIB", tsplib
    yield "gzipped TSPLIB", gzip.compress(tsplib, 1)
    yield "`id x y`", rows.encode()
    yield (
        "CSV with semicolons and decimal commas",
        places.replace(",", ";").replace(".", ",").encode(),
    )
    short = "".join(f"Stop {k},{x:.6f},{y:.6f}\n" for k, (x, y) in enumerate(points))
    yield "name/lat/lon CSV, six decimals", f"name,lat,lon\n{short}".encode()
    yield "name/lat/lon CSV", places.encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use smaller inputs")
    n, side = (100_000, 1_000) if parser.parse_args().quick else (1_000_000, 5_000)
    rng = np.random.default_rng(0)
    print("| Task | Time |\n|---|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for kind, content in samples(n, rng):
            path.write_bytes(content)
            report(f"Read {n:,} rows of {kind}", partial(read, path))
        problem, tour = read(path), rng.permutation(n)
        for suffix in (".tour", ".csv", ".geojson", ".gpx"):
            output = Path(folder, f"output{suffix}")
            report(f"Write {n:,} stops as {suffix}", partial(write, output, problem, tour))
    costs = rng.integers(10**6, size=(side, side)).astype(float)
    for kind, matrix in (("an asymmetric", costs), ("a symmetric", costs + costs.T)):
        report(f"Check {kind} {side:,} × {side:,} matrix", partial(as_problem, matrix=matrix))
    points, tour = rng.random((100, 2)), rng.permutation(100)
    report("Check 100 points", partial(as_problem, points), 2000)
    report("`problem.length` of 100 cities", partial(as_problem(points).length, tour), 2000)


if __name__ == "__main__":
    main()
