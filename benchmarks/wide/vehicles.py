"""Vehicle routes of n stops round a few towns, and their files. `solve_vrp` has one thread and no
limit. PyVRP gets twice its time, and the last column says how much dearer PyVRP's plan is."""

import sys
from copy import copy
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

import fastga
from benchmarks.wide.inputs import lines, numbered, saved, towns
from benchmarks.wide.measure import Case, lead
from fastga import Vehicle

STOPS = (10, 30, 300)
ROWS = (10, 1000, 10_000)


def _places(n):
    """A depot and n stops."""
    return np.round(1000 * towns(n + 1))


def _demand(n):
    return np.append(0, np.random.default_rng(n).geometric(0.1, n).clip(max=60))


def _windows(n):
    opens = np.append(0, np.random.default_rng(n).integers(1500, 6000, n))
    return np.column_stack([opens, np.append(10_000, opens[1:] + 900)])


def _pairs(n):
    pickups = np.arange(1, n, 2)
    demand = _demand(n)
    demand[pickups + 1] = 0
    return {"capacity": 100, "demand": demand, "pairs": np.column_stack([pickups, pickups + 1])}


def _fleet(n):
    vehicles = [Vehicle(None, 80, fixed_cost=200), Vehicle(1 + n // 30, 200, fixed_cost=400)]
    return {"demand": _demand(n), "vehicles": vehicles}


RULES = {
    "capacities": lambda n: {"demand": _demand(n), "capacity": 120},
    "time windows": lambda n: {"windows": _windows(n), "service": 60},
    "optional stops": lambda n: {"demand": _demand(n), "capacity": 120, "prize": 4 * _demand(n)},
    "pickups and deliveries": _pairs,
    "two kinds of vehicle": _fleet,
}


def _solve(places, rules):
    return float(fastga.solve_vrp(places, metric="EUC_2D", seed=1, threads=1, **rules).cost)


def _pyvrp(places, rules, seconds):
    problem = fastga.Problem(places, metric="EUC_2D")
    try:
        [trial] = fastga.compare(problem, ["pyvrp"], seeds=1, time_limit=seconds, **rules).trials
    except fastga.BatchError as error:  # such as no feasible plan in that time
        print(error, file=sys.stderr)
        return {}
    return {"PyVRP": trial.length}


def _solving(note, rules, peer=None):
    names = "solve_vrp Vehicle RoutingProblem RoutingResult InfeasibleError"
    return Case(
        names, note, STOPS, lambda n: (_places(n), rules(n)), _solve, "PyVRP", peer, versus=lead
    )


def _vrplib(n):
    header = f"TYPE : CVRP\nDIMENSION : {n + 1}\nEDGE_WEIGHT_TYPE : EUC_2D\nCAPACITY : 120\n"
    places, demand = numbered(_places(n).astype(int)), numbered(_demand(n)[:, None])
    sections = f"NODE_COORD_SECTION\n{places}DEMAND_SECTION\n{demand}DEPOT_SECTION\n1\n-1\n"
    return saved("input.vrp", f"NAME : input\n{header}{sections}EOF\n")


def _solomon(n):
    columns = np.arange(n + 1), _places(n), _demand(n), _windows(n), np.sign(np.arange(n + 1))
    header = "CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME"
    body = lines(np.column_stack(columns).astype(int).tolist())
    return saved(
        "input.txt", f"R\n\nVEHICLE\nNUMBER CAPACITY\n{n} 120\n\nCUSTOMER\n{header}\n\n{body}"
    )


def day(n):
    """A table of stops with demands and times of day."""
    table = pd.DataFrame(towns(n + 1) / 2 + [51, -3], columns=["lat", "lon"])
    table.insert(0, "name", [f"Stop {k}" for k in range(n + 1)])
    opens = 8 + np.arange(n + 1) % 6
    table["demand"], table["service"] = _demand(n), 5
    table["open"] = [f"{hour:02}:00" for hour in opens]
    table["close"] = ["20:00", *(f"{hour + 4:02}:30" for hour in opens[1:])]
    return saved("day.csv", table.to_csv(index=False))


def _first_plan(source, **rules):
    try:
        return fastga.solve_vrp(source, time_limit=0, seed=1, **rules)
    except fastga.InfeasibleError as error:  # a first plan need not serve every stop
        return error.result


_days_plan = partial(_first_plan, capacity=120, speed=50)


def _plan(n):
    return [_days_plan(day(n))]


def _write(suffix, plan):
    copy(plan).write(f"output{suffix}")  # a copy has not yet cached its schedule


CASES = [
    *(_solving(note, rules, find_spec("pyvrp") and _pyvrp) for note, rules in RULES.items()),
    _solving("the longest of five routes", lambda n: {"vehicles": 5, "objective": "longest"}),
    Case("solve_vrp", "first plan, from VRPLIB", ROWS, lambda n: [_vrplib(n)], _first_plan),
    Case(
        "solve_vrp", "first plan, from Solomon's form", ROWS, lambda n: [_solomon(n)], _first_plan
    ),
    Case("solve_vrp", "first plan, from CSV", ROWS, lambda n: [day(n)], _days_plan),
    Case("RoutingResult.schedule", "", ROWS, _plan, lambda plan: copy(plan).schedule),
    *(
        Case("RoutingResult.write", suffix, ROWS, _plan, partial(_write, suffix))
        for suffix in (".csv", ".xlsx", ".html", ".geojson", ".gpx", ".svg", ".sol")
    ),
]
