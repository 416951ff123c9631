"""The assignment relaxation of a matrix: give each stop a successor, and allow subtours.

Its dual prices are node penalties, and its solution can be patched into a tour. Many sets of prices
are optimal. The least ones distort the ranking of the edges least, so those are found.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import Flags, Floats
from fastga.tsp.engine.graph import DIRECTED, Graph, rows_of
from fastga.tsp.reduction.auction import Auction, fill_entries, new_auction, run_auction

LARGEST_PENALTY = 2.0**54  # sums of a few such edges stay short of BARRED


@kernel
def _reduce_rows(
    matrix: Floats, auction: Auction, first: int, least: Floats, floor: Floats, entries: Floats
) -> None:
    """Find the `least` entry plus price in each row from `first` on.

    Raise `floor` to the prices at which no column is cheaper than that in any of those rows.
    """
    price = auction.price
    for i in range(len(least)):
        fill_entries(matrix, auction, first + i, entries)
        low = np.inf
        for j in range(len(entries)):
            low = entries[j] + price[j] if entries[j] + price[j] < low else low
        least[i] = low
        for j in range(len(entries) if auction.row[first + i] < len(matrix) else 0):
            floor[j] = low - entries[j] if low - entries[j] > floor[j] else floor[j]


@kernel
def _find_room(
    matrix: Floats, auction: Auction, count: int, room: Floats, done: Flags, entries: Floats
) -> None:
    """Settle how far the prices of so many more columns can fall, by Dijkstra's method."""
    price = auction.price
    for _ in range(count):
        column, least = 0, np.inf
        for j in range(len(room)):
            if room[j] < least and not done[j]:
                column, least = j, room[j]
        done[column] = True
        fill_entries(matrix, auction, auction.owner[column], entries)
        paid = entries[column] + price[column]
        for j in range(len(room)):
            limit = least + max(0.0, entries[j] + price[j] - paid)
            room[j] = limit if limit < room[j] else room[j]


def assign(graph: Graph, stopped: Callable[[], bool], hurried: Callable[[], bool]) -> Graph:
    """The graph with the dual prices as its penalties and, if it is DIRECTED, with the partners.

    In a symmetric graph a node both bids and is bid for, and gets the mean of its two prices.
    """
    matrix, rows, bidders = graph.matrix, rows_of(graph), np.flatnonzero(graph.city >= 0)
    entered, size = graph.mate[bidders] if graph.kind == DIRECTED else bidders, len(bidders)
    auction = new_auction(graph, rows[bidders], rows[entered])
    own, price = auction.own, auction.price
    least, entries = np.zeros(size), np.empty(len(matrix) + 1)
    chunk = 1 + 1_000_000 // len(matrix)

    def reduce_rows() -> Floats:
        floor = np.full(len(price), -auction.dearest)
        for first in range(0, size, chunk):
            if not stopped():
                _reduce_rows(matrix, auction, first, least[first : first + chunk], floor, entries)
        return floor

    price[own[own < len(matrix)]] = 0  # the dummy node's column would be every row's least
    price[own] = floor = reduce_rows()[own]
    assigned, cheapest = run_auction(graph, auction, lambda: stopped() or hurried())
    room, done = np.full(len(price), np.inf), np.isinf(price)
    room[own] = price[own] - floor
    for first in range(0, size if assigned else 0, chunk):
        if not stopped():
            _find_room(matrix, auction, min(chunk, size - first), room, done, entries)
    price[own] -= room[own]
    reduce_rows()

    amounts = np.zeros(len(rows))
    amounts[bidders] -= least
    amounts[entered] += price[own]
    penalty = (amounts * graph.scale).clip(-LARGEST_PENALTY, LARGEST_PENALTY).astype(np.int64)
    if graph.kind != DIRECTED or not assigned:
        return graph._replace(penalty=penalty if graph.kind == DIRECTED else penalty // 2)
    owners, partner = bidders[auction.owner[own]], np.empty(len(rows), np.uint32)
    partner[entered], partner[owners] = owners, entered
    return graph._replace(penalty=penalty, partner=partner, cheapest=cheapest)
