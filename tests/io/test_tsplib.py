import csv
import gzip
import subprocess
import sys

import numpy as np
import pytest

from fastga.io import read, read_tour

CLEAN = """NAME : three
TYPE : TSP
DIMENSION : 3
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 1.5 2
3 1.5e1 0
EOF
"""
EXPLICIT = (
    "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}"
)

pytestmark = pytest.mark.usefixtures("each_path")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("TSP", "TSP (a remark)"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n "),
        CLEAN.replace("EOF\n", "").strip(),
        CLEAN.replace(" :", ":"),
        CLEAN.replace("SECTION", "SECTION :"),
        CLEAN.replace("DIMENSION : 3\n", ""),
        CLEAN.replace("1 0 0\n2 1.5 2", "2 1.5 2\n1 0 0"),
        CLEAN.replace("\n1 ", "\n0 ").replace("\n2 ", "\n1 ").replace("\n3 ", "\n2 "),
        CLEAN.lower(),
        "\ufeff" + CLEAN,
        b"COMMENT : Gr\xf6tschel\nCOMMENT : twice\n" + CLEAN.encode(),
        gzip.compress(CLEAN.encode()),
    ],
)
def test_loose_spellings_load_and_halves_round_up(saved, content):
    assert read(saved(content, "three.tsp")).legs([0, 1, 2]).tolist() == [3, 14, 15]


@pytest.mark.parametrize(
    ("kind", "point", "distance"),
    [
        ("EUC_3D", "1 2 2.2", 3),
        ("MAN_2D", "1.2 1.3", 3),
        ("MAN_3D", "1.2 1.3 1", 4),
        ("MAX_2D", "1.2 2.5", 3),
        ("MAX_3D", "1 2 -7.4", 7),
        ("CEIL_2D", "3 4.01", 6),
        ("ATT", "10 0", 4),
        ("GEO", "0.30 0", 56),
    ],
)
def test_weight_types(saved, kind, point, distance):
    origin = " 0" * len(point.split())
    text = f"EDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1{origin}\n2 {point}\n"
    assert read(saved(text)).length([0, 1]) == 2 * distance


@pytest.mark.parametrize("side", ["UPPER", "LOWER"])
@pytest.mark.parametrize("diagonal", ["", "_DIAG"])
@pytest.mark.parametrize("order", ["ROW", "COL"])
def test_triangular_layouts(saved, side, diagonal, order):
    half = np.triu(np.arange(25).reshape(5, 5), 1)
    matrix = half + half.T
    cells = [(a, b) if order == "ROW" else (b, a) for a in range(5) for b in range(5)]
    kept = [(i, j) for i, j in cells if (diagonal if i == j else (i < j) == (side == "UPPER"))]
    weights = "".join(f"{matrix[cell]}" + " \n"[k % 3 == 0] for k, cell in enumerate(kept))
    text = EXPLICIT.format(5, f"{side}{diagonal}_{order}", weights)
    assert read(saved(text)).matrix.tolist() == matrix.tolist()


def test_a_full_matrix_keeps_its_direction_and_fixed_edges(saved):
    text = EXPLICIT.format(
        3, "FULL_MATRIX", "9999 1 2 3\ninf 4 5 6 0\nFIXED_EDGES_SECTION\n3 1\n-1"
    )
    problem = read(saved(text))
    assert (problem.length([0, 1, 2]), problem.length([2, 1, 0])) == (10, 11)
    assert problem.fixed_edges.tolist() == [[2, 0]]


def test_metric_overrides_the_rounding(saved):
    assert read(saved(CLEAN), metric="euclidean").legs([0, 1, 2])[0] == 2.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(": 3", ": 4"), "DIMENSION is 4, .* 3 rows"),
        (CLEAN.replace(": 3", ": 2"), "DIMENSION is 2, .* 3 rows"),
        (CLEAN.replace(": 3", f": {10**12}"), f"DIMENSION is {10**12}, .* 3 rows"),
        (EXPLICIT.format(10**12, "UPPER_ROW", "1 2 3"), f"DIMENSION is {10**12}, .* are 3"),
        (EXPLICIT.format(2, "SPIRAL", "1"), "FORMAT is SPIRAL"),
        (EXPLICIT.format(3, "UPPER_ROW", "1\n2 x"), "line 6: 'x' is not a number"),
        (CLEAN.replace(": 3", ": -3"), "line 3: DIMENSION must"),
        (CLEAN.replace("1.5 2", "1.5"), "line 7: expected 3 numbers, found 2"),
        (CLEAN.replace("1.5 2", "1,5 2"), "line 7: '1,5' is not a number"),
        (CLEAN.replace("1.5 2", "nan 2"), "line 7: .*NaN"),
        (CLEAN.replace("\n3 ", "\nthree "), "line 8: 'three'"),
        (CLEAN.replace("\n2 ", "\n1 "), "lacks node 2"),
        (CLEAN.replace("EUC_2D", "XRAY1"), "TYPE is XRAY1"),
        (CLEAN.replace(": TSP", ": CVRP"), "TYPE is CVRP"),
        (CLEAN.replace("EOF", "EDGE_DATA_SECTION\n1 2\n-1"), "not supported"),
        (CLEAN.replace("EOF", "FIXED_EDGES_SECTION\n1 4\n-1"), "node 4"),
        (CLEAN.replace("EOF", "FIXED_EDGES_SECTION\n1 2 3\n-1"), "pairs"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip data is damaged"),
    ],
)
def test_faults_are_named(saved, text, message):
    with pytest.raises(ValueError, match=f"bad.tsp: .*{message}"):
        read(saved(text, "bad.tsp"))


@pytest.mark.parametrize(
    "text",
    [
        "TYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n1\n3\n4\n2\n-1\nEOF\n",
        "TOUR_SECTION\r\n1 3\t4\r\n2 -1\r\n1 2 3 4 -1 -1",
        "\ufeff1 3 4 2 1",
        "0\n2\n3\n1\n",
    ],
)
def test_tours(saved, text):
    assert read_tour(saved(text)).tolist() == [0, 2, 3, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DIMENSION: 3\nTOUR_SECTION\n1 2 -1", "3, .* 2 nodes"),
        ("1 2 2", "lacks node 3"),
        ("", "empty"),
    ],
)
def test_faulty_tours(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_tour(saved(text))


def test_reading_needs_no_pandas(saved):
    paths = [str(saved(CLEAN, "a.tsp")), str(saved("x,y\n0,0\n1,1\n", "a.csv"))]
    code = (
        f"import sys, fastga.io; list(map(fastga.io.read, {paths})); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_the_canonical_tours(instances, name, length):
    problem = read(instances / f"{name}.tsp")
    assert problem.length(range(len(problem))) == length


def test_every_instance_loads_and_every_published_tour_has_its_length(instances):
    with open(instances / "catalog.csv", newline="") as file:
        entries = list(csv.DictReader(file))
    tours = set(instances.glob("*.opt.tour"))
    for entry in entries:
        problem = read(instances / entry["file"])
        assert len(problem) == int(entry["cities"])
        assert (problem.metric or "EXPLICIT") == entry["weights"]
        assert problem.symmetric == entry["file"].endswith(".tsp")
        if (tour := instances / f"{entry['name']}.opt.tour") in tours:
            assert problem.length(read_tour(tour)) == int(entry["best_length"])
            tours.remove(tour)
    assert not tours


def test_the_odd_instances(instances):
    path = read(instances / "linhp318.tsp")
    assert path.fixed_edges.tolist() == [[0, 213]]
    assert path.legs([0, 213, *range(1, 213), *range(214, 318)])[0] == 45214 - 41345
    bare = read(instances / "berlin52-headerless.tsp")
    assert bare.length(read_tour(instances / "berlin52.opt.tour")) == pytest.approx(
        7544.37, abs=0.01
    )
    assert read(instances / "c10.txt").points.shape == (10, 2)
    road = read(instances / "moscow100-road.txt")
    assert len(road) == 100 and not road.symmetric


def test_a_named_encoding_applies_to_tsplib_too(saved):
    assert read(saved(CLEAN.encode("utf-16")), encoding="utf-16").length([0, 1, 2]) == 32


def test_the_coordinate_type_gives_the_dimensions_of_a_special_metric(saved):
    head = "EDGE_WEIGHT_TYPE: SPECIAL\nNODE_COORD_TYPE: THREED_COORDS\nNODE_COORD_SECTION\n"
    assert read(saved(head + "1 0 0 0\n2 1 2 2\n"), metric="euclidean").length([0, 1]) == 6
