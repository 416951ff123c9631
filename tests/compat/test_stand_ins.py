"""The stand-ins, called as their originals are."""

import importlib
import random
from itertools import permutations
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from fastga.compat import elkai, lecture
from fastga.compat.python_tsp import distances, exact, heuristics, utils

POINTS = np.random.default_rng(0).random((40, 2))
MATRIX = np.linalg.norm(POINTS[:, None] - POINTS, axis=2)
ROADS = np.random.default_rng(1).integers(1, 99, (7, 7))
EXACT = [getattr(exact, name) for name in dir(exact) if name.startswith("solve_tsp")]
HEURISTICS = [getattr(heuristics, name) for name in dir(heuristics) if name.startswith("solve_tsp")]


def length(matrix, tour):
    assert sorted(tour) == list(range(len(matrix)))
    return sum(matrix[tour[i - 1], tour[i]] for i in range(len(tour)))


def shortest(matrix):
    return min(length(matrix, (0, *rest)) for rest in permutations(range(1, len(matrix))))


@pytest.mark.parametrize("solve", EXACT + HEURISTICS)
def test_python_tsp_solvers_on_an_open_path(solve):
    matrix = ROADS.copy()
    matrix[:, 0] = 0
    tour, total = solve(matrix)
    assert type(tour) is list and tour[0] == 0
    assert total == length(matrix, tour) == shortest(matrix)
    assert total == utils.compute_permutation_distance(matrix, tour)


def test_python_tsp_options(tmp_path, capsys):
    x0, log = list(range(39, -1, -1)), tmp_path / "log"
    runs = []
    for _ in range(2):
        random.seed(3)
        runs.append(heuristics.solve_tsp_local_search(MATRIX, x0, "ps3", 3600, log, True))
    tour, total = runs[0]
    assert runs[0] == runs[1] and tour[0] == 39
    assert total == pytest.approx(length(MATRIX, tour)) and total < length(MATRIX, x0) / 3
    assert log.read_text() and log.read_text() in capsys.readouterr().out
    assert heuristics.solve_tsp_lin_kernighan(MATRIX, x0)[0][0] == 0
    hurried, total = heuristics.solve_tsp_simulated_annealing(MATRIX, max_processing_time=0.01)
    assert total == pytest.approx(length(MATRIX, hurried))


@pytest.mark.parametrize("solve", HEURISTICS)
def test_python_tsp_orders_only_the_cities_of_x0(solve, tmp_path):
    cities = [0, 6, 2, 5, 3]
    tour, total = solve(ROADS, cities, log_file=tmp_path / "log")
    assert sorted(tour) == sorted(cities) and tour[0] == 0
    assert total == utils.compute_permutation_distance(ROADS, tour)
    assert total == shortest(ROADS[cities][:, cities])
    assert f"Current value: {total};" in (tmp_path / "log").read_text().splitlines()[-1]
    assert solve(np.ones((7, 7)), cities)[0] == cities  # nothing is better


def test_python_tsp_says_when_its_time_runs_out(capsys):
    for seconds in (1e-6, 3600):
        heuristics.solve_tsp_local_search(MATRIX, max_processing_time=seconds, verbose=True)
        assert (heuristics.local_search.TIME_LIMIT_MSG in capsys.readouterr().out) == (seconds < 1)


@pytest.mark.parametrize(
    "name",
    [
        "python_tsp.heuristics.local_search:solve_tsp_local_search",
        "python_tsp.heuristics.perturbation_schemes:neighborhood_gen",
        "python_tsp.exact.brute_force:solve_tsp_brute_force",
        "python_tsp.distances.osrm_distance:osrm_distance_matrix",
        "python_tsp.utils.setup_initial_solution:setup_initial_solution",
        "elkai.utils:path_distance",
    ],
)
def test_the_hosts_submodules_can_be_imported(name):
    module, member = name.split(":")
    assert getattr(importlib.import_module(f"fastga.compat.{module}"), member)
    tour, total = utils.setup_initial_solution(ROADS)
    assert tour[0] == 0 and total == length(ROADS, tour)


@pytest.mark.parametrize(
    ("scheme", "neighbours"),
    [
        ("ps1", "0213 0132"),
        ("ps2", "0213 0132 0321"),
        ("ps3", "0213 0132 0231 0312"),
        ("ps4", "0123 0312 0231"),
        ("two_opt", "0213 0132 0321"),
        ("ps6", "0213 0132 0321"),
    ],
)
def test_python_tsp_neighbourhoods(scheme, neighbours):
    found = heuristics.perturbation_schemes.neighborhood_gen[scheme](list("0123"))
    assert set(map("".join, found)) == set(neighbours.split())


@pytest.mark.parametrize("size", [1, 2, 500])
def test_python_tsp_asks_osrm_in_batches(size):
    def table(url):
        parts = urlsplit(url)
        places = np.array([p.split(",") for p in parts.path.rpartition("/")[2].split(";")], float)
        query = parse_qs(parts.query)
        a, b = (
            places[list(map(int, query[end][0].split(";")))] if end in query else places
            for end in ("sources", "destinations")
        )
        assert len(places) > 1 and query["annotations"] == ["duration"]
        return mock.Mock(json=lambda: {"durations": (a[:, :1] - b[:, 1]).tolist()})

    with mock.patch("requests.get", table):
        costs = distances.osrm_distance_matrix(POINTS[:5], None, "mock:", size, "durations")
    assert np.array_equal(costs, POINTS[:5, 1:] - POINTS[:5, 0])


def test_python_tsp_distances(tmp_path):
    assert np.allclose(distances.euclidean_distance_matrix(POINTS), MATRIX)
    assert np.allclose(distances.euclidean_distance_matrix(POINTS[0], POINTS), MATRIX[:1])
    metres = distances.great_circle_distance_matrix([[0, 0, 7]], [[90, 0, 7], [0, 180, 7]])
    assert np.allclose(metres, [[np.pi / 2 * 6_371_000, np.pi * 6_371_000]], rtol=1e-12)
    path = tmp_path / "three.tsp"
    path.write_text(
        "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
        "NODE_COORD_SECTION\n1 0 0\n2 2.5 0\n3 0 6\n"
    )
    matrix = distances.tsplib_distance_matrix(str(path))
    assert matrix.dtype == np.int64 and matrix.tolist() == [[0, 3, 6], [3, 0, 7], [6, 7, 0]]


def test_elkai_never_rounds():
    tiny = ROADS / 1000
    closed = elkai.DistanceMatrix(tiny.tolist()).solve_tsp(runs=1)
    assert closed[0] == closed[-1] == 0
    assert length(ROADS, closed[:-1]) == shortest(ROADS)
    assert elkai.solve_float_matrix(tiny) == closed[:-1]
    assert elkai.solve_float_matrix(tiny, skip_end=False) == closed
    square = {"a": (0, 0), "c": (0.1, 0.1), "b": (0, 0.1), "d": (0.1, 0)}
    assert "".join(elkai.Coordinates2D(square).solve_tsp()) == "abcda"
    like_a_matrix = {"a": (0, 1), "b": (1, 0)}
    assert elkai.Coordinates2D(like_a_matrix).solve_tsp() == ["a", "b", "a"]
    with pytest.raises(ValueError, match="runs"):
        elkai.solve_int_matrix(ROADS, runs=0)


def test_elkai_programs():
    rows = [[0, 4, 0], [0, 0, 5], [0, 0, 0]]
    tour = elkai.DistanceMatrix(rows).solve_tsp()
    assert tour == [0, 2, 1, 0] and elkai.utils.path_distance(tour, rows) == 0
    assert elkai.utils.path_distance([1, 2, 0], rows) == 9
    assert elkai.utils.flatten_matrix(rows) == np.ravel(rows).tolist()
    assert elkai.utils.is_2d_matrix(rows) and not elkai.utils.is_2d_matrix([["0"]])
    assert elkai.utils.is_symmetric_matrix(MATRIX) and not elkai.utils.is_symmetric_matrix(rows)
    for coords in ({}, {"a": (0, 0), "b": (1, "x")}):
        with pytest.raises(ValueError, match=r"no cities|numbers only"):
            elkai.Coordinates2D(coords)


def test_elkai_itself_finds_nothing_shorter():
    original = pytest.importorskip("elkai")
    matrix = np.rint(MATRIX * 1000).astype(int)
    theirs, ours = (module.solve_int_matrix(matrix.tolist()) for module in (original, elkai))
    assert length(matrix, ours) <= length(matrix, theirs)


def test_lecture_operators():
    np.random.seed(0)
    z1, z2 = np.arange(7), np.array([3, 1, 6, 0, 5, 2, 4])
    assert lecture.cal_s(7, ROADS, z2) == length(ROADS, z2)
    for _ in range(30):
        assert (lecture.mut_point(7, z1) != z1).sum() == 2
        moved = np.flatnonzero((new := lecture.mut_inverse(7, z1)) != z1)
        assert new[moved[0] : moved[-1] + 1].tolist() == list(range(moved[-1], moved[0] - 1, -1))
        for cross in (lecture.pmx, lecture.ox, lecture.cx):
            assert (np.sort(cross(7, z1, z2)) == z1).all()
        children = lecture.crossover_opt(3, [1, 2, 3], [4, 5, 6])
        assert np.sort(children, axis=0).tolist() == [[1, 2, 3], [4, 5, 6]]
        x = lecture.mutation_opt(2, [1, 50], [(0, 1), (0, 100)], [0.5, 2])
        assert 0.5 <= x[0] <= 1 and abs(x[1] - 50) <= 2 and (x != [1, 50]).sum() <= 1
    with pytest.raises(ValueError, match="n = 8"):
        lecture.mut_point(8, z1)


@pytest.mark.parametrize(
    "operators",
    [
        (lecture.pmx, lecture.mut_point),
        (
            lambda n, a, b: np.array(lecture.ox(n, a, b), float),
            lambda n, z: lecture.mut_inverse(n, z),
        ),
    ],
    ids=["compiled", "the user's"],
)
def test_lecture_tsp_ga(operators):
    runs = []
    for seed in (1, 1, 2):
        np.random.seed(seed)
        runs.append(lecture.tsp_ga(7, ROADS, 20, 0.5, 60, *operators))
    z, s, s_keep = (runs[0][key] for key in ("z", "s", "s_keep"))
    assert (z.shape, s.shape, s_keep.shape) == ((1, 7), (1,), (60, 20))
    assert s[0] == length(ROADS, z[0]) == s_keep[-1, 0] <= 1.3 * shortest(ROADS)
    assert (np.diff(s_keep, axis=0) <= 0).all()
    assert [np.array_equal(run["s_keep"], s_keep) for run in runs] == [True, True, False]


def test_lecture_refuses_an_operator_that_breaks_a_tour():
    with pytest.raises(ValueError, match="not a permutation"):
        lecture.tsp_ga(7, ROADS, 20, 0.5, 5, lecture.pmx, lambda n, z: z // 2)


def test_lecture_ga_opt():
    def himmelblau(x):
        return (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2

    np.random.seed(0)
    found = lecture.ga_opt(2, himmelblau, 50, 0.5, 100, np.array([(-6, 6), (-6, 6)]), 0.1)
    assert found["s"] == himmelblau(found["x"]) < 0.01
    assert (found["x_parent"].shape, found["s_keep"].shape) == ((50, 2), (100, 50))
    assert found["s_keep"][-1].tolist() == [himmelblau(x) for x in found["x_parent"]]
