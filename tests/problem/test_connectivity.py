"""Matrices whose forbidden edges leave no tour, against brute force and SciPy."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import fastga
from fastga import Problem
from fastga.compat import networkx
from fastga.problem.connectivity import check_connected, strong_components


def roads(two_way="", one_way="", **route):
    """A problem on the cities a, b, c... from words such as "ab bc"."""
    pairs = [*one_way.split(), *two_way.split(), *two_way[::-1].split()]
    names = sorted(set("".join(pairs)))
    matrix = [[1 if a + b in pairs else np.inf for b in names] for a in names]
    return Problem(matrix=matrix, names=names, **route)


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (roads("ab bc ca dd"), r"to or from city 3 \(d\)"),
        (roads("ab bc ca dd", closed=False), r"to or from city 3 \(d\)"),
        (roads("ab bc ca", "da db"), r"leads to city 3 \(d\)"),
        (roads("ab bc ca", "ad bd"), r"away from city 3 \(d\)"),
        (roads("ab bc ca", "da db", closed=False, start="a"), r"to city 3 \(d\), .* start"),
        (roads("ab bc ca", "da db", closed=False, end="d"), r"leads to city 3 \(d\)"),
        (roads("ab bc ca", "ad bd ae be", closed=False), r"away from \[city 3 .*city 4"),
        (roads("ab bc ca ad"), r"join city 3 \(d\) to only one"),
        (roads("ab ac ad", closed=False), r"\(b\), .*\(c\), .*\(d\)\] to only one"),
        (roads("ab bc ca ad", closed=False, start="b", end="c"), r"\(d\) to only one"),
        (roads("ab bc cd da", start="a", end="c"), r"from the end, city 2 \(c\), back"),
        (roads("ab bc ca de ef fg gd"), r"no road leads (to|from) \[city 0 \(a\)"),
        (roads("ab bc ca de ef fg gd", "ad"), r"to \[city 0 \(a\).* from the other"),
        (roads("ab bc ca de ef fg gd", "da"), r"from \[city 0 \(a\).* to the other"),
        (roads("ab bc ca de ef fd", closed=False), "no path can visit both"),
        (roads("ab bc ca de ef fd", "ad", closed=False, start="e"), "with this start and end"),
        (roads("ab bc ca de ef fd", "ad", closed=False, end="b"), "with this start and end"),
        (roads("ab bc ca ad de ea", closed=False, start="a"), "with this start and end"),
        (roads("ab cd ef gh", "ac ae bd bf cg eg dh fh", closed=False), "no path can visit both"),
    ],
)
def test_the_error_says_why_no_tour_exists(problem, reason):
    with pytest.raises(ValueError, match=f"no finite tour exists: .*{reason}"):
        check_connected(problem)


def test_every_way_to_search_names_the_stop_first():
    def searched(status):
        raise AssertionError("the search began")

    island = roads("ab bc ca dd")
    for search in (
        lambda: fastga.solve(island, callback=searched),
        lambda: fastga.solve(island, method="classic", callback=searched),
        lambda: fastga.improve(island, range(4)),
        lambda: networkx.solve(nx.Graph(["ab", "bc", "ca", "dd"])),
    ):
        with pytest.raises(ValueError, match=r"to or from city 3 \(d\)"):
            search()


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_refusals_are_true_and_include_every_disconnected_problem(n):
    rng, refused = np.random.default_rng(n), 0
    tours = np.array(list(itertools.permutations(range(n))))
    for _ in range(600):
        matrix = np.where(rng.random((n, n)) < rng.uniform(0.2, 0.7), 1, np.inf)
        matrix = np.minimum(matrix, matrix.T) if rng.integers(2) else matrix
        start, end = (city if city < n else None for city in rng.permutation(2 * n)[:2])
        problem = Problem(matrix=matrix, closed=bool(rng.integers(2)), start=start, end=end)
        legs = matrix[tours, np.roll(tours, -1, axis=1)][:, : n - 1 + problem.closed]
        allowed = np.isfinite(legs).all(axis=1)
        for pin, at in (((start or 0) if problem.closed else start, 0), (problem.end, -1)):
            allowed &= pin is None or tours[:, at] == pin
        try:
            check_connected(problem)
        except ValueError:
            refused += 1
            assert not allowed.any()
        else:
            if not problem.closed:
                matrix[:, [] if start is None else start] = np.inf
                matrix[[] if end is None else end] = np.inf
            connected = nx.is_strongly_connected if problem.closed else nx.is_semiconnected
            assert connected(nx.DiGraph(np.isfinite(matrix)))
    assert refused > 100


@pytest.mark.parametrize("n", [1, 2, 7, 60])
def test_components_are_scipys_in_topological_order(n):
    rng = np.random.default_rng(n)
    for degree in np.linspace(0, 4, 40):
        finite = rng.random((n, n)) < degree / n
        component = strong_components(finite)
        count, expected = connected_components(finite, connection="strong")
        assert set(component) == set(range(count))
        assert np.array_equal(component[:, None] == component, expected[:, None] == expected)
        origins, destinations = finite.nonzero()
        assert (component[origins] <= component[destinations]).all()
