"""The solvers of the `structured` suite. An instance is named FAMILY-STOPS-closed or -open."""

import itertools
import time

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import fastga
from benchmarks.tsp import families, libraries, programs
from benchmarks.tsp.results import Outcome
from fastga.comparison.peers.cycles import FORBIDDEN
from fastga.comparison.peers.programs import LKH_LARGEST, format_matrix, lkh_for_matrix, scratch
from fastga.io import read_tour

MILP_SECONDS = 2


def _problem(name):
    family, stops, route = name.split("-")
    return fastga.Problem(
        **families.instance(family, int(stops), 1, route == "closed"), zeros="free"
    )


def _closed(problem):
    """The matrix, with a city at no cost from the others if the route is open."""
    return np.pad(problem.matrix, (0, int(not problem.closed)))


def _length(matrix, tour):
    assert sorted(tour) == list(range(len(matrix)))
    length = float(matrix[tour, np.roll(tour, -1)].sum())
    return length if length < np.inf else None


def ours(run):
    libraries.warm_up()
    problem, began = _problem(run.instance), time.perf_counter()
    options = {"seed": run.seed, "threads": run.threads, "time_limit": run.budget}
    try:
        tour = fastga.solve(problem, **options).tour.tolist()
    except ValueError:  # no finite tour was found
        return Outcome(None, time.perf_counter() - began)
    seconds = time.perf_counter() - began
    return Outcome(_length(_closed(problem), tour + [len(tour)] * (not problem.closed)), seconds)


def lkh(run):
    """inf is a large cost."""
    matrix = _closed(_problem(run.instance))
    largest = min(FORBIDDEN * matrix[matrix < np.inf].max(), LKH_LARGEST)
    costs = np.minimum(matrix, largest).astype(np.int64)
    with scratch() as folder:
        (folder / "problem").write_bytes(format_matrix(costs))
        trace, seconds, *_ = programs.lkh_output(run, "problem", folder, **lkh_for_matrix(costs))
        tours = [(at, read_tour(folder / f"{length}.tour")) for at, length in trace]
    trace = [(at, length) for at, tour in tours if (length := _length(matrix, tour)) is not None]
    return Outcome(trace[-1][1] if trace else None, seconds, trace=trace)


def optimum(matrix, seconds=MILP_SECONDS):
    """By HiGHS, adding the subtour constraints that each solution breaks. None if time runs out."""
    n, deadline = len(matrix), time.perf_counter() + seconds
    tails, heads = np.nonzero((matrix < np.inf) & ~np.eye(n, dtype=bool))
    cities = np.arange(n)[:, None]
    constraints = [LinearConstraint(np.vstack([tails == cities, heads == cities]), 1, 1)]
    for _ in itertools.takewhile(lambda _: time.perf_counter() < deadline, itertools.count()):
        options = {"time_limit": max(deadline - time.perf_counter(), 1e-3), "mip_rel_gap": 0}
        found = milp(
            matrix[tails, heads],
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=constraints,
            options=options,
        )
        if not found.success:
            break
        used = found.x > 0.5
        count, part = connected_components(coo_array((found.x[used], (tails[used], heads[used]))))
        if count == 1:
            return float(matrix[tails[used], heads[used]].sum())
        parts = np.arange(count)[:, None]
        constraints.append(LinearConstraint((part[tails] == parts) & (part[heads] != parts), 1))
    return None


def exact(run):
    began = time.perf_counter()
    return Outcome(optimum(_closed(_problem(run.instance))), time.perf_counter() - began)
