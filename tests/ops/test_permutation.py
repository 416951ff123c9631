"""The permutation operators and their reference, against the definitions written out slowly."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastga import ops, reference
from fastga.ops.arguments.tours import BLOCK_CITIES
from fastga.ops.permutation_rows import LONG_TOUR

A = [2, 3, 7, 1, 6, 0, 5, 4]
B = [3, 1, 4, 0, 5, 7, 2, 6]

both = pytest.mark.parametrize("library", [ops, reference], ids=["ops", "reference"])


def slow_pmx(a, b, lo, hi):
    mapping = dict(zip(b[lo : hi + 1], a[lo : hi + 1], strict=True))

    def free(city):
        while city in mapping:
            city = mapping[city]
        return city

    return [b[i] if lo <= i <= hi else free(city) for i, city in enumerate(a)]


def slow_ox(a, b, lo, hi):
    child = list(b)
    rest = [city for city in a[hi + 1 :] + a[: hi + 1] if city not in b[lo : hi + 1]]
    for i, city in enumerate(rest, hi + 1):
        child[i % len(a)] = city
    return child


def slow_cx(a, b):
    cycle = [0]
    while (at := a.index(b[cycle[-1]])) != 0:
        cycle.append(at)
    return [a[i] if i in cycle else b[i] for i in range(len(a))]


@both
def test_worked_examples(library):
    assert library.swap(A, (7, 2)).tolist() == [2, 3, 4, 1, 6, 0, 5, 7]
    assert library.invert(A, (2, 3)).tolist() == [2, 3, 1, 7, 6, 0, 5, 4]
    assert np.array_equal(
        library.pmx(A, B, (0, 3)), [[3, 1, 4, 0, 6, 2, 5, 7], [2, 3, 7, 1, 5, 4, 0, 6]]
    )
    assert np.array_equal(
        library.ox(A, B, (5, 6)), [[3, 1, 6, 0, 5, 7, 2, 4], [3, 1, 4, 7, 2, 0, 5, 6]]
    )
    assert np.array_equal(library.cx(A, B), [A, B])
    assert np.array_equal(
        library.cx(range(8), [7, 4, 1, 0, 2, 3, 5, 6]),
        [[0, 4, 1, 3, 2, 5, 6, 7], [7, 1, 2, 0, 4, 3, 5, 6]],
    )


@both
@given(st.integers(1, 140), st.integers(0, 2**32))
def test_operators_follow_their_definitions(library, n, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.permuted(np.tile(np.arange(n, dtype=np.int32), (2, 8, 1)), axis=2)
    b[0], b[1] = a[0], np.roll(a[1], 1)  # no mapping at all, and one chain through every city
    cuts = np.sort(rng.integers(n, size=(8, 2)))
    cuts[1], cuts[2] = (min(1, n - 1), n - 1), (0, n - 1)
    rows = list(zip(a.tolist(), b.tolist(), cuts.tolist(), strict=True))

    for fast, slow in ((library.pmx, slow_pmx), (library.ox, slow_ox)):
        first, second = fast(a, b, cuts)
        assert first.tolist() == [slow(x, y, *cut) for x, y, cut in rows]
        assert second.tolist() == [slow(y, x, *cut) for x, y, cut in rows]
    first, second = library.cx(a, b)
    assert first.tolist() == [slow_cx(x, y) for x, y, _ in rows]
    assert second.tolist() == [slow_cx(y, x) for x, y, _ in rows]
    assert library.invert(a, cuts).tolist() == [
        x[:lo] + x[lo : hi + 1][::-1] + x[hi + 1 :] for x, _, (lo, hi) in rows
    ]
    assert library.swap(a, cuts[:, ::-1]).tolist() == [
        [x[{i: j, j: i}.get(k, k)] for k in range(n)] for x, _, (i, j) in rows
    ]
    assert (a.tolist(), b.tolist()) == ([row[0] for row in rows], [row[1] for row in rows])


@both
@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", ">i4", "i8", "u8"])
def test_any_integer_type_and_layout_gives_contiguous_int32(library, dtype):
    a, b = np.array([A, B], dtype, order="F"), np.array([B, A], dtype, order="F")
    cuts = np.array([(0, 3), (5, 6)], dtype, order="F")
    for child in (*library.pmx(a, b, cuts), *library.ox(a, b, cuts), *library.cx(a, b)):
        assert (child.dtype, child.flags.c_contiguous) == (np.int32, True)
    assert library.pmx(a, b, cuts)[0].tolist() == [slow_pmx(A, B, 0, 3), slow_pmx(B, A, 5, 6)]
    assert library.invert(a, cuts)[1].tolist() == [3, 1, 4, 0, 5, 2, 7, 6]


@both
def test_an_empty_population_has_no_children(library):
    none, cuts = np.empty((0, 5), np.int32), np.empty((0, 2), int)
    results = (*library.pmx(none, none, cuts), *library.ox(none, none, cuts))
    results += (*library.cx(none, none), library.swap(none, cuts), library.invert(none, cuts))
    assert {result.shape for result in results} == {(0, 5)}


@both
@pytest.mark.parametrize("n", [8, 64, 65, 300])
@pytest.mark.parametrize("city", [0, -1, 300, 64 + 5, 2**31 - 1, -(2**31), 2**32 + 5])
def test_a_row_that_is_no_permutation_is_named(library, n, city):
    good = np.tile(np.arange(n), (3, 1))
    bad, cuts = good.copy(), [(1, 2)] * 3
    bad[2, 5] = city
    bad = bad.astype(np.int32) if city < 2**31 else bad
    for name, call in [
        ("a", lambda: library.pmx(bad, good, cuts)),
        ("b", lambda: library.ox(good, bad, cuts)),
        ("b", lambda: library.cx(good, bad)),
        ("tours", lambda: library.invert(bad, cuts)),
        ("tours", lambda: library.swap(bad, cuts)),
        ("tours", lambda: library.tour_lengths(bad, np.ones((n, n)))),
        ("tours", lambda: library.tour_lengths(bad, np.ones((n, n), int))),
        ("tours", lambda: library.tour_lengths(bad, points=np.ones((n, 2)))),
    ]:
        with pytest.raises(ValueError, match=f"row 2 of {name} is not a permutation.* {city}"):
            call()


@both
@pytest.mark.parametrize("cuts", [(-1, 2), (2, 8), (5, 2), (0, 2**32 + 1), (1, 2, 3), [(1, 2)] * 2])
def test_bad_cuts_are_refused(library, cuts):
    for operator, *tours in ((library.pmx, A, B), (library.ox, A, B), (library.invert, A)):
        with pytest.raises(ValueError, match="cuts must"):
            operator(*tours, cuts)


@both
def test_other_bad_arguments_are_refused(library):
    with pytest.raises(ValueError, match=r"sites must be in 0..7, but row 0 is \(8, 1\)"):
        library.swap(A, (8, 1))
    with pytest.raises(TypeError, match="a must hold integers"):
        library.cx(np.array(A, float), B)
    with pytest.raises(TypeError, match="cuts must hold integers"):
        library.invert(A, (1.5, 2))
    with pytest.raises(ValueError, match="same shape"):
        library.cx(A, [B])
    for shapeless in ([], 3, [[A]]):
        with pytest.raises(ValueError, match="tours must have shape"):
            library.swap(shapeless, (0, 0))


@pytest.mark.parametrize("n", [64, 65, 700, LONG_TOUR])
def test_populations_of_several_blocks(n):
    rng, size = np.random.default_rng(n), 2 * (BLOCK_CITIES // n) + 5
    a, b = rng.permuted(np.tile(np.arange(n, dtype=np.int32), (2, size, 1)), axis=2)
    cuts, matrix = np.sort(rng.integers(n, size=(size, 2))), rng.random((n, n))
    cuts[:4] = (0, n - 1), (0, 0), (n - 1, n - 1), (1, 63)
    calls = [("pmx", b, cuts), ("ox", b, cuts), ("cx", b), ("invert", cuts), ("swap", cuts)]
    calls += [("tour_lengths", matrix), ("tour_lengths", matrix.T)]
    for name, *others in calls:
        assert np.array_equal(getattr(ops, name)(a, *others), getattr(reference, name)(a, *others))
    for row, city in [(size - 1, a[-1, 1]), (size - 2, -1), (size - 3, n)]:
        bad = a.copy()
        bad[row, 0] = city
        for name, *others in calls:
            for library in (ops, reference):
                with pytest.raises(ValueError, match=f"row {row} of"):
                    getattr(library, name)(bad, *others)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_repeat_is_found_at_any_position_while_points_are_measured(dimensions):
    n = 71
    points, tour = np.random.default_rng(0).random((n, dimensions)), np.arange(n, dtype=np.int32)
    assert ops.tour_lengths(tour, points=points) == reference.tour_lengths(tour, points=points)
    for position in range(n):
        bad = tour.copy()
        bad[position] = tour[position - 1]
        with pytest.raises(ValueError, match=f"misses {position}"):
            ops.tour_lengths([tour, bad], points=points)


def test_the_reference_has_all_that_it_exports():
    assert {name for name in ops.__all__ if hasattr(reference, name)} == set(reference.__all__)
