"""Road networks, functions and long vectors, against their full matrices."""

import math
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import networkx as nx
import numba
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

import fastga
from benchmarks.costs import clusters, road_network
from fastga import Position, Problem
from fastga.jit.threads import Team
from fastga.run import Monitor
from fastga.tsp.budget import Request
from fastga.tsp.lazy import graph_scouts, nearest, params, scouts
from fastga.tsp.lazy.ledger import Ledger
from fastga.tsp.lazy.plan import Planner, Round
from fastga.tsp.search import search

N = 200
QUICK = {"seed": 1, "population": 16, "threads": 1}


@pytest.fixture(autouse=True)
def _learn_small_problems(monkeypatch):
    monkeypatch.setattr(scouts.Scout, "tabulated", 0)
    for module, name in ((scouts, "CITIES"), (scouts, "CALLS"), (graph_scouts, "CITIES")):
        monkeypatch.setattr(module, f"TABULATED_{name}", 0)


def straight(a, b):
    return math.hypot(a[0] - b[0], a[1] - b[1])


def windy(a, b):
    return straight(a, b) + 0.5 * max(0.0, b[0] - a[0]) * a[1]


def network(one_way):
    rng = np.random.default_rng(0)
    graph, usable = road_network(1600, one_way, rng)
    stops = rng.choice(usable, N)  # some share a junction
    return Problem.from_graph(graph, stops), dijkstra(graph, True, stops)[:, stops]


def measured(metric, dimensions):
    points = np.random.default_rng(0).random((N, dimensions))
    points[-20:] = points[0]
    matrix = cdist(points, points, "cityblock" if metric == "manhattan" else metric)
    return Problem(points, metric=metric), matrix


KINDS = {
    "roads": lambda: network(0),
    "one-way roads": lambda: network(0.3),
    "function": lambda: measured(straight, 2),
    "directed function": lambda: measured(windy, 2),
    "cosine": lambda: measured("cosine", 30),
    "correlation": lambda: measured("correlation", 5),
    "euclidean": lambda: measured("euclidean", 100),
    "manhattan": lambda: measured("manhattan", 8),
}
ROUTES = [
    {},
    {"closed": False},
    {"closed": False, "start": Position(N - 1), "end": Position(7)},
    {"start": Position(5), "end": Position(9), "fixed_edges": Position([(3, N - 2), (N - 2, 60)])},
]


def length(matrix, tour, closed=True):
    return matrix[tour, np.roll(tour, -1)][: len(tour) - (not closed)].sum()


@pytest.mark.parametrize("route", ROUTES, ids=["closed", "open", "ends", "fixed"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_tour_is_near_the_full_matrixs_and_every_length_is_exact(kind, route):
    (problem, matrix), seen = KINDS[kind](), []
    result = fastga.solve(problem, **route, **QUICK, callback=seen.append)
    tour, rules = result.tour.tolist(), result.problem
    assert sorted(tour) == list(range(N)) and result.stop_reason == "converged"
    assert rules.start in (None, tour[0]) and rules.end in (None, tour[-1])
    for a, b in rules.fixed_edges:
        step = tour.index(b) - tour.index(a)
        assert step == 1 or (step == -1 and rules.symmetric)
    for status in seen:
        assert status.best == pytest.approx(length(matrix, status.x, rules.closed))
    assert result.length == pytest.approx(length(matrix, tour, rules.closed))
    assert result.length == result.history.best[-1]
    matrix = np.minimum(matrix, matrix.T) if rules.symmetric else matrix
    full = fastga.solve(Problem(matrix=matrix, zeros="free"), **route, **QUICK)
    assert result.length < 1.015 * full.length


@pytest.mark.parametrize("kind", ["one-way roads", "function", "cosine"])
def test_a_seed_gives_one_tour_however_the_run_is_carried_out(kind, tmp_path):
    problem = KINDS[kind]()[0]
    whole = fastga.solve(problem, **QUICK)
    assert np.array_equal(fastga.solve(problem, **QUICK | {"threads": 3}).tour, whole.tour)
    with ThreadPoolExecutor(1) as pool:
        [sent] = fastga.solve_many([pickle.loads(pickle.dumps(problem))], **QUICK, executor=pool)
    assert np.array_equal(sent.tour, whole.tour)
    for step in (2, len(whole.history) // 2, len(whole.history)):
        options = QUICK | {"checkpoint": tmp_path / f"{step}.npz"}
        fastga.solve(problem, **options, callback=lambda s, step=step: s.generation >= step)
        resumed = fastga.solve(problem, **options)
        assert np.array_equal(resumed.tour, whole.tour) and resumed.length == whole.length
    with pytest.raises(ValueError, match="another problem"):
        fastga.solve(KINDS["directed function" if kind == "function" else "roads"]()[0], **options)


@pytest.mark.parametrize("kind", ["one-way roads", "function", "cosine"])
def test_a_search_that_is_cut_short_gives_an_exact_tour(kind):
    problem, matrix = KINDS[kind]()
    best = fastga.solve(problem, **QUICK)
    for reason, options in (
        ("time_limit", {"time_limit": 0}),
        ("target", {"target": 1.2 * best.length}),
        ("callback", {"callback": lambda status: True}),
        ("interrupted", {"callback": lambda status: signal.raise_signal(signal.SIGINT)}),
    ):
        result = fastga.solve(problem, **QUICK, **options)
        assert result.stop_reason == reason
        assert result.length == pytest.approx(length(matrix, result.tour))
    assert fastga.solve(problem, initial_tour=best.tour, time_limit=0).length <= best.length
    assert fastga.improve(problem, np.arange(N, dtype=np.int32)).length < 1.05 * best.length
    classic = fastga.solve(problem, method="classic", generations=3)
    assert classic.history.best[-1] == pytest.approx(length(matrix, classic.tour))


def test_a_tour_that_used_guesses_is_mended_a_few_times_with_dearer_ones():
    best = SimpleNamespace(monitor=Monitor(), scout=SimpleNamespace(complete=False))
    planner, rounds = Planner(best, Request()), [Round("main")]
    assert planner.next_round(rounds[0], None, unsure=False) is None
    while following := planner.next_round(rounds[-1], None, unsure=True):
        rounds.append(following)
    assert [each.kind for each in rounds] == ["main", *["mend"] * params.MENDING_ROUNDS]
    assert (np.diff([each.stretch for each in rounds]) > 0).all()


def test_long_vectors_resume_from_a_checkpoint_of_their_full_matrix(tmp_path):
    problem, file = KINDS["euclidean"]()[0], tmp_path / "old.npz"
    whole = search(problem, Monitor(seed=1), Request(16))
    with Monitor(seed=1, checkpoint=file, callback=lambda s: s.generation > 3) as monitor:
        search(problem, monitor, Request(16))
    assert np.array_equal(fastga.solve(problem, **QUICK, checkpoint=file).tour, whole)


def test_a_function_too_slow_for_the_limit_gets_the_tour_of_its_points():
    points = np.random.default_rng(0).random((N, 2))
    problem = Problem(points, metric=straight)
    scout = scouts.FunctionScout(Ledger(problem.costs, np.arange(N), Team(1)), problem.costs)
    assert problem.length(scout.rough_order(99)) < 1.05 * fastga.solve(points, **QUICK).length


def test_the_nearest_pair_between_two_clusters_of_long_vectors_is_priced():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(N, 50)) + 30 * np.eye(50)[np.arange(N) % 2]
    costs = Problem(points).costs
    ledger = Ledger(costs, np.arange(N), Team(1))
    scouts.VectorScout(ledger, costs).survey(bool, bool)
    ledger.settle()
    a, b, known = ledger.pairs()
    assert known[a % 2 != b % 2].min() == pytest.approx(cdist(points[::2], points[1::2]).min())


def test_hubs_do_not_fill_the_lists_of_neighbours():
    points, cities = np.random.default_rng(0).normal(size=(600, 200)), np.arange(600)
    _, chosen = nearest.nearest_pairs(points.__getitem__, cities, 10, Team(1), bool)
    plain = cdist(points, points).argsort(axis=1)[:, 1:11]
    assert np.bincount(chosen).max() < np.bincount(plain.ravel()).max() / 3


def test_a_function_is_called_for_few_pairs_and_finds_the_links_between_clusters():
    points, calls = clusters(1500, 2, 15, 0.04, np.random.default_rng(0)).astype(float), []
    result = fastga.solve(points, metric=lambda a, b: calls.append(0) or straight(a, b), **QUICK)
    assert result.length < 1.003 * fastga.solve(points, **QUICK).length
    assert len(calls) < 50 * len(points)
    calls.clear()
    assert result.problem.length(result.tour) == result.length and not calls


@pytest.mark.parametrize(
    "costs", ["hidden plane", "random", "negative", "walls", "marked", "few one-way"]
)
def test_a_function_may_look_its_costs_up(costs):
    rng = np.random.default_rng(0)
    points, noise = rng.random((400, 2)), np.triu(rng.random((400, 400)), 1)
    plane = cdist(points, points)
    matrix = {
        "hidden plane": plane,
        "random": noise + noise.T,
        "negative": plane - 5,
        "walls": np.where(noise + noise.T < 0.3, np.inf, plane),
        "marked": np.where(noise + noise.T < 0.3, 1e300, plane),
        "few one-way": plane + np.where((plane < 0.05) & (noise > 0.5), 1, 0),
    }[costs]
    indices = np.arange(400)[:, None]
    result = fastga.solve(indices, metric=lambda a, b: matrix[int(a[0]), int(b[0])], **QUICK)
    full = fastga.solve(matrix=matrix, **QUICK).length
    assert result.length == pytest.approx(length(matrix, result.tour))
    assert result.length - full < 0.03 * (full - 400 * min(0, matrix.min()))


def test_a_compiled_function_gives_what_a_plain_one_does():
    points = np.random.default_rng(0).random((100, 2))
    plain, compiled = (
        fastga.solve(points, metric=f, **QUICK) for f in (straight, numba.njit(straight))
    )
    assert compiled.length == pytest.approx(plain.length)


def test_a_function_may_return_an_array_of_one_number():
    assert fastga.solve(np.arange(9)[:, None], metric=lambda a, b: abs(a - b)).length == 16


@pytest.mark.parametrize("value", [None, math.nan, -math.inf, "3", [1, 2], 1j])
def test_a_function_must_return_a_number(value):
    with pytest.raises(ValueError, match=r"metric returned .* from city \d"):
        fastga.solve(np.eye(4)[:, :2], metric=lambda a, b: value)


@pytest.mark.parametrize(("metric", "value"), [("cosine", 0), ("correlation", 0.1)])
def test_a_vector_with_no_direction_is_named(metric, value):
    points = np.random.default_rng(0).random((9, 7))
    points[4] = value
    with pytest.raises(ValueError, match=f"row 4: .*{metric} is undefined"):
        Problem(points, metric=metric)


@pytest.mark.parametrize("n", [1, 2, 3, 9])
def test_a_few_cities_are_solved_exactly(n):
    points = np.random.default_rng(n).random((n, 6))
    best = fastga.solve(Problem(matrix=cdist(points, points, "cosine"), zeros="free")).length
    result = fastga.solve(points, metric="cosine")
    assert (result.length, result.stop_reason) == (pytest.approx(best, abs=1e-12), "optimal")


@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_blocks_find_the_true_neighbours_in_clusters_that_are_far_apart(monkeypatch, scale):
    monkeypatch.setattr(nearest, "BLOCK_ROWS", 100)
    rng = np.random.default_rng(0)
    points = scale * (rng.random((800, 4)) + 1e6 * (np.arange(800) % 2)[:, None])
    cities = np.arange(800, dtype=np.int32)
    a, b = nearest.nearest_pairs(points.__getitem__, cities, 8, Team(1), bool)
    true = cdist(points, points).argsort(axis=1)[:, 1:4]
    wanted = set(zip(cities.repeat(3), true.ravel(), strict=True))
    assert wanted <= set(zip(a, b, strict=True))


def town():
    """As OSMnx makes it: parallel and one-way edges, with lengths and coordinates."""
    graph, rng = nx.MultiDiGraph(crs="epsg:4326"), np.random.default_rng(0)
    for a, b in nx.grid_2d_graph(6, 6).to_directed().edges:
        ends = [10**9 + 10 * row + column for row, column in (a, b)]
        graph.add_node(ends[0], y=51 + a[0] / 100, x=a[1] / 100)
        for _ in range(rng.integers(1, 3)):
            graph.add_edge(*ends, length=int(rng.integers(0, 99)), travel_time=rng.random())
    return graph


@pytest.mark.parametrize(("weight", "unit"), [(None, "m"), ("travel_time", "s")])
def test_the_path_follows_the_cheapest_of_parallel_roads(weight, unit):
    graph = town()
    stops = pd.Series(list(graph)[::5], list("abcdefgh"))
    result = fastga.solve(Problem.from_graph(graph, stops, weight=weight), start="c")
    problem, weight, nodes = result.problem, weight or "length", list(stops[result.names])
    legs = zip(nodes, np.roll(nodes, -1), strict=True)
    expected = sum(nx.shortest_path_length(graph, a, b, weight) for a, b in legs)
    assert result.length == pytest.approx(expected) and problem.unit == unit
    assert nx.path_weight(graph, result.path, weight) == pytest.approx(expected)
    assert result.path[0] == result.path[-1] == stops["c"] and set(nodes) <= set(result.path)
    places = [[graph.nodes[node]["y"], graph.nodes[node]["x"]] for node in result.path]
    assert problem.geometry == "haversine" and problem.track(result.tour).tolist() == places


def test_a_one_way_street_is_an_open_path_and_no_tour():
    street = sparse.diags_array(np.ones(299), offsets=1)
    stops = np.random.default_rng(0).permutation(300)[:100]
    problem = Problem.from_graph(street, stops, directed=True)
    assert fastga.solve(problem, closed=False).names == sorted(stops)
    with pytest.raises(ValueError, match="no road leads"):
        fastga.solve(problem)
    with pytest.raises(ValueError, match="this start and end"):
        fastga.solve(problem, closed=False, start=Position(stops.argmax()))


@pytest.mark.parametrize(
    ("graph", "stops", "message"),
    [
        (nx.Graph(["ab", "cd"]), "abc", "sequence"),
        (nx.Graph(["ab", "bc", "de"]), list("abcd"), r"city 3 \(d\)"),
        (nx.Graph(["ab"]), ["a", "z"], "'z' is not a node"),
        (nx.Graph(["ab"]), [], "no cities"),
        (nx.Graph([("a", "b", {"weight": 1}), ("b", "c")]), None, "'c' has no 'weight'"),
        (nx.Graph([("a", "b", {"weight": -1})]), None, "costs -1"),
        (nx.Graph([("a", "b", {"time": 1})]), None, "weight=.*'time'"),
        (sparse.eye_array(3, k=1), None, "directed="),
        (sparse.eye_array(3), [0, 3], "3 is not a node"),
        (np.ones((3, 3)), None, "NetworkX graph or a SciPy"),
    ],
)
def test_a_faulty_network_is_refused(graph, stops, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fastga.solve(Problem.from_graph(graph, stops))
