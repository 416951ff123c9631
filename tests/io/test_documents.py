"""Workbooks, JSON and XML."""

import datetime
import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastga import Problem, limits
from fastga.io import read, write
from fastga.io.reading import read_places
from fastga.io.tables.cells import cells_of
from fastga.problem.frames import frame_places

INPUTS = Path(__file__).with_name("inputs")
STOPS = [["name", "lat", "lon"], ["Zürich", 47.375, 8.5], ["New York", 40.75, -74]]
PLACES = [row[1:] for row in STOPS[1:]]
COSTS = [[None, "A", "B", "C"], ["A", 0, 1, 2], ["B", 3, 0, 4], ["C", 5, 6, 0]]
GPX = '<gpx xmlns="http://www.topografix.com/GPX/1/0">{}</gpx>'
KML = "<kml><Document><Folder>{}</Folder></Document></kml>"
LINE = {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}


def point(lon, lat):
    return {"type": "Point", "coordinates": [lon, lat, 12]}


def geojson(*features, **members):
    listed = [{"type": "Feature", "geometry": at, "properties": facts} for at, facts in features]
    return json.dumps({"type": "FeatureCollection", "features": listed, **members})


def gpx(tag):
    return "".join(f'<{tag} lon="{x}" lat="{y}"><name>{n}</name></{tag}>' for n, y, x in STOPS[1:])


MARKS = "".join(
    f"<Placemark><name>{n}</name><Point><coordinates>\n{x}, {y},0</coordinates></Point></Placemark>"
    for n, y, x in STOPS[1:]
)
FEATURES = [(point(x, y), {"name": name}) for name, y, x in STOPS[1:]]


def archive(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return file.getvalue()


def assert_stops(problem):
    assert (problem.metric, problem.points.tolist()) == ("haversine", PLACES)
    assert problem.names == ("Zürich", "New York")


@pytest.mark.parametrize(
    "content",
    [
        geojson(*FEATURES),
        "\ufeff" + geojson((LINE, None), *FEATURES),
        geojson(*FEATURES, crs={"properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}),
        geojson(*((at, {"x": 1, "y": 2, "lat": 3, "Latitude": 4, **p}) for at, p in FEATURES)),
        gzip.compress(geojson(*FEATURES).encode()),
        json.dumps([dict(zip(STOPS[0], row, strict=True)) for row in STOPS[1:]]),
        json.dumps(STOPS),
        GPX.format(gpx("wpt")),
        GPX.format(
            gpx("wpt") + f"<rte>{gpx('rtept')}</rte><trk><trkseg>{gpx('trkpt')}</trkseg></trk>"
        ),
        GPX.format(f"<rte>{gpx('rtept') * 2}</rte>"),
        GPX.format(f"<trk><trkseg>{gpx('trkpt')}</trkseg></trk>"),
        GPX.format(gpx("wpt")).encode("utf-16"),
        ('\n<?xml version="1.0" encoding="ISO-8859-1"?>' + GPX.format(gpx("wpt"))).encode("latin1"),
        KML.format(MARKS + "<Placemark><LineString/></Placemark>"),
        archive("doc.kml", KML.format(MARKS)),
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_places(saved, content):
    assert_stops(read(saved(content)))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".geojson", ".gpx"])
def test_what_is_written_can_be_read(saved, tmp_path, suffix):
    write(tmp_path / f"out{suffix}", read(saved(geojson(*FEATURES))), [0, 1])
    assert_stops(read(tmp_path / f"out{suffix}"))


def test_properties_become_columns(saved):
    facts = [{"name": "# a", "tags": ["é"]}, {"note": "1, 2\n3, 4", "name": None}]
    cells = cells_of(read(saved(geojson(*zip([point(1, 2), point(3, 4)], facts, strict=True)))))
    assert cells.headings == ["name", "tags", "note", "lat", "lon"]
    assert cells.columns[:3] == [["# a", ""], ['["é"]', ""], ["", "1, 2\n3, 4"]]
    data = '<ExtendedData><Data name="demand"><value>7</value></Data></ExtendedData><Point>'
    cells = cells_of(read(saved(KML.format(MARKS.replace("<Point>", data, 1)))))
    np.testing.assert_equal(cells.numbers(cells.headings.index("demand")), [7, np.nan])


def test_a_projected_geojson_is_on_a_plane(saved):
    grid = {"properties": {"name": "urn:ogc:def:crs:EPSG::27700"}}
    problem = read(saved(geojson((point(530000.5, 180000), {}), crs=grid)))
    assert (problem.metric, problem.points.tolist()) == ("euclidean", [[530000.5, 180000]])


def test_a_gpx_with_other_places_on_its_route_is_a_question(saved):
    path = saved(GPX.format(f'<wpt lat="1" lon="2"/><rte>{gpx("rtept")}</rte>'))
    with pytest.raises(ValueError, match=r"sheet=.*'waypoints', 'routes'"):
        read(path)
    assert_stops(read(path, sheet="route"))


def test_an_osrm_response_with_two_tables_is_a_question(saved):
    path = saved('{"code":"Ok","durations":[[0,1],[2,0]],"distances":[[0,30.5],[40,0]]}')
    with pytest.raises(ValueError, match=r"costs_in=.*'durations', 'distances'"):
        read(path)
    assert read(path, costs_in="duration").length([0, 1]) == 3
    assert read(path, costs_in="distances").length([0, 1]) == 70.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (geojson(*FEATURES, (None, {})), "feature 3 has no coordinates"),
        (geojson(*FEATURES, ({"type": "Polygon"}, {})), "feature 3 is an area"),
        (geojson(({"type": "Point", "coordinates": "12"}, {})), "feature 1 is not valid"),
        (geojson(*FEATURES, (point(8, 140), {})), "item 3: .*latitude"),
        (geojson((LINE, {})), "no points"),
        (geojson(*FEATURES)[:-2], "line 1: the JSON is damaged"),
        ("[" * 100_000, "nested too deeply"),
        ('{"a": 1}', "not GeoJSON"),
        ("[[1, 2], [3]]", "differ in length"),
        ('{"code": "TooBig", "message": "Too many"}', "TooBig Too many"),
        ('{"durations": [[0, 1], [true, 0]]}', "numbers and nulls"),
        (
            '{"durations": [[5]], "sources": [{"location": [1, 2]}],'
            '"destinations": [{"location": [3, 4]}]}',
            "sources are not the destinations",
        ),
        (GPX.format(gpx("wpt") + "<wpt/>"), "item 3 has no coordinates"),
        (GPX.format(gpx("wpt").replace("-74", "west")), "item 2: column lon: 'west'"),
        (GPX.format(gpx("wpt"))[:-2], "XML is damaged"),
        (
            KML.format(MARKS + "<Placemark><address>Lima</address></Placemark>"),
            "placemark 3 has no",
        ),
        (KML.format(f"<Placemark>{MARKS}</Placemark>"), "placemark 1 holds another"),
        ('<?xml version="1.0"?><osm/>', "neither GPX nor KML"),
        ('<!DOCTYPE gpx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>', "entities"),
        (archive("doc.kml", " " * 11_000_000), "times its size: the limit is 200"),
        (archive("content.xml", ""), "save it as .xlsx"),
        (archive("xl/workbook.xml", ""), "workbook is damaged"),
        (b"PK\3\4\x14\0\xff", "zip data is damaged"),
        (b"\xd0\xcf\x11\xe0", r"an \.xls workbook"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_faults_are_named(saved, content, message):
    with pytest.raises(ValueError, match=f"input.csv: .*{message}"):
        read(saved(content))


@pytest.mark.parametrize("name", ["stops.xlsx", "stops.geojson", "stops.gpx", "stops.kml"])
@pytest.mark.parametrize(("limit", "value"), [("MAX_DOCUMENT_BYTES", 400), ("MAX_CELLS", 10)])
def test_limits(monkeypatch, name, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ValueError, match="the limit is"):
        read(INPUTS / name)


def edited_workbook(old, new):
    packed = zipfile.ZipFile(file := io.BytesIO(), "w")
    with zipfile.ZipFile(INPUTS / "stops.xlsx") as book, packed:
        for name in book.namelist():
            packed.writestr(name, book.read(name).replace(old, new))
    return file.getvalue()


def test_a_workbook_cannot_declare_entities(saved):
    root = b'<!DOCTYPE w [<!ENTITY a "aa">]><worksheet'
    with pytest.raises(ValueError, match="EntitiesForbidden"):
        read(saved(edited_workbook(b"<worksheet", root)))


def test_no_row_is_lost_to_a_range_that_is_too_small(saved):
    stated = b'<dimension ref="A1:C3"/><sheetData>'
    assert len(read(saved(edited_workbook(b"<sheetData>", stated)))) == 6


def test_a_small_workbook_cannot_ask_for_a_huge_table(workbook, monkeypatch):
    def far_away(book):
        book["Stops"]["XFD1048576"] = 1

    with pytest.raises(ValueError, match="too many cells"):
        monkeypatch.setattr(limits, "MAX_CELLS", 50_000)
        read(workbook(far_away, Stops=STOPS))


@pytest.mark.parametrize(
    "rows",
    [
        STOPS,
        [["Round 12", 2024], [], *([None, *row] for row in STOPS), [], ["# the end"]],
        [STOPS[0], [*STOPS[1], None, "a note\non two lines"], STOPS[2]],
        [STOPS[0], ["Zürich", "47,375", "8,5"], STOPS[2]],
    ],
)
def test_workbooks_as_people_keep_them(workbook, rows):
    assert_stops(read(workbook(Notes=[["Ring first"], ["Updated", 2024]], Empty=[], Stops=rows)))


def test_the_sheet_is_found_or_asked_for(workbook):
    def hide(book):
        book["Costs"].sheet_state = "hidden"

    assert_stops(read(workbook(hide, Stops=STOPS, Costs=COSTS)))
    path = workbook(Stops=STOPS, Costs=COSTS)
    with pytest.raises(ValueError, match=r"--sheet.*'Stops', 'Costs'"):
        read(path)
    with pytest.raises(ValueError, match="no sheet is called 'Monday'"):
        read(path, sheet="Monday")
    assert_stops(read(path, sheet="stops"))
    assert read(path, matrix=True).length([0, 1, 2]) == 10
    path = workbook(km=COSTS, minutes=[[0, 7], [8, 0]])
    with pytest.raises(ValueError, match="--costs-in"):
        read(path, matrix=True)
    assert read(path, matrix=True, costs_in="minutes").length([0, 1]) == 15


def test_cells_are_read_as_they_are_shown(workbook):
    def postcode(book):
        book["Stops"]["C2"].number_format = "00000"

    day, hours = datetime.datetime(2024, 5, 1), datetime.timedelta(hours=26)
    rows = [[*"xyabcdef"], [0, 0, 501, datetime.time(8, 30), day.date(), hours, day + hours, day]]
    cells = cells_of(read(workbook(postcode, Stops=rows)))
    shown = ["00501", "08:30", "2024-05-01", "26:00", "2024-05-02 02:00", "2024-05-01 00:00"]
    assert [cell for (cell,) in cells.columns[2:]] == shown


def test_a_frames_durations_are_read_as_a_workbooks():
    frame = pd.DataFrame(STOPS[1:], columns=STOPS[0])
    frame["close"] = pd.to_timedelta(["26h", "-90s"])
    assert cells_of(Problem(frame)).columns[-1] == ["26:00", "-00:01:30"]


def test_a_formula_with_no_saved_value_is_no_gap(workbook):
    def styled_gap(book):
        book["Costs"]["C2"].value, book["Costs"]["C2"].number_format = None, "0.0"

    assert read(workbook(styled_gap, Costs=COSTS, Notes=[["=1+1"]])).gaps == 1
    path = workbook(styled_gap, Costs=[*COSTS[:3], ["C", "=B3+2", 6, 0]])
    with pytest.raises(ValueError, match="cell B4 has a formula with no saved value"):
        read(path)


def test_a_workbooks_faults_name_the_row(workbook):
    rows = [[], [*STOPS[0], "load"], ["Two\nlines", 1, 2, "08:30"], ["Lima", 3, 4, "much"]]
    cells = cells_of(read(workbook(Stops=rows)))
    with pytest.raises(ValueError, match=r"input\.xlsx: row 4: column load: 'much'"):
        cells.numbers(3, {"08:30": 510}.get)
    with pytest.raises(ValueError, match="row 5: column lat: '#N/A'"):
        read(workbook(Stops=[*rows, ["Quito", "#N/A", 5]]))


def test_a_true_number_is_never_taken_for_thousands(workbook):
    path = workbook(Stops=[["x", "y"], ["1.234,5", 1.234], [2, 3]])
    with pytest.raises(ValueError, match="decimal="):
        read(path)
    assert read(path, decimal=",", metric="euclidean").points[0].tolist() == [1234.5, 1.234]


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        ("Name\nMill\nInn, The\n", None),
        (
            "Monday\n\nCustomer name;address;phone\nMill;1 High St, 2;0123\nInn, The;2 Low St;\n",
            None,
        ),
        ('name,demand,service\nMill,1.5,2\n"Inn, The",2.5,3\n', None),
        ('name,X,Y\nMill,11.2,59.8\n"Inn, The",10.1,60.8\n', None),
        ('name,lat,lon\nMill,59.8,11.2\n"Inn, The",60.8,10.1\n', "haversine"),
    ],
)
def test_stops_that_have_costs_need_no_coordinates(saved, text, metric):
    found = [read_places(saved(text))]
    if text.startswith("name"):
        found.append(frame_places(pd.read_csv(io.StringIO(text)), None))
    for places, geometry in found:
        assert (places.names, geometry) == (("Mill", "Inn, The"), metric)
        assert (places.points is None) == (metric is None)


@pytest.mark.parametrize(
    ("heading", "cell", "options"),
    [
        ("lat_long", "({y}, {x})", {}),
        ("LngLat", "[{x},{y}]", {}),
        ("Latitude/Longitude", "{y}, {x}", {}),
        ("WKT", "POINT ({x} {y})", {"metric": "haversine"}),
        ("location", "{y}, {x}", {"metric": "haversine", "columns": "location 1,location 2"}),
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_both_coordinates_in_one_cell(saved, heading, cell, options, delimiter):
    rows = [[name, f"{k} High St 5", cell.format(x=x, y=y)] for k, (name, y, x) in enumerate(STOPS)]
    frame = pd.DataFrame(rows[1:], columns=["name", "address", heading])
    text = frame.to_csv(index=False, sep=delimiter)
    assert_stops(read(saved(text), **options))
    if "columns" not in options:
        assert_stops(Problem(frame, **options))
    if heading == "Latitude/Longitude":
        assert read(saved(f'{text}Lima{delimiter * 2}"-12,-77"')).points[2].tolist() == [-12, -77]
    if options:
        with pytest.raises(ValueError, match="could be degrees"):
            read(saved(text))
    with pytest.raises(ValueError, match="line 4: '' is not a pair"):
        read(saved(text + "Lima\n"), **options)
