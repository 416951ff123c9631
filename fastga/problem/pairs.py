"""Tables with a row for each pair of places: an origin, a destination and a cost."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from fastga.checks import RowError
from fastga.problem.columns import Sample, are_pairs
from fastga.problem.headings import choose_part, end_columns, find_axes, has_coordinates, is_id
from fastga.problem.labels import label_key


class Pairs(NamedTuple):
    """The columns of such a table."""

    origin: int
    destination: int
    cost: int


def find_ends(sample: Sample, stated: bool) -> tuple[int, int] | None:
    """The columns of origins and destinations. Bare numbers could be points, unless `stated`."""
    if (ends := end_columns(sample.headings)) or has_coordinates(sample.headings):
        return ends
    filled = [c for c, cells in enumerate(sample.cells) if any(map(str, cells))]
    if len(filled) < 3:
        return None
    a, b = filled[:2]
    named = not sample.numeric[a] and not sample.numeric[b]
    # All of a large table's first rows may have one origin.
    one_origin = stated and len(set(map(str, sample.cells[a]))) == 1 < len(sample.cells[a])
    paired = one_origin or are_pairs(sample.cells[a], sample.cells[b])
    return (a, b) if paired and (named or stated) else None


def choose_cost(sample: Sample, ends: tuple[int, int], wanted: str | None) -> Pairs:
    """The column called `wanted`, or else the only one whose numbers are no ids or coordinates."""
    headings, axes = sample.headings, find_axes(sample.headings)
    others = [c for c in range(len(headings)) if c not in ends]
    if wanted is None:
        others = [c for c in others if sample.numeric[c] and (headings[c] or not any(headings))]
        others = [c for c in others if not (is_id(headings[c]) or axes[c])]
    if not others:
        raise ValueError("this is a list of pairs of places, but no column holds their costs")
    labels = [str(sample.label(column)) for column in others]
    if len(others) > 1 and not sample.is_file:
        raise ValueError(f"any of {labels} could be the cost: select one, and the two of places")
    return Pairs(*ends, others[labels.index(choose_part(labels, wanted, "column", "costs_in"))])


def pair_matrix(
    origins: Sequence[Hashable], destinations: Sequence[Hashable], costs: Any, zeros: str | None
) -> tuple[Any, tuple[Hashable, ...]]:
    """A sparse matrix, and the places' names. A pair whose cost is NaN has no road."""
    spellings: defaultdict[Hashable, int] = defaultdict(itertools.count().__next__)
    ends = itertools.chain.from_iterable(zip(origins, destinations, strict=True))
    spelled = np.fromiter(map(spellings.__getitem__, ends), np.int64, 2 * len(origins))
    if "" in spellings:
        row = int(np.argmax(spelled == spellings[""])) // 2
        raise RowError(row, "the origin or the destination is empty")
    names, cities = _places(list(spellings), origins, destinations)
    n, city = len(names), np.array([cities[spelling] for spelling in spellings], np.int64)
    a, b = city[spelled[::2]], city[spelled[1::2]]
    costs = np.where(np.isnan(costs), np.inf, costs)
    keys, first, same = np.unique(a * n + b, return_index=True, return_inverse=True)
    for row in np.flatnonzero((costs != costs[first][same]) & (a != b))[:1].tolist():
        pair = f"from {origins[row]!r} to {destinations[row]!r}"
        raise RowError(row, f"the cost {pair} is given twice, and differs")
    kept = first[a[first] != b[first]]
    a, b, costs = a[kept], b[kept], costs[kept]
    lone = ~np.isin(b * n + a, keys)
    if zeros == "mirror" or (zeros is None and _is_two_way(n, a, b, lone)):
        a, b, costs = np.append(a, b[lone]), np.append(b, a[lone]), np.append(costs, costs[lone])
    road = costs != np.inf
    return coo_array((costs[road], (a[road], b[road])), shape=(n, n)), tuple(names)


def _places(
    spellings: list[Hashable], origins: Sequence[Hashable], destinations: Sequence[Hashable]
) -> tuple[list[Hashable], dict[Hashable, int]]:
    """Each place's name, and the place of each spelling. Numbered places are put in order.

    Case counts in a code such as "aZ3", and in a table with a row from "a" to "A".
    """
    if all(str(name).isdecimal() for name in spellings):
        spellings.sort(key=lambda name: float(str(name)))
    texts = {name: str(name) for name in spellings}
    keys = {
        name: t if t.isalnum() and not t.isalpha() else label_key(t) for name, t in texts.items()
    }
    pairs = zip(origins, destinations, strict=True)
    if len(set(keys.values())) < len(keys) and any(a != b and keys[a] == keys[b] for a, b in pairs):
        keys = texts
    firsts: dict[str, Hashable] = {}
    for name, key in keys.items():
        firsts.setdefault(key, name)
    positions = dict(zip(firsts, itertools.count()))
    return list(firsts.values()), {name: positions[key] for name, key in keys.items()}


def _is_two_way(n: int, a: np.ndarray, b: np.ndarray, lone: np.ndarray) -> bool:
    """Whether a row holds for the way back too. `lone` marks those whose reverse has no row."""
    if 2 * lone.sum() <= len(lone):
        return False
    if lone.all() and 2 * len(lone) == n * (n - 1):
        return True
    roads = coo_array((np.ones(len(a)), (a, b)), shape=(n, n)).tocsr()
    one_way_suffices = connected_components(roads, connection="strong")[0] == 1
    if lone.all() != one_way_suffices:
        return not one_way_suffices
    raise ValueError(
        "a pair that is listed in one direction could be a one-way road or a two-way one: give "
        "zeros= (--zeros), 'mirror' if the way back costs the same or 'free' if it is one-way"
    )
