"""Whole programs on n cities or variables, with fastga and as they were. Where the results differ,
a percentage says how much higher fastga's is; lower is better."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import networkx as nx
import numpy as np
from scipy import optimize

from benchmarks.wide import hosts
from benchmarks.wide.inputs import matrix, points
from benchmarks.wide.measure import Case, name_of
from fastga.compat import elkai, lecture, networkx
from fastga.compat.python_tsp import exact, heuristics
from fastga.compat.scipy import ga

CITIES = (10, 100, 1000)
FEWER = (10, 30, 300)


def _host(names, note, program, generations, sizes=CITIES, peer_up_to=np.inf, **options):
    def run(costs, fast):
        return float(hosts.length(costs, program(costs, fast, generations, **options)))

    note = f"{note}, {generations:,} generations".lstrip(", ")
    ours, theirs = partial(run, fast=True), partial(run, fast=False)
    return Case(names, note, sizes, lambda n: [matrix(n)], ours, "before", theirs, peer_up_to)


def _deap(note, **options):
    return _host("compat.deap.accelerate", note, hosts.with_deap, 40, **options)


def _stand_in(names, module, sizes, given, solve, peer_up_to):
    """`solve(module, *given(n))`, beside the library that it stands in for if that is installed."""
    original = module.__name__.removeprefix("fastga.compat.")
    installed = find_spec(original.partition(".")[0])
    theirs = partial(solve, import_module(original)) if installed else None
    return Case(names, "", sizes, given, partial(solve, module), "before", theirs, peer_up_to)


def _python_tsp(module, method, sizes, peer_up_to):
    name = f"solve_tsp_{method}"

    def solve(library, costs):
        return float(getattr(library, name)(costs)[1])

    return _stand_in(name_of(module, name), module, sizes, lambda n: [matrix(n)], solve, peer_up_to)


def _elkai(names, given, solve):
    return _stand_in(names, elkai, CITIES, given, solve, 100)


def _elkai_matrix(library, rows):
    return float(hosts.length(rows, library.DistanceMatrix(rows).solve_tsp()))


def _graph(n):
    return [nx.from_numpy_array(matrix(n))]


def _walk(graph, solve=nx.approximation.traveling_salesman_problem, **options):
    return float(nx.path_weight(graph, solve(graph, **options), "weight"))


def _networkx(note, **options):
    name, ours = "compat.networkx.solve", partial(_walk, seed=1, **options)
    return Case(name, note, (10, 20, 200), _graph, ours, "Christofides", _walk, power=3)


def _rastrigin(x):
    """Its minimum is 1, so that results have a ratio."""
    return 1 + (x * x + 10 - 10 * np.cos(2 * np.pi * x)).sum()


def _by_scipy(x0, box):
    return optimize.differential_evolution(_rastrigin, box, x0=x0, seed=1).fun


def _by_fastga(x0, box):
    return optimize.minimize(_rastrigin, x0, method=ga, bounds=box, options={"seed": 1}).fun


def _box(n):
    return np.full(n, 3.3), [(-5.12, 5.12)] * n


CASES = [
    _deap("alone, lists", base_type=list, own_evaluate=True),
    _deap("and `TourLength`, lists", base_type=list),
    _deap("and `TourLength`, arrays"),
    _host("compat.pygad", "", hosts.with_pygad, 2, peer_up_to=100),
    _host("compat.pymoo", "", hosts.with_pymoo, 20),
    _host("compat.pymoo", "duplicates kept", hosts.with_pymoo, 20, eliminate_duplicates=False),
    _host("compat.sko", "", hosts.with_sko, 20),
    _host("compat.lecture.tsp_ga", "", hosts.with_lecture, 2000, (10, 52, 520), 52),
    Case(
        "compat.lecture.ga_opt",
        "Rastrigin",
        (2, 10, 100),
        _box,
        lambda x0, box: lecture.ga_opt(len(x0), _rastrigin, 50, 0.7, 100, box, 0.1),
    ),
    _python_tsp(heuristics, "local_search", CITIES, 100),
    _python_tsp(heuristics, "lin_kernighan", CITIES, 1000),
    _python_tsp(heuristics, "simulated_annealing", FEWER, 30),
    _python_tsp(heuristics, "record_to_record", FEWER, 30),
    _python_tsp(exact, "dynamic_programming", (5, 12, 15), 15),
    _python_tsp(exact, "branch_and_bound", (5, 12, 15), 15),
    _python_tsp(exact, "brute_force", (5, 8, 9), 9),
    _elkai(
        "compat.elkai.types.DistanceMatrix compat.elkai.deprecated.solve_int_matrix "
        "compat.elkai.deprecated.solve_float_matrix",
        lambda n: [matrix(n).astype(int).tolist()],
        _elkai_matrix,
    ),
    _elkai(
        "compat.elkai.types.Coordinates2D",
        lambda n: [dict(enumerate((points(n) * 10_000).tolist()))],
        lambda library, cities: library.Coordinates2D(cities).solve_tsp(),
    ),
    _networkx("as `method=`", method=networkx.solve),
    _networkx("called directly", solve=networkx.solve),
    Case("compat.scipy.ga", "Rastrigin", (1, 2, 10), _box, _by_fastga, "SciPy's DE", _by_scipy),
]
