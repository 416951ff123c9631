"""The nearest neighbours of long vectors, by matrix products of blocks of rows.

Blocks that lie close are compared first, so the search can stop when time or gains run out. The
products are in single precision and only propose pairs, which are then priced exactly.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from fastga.jit import kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Ints, insert
from fastga.tsp.engine.candidates import offer_from_tree
from fastga.tsp.engine.kdtree import grow, new_tree
from fastga.tsp.lazy.params import (
    BLOCK_PRODUCTS,
    BLOCK_ROWS,
    GROUP_LINKS,
    LINK_PRODUCTS,
    LINKED_GROUPS,
    QUIET_SHARE,
    ROW_PRODUCTS,
    UNCHOSEN_SHARE,
)
from fastga.tsp.params import CANDIDATES, DIRECTIONAL_CANDIDATES

type Rows = Callable[[Ints], Floats]  # gives a new array with the vectors of some cities

_SAMPLE = 200  # rows from which principal axes are found
_CHUNK = 500_000  # coordinates that are converted at a time
_lock = threading.Lock()
_limits: list[Any] = []  # one for each search that is under way; the first restores the threads


@contextmanager
def _serial_blas() -> Iterator[None]:
    """BLAS on one thread rounds alike for any `threads`, and the team shares out its products."""
    with _lock:
        _limits.append(None if _limits else threadpool_limits(1, "blas"))
    try:
        yield
    finally:
        with _lock:
            if limit := _limits.pop():
                limit.restore_original_limits()


def _axes(sample: np.ndarray, count: int) -> np.ndarray:
    """Roughly the first principal axes, as columns, by subspace iteration."""
    sample = sample - sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1
    axes = np.random.default_rng(0).standard_normal((sample.shape[1], count)).astype(sample.dtype)
    for _ in range(8):
        axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
    return axes


def _chunks(rows: Rows, cities: Ints) -> Iterator[Floats]:
    return map(rows, np.array_split(cities, 1 + len(cities) * rows(cities[:1]).size // _CHUNK))


@_serial_blas()
def sketch(rows: Rows, cities: Ints) -> Floats:
    """The vectors in three dimensions."""
    axes = _axes(rows(cities[:: 1 + len(cities) // _SAMPLE]), 3)
    points = np.concatenate([chunk @ axes for chunk in _chunks(rows, cities)])
    return np.pad(points, ((0, 0), (0, 3 - points.shape[1])))


def by_locality(points: Floats, team: Team) -> Ints:
    """An order of 3-D points in which most steps are short."""
    tree = new_tree(points.copy())
    grow(tree, team)
    return tree.source


def directional_pairs(points: Floats, team: Team, stopped: Callable[[], bool]) -> tuple[Ints, Ints]:
    """Each 3-D point with the nearest in each octant that its nearest neighbours leave empty."""
    tree = new_tree(points.copy())
    grow(tree, team)
    offers = np.full((len(points), CANDIDATES + DIRECTIONAL_CANDIDATES), NONE, np.uint32)
    offer_from_tree(tree, offers, team, stopped)
    a, slot = np.nonzero(offers[:, CANDIDATES:] != NONE)
    return a.astype(np.int32), offers[a, CANDIDATES + slot].astype(np.int32)


class Block(NamedTuple):
    """Rows about their own centre, where single precision keeps small distances."""

    span: slice  # in the order of all blocks
    centre: Floats
    rows: np.ndarray


class Lists(NamedTuple):
    near: Ints
    scores: np.ndarray
    """Squared distances, less the `bias` of both rows."""
    worst: np.ndarray
    bias: np.ndarray
    group: Ints
    """A row lists none of its own group, and only one of any other."""


@_serial_blas()
def nearest_pairs(
    rows: Rows, cities: Ints, count: int, team: Team, stopped: Callable[[], bool]
) -> tuple[Ints, Ints]:
    """Each of `cities` paired with the nearest others that are found, up to `count` of them."""
    cities, blocks = _split(rows, cities, stopped)
    n, own = len(cities), [(block, block) for block in blocks]
    lists = _new_lists(count, np.arange(n))
    _compare(own, lists, team, stopped)
    chosen = np.bincount(lists.near[lists.near >= 0], minlength=n)
    if not stopped() and n > 10 * count and (chosen == 0).mean() > UNCHOSEN_SHARE:
        # In many dimensions a few hubs are near to all, yet a tour can use each only twice. So rank
        # rows by how much nearer they are than to their own neighbours (Conneau and others 2018).
        raw, lists = lists, _new_lists(count, lists.group)
        lists.bias[:] = raw.worst.clip(max=2 * np.median(raw.worst))
        _compare(own, lists, team, stopped)
        lists = raw if stopped() else lists
    _compare_outwards(blocks, ROW_PRODUCTS, lists, team, stopped)
    found = lists.near >= 0
    return cities.repeat(count)[found.ravel()], cities[lists.near[found]]


@_serial_blas()
def linking_pairs(
    rows: Rows, group: Ints, team: Team, stopped: Callable[[], bool]
) -> tuple[Ints, Ints]:
    """The few nearest pairs between each group of cities and each of the groups near it."""
    cities, blocks = _split(rows, np.arange(len(group), dtype=np.int32), stopped)
    lists = _new_lists(LINKED_GROUPS, group := group[cities])
    _compare([(block, block) for block in blocks], lists, team, stopped)
    _compare_outwards(blocks, LINK_PRODUCTS, lists, team, stopped)
    a, slot = np.nonzero(lists.near >= 0)
    b = lists.near[a, slot]
    link = group[a].astype(np.int64) << 32 | group[b]
    order = np.lexsort((lists.scores[a, slot], link))
    order = order[np.arange(len(order)) - link[order].searchsorted(link[order]) < GROUP_LINKS]
    return cities[a[order]], cities[b[order]]


def _new_lists(count: int, group: Ints) -> Lists:
    near, bias = np.full((len(group), count), -1, np.int32), np.zeros(len(group), np.float32)
    scores, worst = np.full(near.shape, np.inf, np.float32), np.full_like(bias, np.inf)
    return Lists(near, scores, worst, bias, group.astype(np.int32))


def _compare_outwards(
    blocks: list[Block], products: float, lists: Lists, team: Team, stopped: Callable[[], bool]
) -> None:
    """Compare ever more distant blocks, until that changes little or a row has had its products."""
    quiet = 0
    for pairs in _passes(blocks, products):
        changes = _compare(pairs, lists, team, stopped)
        quiet = quiet + 1 if changes < QUIET_SHARE * lists.near.size else 0
        if quiet == 3 or stopped():
            break


def _split(rows: Rows, cities: Ints, stopped: Callable[[], bool]) -> tuple[Ints, list[Block]]:
    """Halve the cities across their principal axis until blocks remain. Returns them in order."""
    sample = rows(cities[:: 1 + len(cities) // _SAMPLE])
    size = max(64, min(BLOCK_ROWS, int((BLOCK_PRODUCTS / sample.shape[1]) ** 0.5)))
    unit = float(np.abs(sample - sample[0]).max()) or 1.0  # single precision has a narrow range
    waiting, order, blocks = [cities], [cities[:0]], list[Block]()
    while waiting and not stopped():
        part = waiting.pop()
        if len(part) > size:
            axis = _axes(rows(part[:: 1 + len(part) // _SAMPLE]), 1)[:, 0]
            along = np.concatenate([chunk @ axis for chunk in _chunks(rows, part)])
            waiting += np.array_split(part[along.argsort(kind="stable")], 2)
            continue
        vectors, first = rows(part), blocks[-1].span.stop if blocks else 0
        vectors -= (centre := vectors.mean(axis=0))
        vectors = (vectors / unit).clip(-1e15, 1e15).astype(np.float32)
        blocks.append(Block(slice(first, first + len(part)), centre / unit, vectors))
        order.append(part)
    return np.concatenate(order), blocks


def _passes(blocks: list[Block], products: float) -> Iterator[list[tuple[Block, Block]]]:
    """The pairs of which one block is the other's nearest, then its second nearest, and so on."""
    if len(blocks) < 2:
        return
    centres = np.array([block.centre for block in blocks])
    centres -= centres.mean(axis=0)
    gaps = (centres**2).sum(axis=1) - 2 * centres @ centres.T
    np.fill_diagonal(gaps, -np.inf)
    ranks = gaps.argsort(axis=1, kind="stable").argsort(axis=1)
    ranks = np.triu(np.minimum(ranks, ranks.T))
    for rank in range(1, min(len(blocks), 1 + max(8, int(products / blocks[0].rows.size)))):
        if pairs := [(blocks[a], blocks[b]) for a, b in np.argwhere(ranks == rank)]:
            yield pairs


def _compare(
    pairs: list[tuple[Block, Block]], lists: Lists, team: Team, stopped: Callable[[], bool]
) -> int:
    """Enter the near rows of each pair of blocks in the lists. Returns the number of changes."""
    group = lists.group
    pairs = [(a, b) for a, b in pairs if np.ptp(np.append(group[a.span], group[b.span]))]
    changes, products = 0, dict[int, tuple[Any, ...]]()

    def multiply(job: int, member: int) -> None:
        a, b = pairs[first + job]
        moved = b.rows + (b.centre - a.centre).clip(-1e15, 1e15).astype(np.float32)
        squares = (np.einsum("ij,ij->i", rows, rows) for rows in (a.rows, moved))
        terms = (part - lists.bias[block.span] for part, block in zip(squares, (a, b), strict=True))
        products[job] = a.rows @ moved.T, a.span.start, b.span.start, *terms

    for first in range(0, len(pairs), team.size):
        if stopped():
            break
        team.share(multiply, min(team.size, len(pairs) - first))
        changes += sum(_enter(lists, *products.pop(job)) for job in sorted(products))
    return changes


@kernel
def _enter(
    lists: Lists,
    products: np.ndarray,
    top: int,
    left: int,
    row_terms: np.ndarray,
    column_terms: np.ndarray,
) -> int:
    (near, scores, worst, _, group), changes = lists, 0
    for i in range(len(products)):
        a, line, limits, own = top + i, products[i], worst[left:], row_terms[i]
        for start in range(i + 1 if top == left else 0, len(line), 64):
            end, hit, limit = min(start + 64, len(line)), False, worst[a]
            for k in range(np.uint64(start), np.uint64(end)):  # with no branch, this is vectorised
                score = own + column_terms[k] - (line[k] + line[k])
                hit |= (score < limit) | (score < limits[k])
            for j in range(start, end if hit else start):
                score = own + column_terms[j] - (line[j] + line[j])
                for city, other in ((a, left + j), (left + j, a)):
                    size = near.shape[1] * (score < worst[city] and group[city] != group[other])
                    for slot in range(size):
                        if near[city, slot] >= 0 and group[near[city, slot]] == group[other]:
                            size = slot + 1 if score < scores[city, slot] else 0
                    if size:
                        insert(near[city], scores[city], size, other, score)
                        worst[city], changes = scores[city, -1], changes + 1
    return changes
