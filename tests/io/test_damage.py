"""A damaged file gives a problem or a clear error, and nothing else."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastga.io import read, read_tour, write

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*created on Python 2")


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


INPUTS = Path(__file__).with_name("inputs")
NODES = b"DIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 1.5 2\n3 9 0\n"
SAMPLES = {
    "nodes": NODES + b"FIXED_EDGES_SECTION\n1 2\n-1\nEOF\n",
    "weights": b"DIMENSION: 3\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2\n3\nEOF\n",
    "places": b'Title\nname,lat,lon\n"A, a",47.5,8.5\nB,40,-74\n\nC,-12.25,-77\n',
    "semicolons": b"x;y;note\r\n1,5;2;a\r\n1.000,5;4;b\r\n5;6;c\r\n",
    "bare": b"1 0.5 0\n2 3 0\n3 3 4\n4 0 4\n",
    "labelled": b",A,B,C\nA,0,1,2\nB,3,,4\nC,5,inf,0\n",
    "square": b"0\t1\t2\t3\n1\t0\t4\t5\n2\t4\t0\t6\n3\t5\t6\t0\n",
    "gzip": gzip.compress(NODES, mtime=0),
    "npy": npy(np.arange(6.0).reshape(3, 2)),
    "records": b'[{"name": "A", "x": 1, "y": 2}, {"name": null, "x": 3.5, "y": 0, "z": 1}]',
    **{
        name: (INPUTS / name).read_bytes()
        for name in (
            *("stops.xlsx", "stops.geojson", "stops.gpx", "stops.kml", "missing-road.json"),
            *("pairs.csv", "triangle.csv", "one-cell.csv"),
        )
    },
}
JUNK = st.binary(max_size=3) | st.sampled_from(
    [
        *(bytes([byte]) for byte in b'\n\r\t ,;"#.-:019ex'),
        b"",
        b"nan",
        b"inf",
        b"1e999",
        b"9" * 30,
        b"EOF",
        "²".encode(),
    ]
)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        lost = draw(st.sampled_from([0, 0, 1, 1, 2, 8, len(data)]))
        data = data[:at] + draw(JUNK | st.just(data[at // 2 : at])) + data[at + lost :]
    return data


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=150)
@given(st.data())
def test_damaged_problems(saved, kind, data):
    check(saved(data.draw(damaged(SAMPLES[kind]))))


@settings(max_examples=100)
@given(st.data())
def test_damaged_parts_of_a_workbook(saved, data):
    with zipfile.ZipFile(INPUTS / "stops.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    name = data.draw(st.sampled_from(sorted(parts)))
    parts[name] = data.draw(damaged(parts[name]))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    check(saved(file.getvalue()))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "Point", "1"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("type"), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("kind", ["stops.geojson", "missing-road.json", "records"])
@settings(max_examples=100)
@given(st.data())
def test_json_with_any_value_in_any_place(saved, kind, data):
    def changed(node):
        if not isinstance(node, list | dict) or not data.draw(st.integers(0, 5)):
            return data.draw(JSON)
        key = data.draw(st.sampled_from(list(node) if type(node) is dict else range(len(node))))
        node[key] = changed(node[key])
        return node

    check(saved(json.dumps(changed(json.loads(SAMPLES[kind])))))


def check(path):
    try:
        problem = read(path)
    except ValueError as error:
        assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
        assert "zip()" not in str(error) and "empty sequence" not in str(error)
    else:
        assert not np.isnan(problem.legs(range(len(problem)))).any()
        write(path.with_name("out.csv"), problem, range(len(problem)))


@settings(max_examples=200)
@given(damaged(b"TYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n1\n3\n4\n2\n-1\nEOF\n"))
def test_damaged_tours(saved, data):
    path = saved(data)
    try:
        tour = read_tour(path)
    except ValueError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert sorted(tour) == list(range(len(tour)))


@settings(max_examples=300)
@given(
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from([["name", "x", "y"], ["x", "y"], ["id", "x", "y"]]),
    st.booleans(),
    st.integers(0, 5),
    st.sampled_from([-1, -2]),
    st.sampled_from(["", "?", "n/a", "abc", "1.2.3", "nan", "1e", "--1"]),
)
def test_no_row_with_a_bad_coordinate_is_dropped(saved, delimiter, columns, header, row, axis, bad):
    cities = [
        {"name": f"P{k}", "id": f"{k + 1}", "x": f"{k}.5", "y": f"{9 - k}.25"} for k in range(6)
    ]
    table = [[city[column] for column in columns] for city in cities]
    table[row][axis] = bad
    with pytest.raises(ValueError, match=rf"line {row + 1 + header}\b"):
        read(saved("\n".join(map(delimiter.join, [columns] * header + table))))
