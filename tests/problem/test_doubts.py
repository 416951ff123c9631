"""Arrays that could mean two things."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

import fastga
from fastga import Problem
from fastga.cli import main
from fastga.compat import elkai, networkx
from fastga.compat.python_tsp import exact, heuristics

XS, YS = np.random.default_rng(0).integers(10_000, size=(2, 9))
ASKED = "say what 0 means"


def distances(n):
    points = np.random.default_rng(n).random((n, 2))
    return cdist(points, points)


@pytest.mark.parametrize("n", [3, 4, 9, 300])
@pytest.mark.parametrize("half", [np.tril, np.triu])
def test_a_triangle_is_refused_until_its_zeros_are_explained(n, half):
    full = distances(n)
    with pytest.raises(ValueError, match=ASKED):
        fastga.solve(matrix=half(full))
    assert np.array_equal(Problem(matrix=half(full), zeros="mirror").matrix, full)
    assert np.array_equal(Problem(matrix=half(full), zeros="free").matrix, half(full))


@pytest.mark.parametrize("n", [4, 9, 300])
@pytest.mark.parametrize("filler", [-1, -999, 1, 9999.5])
@pytest.mark.parametrize("half", [np.tril, np.triu])
def test_a_triangle_of_any_other_filler_is_refused_too(n, filler, half):
    full = distances(n)
    filled = np.where(half(full) > 0, filler, full)
    with pytest.raises(ValueError, match=f"say what {filler} means"):
        Problem(matrix=filled)
    assert np.array_equal(Problem(matrix=filled, zeros="mirror").matrix, full)
    assert np.array_equal(Problem(matrix=filled, zeros="free").matrix, filled)


def test_minus_one_can_be_a_missing_road_and_a_large_cost_stays_a_cost():
    roads = nx.to_numpy_array(nx.cycle_graph(30), nonedge=-1)
    with pytest.raises(ValueError, match="'forbidden' if -1 is no road"):
        Problem(matrix=roads)
    assert fastga.solve(Problem(matrix=roads, zeros="forbidden")).length == 30
    assert fastga.solve(Problem(matrix=roads, zeros="mirror")).length == 30
    assert fastga.solve(matrix=np.where(roads < 0, 9999, roads)).length == 30


@pytest.mark.parametrize("n", [8, 300])
@pytest.mark.parametrize(("mark", "share"), [(-1, 0), (-1, 0.3), (0, 0.3), (0, 0.6)])
def test_missing_roads_are_asked_about_though_most_roads_exist(n, mark, share):
    missing = np.triu(np.random.default_rng(n).random((n, n)) < share, 1)
    missing[1, 2] = True
    missing |= missing.T
    roads = np.where(missing, mark, distances(n))
    with pytest.raises(ValueError, match=f"say what {mark} means"):
        Problem(matrix=roads)
    forbidden = np.isinf(Problem(matrix=roads, zeros="forbidden").matrix)
    assert np.array_equal(np.triu(forbidden, 1), np.triu(missing))


@pytest.mark.parametrize("low", [-9, -1, 0])
def test_the_low_end_of_a_range_of_costs_is_no_filler(low):
    costs = np.random.default_rng(0).integers(low, 6, (40, 40))
    dummy, few = np.pad(distances(5), (0, 1)), np.array([[0, -1, 3], [2, 0, 4], [5, 6, 0]])
    for matrix in (costs, np.triu(costs) + np.triu(costs, 1).T, dummy, few):
        assert np.array_equal(Problem(matrix=matrix).matrix, matrix)


def test_named_tuples_are_a_table_unless_they_are_plain_points():
    places = pd.DataFrame({"lon": XS / 200, "lat": YS / 200})
    for rows in (places.itertuples(), tuple(places.itertuples(index=False))):
        problem = Problem(rows)
        assert problem.metric == "haversine" and np.array_equal(problem.points, np.c_[YS, XS] / 200)
    plain = places.set_axis(["x", "y"], axis=1).itertuples(index=False)
    assert np.array_equal(Problem(plain).points, places)


def test_forbidding_zeros_never_rounds_a_cost():
    with pytest.raises(ValueError, match="would round"):
        Problem(matrix=[[0, 2**53 + 1], [1, 0]], zeros="forbidden")


def test_the_relatives_of_a_triangle_are_refused_too():
    full, order = distances(12), np.random.default_rng(0).permutation(12)
    twins = np.ix_(*[[0, 0, *range(1, 11)]] * 2)
    stray = np.triu(full)
    stray[5, 2] = full[5, 2]
    for matrix in (
        np.triu(full)[np.ix_(order, order)],
        np.triu(full[twins]),
        np.triu(full) + np.diag([np.nan] * 12),
        -np.tril(full),
        (100 * np.tril(full)).astype(np.uint8),
        stray,
        pd.DataFrame(np.triu(full)).iloc[:, order],
    ):
        with pytest.raises(ValueError, match=ASKED):
            Problem(matrix=matrix)


@pytest.mark.parametrize("n", [30, 300])
def test_the_zeros_of_an_adjacency_matrix_can_be_missing_roads(n):
    matrix = nx.to_numpy_array(nx.cycle_graph(n))
    with pytest.raises(ValueError, match=ASKED):
        Problem(matrix=matrix)
    assert Problem(matrix=matrix, zeros="forbidden").length(range(n)) == n
    assert Problem(matrix=matrix, zeros="forbidden").legs([1, 0, *range(2, n)])[1] == np.inf


@pytest.mark.parametrize("n", [2, 4, 9, 300])
def test_zeros_with_a_plain_meaning_need_no_option(n):
    free_return, both_ends = distances(n), distances(n)
    free_return[:, 0] = both_ends[:, 0] = both_ends[-1] = 0
    one_address = distances(3)[np.ix_(*[[0] * (n - 2) + [1, 2]] * 2)]
    for matrix in (free_return, both_ends, one_address, one_address + np.eye(n), np.zeros((n, n))):
        assert np.array_equal(Problem(matrix=matrix).matrix, matrix)


def test_files_ask_about_a_triangle_and_take_the_answer(tmp_path, capsys):
    full = np.round(100 * distances(6))
    np.save(tmp_path / "half.npy", np.tril(full))
    np.savetxt(tmp_path / "half.csv", np.tril(full), "%d", ",")
    head = "DIMENSION: 6\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    for kind in ("TSP", "ATSP"):
        header = f"TYPE: {kind}\n{head}EDGE_WEIGHT_SECTION"
        np.savetxt(
            tmp_path / f"half.{kind.lower()}", np.tril(full), "%d", header=header, comments=""
        )
    for file in (str(tmp_path / f"half.{suffix}") for suffix in ("npy", "csv", "tsp")):
        assert main(["solve", file]) != 0 and ASKED in capsys.readouterr().err
        assert main(["solve", file, "--zeros", "mirror"]) == 0
        assert np.array_equal(fastga.read(file, zeros="mirror").matrix, full)
    assert np.array_equal(fastga.read(tmp_path / "half.atsp").matrix, np.tril(full))


def test_adapters_ask_about_a_triangle_of_zeros():
    half = np.triu(distances(6))
    tours = ([0, *rest, 0] for rest in itertools.permutations(range(1, 6)))
    best = min(tours, key=lambda tour: half[tour[:-1], tour[1:]].sum())
    graph = nx.DiGraph((a, b, {"weight": cost}) for (a, b), cost in np.ndenumerate(half))
    free = Problem(matrix=half, zeros="free")
    assert elkai.DistanceMatrix(free).solve_tsp() == networkx.solve(graph) == best
    for solver in (exact.solve_tsp_brute_force, heuristics.solve_tsp_lin_kernighan):
        assert solver(free)[0] == best[:-1]
        assert solver(Problem(matrix=half, zeros="mirror"))[1] == pytest.approx(
            solver(half + half.T)[1]
        )
        with pytest.raises(ValueError, match=ASKED):
            solver(half)
        with pytest.raises(ValueError, match=r"needs fastga\.solve"):
            solver(free.replace(closed=False))
    with pytest.raises(ValueError, match=ASKED):
        elkai.solve_float_matrix(half)


@pytest.mark.parametrize(
    "solver",
    [
        elkai.DistanceMatrix,
        elkai.solve_int_matrix,
        exact.solve_tsp_dynamic_programming,
        heuristics.solve_tsp_local_search,
    ],
)
def test_adapters_refuse_a_flat_list(solver):
    for flat in (distances(6).ravel().tolist(), [1, 2, 3]):
        with pytest.raises(ValueError, match="a row for each city"):
            solver(flat)


def test_a_flattened_matrix_is_not_taken_for_condensed_distances():
    with pytest.raises(ValueError, match="flattened matrix of 6 cities"):
        Problem(matrix=distances(6).ravel())
    assert len(Problem(matrix=pdist(np.c_[XS, YS]))) == len(Problem(matrix=np.ones(36))) == 9


def test_a_dict_of_columns_is_a_table():
    for columns in ({"x": XS, "y": YS}, {"Y": list(YS), "X": list(XS), "name": list("abcdefghi")}):
        assert np.array_equal(Problem(columns).points, np.c_[XS, YS])
    globe = Problem({"lon": XS / 200, "lat": YS / 200})
    assert globe.metric == "haversine" and np.array_equal(globe.points, np.c_[YS, XS] / 200)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": XS[:2], "y": YS[:2]},
        {"x": XS[:3], "y": YS[:3]},
        dict.fromkeys("wxyz", XS),
        dict.fromkeys(["id", *"abc"], XS),
    ],
)
def test_keys_that_could_be_headings_or_cities_are_asked_about(columns):
    with pytest.raises(ValueError, match="headings or cities"):
        Problem(columns)
    assert len(Problem(columns, names=columns)) == len(columns)


@pytest.mark.parametrize("metric", [None, "euclidean", "manhattan", "haversine"])
@pytest.mark.parametrize("axes", [[XS, YS], (XS, YS, XS), {"a": XS, "b": YS}])
def test_a_row_for_each_axis_is_refused(axes, metric):
    with pytest.raises(ValueError, match="transpose"):
        Problem(axes, metric=metric)


def test_few_cities_can_have_many_coordinates_or_be_called_x_and_y():
    assert len(Problem([XS, YS], metric="manhattan", names="ab")) == 2
    assert Problem({"x": (0, 0), "y": (0, 1), "z": (1, 1)}).names == ("x", "y", "z")


def test_a_graph_with_lengths_under_another_name_is_not_taken_as_unweighted():
    graph = nx.from_numpy_array(distances(5), edge_attr="length")
    with pytest.raises(ValueError, match="they have 'length'"):
        networkx.solve(graph)
    assert len(networkx.solve(graph, weight=None)) == len(networkx.solve(nx.cycle_graph(5))) == 6
