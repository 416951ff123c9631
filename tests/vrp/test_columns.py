"""Tables that state their rules in their own words, and units that are out of range."""

import math

import numpy as np
import pytest

from fastga import Vehicle, solve_vrp
from fastga.vrp.inputs import as_routing_problem


@pytest.fixture
def table(tmp_path):
    def write(headings, cells):
        path, empty = tmp_path / "stops.csv", "," * headings.count(",")
        path.write_text(
            f"name,x,y,{headings}\nDepot,0,0,{empty}\na,300,0,{cells}\nb,0,400,{cells}\n"
        )
        return path

    return write


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("earliest,latest", "08:00,12:00"),
        ("Earliest arrival,Latest start", "480,720"),
        ("from,until", "08:00,12:00"),
        ("From,To", "8am,12:00"),
        ("READY TIME,DUE DATE", "480,720"),
        ("tw_start,tw_end", "480,720"),
        ("TimeWindowStart,TimeWindowEnd", "08:00,12:00"),
        ("not before,not after", "08:00,12:00"),
        ("open from,open until", "08:00,12:00"),
        ("service start,service end", "08:00,12:00"),
        ("Shop opens,Shop closes", "08:00,12:00"),
        ("time window", "08:00-12:00"),
        ("Opening hours", "8am to 12pm"),
        ("Delivery time", "08:00 \u2013 12:00"),
        ("service window", "480-720"),
        ("open,close,last visit", "08:00,12:00,09:15"),
    ],
)
def test_windows_in_other_words(table, headings, cells):
    problem = as_routing_problem(table(headings, cells))
    assert problem.windows.tolist() == [[0, math.inf], [480, 720], [480, 720]]
    assert problem.rules == ["windows"]


def test_the_plan_keeps_such_rules_and_its_summary_names_them(table):
    path = table("time window,service time (min),weight kg", "08:00-12:00,10,5")
    result = solve_vrp(path, vehicles=Vehicle(2, capacity=10))
    assert result.routes == [[1], [2]]
    assert "Rules: capacities, windows, service times" in repr(result)


@pytest.mark.parametrize("heading", ["dwell", "Unloading time (min)", "stop_duration"])
def test_service_in_other_words(table, heading):
    assert as_routing_problem(table(heading, "7")).service.tolist() == [0, 7, 7]


@pytest.mark.parametrize("headings", ["weight kg,floor", "Pallets,floor", "demand,pallets"])
def test_a_capacity_limits_the_only_amount(table, headings):
    assert as_routing_problem(table(headings, "7,2"), capacity=9).demand.tolist() == [[0], [7], [7]]


@pytest.mark.parametrize(
    ("headings", "cells", "message"),
    [
        ("weight kg,pallets", "7,2", "'weight kg' and 'pallets' could each be"),
        ("start time,end time", "08:00,12:00", "'start time' could say when"),
        ("von,bis", "08:00,12:00", "'von' could say when"),
        ("lunch", "12:00-13:00", "'lunch' could say when"),
        ("open invoices", "3", "'open invoices' could say when"),
        ("duration", "10", "'duration' could say the time spent"),
        ("service level", "2", "'service level' could say the time spent"),
        ("window", "8-12", r"\(a\): '8-12' under 'window' is not one window"),
        ("window", "08:00-12:00 14:00-16:00", "is not one window"),
        ("close,deadline", "12:00,11:00", "could each be the close"),
    ],
)
def test_a_column_that_could_mean_two_things_is_asked_about(table, headings, cells, message):
    with pytest.raises(ValueError, match=message):
        as_routing_problem(table(headings, cells), capacity=9)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("service type,phone", "express,0117-4960000"),
        ("created,weight", "2027-01-31T08:30-05:00,3"),
        ("start time (note),service level note", "08:00,2"),
        ("arrival,departure", "08:00,08:10"),
        ("leg_to_next_min,running_time_min", "5,5"),
    ],
)
def test_other_columns_are_no_rules(table, headings, cells):
    assert as_routing_problem(table(headings, cells)).rules == []


def test_an_argument_settles_the_question(table):
    path = table("start time,duration", "08:00,10")
    assert as_routing_problem(path, windows=(0, 900), service=1).service.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("what", "size"),
    [("costs", 1e-300), ("costs", 1e200), ("durations", 1e-200), ("demands", 1e-310)],
)
def test_units_beyond_the_range_of_the_search_are_refused(what, size):
    ones, sizes = np.ones((4, 4)), {"costs": 1, "durations": 1, "demands": 1, what: size}
    with pytest.raises(ValueError, match=f"the {what} are about"):
        solve_vrp(
            matrix=ones * sizes["costs"],
            durations=ones * sizes["durations"],
            demand=sizes["demands"],
        )
