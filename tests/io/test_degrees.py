"""Degrees are never solved as a plane unasked, and plainly planar points need no option."""

import numpy as np
import pandas as pd
import pytest

from fastga.io import read
from fastga.problem import Problem

# The south-west corner and the size of each region, in degrees.
REGIONS = {
    "a street in London": (51.5, -0.001, 0.002),
    "Accra": (5.5, -0.3, 0.2),
    "São Tomé": (0, 6.4, 0.4),
    "Singapore": (1.2, 103.6, 0.3),
    "Quito": (-0.3, -78.6, 0.3),
    "Europe": (36, -9, 30),
    "the Pacific, from 0 to 360": (-30, 170, 60),
    "the world": (-90, -180, [180, 360]),
}
HEADINGS = [None, ["X", "Y"], ["a", "b"], ["широта", "долгота"], ["easting", "northing"]]
RANDOM = np.random.default_rng(0).random((60, 2))


@pytest.fixture(params=["file", "frame"])
def load(request, saved):
    """A function that makes a Problem of rows and headings, through a CSV file or a DataFrame."""

    def load(rows, headings=None, **options):
        frame = pd.DataFrame(rows, columns=headings)
        if request.param == "frame":
            return Problem(frame, **options)
        return read(saved(frame.to_csv(index=False, header=bool(headings))), **options)

    return load


def places(region):
    lat, lon, size = REGIONS[region]
    return (lat, lon) + RANDOM * size


@pytest.mark.parametrize("region", REGIONS)
def test_degrees_are_asked_about(load, region):
    for headings in HEADINGS:
        for points in (places(region), places(region)[:, ::-1].round(2)):
            with pytest.raises(ValueError, match="could be degrees"):
                load(points, headings)
            assert np.array_equal(load(points, headings, metric="euclidean").points, points)


@pytest.mark.parametrize("region", ["Singapore", "the world"])
@pytest.mark.parametrize("unknown", [0, 5.684e-14, 4e-8, -9999])
def test_a_failed_geocode_does_not_make_degrees_planar(load, region, unknown):
    with pytest.raises(ValueError, match="could be degrees"):
        load([*places(region), (unknown, unknown)], ["X", "Y"])


@pytest.mark.parametrize(
    "points",
    [
        RANDOM,
        np.random.default_rng(0).normal(size=(500, 2)),
        RANDOM * 100,
        RANDOM * 1000,
        RANDOM * (5000, 50),
        RANDOM * 1e4 + (4e5, 5e6),
        np.indices((8, 8)).reshape(2, -1).T * 5,
    ],
)
@pytest.mark.parametrize("headings", [None, ["x", "y"], ["u", "v"]])
def test_planar_points_need_no_option(load, points, headings):
    problem = load(points, headings)
    assert problem.metric == "euclidean" and np.array_equal(problem.points, points)


def test_units_large_numbers_and_bare_arrays_are_planar(load):
    assert load(places("Europe"), ["x (km)", "y (km)"]).metric == "euclidean"
    assert load([[3456789, 5432100], [3456000, 5432900]], ["Rechts", "Hoch"]).metric == "euclidean"
    assert Problem(places("Europe")).metric == Problem([[48.9, 2.4]]).metric == "euclidean"


def test_whole_numbers_headed_as_degrees_are_asked_about(load):
    with pytest.raises(ValueError, match="could be degrees"):
        load(places("Europe").round(), ["x (deg)", "y (deg)"])


def test_a_height_is_no_axis_on_the_globe(load):
    rows = np.column_stack([places("Europe")[:, ::-1], RANDOM[:, 0] * 900])
    with pytest.raises(ValueError, match="could be degrees"):
        load(rows, [*"XYZ"])
    problem = load(rows, [*"XYZ"], metric="haversine")
    assert np.array_equal(problem.points, places("Europe")) and problem.table.columns == ("Y", "X")


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_only_valid_order_is_taken_and_any_other_is_asked_for(load, order):
    problem = load(places("Singapore")[:, order], metric="haversine")
    assert np.array_equal(problem.points, places("Singapore"))
    assert list(problem.table.columns) == order
    with pytest.raises(ValueError, match="could be latitude"):
        load(places("Europe")[:, order], metric="haversine")


def test_a_planar_table_cannot_be_moved_to_the_globe_later(load):
    planar = load(places("Europe"), ["X", "Y"], metric="euclidean")
    with pytest.raises(ValueError, match="when you read"):
        planar.replace(metric="haversine")
    assert planar.replace(metric="manhattan").table.columns == ("X", "Y")


def test_tsplib_nodes_have_no_known_order_unless_they_are_geo(saved):
    text = "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 11.5 48.25\n2 2.5 49\n"
    with pytest.raises(ValueError, match='could be latitude: give columns="1,2"'):
        read(saved(text), metric="haversine")
    assert read(saved(text), metric="haversine", columns="2,1").points[0, 0] == 48.25
    assert read(saved(text.replace("EUC_2D", "GEO")), metric="haversine").points[0, 0] == 11.5


def test_letters_in_the_cells_show_degrees_and_their_order(saved):
    problem = read(saved("Lima,77.125 W,12°15'S\nBern,7.5 E,47°0'N\n"))
    assert (problem.metric, problem.points.tolist()) == (
        "haversine",
        [[-12.25, -77.125], [47, 7.5]],
    )
    with pytest.raises(ValueError, match="is an angle: give metric="):
        read(saved("77°5',12°15'\n7°3',47°0'\n"))


@pytest.mark.parametrize(
    ("headings", "signs"),
    [
        (["Latitude (S)", "Longitude (East)"], [-1, 1]),
        (["lat_north", "lon_west"], [1, -1]),
        (["Lat °N", "Long °W"], [1, -1]),
        (["Lat (N/S)", "Long (E/W)"], [1, 1]),
        (["lat_s", "lon_s"], [1, 1]),
        (["geolatitude", "geolongitude"], [1, 1]),
    ],
)
def test_a_heading_may_give_the_hemisphere(load, headings, signs):
    for points in (places("Singapore"), places("Singapore") * signs):
        assert np.array_equal(load(points, headings).points, places("Singapore") * signs)


def test_doubtful_signs_and_units_are_refused(load):
    with pytest.raises(ValueError, match="both signs"):
        load(places("Europe"), ["lat", "lon (W)"])
    with pytest.raises(ValueError, match="radians"):
        load(RANDOM, ["lat_rad", "lon_rad"])
    with pytest.raises(ValueError, match="columns of their own"):
        load([[40.7, 74.5, "W"], [48.9, 2.4, "E"]], ["lat", "lon", "side"])
    with pytest.raises(ValueError, match="columns of their own"):
        load([[1.5, 2.5, "N", "E"]] * 400 + [[3.5, 4.5, "S", "W"]], ["lat", "lon", "ns", "ew"])


@pytest.mark.parametrize("headings", [None, ["origin_id", "target_id", "km", "minutes"]])
@pytest.mark.parametrize("labels", [range(6), "ABCDEF"])
def test_a_list_of_pairs_is_no_list_of_points(load, headings, labels):
    rows = [(a, b, 1000.5, 700.25) for a in labels for b in labels if a < b]
    with pytest.raises(ValueError, match=r"list of pairs|several columns could be meant"):
        load(rows, headings)


def test_a_bad_cell_does_not_make_the_ids_an_axis(load):
    with pytest.raises(ValueError, match="'oops'"):
        load([[1, 500.5, 600], [2, 700, "oops"], [3, 800, 900], [4, 100, 200]])


@pytest.mark.parametrize("first", ["0,1", "60,2"])
def test_default_headings_or_a_shape_are_no_city(saved, first):
    with pytest.raises(ValueError, match="line 1: this could be a header or a city"):
        read(saved(first + "\n" + pd.DataFrame(RANDOM).to_csv(index=False, header=False)))


def test_a_layout_in_standard_position_is_planar(saved):
    rows = ["-4e-8 3e-8", "-28.87 -8e-7", "-14.65 43.38", "-50.48 -7.37"]
    assert read(saved("\n".join(rows))).metric == "euclidean"
    with pytest.raises(ValueError, match="could be degrees"):
        read(saved("\n".join([rows[0], *rows[2:], rows[1]])))
