"""Route sheets, workbooks, maps and drawings."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse

from fastga import Problem, plot
from fastga.cli import main
from fastga.io import read, read_tour, write
from fastga.io.routes import Route
from fastga.io.writing import write_routes
from fastga.tsp.inputs import as_problem

NAMES = ["</script><script>a()", "`${x}`", "{{7*7}}{% x %}", "=1+1", "<!--", '"\\', "#N/A"]
NAMED = Problem([[50 + k / 7, k] for k in range(7)], metric="haversine", names=NAMES, name=NAMES[0])
OWN = (
    "name,phone,zip,lat,lon,price\nMill,+44 20 7946,01067,59.89,11.27,1.50\n"
    "Inn,+4420,10115,60.82,10.02,\n=Quay,,10245,60.18,10.44,3\n"
)
PLAN = [
    Route(np.array([0, 2, 0]), [1.5, 2.25], "Van 1/2", {"arrival": ["08:00", "08:30", None]}, 0),
    Route(np.array([1]), None, "Unserved"),
]


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def table(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize(
    ("text", "headings", "last"),
    [
        (OWN, ["leg_to_next_km", "running_distance_km"], ["56.256", "255.218"]),
        (
            "x (mm),y (mm)\n0,0\n100,100",
            ["leg_to_next_mm", "running_distance_mm"],
            ["141.42", "282.84"],
        ),
        ("x,y\n0,0\n1e-4,1e-4", ["leg_to_next", "running_distance"], ["0.00014142", "0.00028284"]),
    ],
)
def test_a_route_sheet_has_numbers_units_and_sensible_digits(saved, tmp_path, text, headings, last):
    problem = read(saved(text))
    for name in ("a.csv", "b.csv"):  # solved again, the new columns replace the old
        write(tmp_path / name, problem, range(len(problem)))
        header, *rows = table(tmp_path / name)
        assert header == ["stop_number", *text.partition("\n")[0].split(","), *headings]
        assert [row[0] for row in rows] == [str(k + 1) for k in range(len(problem))]
        assert rows[-1][-2:] == last
        problem = read(tmp_path / name)
    assert float(last[1]) == pytest.approx(problem.length(range(len(problem))), rel=1e-4)


def test_a_workbook_keeps_text_as_typed(saved, tmp_path):
    write(tmp_path / "a.xlsx", read(saved(OWN)), [2, 0, 1])
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Route"]
    assert [row[:7] for row in sheet.values][1:] == [
        (1, "=Quay", None, "10245", 60.18, 10.44, 3),
        (2, "Mill", "+44 20 7946", "01067", 59.89, 11.27, 1.5),
        (3, "Inn", "+4420", "10115", 60.82, 10.02, None),
    ]
    assert sheet["G3"].number_format == "0.00" and sheet["H2"].value == 56.256
    write(tmp_path / "a.xlsx", NAMED, range(7))
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["C"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]


def test_several_routes(saved, tmp_path):
    problem = read(saved(OWN))
    for suffix in ("xlsx", "csv", "geojson", "gpx", "svg", "html"):
        write_routes(tmp_path / f"a.{suffix}", problem, PLAN)
    book = sheets(tmp_path / "a.xlsx")
    assert list(book) == ["Van 1 2", "Unserved"]
    assert [(*row[:2], *row[-3:]) for rows in book.values() for row in rows[1:]] == [
        (0, "Mill", "08:00", 1.5, 1.5),
        (1, "=Quay", "08:30", 2.25, 3.75),
        (2, "Mill", None, 0, 3.75),
        (None, "Inn", None, None, None),
    ]
    rows = [row[:3] for row in table(tmp_path / "a.csv")]
    assert rows[::4] == [["route", "stop_number", "name"], ["Unserved", "", "Inn"]]
    line, *stops = json.loads((tmp_path / "a.geojson").read_bytes())["features"]
    assert line["properties"] == {"name": "Van 1/2", "length_km": 3.75, "closed": False}
    assert [stop["properties"].get("arrival") for stop in stops] == ["08:00", "08:30", None, None]
    gpx = ElementTree.parse(tmp_path / "a.gpx").getroot()
    assert [(part.tag[-3:], len(part)) for part in gpx] == [("wpt", 1), ("rte", 4)]
    assert len(ElementTree.parse(tmp_path / "a.svg").getroot()) == 1
    assert "Van 1/2: 1 stop, 3.75 km" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(ValueError, match="one tour"):
        write_routes(tmp_path / "a.tour", problem, PLAN)


def test_names_stay_text_on_a_map(tmp_path):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            parts.append([tag, ""])

        def handle_data(self, data):
            if parts:
                parts[-1][1] += data

    parts = []
    write(tmp_path / "a.html", NAMED, range(6, -1, -1))
    Page().feed((tmp_path / "a.html").read_text("utf-8"))
    assert dict(parts)["title"].strip() == NAMES[0]
    [data] = re.findall(r"drawRoutes\(map_\w+, \.\.\.(.*)\);", dict(parts)["script"])
    assert set(data).isdisjoint("<>")
    headings, [(_, driven, closed, places, _, names, rows)] = json.loads(data)
    assert driven and closed and names == NAMES[::-1] and places[-1] == [50, 0]
    assert [row[headings.index("stop_number")] for row in rows] == list("1234567")


def drawn(path):
    root = ElementTree.parse(path).getroot()
    [line] = root
    assert line.tag.endswith("}path") and line.get("fill") == "none"
    strokes = (part.split("L") for part in line.get("d").split("M")[1:])
    return root, [[list(map(float, point.split())) for point in stroke] for stroke in strokes]


def test_a_drawing_is_one_path_in_its_own_coordinates(saved, tmp_path):
    points = np.random.default_rng(0).uniform([-50, 100], [150, 400], (25_000, 2))
    write(tmp_path / "a.svg", Problem(points), range(len(points)))
    root, [line] = drawn(tmp_path / "a.svg")
    assert line == [*points.tolist(), points[0].tolist()]
    box = root.get("viewBox").split()
    assert list(map(float, box)) == pytest.approx([-50, 100, 200, 300], abs=1)
    assert [root.get("width"), root.get("height")] == box[2:]
    write(tmp_path / "a.svg", read(saved("x (cm),y (cm)\n0,1\n4,3"), closed=False), [1, 0])
    root, lines = drawn(tmp_path / "a.svg")
    assert lines == [[[4, 3], [0, 1]]] and root.get("width") == "4.008cm"
    assert root[0].get("transform") == "matrix(1 0 0 -1 0 4.0)"
    with pytest.raises(ValueError, match="needs x and y"):
        write(tmp_path / "a.svg", Problem(matrix=[[0, 1], [1, 0]]), [0, 1])


def test_a_drawing_of_strokes_lifts_the_pen_between_them(tmp_path):
    problem = Problem.from_strokes([[(0, 0), (2, 9), (5, 0)], [(0, 1), (5, 1)], [(7, 7)]])
    write(tmp_path / "a.svg", problem, tour := [0, 1, 3, 2, 4, 5])
    lines = [[[0, 0], [2, 9], [5, 0]], [[5, 1], [0, 1]], [[7, 7], [7, 7]]]
    assert drawn(tmp_path / "a.svg")[1] == lines
    ax = plot.tour(problem, tour, Figure().add_subplot())
    ink, travel = (line.get_xydata().tolist() for line in ax.lines[:2])
    assert ink[:3] == lines[0] and travel[:2] == [[5, 0], [5, 1]] and ax.get_ylim()[1] > 9


def test_maps_follow_the_roads(tmp_path):
    junctions, street = [[50, 1], [51, 2], [50, 3]], sparse.diags_array([2.0, 3.0], offsets=1)
    places = {"points": junctions, "metric": "haversine", "unit": "min"}
    problem = Problem.from_graph(street, [0, 2], directed=False, closed=False, **places)
    for suffix in ("geojson", "gpx", "html", "svg", "csv"):
        write(tmp_path / f"a.{suffix}", problem, [0, 1])
    line, *stops = json.loads((tmp_path / "a.geojson").read_bytes())["features"]
    assert line["geometry"]["coordinates"] == [[1, 50], [2, 51], [3, 50]] and len(stops) == 2
    assert len(ElementTree.parse(tmp_path / "a.gpx").find("{*}trk/{*}trkseg")) == 3
    assert "[51.0,2.0]" in (tmp_path / "a.html").read_text("utf-8")
    assert len(drawn(tmp_path / "a.svg")[1][0]) == 3
    assert table(tmp_path / "a.csv")[0][-2:] == ["leg_to_next_min", "running_time_min"]
    assert len(plot.tour(problem, [0, 1], Figure().add_subplot()).lines[0].get_xydata()) == 3


def test_stops_with_road_times_have_a_map_and_seconds(tmp_path):
    inputs = Path(__file__).with_name("inputs")
    files = [str(inputs / "stops.xlsx"), "--costs", str(inputs / "missing-road.json")]
    assert main(["solve", *files, "-o", f"{tmp_path}/a.xlsx", "-o", f"{tmp_path}/a.html"]) == 0
    header, *_, last = sheets(tmp_path / "a.xlsx")["Route"]
    assert (header[-1], last[-1]) == ("running_time_s", 482)
    assert "6 stops, 482 s" in (tmp_path / "a.html").read_text("utf-8")


def test_a_drawing_of_places_is_in_kilometres(tmp_path):
    write(tmp_path / "a.svg", Problem([[60, 179.5], [60, -179.5]], metric="haversine"), [0, 1])
    _, [(a, b, _)] = drawn(tmp_path / "a.svg")
    assert np.subtract(b, a) == pytest.approx([55.6, 0], abs=0.01)
    world = Problem([[0, -120], [0, 0], [0, 120]], metric="haversine")
    write(tmp_path / "a.svg", world, range(3))
    assert list(map(len, drawn(tmp_path / "a.svg")[1])) == [4, 2]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".tour"])
@pytest.mark.parametrize(
    "source",
    [
        OWN,
        "x;y\n0,5;0\n1000;2\n1;1000,25",
        "7 0 0\n9 1 0\n12 5 5",
        "name,x,y\nInn,0,0\nInn,1,0\n,2,2",
        ",A,B,C\nA,0,1,2\nB,3,0,4\nC,5,6,0",
        "0 1 2\n3 0 4\n5 6 0",
        "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 0\n3 0.1 7",
        Problem(pd.DataFrame({"x": [0, 1, 1 / 3], "y": 0}, index=["P", "=Q", "R"])),
    ],
    ids=range(8),
)
def test_a_written_route_is_a_tour_to_start_from(saved, tmp_path, source, suffix):
    problem = read(saved(source)) if isinstance(source, str) else source
    write(tmp_path / f"route{suffix}", problem, [1, 2, 0])
    assert read_tour(tmp_path / f"route{suffix}", problem).tolist() == [1, 2, 0]


def test_the_rows_of_an_edited_route_sheet_give_the_tour(saved, tmp_path):
    problem, path = read(saved(OWN)), tmp_path / "route.csv"
    write(path, problem, [0, 1, 2])
    header, a, b, c = path.read_text().replace("01067", "1067").replace("+4420", "new").splitlines()
    path.write_text("\n".join([header, c, a, b]))
    assert read_tour(path, problem).tolist() == [2, 0, 1]
    for rows, message in [
        ([header, a, b], "has 2 stops, and the problem has 3"),
        ([header, a, b, b], "none of its columns"),
        ([header, a.replace("Mill", "Inn"), b.replace("Inn", "Mill"), c], "one for one"),
        (["name,kind", "Mill,a", "Inn,a", "Inn,a"], "none of its columns"),
    ]:
        path.write_text("\n".join(rows))
        with pytest.raises(ValueError, match=message):
            read_tour(path, problem)


def test_rows_that_do_not_tell_the_stops_apart_are_no_tour(saved):
    problem = read(saved("name,x,y\nInn,0,0\nInn,1,0\nMill,2,2"))
    with pytest.raises(ValueError, match="one for one"):
        read_tour(saved("name\nInn\nMill\nInn", "route.csv"), problem)


def test_the_command_starts_from_its_own_csv(saved, tmp_path, capsys):
    stops, route = (
        saved("x,y\n" + "".join(f"{k},{k * k % 31}\n" for k in range(40))),
        tmp_path / "a.csv",
    )
    assert main(["solve", str(stops), "-o", str(route), "--json"]) == 0
    best = json.loads(capsys.readouterr().out)["length"]
    hurried = ["--method=classic", "--generations=1", "--json"]
    assert main(["solve", str(stops), "--initial-tour", str(route), *hurried]) == 0
    assert json.loads(capsys.readouterr().out)["length"] == pytest.approx(best)


def test_a_route_sheet_reads_back_without_its_apostrophes(saved, tmp_path):
    problem = read(saved(OWN))
    write(path := tmp_path / "route.csv", problem, [2, 0, 1])
    assert "'=Quay" in path.read_text() and read(path).names == ("=Quay", "Mill", "Inn")
    costs = pd.DataFrame([[0, 1, 2], [3, 0, 4], [5, 6, 0]], problem.names, problem.names)
    for stops in (path, pd.read_csv(path)):
        assert as_problem(stops, matrix=costs).matrix[0].tolist() == [0, 5, 6]
