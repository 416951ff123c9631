"""Stops with a matrix, gaps and sparse matrices, against brute force."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial import Delaunay

import fastga
from fastga import Problem
from fastga.cli import main

PLACES = list("abcdefgh")
TIMES = pd.DataFrame(np.random.default_rng(0).integers(1, 99, (8, 8)), PLACES, PLACES)
STOPS = pd.DataFrame(
    {
        "name": list("gcaeb"),
        "lat": [51.1, 51.5, 51.3, 51.9, 51.2],
        "lon": [-2.5, -2.1, -2.9, -2, -3],
    }
)


def shortest(costs):
    tours = np.array(list(itertools.permutations(range(len(costs)))))
    return np.asarray(costs, float)[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()


OWN = TIMES.loc[STOPS.name, STOPS.name]


@pytest.mark.parametrize(
    ("stops", "matrix"),
    [
        (STOPS, TIMES),
        (STOPS, OWN.to_numpy()),
        (STOPS, TIMES.rename(index=str.upper, columns=str.upper)),
        (STOPS[["name"]].assign(address="High Street"), TIMES),
        (list(STOPS.name), TIMES),
        (STOPS.name, TIMES),
        (dict(zip(STOPS.name, STOPS[["lat", "lon"]].to_numpy(), strict=True)), TIMES),
        (STOPS[["lat", "lon"]].to_numpy(), OWN),
        (Problem(STOPS), sparse.csr_array(OWN.to_numpy())),
    ],
)
def test_stops_get_their_own_costs(stops, matrix):
    result = fastga.solve(stops, matrix=matrix, start="a")
    assert result.length == shortest(OWN) and result.names[0] == "a"
    legs = zip(result.names, np.roll(result.names, -1), strict=True)
    assert sum(TIMES.loc[a, b] for a, b in legs) == result.length
    if not isinstance(stops, Problem):
        assert np.array_equal(Problem(stops, matrix=matrix).matrix, result.problem.matrix)


def test_a_matrix_may_be_labelled_by_the_stops_ids():
    ids = [f"{k:03}" for k in range(1, 9)]
    stops = STOPS.assign(id=[7, 3, 1, 5, 2], name=["Mill", "Inn", "Quay", "Kiln", "Farm"])
    result = fastga.solve(stops, matrix=TIMES.set_axis(ids).set_axis(ids, axis=1))
    assert result.length == shortest(OWN) and result.names[0] == "Mill"


def test_stops_that_share_a_row_are_at_one_place():
    assert fastga.solve(list("abca"), matrix=TIMES).length == shortest(TIMES.iloc[:3, :3])


def test_a_problem_keeps_its_route_when_it_gets_a_matrix():
    result = fastga.solve(Problem(STOPS, closed=False, start="e", end="c"), matrix=TIMES)
    assert (result.names[0], result.names[-1], result.problem.geometry) == ("e", "c", "haversine")


@pytest.mark.parametrize(
    ("stops", "matrix", "message"),
    [
        (["a", "b", "z"], TIMES, "one row for 'z'"),
        (list("stuvwxyz"), TIMES, "share no name"),
        (STOPS, TIMES.to_numpy(), "5 stops, but the matrix has 8 rows"),
        (STOPS, Problem(STOPS), "costs, not points"),
    ],
)
def test_stops_that_do_not_fit_are_refused(stops, matrix, message):
    with pytest.raises(ValueError, match=message):
        fastga.solve(stops, matrix=matrix)


def test_the_command_takes_costs_and_counts_gaps(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    times = TIMES.astype(float)
    times.loc["g", "c"] = times.loc["h", "a"] = np.nan  # the second is not among the stops
    STOPS.assign(phone="x").to_csv("stops.csv", index=False)
    times.to_csv("times.csv")
    command = ["solve", "stops.csv", "--costs", "times.csv"]
    assert main([*command, "--json", "-o", "route.csv"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts["length"] == shortest(times.loc[STOPS.name, STOPS.name].fillna(np.inf))
    route = pd.read_csv("route.csv")
    assert facts["gaps"] == 1 and list(route.name) == facts["names"] and "phone" in route
    assert main(command) == 0 and "1 pair has no road" in capsys.readouterr().out
    assert main([*command, "-o", "times.csv"]) == 1
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(10))
def test_every_form_of_a_gap_forbids_the_edge(seed):
    rng = np.random.default_rng(seed)
    costs, absent = rng.integers(0, 9, (6, 6)) * 1.0, rng.random((6, 6)) < 0.4
    ring = rng.permutation(6)
    absent[ring, np.roll(ring, 1)] = absent[ring, ring] = False
    stored = sparse.coo_array((costs[~absent], np.nonzero(~absent)), (6, 6))
    forms = np.where(absent, np.nan, costs), np.where(absent, None, costs).tolist()
    for matrix in (*forms, np.ma.array(costs, mask=absent), stored, sparse.csc_matrix(stored)):
        problem = Problem(matrix=matrix, zeros="free")
        assert problem.gaps == absent.sum()
        assert fastga.solve(problem).length == shortest(np.where(absent, np.inf, costs))
    assert np.array_equal(np.isnan(forms[0]), absent)  # it was not written to


def test_a_dict_may_have_a_pair_for_each_key():
    pairs = {(a, b): cost for (a, b), cost in OWN.stack().items() if a != b}
    result = fastga.solve(matrix=pairs)
    assert result.length == shortest(OWN) and sorted(result.names) == sorted(OWN.index)


def test_a_triangle_is_a_question():
    full = TIMES.to_numpy() + TIMES.to_numpy().T
    for half in (np.where(np.tri(8), np.nan, full), sparse.triu(sparse.coo_array(full), 1)):
        with pytest.raises(ValueError, match=r"one triangle.*zeros="):
            Problem(matrix=half, closed=False)
        assert fastga.solve(Problem(matrix=half, zeros="mirror")).length == shortest(full)
        one_way = Problem(matrix=half, zeros="free", closed=False)
        assert fastga.solve(one_way).tour.tolist() == list(range(8))


N = 2100  # too many for a sparse matrix to be made dense


def ladder(without=(), offsets=(-2, -1, 1, 2)):
    """Each city has roads to those so far on, round a ring."""
    a = np.tile(np.arange(N), len(offsets))
    b = (a + np.repeat(offsets, N)) % N
    kept = ~without(a, b) if without else a >= 0
    return sparse.coo_array((np.repeat(np.abs(offsets), N)[kept], (a[kept], b[kept])), (N, N))


@pytest.mark.parametrize(
    ("without", "route", "message"),
    [
        (lambda a, b: (a == 7) | (b == 7), {}, "to or from city 7"),
        (lambda a, b: b == 7, {}, "leads to city 7"),
        (lambda a, b: b == 7, {"closed": False, "start": 3}, "leads to city 7"),
        (lambda a, b: (a < 9) & (b >= 9), {}, r"from \[city 0.* to the other"),
        (lambda a, b: (a < 9) != (b < 9), {"closed": False}, "no path can visit both"),
        (lambda a, b: (a < 9) & (b >= 9), {"closed": False, "start": 4}, "this start and end"),
        (lambda a, b: ((a == 5) | (a == 7)) & (b != 6), {}, r"city 5, city 7\] lead to only 1"),
        ((), {"fixed_edges": [(0, 9)]}, "forbidden"),
    ],
)
def test_a_large_sparse_matrix_with_no_tour_is_refused(without, route, message):
    with pytest.raises(ValueError, match=message):
        fastga.solve(matrix=ladder(without), **route)


@pytest.mark.parametrize("offsets", [(-2, -1, 1, 2), (1, 2, -3)])
def test_a_large_sparse_matrix_is_solved_on_its_own_pairs(offsets):
    shuffled = np.random.default_rng(0).permutation(N)
    problem = Problem(matrix=ladder(offsets=offsets).tocsr()[shuffled][:, shuffled])
    assert problem.matrix is None and problem.gaps == N * (N - 1 - len(offsets))
    assert fastga.solve(problem, seed=0, population=8).length == N


def test_two_way_roads_with_unequal_costs_give_a_tour_at_once():
    triangles = Delaunay(np.random.default_rng(0).random((2 * N, 2))).simplices
    pairs = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    roads = sparse.csr_array((np.ones(triangles.size), pairs))
    roads = roads + roads.T
    roads.data = np.random.default_rng(0).uniform(1, 2, roads.nnz)
    result = fastga.solve(matrix=roads, seed=0, population=4)
    legs = roads[result.tour, np.roll(result.tour, -1)]
    assert legs.min() >= 1 and result.length == pytest.approx(legs.sum())


def test_a_part_of_a_large_sparse_matrix():
    whole = Problem(matrix=ladder(), names=[f"p{k}" for k in range(N)])
    assert fastga.solve(["p3", "p1", "p2", "p1", "p4"], matrix=whole).length == 6
