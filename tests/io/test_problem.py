import itertools
import math
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from fastga import limits
from fastga.problem import Problem
from fastga.tsp.inputs import as_problem

POINTS = np.array([[0, 0], [3, 0], [3, 4], [0, 4], [0, 2]])
TOUR = [0, 1, 2, 3, 4]
NAMES = tuple("abcde")
ONE_WAY = np.array([[0, 1, 20], [30, 0, 2], [4, 50, 0]])


@pytest.mark.parametrize(
    "points",
    [
        POINTS.tolist(),
        POINTS.astype(np.uint8),
        POINTS.astype(np.float16),
        POINTS.astype(">f8"),
        POINTS.astype(np.longdouble),
        np.asfortranarray(POINTS),
        np.repeat(POINTS, 2, axis=0)[::2],
        np.ma.array(POINTS),
        POINTS[:, 0] + 1j * POINTS[:, 1],
        [[Decimal(x), Decimal(y)] for x, y in POINTS.tolist()],
        zip(*POINTS.T, strict=True),
        dict(enumerate(POINTS)).values(),
        pd.DataFrame(POINTS),
        pd.DataFrame(POINTS, columns=["a", "b"]).astype("Int64"),
        pd.DataFrame({"Y": POINTS[:, 1], "demand": 7, "X": POINTS[:, 0].astype(str)}),
        np.rec.fromarrays(POINTS.T, names="x,y"),
    ],
)
def test_every_container_gives_the_same_points(points):
    problem = as_problem(points)
    assert problem.points.tolist() == POINTS.tolist()
    assert problem.points.dtype == np.float64 and problem.points.flags.c_contiguous
    assert problem.length(TOUR) == 14 and problem.names is None


@pytest.mark.parametrize(
    "points",
    [
        dict(zip(NAMES, POINTS, strict=True)),
        pd.DataFrame(POINTS, index=NAMES),
        pd.DataFrame({"x": POINTS[:, 0], "kind": "shop", "y": POINTS[:, 1], "who": NAMES}),
        pd.DataFrame({"City": NAMES, "x": POINTS[:, 0], "y": POINTS[:, 1]}, index=[9, 7, 5, 3, 1]),
    ],
)
def test_cities_can_be_given_by_name(points):
    problem = as_problem(points, closed=False, start="c", end=0, fixed_edges=[("d", "e")])
    assert (problem.names, problem.start, problem.end) == (NAMES, 2, 0)
    assert problem.fixed_edges.tolist() == [[3, 4]]
    assert problem.check_tour(list("edcba")).tolist() == TOUR[::-1]


def test_latitude_and_longitude_select_great_circles():
    problem = as_problem(pd.DataFrame({"Longitude": [179.5, -179.5], "LAT": [0, 0]}))
    assert problem.legs([0, 1]) == pytest.approx([111.195, 111.195], abs=1e-3)


def test_matrices_from_every_container():
    square = cdist(POINTS, POINTS)
    frame = pd.DataFrame(square, index=NAMES, columns=NAMES)
    for bare in (square.tolist(), pdist(POINTS), square.T, pd.DataFrame(square)):
        assert np.array_equal(as_problem(matrix=bare).matrix, square)
    sparse_rows = {a: {b: frame.at[a, b] for b in NAMES if a != b} for a in NAMES}
    for labelled in (frame, frame[list("cabed")], frame.reset_index(), sparse_rows):
        problem = as_problem(matrix=labelled)
        assert problem.names == NAMES and problem.symmetric and problem.length(TOUR) == 14


def test_the_input_is_never_modified_and_a_float_matrix_not_copied():
    matrix, points = ONE_WAY + np.diag([np.nan] * 3), POINTS.astype(float)
    assert as_problem(matrix=matrix).matrix is matrix and np.isnan(matrix[1, 1])
    problem = as_problem(points)
    points[:] = 0
    assert problem.length(TOUR) == 14
    with pytest.raises(AttributeError):
        problem.closed = False


def test_overrides_leave_the_original_alone_and_survive_pickling():
    problem = Problem(POINTS, names=NAMES, start="b")
    other = pickle.loads(pickle.dumps(as_problem(problem, closed=False, metric="manhattan")))
    assert as_problem(problem) is problem and problem.closed
    assert (other.start, other.length(TOUR), other.integral) == (1, 12, True)


@pytest.mark.parametrize(
    ("points", "length"), [([[5, 5]], 0), ([[0, 0], [1, 0]], 2), ([[0], [4]], 8)]
)
def test_tiny_problems(points, length):
    assert as_problem(points).length(range(len(points))) == length


def test_lengths_follow_direction_and_ignore_the_diagonal():
    problem = as_problem(matrix=ONE_WAY + np.diag([np.nan, -np.inf, 0.5]))
    assert problem.integral and not problem.symmetric
    assert (problem.length([0, 1, 2]), problem.length([2, 1, 0])) == (7, 100)
    assert problem.replace(closed=False).legs([0, 1, 2]).tolist() == [1, 2]
    assert as_problem(matrix=[[9]]).length([0]) == 0
    assert as_problem(matrix=[[0, np.inf], [1, 0]]).length([0, 1]) == math.inf


@pytest.mark.parametrize(
    ("cost", "kind"),
    [(255, "u1"), (2**31 - 1, "i4"), (-(2**63) + 1, "i8"), (2**64 - 1, "u8"), (2**52 + 1, "f8")],
)
def test_whole_lengths_are_exact(cost, kind):
    length = as_problem(matrix=np.full((5, 5), cost, kind)).length(TOUR)
    assert length == 5 * cost and isinstance(length, int)


@given(st.integers(2, 600), st.data())
def test_one_odd_cost_is_found_anywhere(n, data):
    row, column = data.draw(st.lists(st.integers(0, n - 1), min_size=2, max_size=2, unique=True))
    matrix = np.ones((n, n))
    matrix[row, column] = 0.5
    problem = as_problem(matrix=matrix)
    assert not problem.symmetric and not problem.integral
    matrix[column, row] = 0.5
    assert as_problem(matrix=matrix).symmetric
    matrix[row, column] = np.nan
    assert as_problem(matrix=matrix, closed=False).gaps == 1
    matrix[row, column] = -np.inf
    with pytest.raises(ValueError, match=f"row {row}: .* column {column} .*-inf"):
        as_problem(matrix=matrix)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either points or matrix"),
        ({"source": POINTS[:2], "matrix": ONE_WAY}, "2 stops, but the matrix has 3 rows"),
        ({"source": []}, "no cities"),
        ({"source": {}}, "no cities"),
        ({"matrix": np.empty((0, 0))}, "no cities"),
        ({"source": [[0, 0], [1, np.nan]]}, "row 1: .*NaN"),
        ({"source": [[0, 0], [1, None]]}, "row 1: .*NaN"),
        ({"source": [[0, 0], [1, np.inf]]}, "row 1: .*finite"),
        ({"source": [[0, 0], [1, "x"]]}, "row 1: .*numbers only"),
        ({"source": [[0, 0], [1, 1], [2]]}, "row 2: its length is 1"),
        ({"source": np.ma.masked_equal(POINTS, 2)}, "row 4: .*missing"),
        ({"source": pd.DataFrame({"x": [1, "?"], "y": 0})}, "row 1: '\\?' in column 'x'"),
        ({"source": pd.DataFrame(np.eye(5, 3), columns=list("abc"))}, "select the coordinates"),
        ({"source": [[0, 0], [120, 30]], "metric": "haversine"}, "row 1: .*swapped"),
        ({"source": np.zeros((5, 3)), "metric": "haversine"}, "needs 2 coordinates"),
        ({"source": POINTS, "metric": "crow"}, "metric must be one of"),
        ({"source": np.ones((6, 6))}, "matrix="),
        ({"source": [[0, 1, 1], [1, 0, 3], [1, 3, 0]]}, "matrix="),
        ({"source": pdist(POINTS)}, "matrix="),
        ({"source": pd.DataFrame(ONE_WAY, list("abc"), list("abc"))}, "matrix="),
        ({"matrix": pd.DataFrame(ONE_WAY, list("abc"), list("abd"))}, "row 2: the label 'c'"),
        ({"matrix": POINTS}, "square"),
        ({"matrix": [1, 2]}, "condensed"),
        ({"matrix": [[0, -np.inf], [1, 0]]}, "row 0: .*-inf"),
        ({"matrix": ONE_WAY, "metric": "manhattan"}, "already holds"),
        ({"matrix": [[0, np.inf], [1, 0]], "fixed_edges": [(0, 1)]}, "forbidden"),
        ({"matrix": np.broadcast_to(1, (10**6, 10**6))}, "limit is 50,000"),
        ({"source": np.broadcast_to(1, (10**9, 2))}, "limit is 50,000,000"),
        ({"source": POINTS, "start": -1}, "start: there is no city -1"),
        ({"source": POINTS, "end": "Rome"}, "end: no city is called 'Rome'"),
        ({"source": Problem(POINTS, names="aabcd"), "start": "a"}, "several cities.* 0 or 1"),
        ({"source": Problem(POINTS, names=NAMES), "start": "B"}, "did you mean 'b'"),
        ({"source": POINTS * 1e-300}, "span only 4e-300"),
        ({"source": POINTS * 1e-300 + [1, 0]}, "span only 4e-300"),
        ({"source": POINTS, "closed": False, "start": 1, "end": 1}, "both start and end"),
        ({"source": POINTS, "fixed_edges": [0, 1]}, "must be pairs"),
        ({"source": POINTS, "fixed_edges": [(0, 2**32)]}, "no city 4294967296"),
        ({"source": POINTS, "fixed_edges": [(1, 1)]}, "city 1 to itself"),
        ({"source": POINTS, "fixed_edges": [(0, 1), (0, 2), (3, 0)]}, "3 of them meet at city 0"),
        ({"source": POINTS, "fixed_edges": [(0, 1), (1, 2), (2, 0)]}, "cycle of 3 cities"),
        ({"matrix": ONE_WAY, "fixed_edges": [(0, 1), (0, 2)]}, "2 of them leave city 0"),
    ],
)
def test_bad_values_are_refused_with_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        as_problem(**options)


@pytest.mark.parametrize(
    "options",
    [
        {"source": {(0, 0), (1, 1)}},
        {"matrix": ONE_WAY * 1j},
        {"matrix": {(0, 1), (1, 0)}},
        {"source": POINTS, "closed": "no"},
        {"source": POINTS, "start": True},
        {"source": POINTS, "fixed_edges": 3},
    ],
)
def test_wrong_types_are_refused(options):
    with pytest.raises(TypeError, match="must"):
        as_problem(**options)


def test_a_matrix_beyond_the_memory_is_refused_with_the_figure(monkeypatch):
    monkeypatch.setattr(limits, "machine_memory", lambda: 2e9)
    with pytest.raises(ValueError, match=r"needs 12\.8 GB of memory; only 2\.0 GB"):
        as_problem(matrix=np.broadcast_to(np.uint8(1), (40_000, 40_000)))


def test_a_tour_may_repeat_its_first_city_only():
    problem = as_problem(POINTS)
    assert problem.check_tour([*TOUR, 0]).tolist() == TOUR
    assert problem.check_tour(np.array(TOUR, float)).dtype == np.int32
    for tour, message in [
        ([0, 1, 2, 3], "misses city 4"),
        ([0, 1, 2, 2, 4], "repeats city 2 and misses city 3"),
        ([0, 1, 2, 3, 4, 1], "repeats city 1"),
        ([1, 2, 3, 4, 5], "no city 5"),
        (np.array([0, 1, 2, 3, -1]), "no city -1"),
        ([0, 1, 2, 3, 3.5], "no city 3.5"),
        ([], "misses city 0"),
        (np.array([TOUR]), "flat"),
    ]:
        with pytest.raises(ValueError, match=message):
            problem.length(tour)


def obeys(tour, symmetric, closed, start, end, edges):
    if closed:
        start = start or 0
        end = None if end == start else end
    legs = set(itertools.pairwise(tour + tour[:1] if closed else tour))
    legs |= {leg[::-1] for leg in legs} if symmetric else set()
    return start in (None, tour[0]) and end in (None, tour[-1]) and legs >= set(edges)


@pytest.mark.parametrize("n", [2, 3, 4, 5])
@pytest.mark.parametrize("symmetric", [True, False])
def test_routes_are_refused_exactly_when_no_tour_obeys_them(n, symmetric):
    base = Problem(matrix=np.ones((n, n)) if symmetric else 1 + np.tri(n))
    pairs, tours = list(itertools.permutations(range(n), 2)), list(itertools.permutations(range(n)))
    rng = np.random.default_rng(n)
    for _ in range(800):
        edges = [pairs[k] for k in rng.integers(len(pairs), size=rng.integers(n + 2))]
        start, end = (None if city >= n else city for city in rng.integers(2 * n, size=2))
        route = {"closed": bool(rng.integers(2)), "start": start, "end": end}
        if any(obeys(tour, symmetric, edges=edges, **route) for tour in tours):
            assert set(map(tuple, base.replace(fixed_edges=edges, **route).fixed_edges)) <= set(
                edges
            )
        else:
            with pytest.raises(ValueError, match=r"impossible|both start and end"):
                base.replace(fixed_edges=edges, **route)


@pytest.mark.parametrize("n", [1, 9, 33, 300, 1030])
@pytest.mark.parametrize("kind", ["f8", "f4", "i2", ">i8"])
def test_a_survey_agrees_with_numpy_in_any_layout_and_on_any_threads(n, kind):
    rng = np.random.default_rng(n)
    one_way = rng.integers(-900, 900, (n, n)).astype(kind)
    mirrored = one_way + one_way.T
    nearly = mirrored.copy()
    nearly[-1, n // 3] = np.inf if "f" in kind else 5000
    for costs in (one_way, mirrored, nearly):
        np.fill_diagonal(costs, 9999)
        others = costs[~np.eye(n, dtype=bool)]
        finite = others[np.isfinite(others)]
        extremes = finite.min(initial=0), finite.max(initial=0)
        facts = np.array_equal(costs, costs.T), True, np.isinf(others).any(), *extremes
        for view, threads in ((costs, 1), (costs.T, 2), (costs[::-1, ::-1], 2)):
            problem = Problem(matrix=view, threads=threads)
            assert problem.survey == (*facts, False) and np.array_equal(problem.matrix, view)
            assert problem.matrix.dtype == np.float64 and problem.matrix.flags.c_contiguous


@pytest.mark.parametrize("cost", [2**63 - 1, 0.1, True, Decimal(3)])
def test_lists_keep_their_values_whatever_the_first_row_holds(cost):
    assert Problem(matrix=[[0, 0], [cost, 0]]).length([0, 1]) == cost
