import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fastga.io import read, scanning
from fastga.io.scanning import NUMBER, SKIP, TEXT, scan
from fastga.io.tables import sheet
from fastga.io.tables.numerals import Numerals
from fastga.io.tables.source import Source


def converted(words):
    """The words that the kernel converts, each checked against Python."""
    values = scan("\n".join(words), ",", ".", [NUMBER]).numbers.ravel().tolist()
    kept = {word: x for word, x in zip(words, values, strict=True) if not math.isnan(x)}
    assert [x.hex() for x in kept.values()] == [float(word).hex() for word in kept]
    return list(kept)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.text("0123456789.+-eE", min_size=1, max_size=8), min_size=1))
@example(["9007199254740993", "1e23", "1e-23", "-0", "1e18446744073709551617", "9" * 19, "9" * 20])
def test_a_word_is_converted_as_python_does_or_declined(words):
    converted(words)


def test_every_length_and_magnitude_is_rounded_correctly():
    rng = np.random.default_rng(0)
    values = rng.uniform(-9, 9, (66, 20)) * 10.0 ** np.arange(-26, 40)[:, None]
    for digits in range(21):
        converted([f"{x:.{digits}e}" for x in values.ravel()])


@pytest.mark.parametrize("form", ["", ".6f", ".18e"])
def test_usual_numbers_are_not_declined(form):
    words = [f"{x:{form}}" for x in np.random.default_rng(0).uniform(-180, 180, 1000).tolist()]
    assert converted(words) == words


def test_numbers_at_or_near_halfway_between_two_floats_are_rounded_correctly():
    rng = np.random.default_rng(1)
    values = rng.uniform(1, 10, 20_000) * 10.0 ** rng.integers(-4, 30, 20_000)
    halfway = [Decimal(x) + Decimal(math.ulp(x)) / 2 for x in values.tolist()]
    for digits in (16, 17, 18):
        assert len(converted([f"{x:.{digits}e}" for x in halfway])) > 15_000


def test_columns_of_each_kind():
    text = '"a;""b""";x;1,5\n\n é ;;inf\nc;"y"; -2e1\n'
    numbers, unread, texts = scan(text, ";", ",", [TEXT, SKIP, NUMBER])
    np.testing.assert_equal(numbers, [[1.5], [np.nan], [-20]])
    assert unread == ["inf"] and texts == [['a;"b"', "é", "c"]]


CELLS = ["", " ", "a", "é b", "\xa0", "1", "2.5", "3,5", '"', '""', '"c d"', "#", "\r", "\t", "EOF"]


@settings(max_examples=1000, deadline=None)
@given(
    st.lists(st.lists(st.lists(st.sampled_from(CELLS), max_size=2), min_size=1, max_size=3)),
    st.sampled_from(",;\t "),
    st.integers(1, 3),
    st.sampled_from([0, 10, 1000]),
)
def test_scanning_changes_no_cell_and_no_error(rows, delimiter, width, block):
    text = "\n".join(delimiter.join(map("".join, row)) for row in rows)
    table = sheet.Sheet(Source(text), delimiter, 0, [""] * width, Numerals("."))

    def outcome(function):
        try:
            return function()
        except ValueError as error:
            return str(error)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet, "LEAST_SCANNED", 0)
        patch.setattr(sheet, "_BLOCK", block)
        scanned = outcome(lambda: list(map(list, zip(*table.columns(), strict=True))))
    assert scanned == outcome(lambda: [cells for _, cells in table.rows()])


@pytest.mark.parametrize(("count", "scanned"), [(500, False), (5000, True)])
@pytest.mark.parametrize("head", ["id x y", "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION"])
def test_only_a_large_file_uses_the_kernel(saved, monkeypatch, head, count, scanned):
    calls, kernel = [], scanning._scan
    monkeypatch.setattr(scanning, "_scan", lambda *given: calls.append(1) or kernel(*given))
    points = np.random.default_rng(0).uniform(1000, 2000, (count, 2)).tolist()
    lines = (f"{k} {x} {y}" for k, (x, y) in enumerate(points, 1))
    assert read(saved("\n".join([head, *lines]))).points.tolist() == points
    assert bool(calls) == scanned
