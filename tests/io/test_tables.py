import gzip
import io

import numpy as np
import pandas as pd
import pytest

from fastga import limits
from fastga.io import read
from fastga.tsp.inputs import as_problem

GEO = "name,lat,lon\nZürich,47.375,8.5\nNew York,40.75,-74\nLima,-12.25,-77.125\n"
PLACES = [[47.375, 8.5], [40.75, -74], [-12.25, -77.125]]
XY = [[1565.5, 575], [25, -185], [345, 750.25], [945, 685]]
LABELLED = ",A,B,C,D\nA,0,4,4.5,10\nB,5,0,8,5\nC,4,8,0,3\nD,10,5,2,0\n"
COSTS = [[0, 4, 4.5, 10], [5, 0, 8, 5], [4, 8, 0, 3], [10, 5, 2, 0]]
BARE = "0 4 4.5 10\n5 0 8 5\n4 8 0 3\n10 5 2 0\n"


def european(text):
    return text.replace(",", ";").replace(".", ",")


def rows(pattern, head=""):
    return head + "".join(pattern.format(i=i, x=x, y=y) + "\n" for i, (x, y) in enumerate(XY, 1))


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


pytestmark = pytest.mark.usefixtures("each_path")


@pytest.mark.parametrize(
    "text",
    [
        GEO,
        "\ufeff" + GEO.replace("\n", "\r\n"),
        GEO.replace("\n", "\r"),
        european(GEO),
        "sep=;\n" + european(GEO),
        european(GEO).replace(";", "\t"),
        GEO.replace(",", "\t"),
        GEO.replace(",", "  "),
        GEO.replace(",", " , "),
        GEO.replace(",", "|"),
        GEO.replace("\n", ",,\n"),
        GEO.replace("\n", "\n,,\n\n"),
        GEO.replace("\n", "\n,").replace("name", ",name"),
        GEO.replace("New York", '"New York"').replace(",", " "),
        "Stops for 2024,,\nExported,3,May\n\n" + GEO,
        "12 stops with lat, lon\n" + GEO,
        "Week,12,2024,3\n" + GEO,
        GEO.replace("\n", ",1;2;3\n").replace("1;2;3", "tags", 1),
        "# a remark\n" + GEO + "# another\n",
        GEO.replace("name,lat,lon", "City,Latitude (°N),stopLng"),
        GEO.replace("lat,lon", "GPSLatitude,GPSLongitude"),
        GEO.replace("lat,lon", "Lattitude,Longtitude"),
        GEO.replace("47.375,8.5", "47°22'30\"N,8.5° E").replace("-74", "\u221274"),
        GEO.replace("-12.25,-77.125", '"-12,25",77.125 W'),
        'LNG,id,Name,note,LAT\n8.5,1,Zürich,"a, b\nc",47.375\n'
        '-74,2,New York,,40.75\n-77.125,3,Lima,5",-12.25',
        "name,lat,lon,note\nZürich,47.375,8.5\nNew York,40.75,-74,big\nLima,-12.25,-77.125\n",
        gzip.compress(GEO.encode()),
    ],
)
def test_places_as_people_save_them(saved, text):
    problem = read(saved(text))
    assert (problem.metric, problem.points.tolist()) == ("haversine", PLACES)
    assert problem.names == ("Zürich", "New York", "Lima")


@pytest.mark.parametrize(
    "text",
    [
        rows("{x} {y}"),
        rows("{x},{y}"),
        rows("{x}, {y}"),
        rows("  {x:.4e}\t\t{y}"),
        rows("{x} {y}").replace(".", ","),
        european(rows("{x},{y}")),
        rows("{i} {x} {y}") + "EOF\n",
        rows("{i}0 {x} {y}"),
        rows("{i}.0 {x} {y}"),
        rows("{i} {x}\t{y}"),
        rows("{x} {y}", "4\n"),
        rows("{x} {y}", "# x y\n"),
        rows("{x} {y}", "# 4 points, seed 7\n"),
        rows("{i} {x} {y}", "The 4 corners of 1 field\n"),
        rows("{i} {x} {y}", "My points\nid x y\n"),
        rows("{x} {y}", "The x and y of my shops\n"),
        rows("{x},{y}", "My points,\n"),
        rows("Shop {i},{x},{y}"),
        rows("#{i},{x},{y}", "#,x,y\n"),
        rows("Shop {i}\t{x}\t{y}"),
        rows("S{i}\t{x}\t{y}\t030 1234", "name\tx\ty\tphone\n"),
        rows("{y},7,{x}", "Y,demand,X\n"),
        rows("{i},{x},{y}", "id,east,north\n"),
        rows("{x},{y},1", "x1,y1,weight\n"),
        rows('"{i}" {x} {y}', '"x" "y"\n'),
        rows('"{x:,}",{y}', "x,y\n"),
        rows("{x:_};{y}", "x;y\n").replace(".", ",").replace("_", "."),
        pd.DataFrame(XY).to_csv(),
        npy(XY),
        npy(np.asfortranarray(XY, ">f4")),
    ],
)
def test_points_as_people_save_them(saved, text):
    problem = read(saved(text))
    assert (problem.metric, problem.points.tolist()) == ("euclidean", XY)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (LABELLED, "ABCD"),
        (european(LABELLED), "ABCD"),
        ("Road km,,,,\n\nfrom/to" + LABELLED, "ABCD"),
        (LABELLED[1:], "ABCD"),
        (LABELLED.replace(",", " "), "ABCD"),
        (LABELLED.replace(",0", ","), "ABCD"),
        (LABELLED.replace(",0", ",-"), "ABCD"),
        (LABELLED.replace("\n", ",ok\n"), "ABCD"),
        (LABELLED.partition("\n")[2], "ABCD"),
        (LABELLED.translate(str.maketrans("ABC", "XYZ")), "XYZD"),
        (pd.DataFrame(COSTS, list("ABCD"), list("ABCD"))[list("CADB")].to_csv(), "ABCD"),
        (pd.DataFrame(COSTS).to_csv(), "0123"),
        (pd.DataFrame(COSTS).to_csv(index=False), "0123"),
        ("A B C D\n" + BARE, "ABCD"),
        (LABELLED.replace(",A,B,C,D", ",a,b,c,d"), "ABCD"),
        (pd.DataFrame(COSTS, list("ABCD"), list("abcd"))[list("cadb")].to_csv(), "ABCD"),
        (LABELLED.replace(",A,", ",A\u030a,").replace("\nA", "\n\xc5"), "\xc5BCD"),
        (",A,B,C,D\n" + "".join(f",{row[2:]}\n" for row in LABELLED.split()[1:]), "ABCD"),
        (BARE, None),
        ("4\n" + BARE, None),
        ("4 4\n" + BARE, None),
        ("Distances\n" + BARE.replace(" ", ","), None),
        (npy(COSTS), None),
    ],
)
def test_matrices_as_people_save_them(saved, text, names):
    problem = read(saved(text))
    assert problem.matrix.tolist() == COSTS and problem.names == (names and tuple(names))


@pytest.mark.parametrize("mark", ["-", "NaN", "inf", "x", "9999"])
def test_a_bare_symmetric_matrix_keeps_its_first_row_whatever_the_diagonal(saved, mark):
    text = "?,4,7,10\n4,?,8,5\n7,8,?,3\n10,5,3,?\n".replace("?", mark)
    assert read(saved(text)).matrix[0].tolist() == [0, 4, 7, 10]


def test_an_empty_corner_and_diagonal_could_hide_ids(saved):
    text = ",4,10,7\n4,,8,15\n10,8,,3\n7,15,3,\n"
    with pytest.raises(ValueError, match="could be labels or costs"):
        read(saved(text))
    assert read(saved("id" + text)).names == ("4", "10", "7")
    assert len(read(saved("0" + text))) == len(read(saved(text.replace("10", "1.5")))) == 4


def test_a_mileage_chart_and_condensed_distances(saved):
    for content in (
        ",A,B,C\nA,0,,\nB,1,0,\nC,2,3,0\n",
        ",A,B,C\nA,,1,2\nB,,,3\nC,,,\n",
        npy([1, 2, 3]),
    ):
        assert read(saved(content)).matrix.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("3 4", [[3, 4]]),
        ("x,y\n3,4", [[3, 4]]),
        ("0 0\n1 0", [[0, 0], [1, 0]]),
        ("1 0 0\n2 3 0\n3 3 4", [[0, 0], [3, 0], [3, 4]]),
        ("1 0 5\n2 5 0", [[0, 5], [5, 0]]),
        ("z,x,y\n1,2,3\n4,5,6", [[2, 3, 1], [5, 6, 4]]),
    ],
)
def test_tiny_and_spatial_tables(saved, text, points):
    assert read(saved(text)).points.tolist() == points


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no cities"),
        ("name,lat,lon\n", "no cities"),
        (GEO.replace("40.75", ""), "line 3: column lat: the cell is empty"),
        (GEO.replace("40.75", " "), "line 3: column lat: the cell is empty"),
        (GEO.replace("47.375,8.5", ","), "line 2: column lat: the cell is empty"),
        (GEO.replace("8.5", "east"), "line 2: column lon: 'east' is not a number"),
        (GEO.replace("\n", "\n\n").replace("-74", "NaN"), "line 5: .*NaN"),
        (GEO.replace("40.75", "140.75"), "line 3: .*swapped"),
        (GEO.replace("40.75", "40.75 E"), "line 3: .*not a number"),
        (GEO.replace("New York", "New York, NY"), "line 3: expected 3 cells, found 4"),
        (GEO.replace("New York", '"New York'), "line 3: a quotation mark is not closed"),
        ('x,y,note\n0,0,"a\n1,1,b\n2,2,"c"\n', "line 2: a quotation mark is not closed"),
        ('name,x,y\n"A,0,0\n"B",1,1\n', "line 2: a quotation mark is not closed"),
        (GEO.encode("cp1252"), "line 2 is not utf-8 .*encoding="),
        ("name\tx\ty\tn\nA\t1\t2\t\nB\t\t3\t4\n", "line 3: column x: the cell is empty"),
        ("x,y\n1,5,2\n2,5,3\n", "line 2: expected 2 cells, found 3"),
        (GEO + "# 4,,\n", "line 5: column lat"),
        (rows("{x} {y}", "1 abc\n"), "line 1"),
        (rows("{x},{y}", "1,\n"), "promises 1 cities"),
        (rows("{x},{y}", "1.5,\n"), "line 1"),
        (rows("{x},{y}", "n/a,n/a\n"), "line 1"),
        (rows("Shop {i},{x},{y}", "Depot,,\n"), "line 1"),
        (rows("{i} {x} {y}", "0 5\n"), "line 1: expected 3 cells, found 2"),
        (rows("{x} {y}", "5\n"), "promises 5 cities, but there are 4"),
        (rows("{i},{x},{y}", "id,x,y\n") + "Total,2880.5,1825.25\n", "line 6: .*sums up"),
        (rows("{x},{y},{i}", "a,b,c\n"), "columns="),
        (rows("{x},{y},1,2", "x,y,lat,lon\n"), "both .*columns="),
        (rows("1,2,3,4", "from_lat,from_lon,to_lat,to_lon\n"), "could be lat.*columns="),
        (rows("{x},{y}", "lat,height\n"), "none for lon.*columns="),
        ("7 1 2\n3 4 5\n9 9 9\n1 1 1\n", "z, an id or a weight.*columns="),
        ("x\ty\n1,234\t5\n6\t7\n", "line 2: .*decimal="),
        ("x\ty\n1.234\t5\n6\t7\n", "line 2: .*decimal="),
        ("x;y\n1.234;5\n6;7\n", "line 2: .*decimal="),
        (LABELLED.replace("\nC", "\nE"), "line 4: the label 'E'"),
        (LABELLED.rpartition("D,")[0], "column for 'D', but no row"),
        (LABELLED.replace("8,5", '"8\n8",'), "line 4: column C: .*not a number"),
        (LABELLED.replace("8,5", "8 8,"), "line 3: column C: .*not a number"),
        (LABELLED.replace("8,5", "8"), "line 3: there are fewer than 4 costs"),
        (rows("Shop {i},{i} High St,{x},{y}", "name,street,zip,phone\n"), "columns="),
        (rows("{i} {x} {y} 1{i}", "Cust no x y demand\n"), "line 1 names the coordinates"),
        ("Stop name lon lat\nA 1 2\nB 3 4\n", "line 1 names the coordinates"),
        ("lat,NS,lon,EW\n33.9,S,18.4,E\n40.7,N,74,W\n", "columns of their own"),
        (BARE + "1 2 3 4\n", "nor a square matrix"),
        ("1 " * 10**6 + "1", "limit is 2,000,000"),
        (npy(XY).replace(b"(4, 2), }" + b" " * 11, b"(400000000000, 2), }"), "limit is 4 GB"),
        (npy(XY)[:-8], "needs 64 bytes, but there are 56"),
        (npy(XY) + b"0", "needs 64 bytes, but there are more"),
        (npy(np.array([None])), "array of numbers"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_faults_are_named(saved, text, message):
    with pytest.raises(ValueError, match=f"input.csv: .*{message}"):
        read(saved(text))


def test_options_settle_what_is_ambiguous(saved):
    both = saved("x,y,Lng,Lat\n1,2,3,4\n5,6,7,8\n")
    assert read(both, columns=["y", 0]).points.tolist() == [[2, 1], [6, 5]]
    places = read(both, columns="lng,lat")
    assert (places.metric, places.points.tolist()) == ("haversine", [[4, 3], [8, 7]])
    with pytest.raises(ValueError, match="no column is called 'z'"):
        read(both, columns="x,z")
    assert read(saved("1,234\t5"), decimal=",", metric="euclidean").points[0, 0] == 1.234
    assert read(saved("1,234\t5"), decimal=".").points[0, 0] == 1234
    assert read(saved(GEO.encode("utf-16")), encoding="utf-16").names[0] == "Zürich"
    assert as_problem(matrix=saved("0 -1\n2 0")).length([0, 1]) == 1
    assert as_problem(saved(GEO), start="Lima", closed=False).start == 2


def test_columns_picks_from_a_npy_file_and_rows_of_axes_are_refused(saved):
    numbered = npy(np.column_stack([range(4), XY]))
    assert read(saved(numbered), columns="1,2").points.tolist() == XY
    with pytest.raises(ValueError, match="transpose"):
        read(saved(npy(np.transpose(XY))), metric="euclidean")


def test_long_tables_are_exact_and_faults_keep_their_line(saved):
    points = np.random.default_rng(0).normal(size=(1500, 2)).tolist()
    lines = [
        "note,x,y",
        *(
            f'"stop\n{k}",{x},{y}' if k % 400 == 0 else f"s{k},{x},{y}"
            for k, (x, y) in enumerate(points)
        ),
    ]
    assert read(saved("\n".join(lines))).points.tolist() == points
    with pytest.raises(ValueError, match="line 1506: column y"):
        read(saved("\n".join([*lines, "last,1,"])))


def test_files_beyond_the_limits_are_refused_with_the_figure(saved, monkeypatch):
    packed = saved(gzip.compress(b"0 0\n" * 10**6))
    monkeypatch.setattr(limits, "machine_memory", lambda: 10**7)
    with pytest.raises(ValueError, match=r"reading it needs .* GB of memory"):
        read(packed)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10**6)
    with pytest.raises(ValueError, match=r"limit is 0\.001 GB"):
        read(packed)


def test_names_of_more_and_more_words_are_no_triangle(saved):
    assert len(read(saved("A 0 0\nB b 0 1\nC c c 1 1\nD d d d 1 0\n"))) == 4


def test_an_empty_column_gives_no_names(saved):
    assert read(saved("name,x,y\n,0,0\n,1,1\n")).names is None


def test_a_missing_file_that_may_be_an_instance_points_to_datasets():
    with pytest.raises(FileNotFoundError, match=r"datasets\.load"):
        read("berlin52")


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("count", [12, 20, 45])
def test_long_vectors(saved, metric, count):
    vectors = np.random.default_rng(0).normal(size=(count, 20))
    bare, ids = pd.DataFrame(vectors), [f"doc {k}" for k in range(count)]
    named = bare.add_prefix("x").assign(year=2024, id=range(count), title=ids)
    texts = [named.to_csv(), bare.set_axis(ids).to_csv(index_label="id"), bare.to_csv(index=False)]
    texts += [bare.to_csv(header=False), *[bare.to_csv()] * (count != 20 or metric == "cosine")]
    for source in (bare, named, *map(saved, texts, map("{}.csv".format, range(5)), strict=False)):
        assert np.array_equal(as_problem(source, metric=metric).points, vectors)
