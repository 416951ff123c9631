import csv
import json
import os
from xml.etree import ElementTree

import pandas as pd
import pytest

from fastga import solve
from fastga.io import check_output, read, read_tour, write
from fastga.problem import Problem

OWN = 'zip,Name,x,y,note\n007,A,0,0,"one, two"\n008,B,3.0,0,"say ""hi""\nthere"\n009,C,3,-4,\n'
NAMES = ["=1+1", "<b>&]]>\x01", "@Zürich", "-2+3"]
PLACES = Problem(
    dict(zip(NAMES, [(1e-7, 2), (3, 4), (5, 366 - 360), (7, 350)], strict=True)), metric="haversine"
)


def table(path, **options):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **options))


def test_a_tour_file_reads_back(tmp_path):
    write(tmp_path / "a.TOUR", Problem([[0], [1], [3]], name="two\nlines"), [2, 0, 1])
    assert read_tour(tmp_path / "a.TOUR").tolist() == [2, 0, 1]
    assert "TOUR_SECTION\n3\n1\n2\n-1\nEOF\n" in (tmp_path / "a.TOUR").read_text()


@pytest.mark.parametrize(("closed", "last"), [(True, ["3", "12"]), (False, ["0", "9"])])
def test_csv_has_the_users_own_rows(saved, tmp_path, closed, last):
    path = saved(OWN)
    write(tmp_path / "out.csv", read(path, closed=closed), [0, 2, 1])
    header, a, b, c = table(path)
    assert table(tmp_path / "out.csv") == [
        ["stop_number", *header, "leg_to_next", "running_distance"],
        ["1", *a, "5", "5"],
        ["2", *c, "4", "9"],
        ["3", *b, *last],
    ]


def test_csv_rows_stay_with_their_cities_among_remarks_and_blanks(saved, tmp_path):
    for remark in ('"","",""', "# west,,"):
        write(tmp_path / "out.csv", read(saved(f"name,x,y\nA,0,0\n{remark}\nB,1,0\n")), [1, 0])
        assert [row[1] for row in table(tmp_path / "out.csv")] == ["name", "B", "A"]


def test_csv_keeps_a_european_dialect_and_can_be_solved_again(saved, tmp_path):
    write(tmp_path / "a.csv", read(saved("\ufeffx;y\n0;0\n-1,5;0\n")), [1, 0])
    assert (tmp_path / "a.csv").read_bytes().decode() == (
        "\ufeffstop_number;x;y;leg_to_next;running_distance\r\n1;-1,5;0;1,5;1,5\r\n2;0;0;1,5;3,0\r\n"
    )
    write(tmp_path / "b.csv", read(tmp_path / "a.csv"), [1, 0])
    assert table(tmp_path / "b.csv", delimiter=";")[:2] == [
        ["\ufeffstop_number", "x", "y", "leg_to_next", "running_distance"],
        ["1", "0", "0", "1,5", "1,5"],
    ]
    write(tmp_path / "c.csv", read(saved("x,y,leg_to_next\n0,0,mine\n")), [0])
    assert table(tmp_path / "c.csv")[0][3:5] == ["leg_to_next", "leg_to_next_2"]


def test_csv_under_any_headings_can_be_solved_again(saved, tmp_path):
    write(tmp_path / "a.csv", read(saved("name,east,north\na,0,1\nb,3,5\n")), [1, 0])
    assert read(tmp_path / "a.csv").points.tolist() == [[3, 5], [0, 1]]


def test_csv_from_frames_bare_rows_and_matrices(saved, tmp_path):
    frame = pd.DataFrame({"x": [0, 1], "y": 0, "note": ["a", None]}, index=["P", "Q"])
    for problem, expected in [
        (Problem(frame), [["index", "x", "y", "note"], ["Q", "1", "0", ""]]),
        (read(saved("7 0 0\n9 1 0")), [["id", "x", "y"], ["9", "1", "0"]]),
        (Problem(matrix=[[0, 1], [1, 0]], names="PQ"), [["city", "name"], ["1", "Q"]]),
    ]:
        write(tmp_path / "out.csv", problem, [1, 0])
        assert [row[1:-2] for row in table(tmp_path / "out.csv")[:2]] == expected


def test_names_stay_text_in_a_spreadsheet(saved, tmp_path):
    write(tmp_path / "out.csv", PLACES, range(4))
    names = [row[2] for row in table(tmp_path / "out.csv")[1:]]
    assert names == ["'=1+1", NAMES[1], "'@Zürich", "'-2+3"]
    write(tmp_path / "out.csv", read(saved("x,y,=A1\n-1,-2e0,+cmd|x\n")), [0])
    header, row = table(tmp_path / "out.csv")
    assert header[3] == "'=A1" and row[1:4] == ["-1", "-2e0", "'+cmd|x"]


def test_gpx(tmp_path):
    write(tmp_path / "out.gpx", PLACES, [0, 1, 3, 2])
    stops = ElementTree.parse(tmp_path / "out.gpx").findall("{*}rte/{*}rtept")
    assert [stop[0].text for stop in stops] == ["=1+1", "<b>&]]>\ufffd", "-2+3", "@Zürich", "=1+1"]
    assert [float(stop.get("lon")) for stop in stops] == [2, 4, -10, 6, 2]
    assert stops[0].get("lat") == "0.000000100"


def features(folder, problem):
    write(folder / "out.geojson", problem, range(len(problem)))
    return json.loads((folder / "out.geojson").read_bytes())["features"]


def test_geojson(tmp_path):
    line, *stops = features(tmp_path, PLACES.replace(closed=False))
    path = [[2, 1e-7], [4, 3], [6, 5], [-10, 7]]
    assert line["geometry"] == {"type": "LineString", "coordinates": path}
    assert [stop["geometry"]["coordinates"] for stop in stops] == path
    assert [stop["properties"]["name"] for stop in stops] == NAMES
    minutes = features(tmp_path, Problem([[10.30, -20.45]], metric="GEO"))
    assert minutes[1]["geometry"]["coordinates"] == pytest.approx([-20.75, 10.5])


def test_geojson_is_cut_at_the_antimeridian(tmp_path):
    line = features(tmp_path, Problem([[0, 179], [10, -179]], metric="haversine", closed=False))[0]
    assert line["geometry"]["coordinates"] == [[[179, 0], [180, 5]], [[-180, 5], [-179, 10]]]


def test_bad_outputs_fail_early_and_inputs_survive(tmp_path):
    source, warm = tmp_path / "in.csv", tmp_path / "warm.tour"
    source.write_text(OWN)
    warm.write_text("1 2 3")
    (tmp_path / "link.csv").symlink_to(source)
    os.link(source, tmp_path / "hard.csv")
    (tmp_path / "folder.csv").mkdir()
    before, problem = set(tmp_path.iterdir()), read(source)
    for name, message in [
        ("in.csv", "is an input"),
        ("link.csv", "is an input"),
        ("hard.csv", "is an input"),
        ("warm.tour", "is an input"),
        ("folder.csv", "is a folder"),
        ("nowhere/out.csv", "no folder"),
        ("out.xls", "extension must be"),
        ("out.html", "needs latitudes"),
        ("out.gpx", "needs latitudes"),
        ("x" * 300 + ".csv", "too long"),
    ]:
        with pytest.raises((ValueError, OSError), match=message):
            check_output(tmp_path / name, problem, [warm])
    with pytest.raises(ValueError, match="is an input"):
        write(source, problem, [0, 1, 2])
    check_output(tmp_path / "fine.csv", problem)
    assert source.read_text() == OWN and set(tmp_path.iterdir()) == before


def test_a_failed_write_leaves_the_old_file(tmp_path):
    class Unprintable:
        def __str__(self):
            raise RuntimeError("midway")

    (tmp_path / "out.gpx").write_text("old")
    with pytest.raises(RuntimeError, match="midway"):
        write(tmp_path / "out.gpx", Problem({Unprintable(): (0, 0)}, metric="haversine"), [0])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_result_can_be_written(tmp_path):
    result = solve(PLACES)
    write(tmp_path / "a.tour", result)
    assert read_tour(tmp_path / "a.tour").tolist() == result.tour.tolist()
    with pytest.raises(TypeError, match="and a tour"):
        write(tmp_path / "a.tour", PLACES)


def test_maps_hold_only_the_angles_that_their_formats_allow(tmp_path):
    write(tmp_path / "a.gpx", Problem([[0, 179.9999999999]], metric="haversine"), [0])
    assert ElementTree.parse(tmp_path / "a.gpx").find("{*}rte/{*}rtept").get("lon")[:4] == "-180"
    pole = features(tmp_path, Problem([[-89.75, 0]], metric="GEO"))  # 75 minutes
    assert pole[1]["geometry"]["coordinates"] == [0, -90]


def test_awkward_names_give_well_formed_files(tmp_path):
    names = ["100%s", "", 'two\nlines, "quoted"', "nul\0", 7]
    problem = Problem([[k, k] for k in range(5)], names=names, metric="haversine", closed=False)
    texts = list(map(str, names))
    assert [stop["properties"]["name"] for stop in features(tmp_path, problem)[1:]] == texts
    write(tmp_path / "a.csv", problem, range(5))
    assert [row[2] for row in table(tmp_path / "a.csv")[1:]] == texts
    write(tmp_path / "a.gpx", problem, range(5))
    stops = ElementTree.parse(tmp_path / "a.gpx").findall("{*}rte/{*}rtept/{*}name")
    assert [stop.text or "" for stop in stops] == [t.replace("\0", "\ufffd") for t in texts]


@pytest.mark.parametrize("suffix", [".csv", ".gpx", ".geojson"])
def test_blocks_of_rows_join_up(suffix, tmp_path, monkeypatch):
    write(whole := tmp_path / f"whole{suffix}", PLACES, [2, 0, 3, 1])
    monkeypatch.setattr("fastga.io.templates._BLOCK_ROWS", 3)
    write(parts := tmp_path / f"parts{suffix}", PLACES, [2, 0, 3, 1])
    assert parts.read_bytes() == whole.read_bytes()
