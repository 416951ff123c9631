"""Reading, checking and writing n cities. The peers only convert: they detect and check nothing."""

import gzip
import json
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from benchmarks.wide.inputs import globe, matrix, numbered, places, points, saved, tour, tsplib
from benchmarks.wide.measure import Case
from fastga import Position, Problem, datasets, io, reference

ROWS = (10, 10_000, 100_000)
BOOK_ROWS = (10, 1000, 10_000)
SIDES = (10, 100, 1000)


def _csv(n, form=""):
    """Without a `form` a coordinate has 17 digits, the slowest to convert."""
    rows = (f"Stop {k},{x:{form}},{y:{form}}\n" for k, (x, y) in enumerate(globe(n).tolist()))
    return "name,lat,lon\n" + "".join(rows)


def _gzipped(path):
    packed = path.with_suffix(".gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), 1))
    return packed


def _npy(n):
    np.save("input.npy", points(n))
    return "input.npy"


def _written(suffix, n):
    io.write(f"input{suffix}", places(n), tour(n))
    return f"input{suffix}"


def _kml(n):
    mark = (
        "<Placemark><name>Stop {}</name><Point><coordinates>{},{}</coordinates></Point></Placemark>"
    )
    marks = "".join(mark.format(k, lon, lat) for k, (lat, lon) in enumerate(globe(n).tolist()))
    return saved("input.kml", f'<kml xmlns="http://www.opengis.net/kml/2.2">{marks}</kml>')


def _json_rows(n):
    rows = [{"name": f"Stop {k}", "lat": x, "lon": y} for k, (x, y) in enumerate(globe(n).tolist())]
    return saved("input.json", json.dumps(rows))


def _osrm_table(n):
    return saved("input.json", json.dumps({"code": "Ok", "durations": matrix(n).tolist()}))


def _pairs(n):
    rows = (f"Stop {i},Stop {j},{cost}\n" for (i, j), cost in np.ndenumerate(matrix(n)) if i != j)
    return saved("input.csv", "from,to,minutes\n" + "".join(rows))


def _json(path):
    return json.loads(Path(path).read_bytes())


def _tour_file(n):
    io.write("input.tour", Problem(points(n)), tour(n))
    return ["input.tour"]


def _reading(note, make, peer_name, peer, sizes=ROWS, power=1):
    return Case(
        "read io.read", note, sizes, lambda n: [make(n)], io.read, peer_name, peer, power=power
    )


def _writing(suffix, peer_name="–", peer=None, sizes=ROWS):
    write = partial(io.write, f"output{suffix}")
    return Case("io.write", suffix, sizes, lambda n: (places(n), tour(n)), write, peer_name, peer)


def _frame(problem, order):
    return pd.DataFrame(problem.points, problem.names).iloc[order]


def _numbers(skip):
    return partial(np.loadtxt, skiprows=skip, comments="EOF")


CASES = [
    _reading("TSPLIB", lambda n: tsplib(globe(n)), "NumPy", _numbers(4)),
    _reading("gzipped TSPLIB", lambda n: _gzipped(tsplib(globe(n))), "NumPy", _numbers(4)),
    _reading(
        "TSPLIB matrix",
        lambda n: tsplib(matrix(n).astype(int), "EXPLICIT"),
        "NumPy",
        _numbers(5),
        SIDES,
        2,
    ),
    _reading(
        "id x y", lambda n: saved("input.txt", numbered(1000 + globe(n))), "NumPy", np.loadtxt
    ),
    _reading("CSV", lambda n: saved("input.csv", _csv(n)), "pandas", pd.read_csv),
    _reading(
        "CSV, six decimals", lambda n: saved("input.csv", _csv(n, ".6f")), "pandas", pd.read_csv
    ),
    _reading(
        "CSV, decimal commas",
        lambda n: saved("input.csv", _csv(n).replace(",", ";").replace(".", ",")),
        "pandas",
        partial(pd.read_csv, sep=";", decimal=","),
    ),
    _reading(".xlsx", partial(_written, ".xlsx"), "pandas", pd.read_excel, BOOK_ROWS),
    _reading(".geojson", partial(_written, ".geojson"), "json", _json),
    _reading(".gpx", partial(_written, ".gpx"), "ElementTree", ElementTree.parse),
    _reading(".kml", _kml, "ElementTree", ElementTree.parse),
    _reading("JSON rows", _json_rows, "pandas", partial(pd.read_json, precise_float=True)),
    _reading("OSRM's table", _osrm_table, "json", _json, SIDES, 2),
    _reading("a row for each pair", _pairs, "pandas", pd.read_csv, (10, 30, 300), 2),
    _reading(".npy", _npy, "–", None),
    Case("io.read_tour", "", ROWS, _tour_file, io.read_tour),
    Case(
        "io.read_tour",
        "a route sheet",
        ROWS,
        lambda n: (_written(".csv", n), places(n)),
        io.read_tour,
    ),
    _writing(".tour", "NumPy", lambda problem, order: np.savetxt("peer.tour", order + 1, "%d")),
    _writing(".csv", "pandas", lambda *route: _frame(*route).to_csv("peer.csv")),
    _writing(".geojson"),
    _writing(".gpx"),
    _writing(".svg"),
    _writing(".html"),
    _writing(".xlsx", "pandas", lambda *route: _frame(*route).to_excel("peer.xlsx"), BOOK_ROWS),
    Case(
        "io.check_output io.check_destination",
        "",
        ROWS,
        lambda n: ("out.gpx", places(n)),
        io.check_output,
    ),
    Case("Problem", "points", ROWS, lambda n: [points(n)], Problem),
    Case(
        "Problem",
        "a dict",
        ROWS,
        lambda n: [{f"Stop {k}": xy for k, xy in enumerate(points(n).tolist())}],
        Problem,
    ),
    Case(
        "Problem",
        "a DataFrame",
        ROWS,
        lambda n: [pd.DataFrame(globe(n), columns=["lat", "lon"])],
        Problem,
    ),
    Case("Problem", "a matrix", SIDES, lambda n: [matrix(n)], lambda m: Problem(matrix=m), power=2),
    Case(
        "Problem.length",
        "",
        ROWS,
        lambda n: (Problem(points(n)), tour(n)),
        Problem.length,
        "NumPy",
        lambda problem, order: reference.tour_lengths(order, points=problem.points),
    ),
    Case(
        "Position",
        "a tour of cities that are named 1 to n",
        ROWS,
        lambda n: (Problem(points(n), names=range(1, n + 1)), Position(tour(n))),
        Problem.length,
    ),
    Case("datasets.load datasets.path", "europe", (5866,), lambda n: ["europe"], datasets.load),
    Case(
        "datasets.best_length datasets.names",
        "of every name",
        (len(datasets.names()),),
        lambda n: (),
        lambda: [datasets.best_length(name) for name in datasets.names()],
    ),
]
