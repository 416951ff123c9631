"""Costs as a row for each pair, as a triangle, or with gaps."""

import datetime
import io
import itertools

import numpy as np
import pandas as pd
import pytest

from fastga import Problem
from fastga.io import read

INF = np.inf
NAMES = ["Depot", "Old Mill", "Quay", "Farm", "Inn"]
HALF = np.triu(np.random.default_rng(0).integers(10, 99, (5, 5)), 1)
COSTS = HALF + HALF.T
ONE_WAY = COSTS + np.tri(5, k=-1, dtype=int)

pytestmark = pytest.mark.usefixtures("each_path")


def pairs(costs, header, row="{a},{b},{cost}", names=NAMES, listed=itertools.permutations):
    rows = (row.format(a=names[a], b=names[b], cost=costs[a, b]) for a, b in listed(range(5), 2))
    return "\n".join([header, *rows, ""]).lstrip("\n")


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        (pairs(ONE_WAY, "from,to,km"), ONE_WAY),
        (pairs(ONE_WAY, "minutes;Destination ID;Origin ID", "{cost},0;{b};{a}"), ONE_WAY),
        (pairs(ONE_WAY, "InputID,TargetID,Distance") + "Inn,Inn,0\n" * 2, ONE_WAY),
        (pairs(ONE_WAY, "from,to,from_lat,from_lon,cost", "{a},{b},1.5,2.5,{cost}"), ONE_WAY),
        (pairs(ONE_WAY, "起点,终点,距离"), ONE_WAY),
        (pairs(COSTS, "city1,city2,cost", listed=itertools.combinations), COSTS),
        (pairs(COSTS, "source,target,weight", listed=itertools.combinations), COSTS),
    ],
    ids=range(7),
)
def test_pairs(saved, text, costs):
    dialect = {"sep": ";", "decimal": ","} if ";" in text else {}
    frame = pd.read_csv(io.StringIO(text), **dialect)
    for problem in (read(saved(text)), Problem(matrix=frame)):
        assert problem.names == tuple(NAMES) and np.array_equal(problem.matrix, costs)
    with pytest.raises(ValueError, match="pass it as matrix="):
        Problem(frame)


def test_pairs_of_bare_numbers_could_be_points(saved):
    path = saved(pairs(ONE_WAY, "", names=[1, 10, 2, 3, 4]))
    with pytest.raises(ValueError, match="pairs of places: give matrix=True"):
        read(path)
    problem, order = read(path, matrix=True), [0, 2, 3, 4, 1]
    assert problem.names == ("1", "2", "3", "4", "10")
    assert np.array_equal(problem.matrix, ONE_WAY[order][:, order])
    many = "".join(f"{a},{b},1\n" for a in (0, 1) for b in range(a + 1, 400))
    assert len(read(saved(many), matrix=True)) == 400


def test_the_case_of_a_name_counts_only_where_it_must(saved):
    for rows, names in [
        ("Inn,Mill,1\nmill,INN,2", ("Inn", "Mill")),
        ("a,A,1\nA,a,2", ("a", "A")),
        ("x1,B,1\nB,X1,2", ("x1", "B", "X1")),
    ]:
        assert read(saved(f"from,to,cost\n{rows}")).names == names


def test_an_edge_list_with_spaces(saved):
    problem = read(saved(pairs(COSTS, "", "{a} {b} {cost}", "ABCDE", itertools.combinations)))
    assert problem.names == tuple("ABCDE") and np.array_equal(problem.matrix, COSTS)


@pytest.mark.parametrize("n", [3, 9])
def test_a_bare_matrix_that_is_mostly_gaps(saved, n):
    ring = np.where(np.eye(n), 0, np.where(np.roll(np.eye(n), 1, axis=1), 2.5, INF))
    text = "\n".join(",".join(map(str, row)) for row in ring.tolist()).replace("inf", "null")
    assert np.array_equal(read(saved(text)).matrix, ring)


def test_opening_hours_are_no_pairs(saved):
    assert read(saved("from,to,x,y\n8,12,0,0\n8,9,1,1\n9,12,2,2\n")).matrix is None


def test_the_direction_of_pairs(saved):
    ring = "from,to,cost\nA,B,1\nB,C,2\nC,D,3\n"
    # With no way back to A, the rows must be two-way roads.
    assert read(saved(ring + "A,D,0\n")).matrix[3].tolist() == [0, INF, 3, 0]
    path = saved(ring + "D,A,4\n")
    with pytest.raises(ValueError, match=r"one-way road or a two-way one.*zeros="):
        read(path)
    assert read(path, zeros="mirror").matrix[3].tolist() == [4, INF, 3, 0]
    assert read(path, zeros="free").matrix[3].tolist() == [4, INF, INF, 0]
    # A table that gives some pairs both ways gives all the ways that there are.
    assert read(saved(ring + "D,A,4\nB,A,5\n")).matrix[0].tolist() == [0, 1, INF, INF]
    gap_first = read(saved("from,to,cost\nShop 1 N,Shop 2 E,\nShop 2 E,Shop 1 N,3\n"))
    assert gap_first.matrix.tolist() == [[0, INF], [3, 0]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,B,1\nB,A,1\nA,B,2", "line 4: the cost from 'A' to 'B' is given twice"),
        ("A,B,1\nB,,1", "line 3: the origin or the destination is empty"),
        ("A,B,1\nB,A,far", "line 3: column cost: 'far'"),
        ("1,2,near\n2,1,far", "no column holds their costs"),
    ],
)
def test_faulty_pairs(saved, rows, message):
    with pytest.raises(ValueError, match=message):
        read(saved(f"from,to,cost\n{rows}"))


@pytest.mark.parametrize("gap", ["", "null", "None", "NaN", "NA", "n/a"])
def test_gaps(saved, gap):
    for text in (f",A,B,C\nA,0,1,2\nB,1,0,3\nC,{gap},3,0", f"A,0\nB,1,0\nC,{gap},3,0\nD,4,5,6,0"):
        assert read(saved(text)).matrix[2, :2].tolist() == [INF, 3]


def test_a_long_list_of_pairs_stays_sparse_and_keeps_its_unit(saved):
    rows = "".join(f"{a},{(a + k) % 3000},1\n" for a in range(3000) for k in (1, -1))
    problem = read(saved("from,to,Time (minutes)\n" + rows))
    assert problem.matrix is None and (problem.length(range(3000)), problem.unit) == (3000, "min")


def triangle(upper, diagonal, labels, delimiter):
    rows = []
    for k, costs in enumerate(COSTS.tolist()):
        half = [*diagonal, *costs[k + 1 :]] if upper else [*costs[:k], *diagonal]
        rows.append(delimiter.join(map(str, [NAMES[k], f"{k} High St"][:labels] + half)))
    return "\n".join(filter(None, rows))


@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("diagonal", ["", "0", "-"])
@pytest.mark.parametrize(
    ("labels", "delimiter"), [(0, " "), (0, ","), (1, " "), (1, ";"), (2, ",")]
)
@pytest.mark.parametrize("above", ["", "Road distances\n\n", "5\n"])
def test_triangles(saved, upper, diagonal, labels, delimiter, above):
    problem = read(saved(above + triangle(upper, diagonal, labels, delimiter)))
    assert np.array_equal(problem.matrix, COSTS)
    assert problem.names == (tuple(NAMES) if labels else None)


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C,D\nA,0\nB,1,0\nC,2,4,0\nD,3,5,6,0",
        ",A,B,C\nB,1\nC,2,4\nD,3,5,6",
        ",B,C,D\nA,1,2,3\nB,4,5\nC,6",
        "A,B,C,D\n1,2,3\n4,5\n6",
        "Chart,2024\n\nA,here,0\nB,,1,0.0\nC,far,2,4,7\nD,near,3,5,6,0",
        "A,B,C,D\n0\n1,0\n2,4,0\n3,5,6,0",
        "A,here,0,,,\nB,there,1,0,,\nC,far,2,4,0,\nD,near,3,5,6,0",
        "A,here,0,1,2,3\nB,there,,0,4,5\nC,far,,,0,6\nD,near,,,,0",
    ],
)
def test_triangles_with_headers_or_padding(saved, text):
    problem = read(saved(text))
    assert problem.names == tuple("ABCD")
    assert problem.matrix.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def test_a_triangle_that_is_cut_short(saved):
    chart = "A,0\nB,1,0\nC,2,4,0\n"
    for above, message in [("4", "promises 4 cities"), (",A,B,C,D", "column for 'D'")]:
        with pytest.raises(ValueError, match=message):
            read(saved(f"{above}\n{chart}"))
    assert read(saved(",15,7,9\n15,0,,\n7,1,0,\n9,2,4,0")).names == ("15", "7", "9")


def test_equal_steps_are_no_diagonal(saved):
    assert read(saved("1\n5 1\n3 2 1")).matrix[3].tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "0\n7 0\n2 4 0\n3 5 0\n3 5 1 0\n3 5 1 9 0\n3 5 1 9 8 0",
        "1\n2 7\n3 5 6\n4 9 8 7",
        "name,x,y,a,b\nA,1,2\nB,3,4,5\nC,6,7,8,9\nD,6,7,8,9,1",
    ],
)
def test_what_is_not_plainly_a_triangle_is_refused(saved, text):
    with pytest.raises(ValueError, match=r"triangle|third number"):
        read(saved(text))


@pytest.mark.parametrize("diagonal", [0, np.nan])
@pytest.mark.parametrize("rows", [[0, 1, 2, 3, 4], [3, 1, 4, 0, 2]])
@pytest.mark.parametrize("labels", ["A B 7 C D", "Depot 17 12 40 33", "17 12 40 33 Depot"])
def test_labels_may_mix_names_and_numbers(saved, labels, rows, diagonal):
    labels = labels.split()
    frame = pd.DataFrame(np.where(np.eye(5), diagonal, ONE_WAY), labels, labels)
    problem = read(saved(frame.iloc[rows].to_csv()))
    assert problem.legs(labels).tolist() == [ONE_WAY[k, (k + 1) % 5] for k in range(5)]


@pytest.mark.parametrize(
    ("ids", "costs"),
    [
        ([17, 12, 40, 33, 25], ONE_WAY),
        ([101, 102, 103, 104, 105], ONE_WAY + ONE_WAY.T),
        ([7017, 1012, 4040, 3033, 2025], ONE_WAY + ONE_WAY.T),
    ],
)
def test_ids_round_an_empty_diagonal_are_not_taken_for_costs(saved, ids, costs):
    text = pd.DataFrame(np.where(np.eye(5), np.nan, costs), ids, ids).to_csv()
    with pytest.raises(ValueError, match="labels or costs"):
        read(saved(text))
    assert len(read(saved("name" + text))) == 5 and len(read(saved("0" + text))) == 6


def test_a_matrix_takes_its_unit_from_its_corner(saved):
    text = pd.DataFrame(ONE_WAY, NAMES, NAMES).to_csv()
    assert read(saved("Time (seconds)" + text)).unit == "s" and read(saved(text)).unit is None


TIMES = ",A,B,C\nA,,{},{}\nB,{},,{}\nC,{},{},\n"


@pytest.mark.parametrize(
    "text",
    [
        TIMES.format("0:25:00", "1:05:00", "0:20:00", "", "1:00:00", "0:12:00"),
        "hh:mm" + TIMES.format("00:25", "01:05", "00:20", "", "01:00", "00:12"),
        "mm:ss" + TIMES.format("25:00", "65:00", "20:00", "", "60:00", "12:00").replace(",", ";"),
        "from,to,time (h:mm)\nA,B,0:25\nA,C,1:05\nB,A,0:20\nC,A,1:00\nC,B,0:12\n",
    ],
)
def test_costs_that_are_times_are_read_as_minutes(saved, text):
    problem = read(saved(text))
    assert problem.matrix.tolist() == [[0, 25, 65], [20, 0, INF], [60, 12, 0]]
    assert problem.unit == "min" and problem.names == ("A", "B", "C")


def test_numbers_in_the_labels_of_times_do_not_hide_the_delimiter(saved):
    text = TIMES.format(*["0:20:00"] * 6).replace("A", "Unit 4 12 High St")
    assert read(saved(text.replace(",\n", ",0:00:00\n").replace(",,", ",0:00:00,"))).unit == "min"


def test_a_workbooks_times_begin_with_hours(workbook):
    there, back = datetime.time(0, 25), datetime.timedelta(seconds=90)
    path = workbook(Notes=[["Times"]], Roads=[[None, "A", "B"], ["A", 0, there], ["B", back, 0]])
    assert read(path, matrix=True).matrix.tolist() == [[0, 25], [1.5, 0]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("12:30", "line 2: column B: '12:30' could be hours"), ("25", "'25' is not a time")],
)
def test_a_time_that_could_mean_two_things_is_refused(saved, cell, message):
    with pytest.raises(ValueError, match=message):
        read(saved(TIMES.format(cell, *["0:20:00"] * 5)))


def test_decimal_commas_leave_the_marks_in_names_alone(saved):
    problem = read(saved(";St. A;B, C\nB, C;1,5;9\nSt. A;9;2,25\n"))
    assert problem.names == ("B, C", "St. A") and problem.matrix.tolist() == [[0, 1.5], [2.25, 0]]
