"""Data that would give a tour, but not the one that was meant."""

import numpy as np
import pandas as pd
import pytest

from fastga.io import read
from fastga.problem import Problem

COSTS = pd.DataFrame(
    [[0, 4, 7, 9], [5, 0, 8, 5], [4, 8, 0, 3], [10, 5, 2, 0]], [*"ABCD"], [*"ABCD"]
)
PLACES = pd.DataFrame({"lat": [33.9, 40.7], "lon": [18.4, 74.0], "ns": [*"SN"], "ew": [*"EW"]})


@pytest.mark.parametrize("label", ["Grand Total", "All"])
@pytest.mark.parametrize("summary", ["sum", "mean"])
@pytest.mark.parametrize("diagonal", [0, np.nan])
def test_the_margins_of_a_pivot_table_are_no_city(saved, label, summary, diagonal):
    legs = COSTS.replace(0, diagonal).stack().rename_axis(["from", "to"]).reset_index(name="km")
    pivot = legs.pivot_table("km", "from", "to", aggfunc=summary, margins=True, margins_name=label)
    with pytest.raises(ValueError, match="line 6: this row sums up"):
        read(saved(pivot.to_csv()))
    with pytest.raises(ValueError, match="row 4: this row sums up"):
        Problem(matrix=pivot)


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_cities_with_0_in_the_corner_gain_no_city(saved, first):
    numbers = range(first, first + 4)
    text = pd.DataFrame(COSTS.to_numpy(), numbers, numbers).to_csv()
    with pytest.raises(ValueError, match="labels or costs"):
        read(saved("0" + text))
    assert np.array_equal(read(saved(text)).matrix, COSTS)


def test_evenly_spaced_cities_are_not_taken_for_labels(saved):
    line = abs(np.arange(5) - np.arange(5)[:, None])
    text = pd.DataFrame(line).to_csv(header=False, index=False)
    assert np.array_equal(read(saved(text)).matrix, line)


def test_a_row_that_is_commented_out_is_no_city(saved):
    with pytest.raises(ValueError, match="line 4 could be a remark or a city"):
        read(saved("name,x,y\na,0,0\nb,1,2\n# c,5,1\nd,4,4\n"))


def test_a_city_may_be_called_total(saved):
    renamed = COSTS.rename(index={"D": "Total"}, columns={"D": "Total"})
    assert len(Problem(matrix=renamed)) == len(read(saved(renamed.to_csv()))) == 4


@pytest.mark.parametrize("order", ["lat lon ns ew", "ns lat ew lon"])
def test_hemispheres_in_columns_of_their_own_are_not_ignored(saved, order):
    with pytest.raises(ValueError, match="columns of their own"):
        read(saved(PLACES[order.split()].to_csv(index=False)))
    with pytest.raises(ValueError, match="columns of their own"):
        Problem(PLACES[order.split()])


@pytest.mark.parametrize(
    "places",
    [
        PLACES.assign(lat=[-33.9, 40.7], lon=[18.4, -74.0]),
        PLACES.assign(ns="N", ew="E"),
        PLACES.drop(columns="ew"),
    ],
)
def test_letters_that_change_nothing_are_extra_columns(saved, places):
    for problem in (Problem(places), read(saved(places.to_csv(index=False)))):
        assert np.array_equal(problem.points, places[["lat", "lon"]])
