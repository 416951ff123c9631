"""The cheapest assignment, by auction with epsilon scaling (Bertsekas 1988).

Prices only rise, so a row's few best columns stay its best until they cost more than the next one
did, and most bids read no row.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import Floats, Ints, Nodes
from fastga.tsp.engine.graph import Graph
from fastga.tsp.engine.matrix_scan import keep_cheapest
from fastga.tsp.params import (
    AUCTION_BIDS,
    AUCTION_PRECISION,
    AUCTION_READS,
    AUCTION_STEP,
    CANDIDATES,
)


class Auction(NamedTuple):
    """Bidders are the nodes that a tour can leave by. Columns are the matrix's, and the dummy's."""

    row: Ints
    own: Ints
    """Each bidder's own column, which it may not take."""
    price: Floats
    """Infinite for a column that no node is entered by."""
    owner: Ints
    waiting: Ints
    """A stack of the bidders that own no column."""
    best: Nodes
    """Each bidder's cheapest columns when its row was last read."""
    entries: Floats
    bound: Floats
    """What the next cheapest column then cost."""
    dearest: float
    """Stands in for any entry above it."""


@inline
def fill_entries(matrix: Floats, auction: Auction, bidder: int, out: Floats) -> None:
    """A bidder's row, with the dummy node's column after it and its own column infinite."""
    row, n, dearest = auction.row[bidder], len(matrix), auction.dearest
    line = matrix[min(row, n - 1)]
    for j in range(n):
        out[j] = (line[j] if line[j] < dearest else dearest) if row < n else 0.0
    out[n], out[auction.own[bidder]] = 0.0, np.inf


@helper
def _read_row(matrix: Floats, auction: Auction, bidder: int, totals: Floats, top: Floats) -> None:
    row, own, n, best = auction.row[bidder], auction.own[bidder], len(matrix), auction.best[bidder]
    line, price, dearest = matrix[min(row, n - 1)], auction.price, auction.dearest
    fill_entries(matrix, auction, bidder, totals)
    for j in range(len(totals)):
        totals[j] += price[j]
    for k in range(len(top)):
        top[k], best[k] = np.inf, own
    keep_cheapest(totals, own, n + 1, best, top)
    keep_cheapest(totals, 0, own, best, top)
    for k in range(len(top)):
        entry = min(line[best[k]], dearest) if max(row, best[k]) < n else 0.0
        auction.entries[bidder, k] = entry if top[k] < np.inf else np.inf
    auction.bound[bidder] = top[-1]


@kernel
def _bid(
    matrix: Floats,
    auction: Auction,
    waiting: int,
    epsilon: float,
    work: int,
    totals: Floats,
    top: Floats,
) -> tuple[int, int]:
    """Let bidders outbid each other, for so many entries. Returns how many wait, and the bids."""
    bids = 0
    while waiting > 0 and work > 0:
        bidder, column = auction.waiting[waiting - 1], -1
        first = second = auction.bound[bidder]
        for k in range(len(top)):
            total = auction.entries[bidder, k] + auction.price[auction.best[bidder, k]]
            second = min(second, max(first, total))
            if total < first or (total == first and column < 0):
                first, column = total, auction.best[bidder, k]
        work -= 4 * len(top)
        if column < 0:
            _read_row(matrix, auction, bidder, totals, top)
            work -= len(totals)
            continue
        # Half of the most that it could bid leaves the second choice dearer than the first.
        auction.price[column] += (second - first) / 2 + max(epsilon, abs(first) * 2.0**-48)
        auction.waiting[waiting - 1], auction.owner[column] = auction.owner[column], bidder
        waiting, bids = waiting - (auction.waiting[waiting - 1] < 0), bids + 1
    return waiting, bids


def run_auction(graph: Graph, auction: Auction, hurried: Callable[[], bool]) -> tuple[bool, bool]:
    """Fill `owner` and raise `price`. Returns whether all are assigned, and at the least cost.

    Each round assigns all bidders anew, with a smaller epsilon. The last whole round is kept.
    """
    matrix, size, whole = graph.matrix, len(auction.row), None
    space = np.empty(len(auction.price)), np.empty(CANDIDATES)
    epsilon, waiting, bids = _typical_gap(graph, auction.row) / 2, 0, 0
    finest, work = epsilon * AUCTION_PRECISION / size, 500 * size + 20_000
    allowed = AUCTION_READS * size * len(matrix) + 100 * work
    while epsilon >= finest and (allowed > 0 or not whole) and not hurried():
        if not waiting:
            auction.owner[:], auction.waiting[:], waiting = -1, np.arange(size), size
        waiting, made = _bid(matrix, auction, waiting, epsilon, work, *space)
        bids, allowed = bids + made, allowed - work
        if not waiting:
            whole = auction.owner.copy(), auction.price.copy()
            epsilon, bids = epsilon / AUCTION_STEP, 0
        elif not whole and bids > AUCTION_BIDS * size:  # prices have far to rise
            epsilon, bids = epsilon * AUCTION_STEP, 0
    if whole:
        auction.owner[:], auction.price[:] = whole
    return whole is not None, bool(epsilon < finest)


def new_auction(graph: Graph, rows: Ints, columns: Ints) -> Auction:
    size, price = len(rows), np.full(len(graph.matrix) + 1, np.inf)
    return Auction(
        row=rows,
        own=columns,
        price=price,
        owner=np.empty(len(price), np.int32),
        waiting=np.empty(size, np.int32),
        best=np.zeros((size, CANDIDATES), np.uint32),
        entries=np.full((size, CANDIDATES), np.inf),
        bound=np.full(size, -np.inf),
        dearest=graph.cap / graph.scale,
    )


def _typical_gap(graph: Graph, rows: Ints) -> float:
    """A small step between the smallest distinct entries of a row, over a sample of rows."""
    sample = graph.matrix[np.minimum(rows[:: 1 + len(rows) // 16], len(graph.matrix) - 1)]
    steps = np.diff(np.sort(sample.clip(max=graph.cap / graph.scale), axis=1), axis=1)
    steps = np.sort(steps[(steps > 0) & ((steps > 0).cumsum(axis=1) <= 5)])
    return max(float(steps[len(steps) // 4]) if len(steps) else 0.0, 1 / graph.scale)
