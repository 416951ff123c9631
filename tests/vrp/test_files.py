"""Tables, the files of the literature, the datasets and the command."""

import json
import math
import re
from collections import defaultdict
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import vrplib

from fastga import Problem, Vehicle, datasets, solve_vrp
from fastga.cli import main
from fastga.io import read
from fastga.vrp.inputs import as_routing_problem
from fastga.vrp.writing import check_plan_output
from tests.vrp.checker import Case

STOPS = """name,lat,lon,Demand (kg),open,close,service
Depot,51.45,-2.59,,08:00,18:00,
Bath,51.38,-2.36,60,08:30,09:00,10
Wells,51.21,-2.65,60,,,10
Yate,51.54,-2.42,30,10:00,11:00,10
"""
TIMES = (
    ",Yate,Wells,Bath,Depot\nYate,0,60,25,20\nWells,60,0,40,45\nBath,25,40,0,35\nDepot,20,45,35,0\n"
)
VRPLIB = """NAME : line
TYPE : CVRP
DIMENSION : 3
CAPACITY : 5
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 1.4 0
3 3 0
DEMAND_SECTION
1 0
2 3
3 3
DEPOT_SECTION
1
-1
EOF
"""
SOLOMON = """S

VEHICLE
NUMBER CAPACITY
2 5

CUSTOMER
CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME
0 0 0 0 0 99 0
1 1.5 0 3 0 99 1
2 3 0 3 0 99 1
"""
LI_LIM = "2\t5\t1\n0 0 0 0 0 99 0 0 0\n1 1 0 -3 0 99 0 2 0\n2 3 0 3 0 99 0 0 1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stops.csv").write_text(STOPS)
    Path("times.csv").write_text(TIMES)


@pytest.mark.parametrize("read", [str, pd.read_csv])
def test_a_table_gives_the_rules(read):
    result = solve_vrp(read("stops.csv"), matrix="times.csv", capacity=100, seed=0)
    assert (result.names, result.cost) == ([["Bath", "Yate"], ["Wells"]], 170)


def test_the_command_writes_a_sheet_for_each_driver_and_a_map(capsys):
    pd.read_csv("stops.csv").to_excel("stops.xlsx", index=False)
    line = "solve stops.xlsx --costs times.csv --vehicles 3 --capacity 100 -o plan.xlsx -o map.html"
    assert main([*line.split(), "-o", "plan.sol", "--plot", "plan.png"]) == 0
    assert "Depot > Bath > Yate > Depot (80)" in capsys.readouterr().out
    sheets = pd.read_excel("plan.xlsx", sheet_name=None)
    assert openpyxl.load_workbook("plan.xlsx").sheetnames[-2:] == ["Vehicle 1", "Vehicle 2"]
    assert sheets["Vehicle 1"]["arrival"].tolist()[:4] == ["08:00", "08:35", "09:10", "10:30"]
    assert "Wells" in Path("map.html").read_text("utf-8") and Path("plan.png").stat().st_size
    assert vrplib.read_solution("plan.sol") == {"routes": [[1, 3], [2]], "cost": 170}


def test_the_command_shows_a_partial_plan_but_does_not_save_it(capsys):
    line = "solve stops.csv --speed 50 --vehicles 1 --capacity 100 --shift 8:00-17:00 -o plan.csv"
    assert main([*line.split(), "--json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["unserved"] == [2] and "leaves out stop 2 (Wells)" in err
    assert not Path("plan.csv").exists()


@pytest.mark.parametrize(("text", "cost"), [(VRPLIB, 8), (SOLOMON, 9), (LI_LIM, 6)])
@pytest.mark.parametrize(
    "saved", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}, {"newline": "\r"}]
)
def test_each_format_is_known_by_its_content(text, cost, saved):
    Path("instance.txt").write_text(text, **saved)
    assert solve_vrp("instance.txt").cost == cost


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CAPACITY : 5", "CAPACITY : 5\nDISTANCE : 4", "DISTANCE is a rule"),
        ("2 3\n3 3", "3 3\n2 3", "row 3 stands where row 2"),
        ("2 3\n3 3", "2 3", "DEMAND_SECTION has 2 rows"),
        ("EDGE_WEIGHT_TYPE : EUC_2D\n", "", "EDGE_WEIGHT_TYPE is missing"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(old, new, message):
    Path("bad.vrp").write_text(VRPLIB.replace(old, new))
    with pytest.raises(ValueError, match=message):
        solve_vrp("bad.vrp")


@pytest.fixture
def routing(instances, monkeypatch):
    if not (folder := instances.parent / "routing").is_dir():
        pytest.skip("there is no folder called routing beside that of FASTGA_DATA")
    monkeypatch.setenv("FASTGA_DATA", str(folder))
    return folder


@pytest.mark.parametrize("kind", ["CVRP", "VRPTW", "PCVRPTW"])
def test_each_published_solution_has_its_catalogued_cost(kind, routing):
    for name in datasets.names(kind):
        problem = datasets.load(name)
        routes = vrplib.read_solution(routing / f"{name}.sol")["routes"]
        vehicle = Vehicle(problem.vehicles[0].count, problem.kinds[0].capacity)
        rules = {key: getattr(problem, key).tolist() for key in ("demand", "windows", "service")}
        case = Case(range(len(problem)), vehicles=[vehicle], prize=problem.prize, **rules)
        case.matrix = defaultdict(dict)
        for route in routes:
            tails, heads = [0, *route], [*route, 0]
            for a, b, leg in zip(tails, heads, problem.costs(tails, heads), strict=True):
                case.matrix[a][b] = leg
        cost = case.cost(routes, [0] * len(routes))
        assert cost == pytest.approx(datasets.best_length(name), abs=1e-6), name


@pytest.mark.parametrize("name", ["X-n101-k25", "R101", "lr205", "n100w160.001"])
def test_the_default_comes_close_to_the_best_known(name, routing):
    assert solve_vrp(datasets.load(name), seed=0).cost <= 1.005 * datasets.best_length(name)


def test_units_and_longer_headings_are_understood():
    table = pd.DataFrame(
        {"name": ["Depot", "a"], "Time open": ["08:00", None], "Service (hours)": [0, 2]}
    )
    hours = Problem(matrix=[[0, 0.5], [0.5, 0]], unit="h")
    assert solve_vrp(table, matrix=hours).schedule["arrival"].tolist() == [480, 510, 660]
    with pytest.raises(ValueError, match="give speed="):
        solve_vrp(table, matrix=Problem(matrix=[[0, 5], [5, 0]], unit="mi"))


def test_service_times_are_put_in_the_unit_of_the_other_times():
    table = pd.DataFrame({"name": ["Depot", "a"], "Service (hours)": [0, 2]})
    seconds = Problem(matrix=[[0, 60], [60, 0]], unit="s")

    def arrivals(**rules):
        return solve_vrp(table, matrix=seconds, **rules).schedule["arrival"].tolist()

    assert arrivals() == arrivals(durations=seconds) == [0, 60, 7320]
    assert arrivals(vehicles=Vehicle(shift=("08:00", "17:00"))) == [480, 481, 602]
    service = pd.Series(pd.to_timedelta([5], "m").as_unit("ns"), ["a"])
    assert arrivals(service=service) == [0, 1, 7]
    with pytest.raises(ValueError, match="differ in their units"):
        solve_vrp(table.assign(**{"Close (min)": [900, 600]}), matrix=seconds.matrix)


def test_one_tour_says_which_rules_it_did_not_use(capsys):
    assert main(["solve", "stops.csv"]) == 0
    assert re.search(
        r"unused  .*demand.*; for routes that obey them", capsys.readouterr().out, re.I
    )


def test_the_command_proves_nothing_about_vehicles(capsys):
    assert main(["solve", "stops.csv", "--vehicles", "2", "--prove"]) == 1
    assert "--prove is for one tour" in capsys.readouterr().err


def windows_of(source, **rules):
    return as_routing_problem(source, matrix="times.csv", **rules).windows.tolist()


@pytest.mark.parametrize(
    ("cells", "window"),
    [
        ("8:30am,1 PM", [510, 780]),
        ("2027-01-31 08:30,2027-01-31T09:00:00", [510, 540]),
        ("2027-01-31T08:30+01:00,", [510, math.inf]),
        ("01/02/2027 8:30 AM,01/02/2027 9:00 AM", [510, 540]),
    ],
)
def test_a_window_may_have_a_date_or_twelve_hours(cells, window):
    Path("stops.csv").write_text(STOPS.replace("08:30,09:00", cells))
    assert windows_of("stops.csv")[:2] == [[480, 1080], window]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("2027-01-31,2027-01-31", "'2027-01-31' has no time of day"),
        ("01/02/2027 08:30,02/02/2027 09:00", "tells the day from the month"),
        ("2027-01-31 08:30,2027-02-01 09:00", "'08:00' needs its date"),
        ("2027-01-31T08:30Z,2027-01-31T09:00+01:00", "several time zones"),
        ("8.30,09:00", r"\(Bath\): '8.30' under 'open' could be hours or minutes"),
        ("08:30-09:00,", "^stops.csv: line 3: column open: .* write a time as in 08:30"),
    ],
)
def test_a_window_that_could_mean_two_things_is_refused(cells, message):
    Path("stops.csv").write_text(STOPS.replace("08:30,09:00", cells))
    with pytest.raises(ValueError, match=message):
        windows_of("stops.csv")


@pytest.mark.parametrize("day", [0, 46400])
def test_times_that_have_lost_their_format_are_refused(day):
    table = pd.DataFrame({"name": ["Depot", "Bath"], "open": [None, day + 0.354167]})
    with pytest.raises(ValueError, match="a spreadsheet's days"):
        windows_of(table)
    assert windows_of(table.assign(open=[None, day + 0.25]))[1][0] == day + 0.25


def test_windows_on_several_days_count_from_the_first():
    times = pd.to_datetime(["2027-01-31 22:00", "2027-02-01 00:00"])
    table = pd.DataFrame({"name": ["Depot", "Bath"], "open": times[0], "close": [None, times[1]]})
    table.to_excel("stops.xlsx", index=False)
    expected = [[1320, math.inf], [1320, 1440]]
    assert windows_of(table) == windows_of("stops.xlsx") == expected
    for given in (table[["open", "close"]], table[["open", "close"]].to_numpy("datetime64[ns]")):
        assert windows_of(["Depot", "Bath"], windows=given) == expected


def test_a_workbook_may_close_after_midnight():
    book = openpyxl.Workbook()
    for row in (["name", "close"], ["Depot", 26 / 24], ["Bath", 0.5]):
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "h:mm"
    book.save("stops.xlsx")
    assert windows_of("stops.xlsx") == [[0, 1560], [0, 720]]


def test_durations_are_read_with_the_options_for_text(capsys):
    Path("slow.csv").write_text(TIMES.replace(",Yate", "durée,Yate", 1), "cp1252")
    assert main(["solve", "stops.csv", "--durations", "slow.csv", "--encoding", "cp1252"]) == 0
    assert "windows" in capsys.readouterr().out


@pytest.mark.parametrize("durations", [str, partial(read, matrix=True)])
def test_a_plan_does_not_replace_its_travel_times(durations):
    problem = as_routing_problem("stops.csv", durations=durations("times.csv"))
    with pytest.raises(ValueError, match="is an input"):
        check_plan_output("times.csv", problem)
