"""Made-up files in the forms of real ones. Each is read correctly or refused with the cause."""

import json
from pathlib import Path

import pandas as pd
import pytest

import fastga
from fastga.cli import main

INPUTS = Path(__file__).with_name("inputs")
KM = 480.9407  # the shortest tour of the six places, by brute force
DEGREES = 'could be degrees: give metric="haversine".* or metric="euclidean"'
GLOBE = {"metric": "haversine"}

RIGHT = [
    ("lats-lngs.csv", {}, KM),
    ("census.txt", {}, KM),
    ("gis-xy.csv", GLOBE, KM),
    ("gis-xy.csv", GLOBE | {"columns": "Y,X"}, KM),
    ("gis-xy.csv", GLOBE | {"columns": "1,0"}, KM),
    ("no-header.csv", GLOBE | {"columns": "1,2"}, KM),
    ("chinese.csv", GLOBE | {"columns": "纬度,经度"}, KM),
    ("with-weight.csv", GLOBE | {"columns": "1,2"}, KM),
    ("ra-dec.csv", GLOBE, 158.4334 * 111.19508),  # degrees, times the kilometres in one
    *((f"stops.{kind}", {}, KM) for kind in ("xlsx", "gpx", "kml", "geojson")),
    ("one-cell.csv", {}, KM),
    ("size-line.txt", {}, 482),
    ("missing-road.csv", {}, 482),
    ("triangle.csv", {}, 482),
    ("pairs.csv", {}, 482),
    ("missing-road.json", {}, 482),
    ("pairs-by-id.csv", {"costs_in": "distance"}, 482),
]
REFUSED = [
    ("gis-xy.csv", {}, DEGREES),
    ("gis-xy.csv", {"columns": "X,Y"}, DEGREES),
    ("gis-xy.csv", GLOBE | {"columns": "X,Y"}, "could be latitude"),
    ("no-header.csv", {}, DEGREES),
    ("no-header.csv", GLOBE, "could be latitude"),
    ("chinese.csv", {}, DEGREES),
    ("chinese.csv", GLOBE, "could be latitude"),
    ("ra-dec.csv", {}, DEGREES),
    ("ra-dec.csv", {"columns": "ra,dec"}, DEGREES),
    ("with-weight.csv", {}, "z, an id or a weight"),
    ("with-weight.csv", {"metric": "euclidean"}, "z, an id or a weight"),
    ("with-weight.csv", {"columns": "1,2"}, DEGREES),
    ("house-and-zip.csv", {}, "counts or codes"),
    ("geo-not-angles.tsp", {}, "not angles"),
    ("pairs-by-id.csv", {}, "costs_in.*'distance', 'duration'"),
    ("island.csv", {}, "Farm"),
]


def command(name, options, *more):
    flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
    return main(["solve", str(INPUTS / name), *flags, *more])


def frame(name):
    header = None if name in ("no-header.csv", "with-weight.csv") else 0
    return pd.read_csv(INPUTS / name, sep="[,;\t]", header=header, engine="python")


def has_frame(name, options):
    return "columns" not in options and name in (
        *("lats-lngs.csv", "census.txt", "gis-xy.csv", "no-header.csv", "chinese.csv"),
        *("with-weight.csv", "ra-dec.csv", "house-and-zip.csv"),
    )


@pytest.mark.parametrize(("name", "options", "length"), RIGHT)
def test_right(capsys, name, options, length):
    expected = pytest.approx(length, rel=1e-6)
    assert fastga.solve(fastga.read(INPUTS / name, **options)).length == expected
    assert command(name, options, "--json") == 0
    assert json.loads(capsys.readouterr().out)["length"] == expected
    if has_frame(name, options):
        assert fastga.solve(frame(name), **options).length == expected


@pytest.mark.parametrize(("name", "options", "cause"), REFUSED)
def test_refused(capsys, name, options, cause):
    with pytest.raises(ValueError, match=cause) as error:
        fastga.solve(fastga.read(INPUTS / name, **options))
    assert "\n" not in str(error.value)
    assert command(name, options) == 1
    assert str(error.value).rpartition(f"{name}: ")[2] in capsys.readouterr().err
    if has_frame(name, options):
        with pytest.raises(ValueError, match=cause):
            fastga.solve(frame(name), **options)


def test_a_length_on_the_sky_is_shown_in_degrees(capsys):
    assert command("ra-dec.csv", GLOBE) == 0
    assert "158.4334 degrees" in capsys.readouterr().out


def test_a_west_heading_gives_negative_longitudes(tmp_path):
    assert command("west-heading.csv", {}, "-o", str(tmp_path / "out.geojson")) == 0
    stops = json.loads((tmp_path / "out.geojson").read_text())["features"][1:]
    assert sorted(stop["geometry"]["coordinates"][0] for stop in stops) == [-118.2, -87.6, -74]


@pytest.mark.parametrize(
    ("name", "options", "metric", "columns", "line"),
    [
        ("gis-xy.csv", GLOBE, "haversine", ["Y", "X"], "Y, X (latitude, longitude)"),
        ("no-header.csv", {"metric": "manhattan"}, "manhattan", [1, 2], "1, 2"),
        ("size-line.txt", {}, "matrix", None, None),
    ],
)
def test_the_summary_names_the_metric_and_columns(capsys, name, options, metric, columns, line):
    command(name, options, "--json")
    facts = json.loads(capsys.readouterr().out)
    assert (facts["metric"], facts.get("columns")) == (metric, columns)
    command(name, options)
    lines = dict(text.split(None, 1) for text in capsys.readouterr().out.splitlines())
    assert (lines["metric"], lines.get("columns")) == (metric, line)
