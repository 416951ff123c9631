"""Shortest paths (Dijkstra 1959) that stop at their targets.

SciPy's search visits, or at least clears, every junction for each source. A tour needs many short
searches, each of which must cost only what it visits.
"""

from typing import Any, NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel

STEP_JUNCTIONS = 200_000  # that a kernel settles before it returns, once its search has ended


class Search(NamedTuple):
    """A CSR graph, and working space in which each search marks its entries with a new stamp."""

    bounds: np.ndarray
    heads: np.ndarray
    lengths: np.ndarray
    distance: np.ndarray
    before: np.ndarray
    """The junction from which each one was reached."""
    reached: np.ndarray
    wanted: np.ndarray
    keys: np.ndarray
    """With `queued`, a binary heap. A junction enters it again when its distance falls."""
    queued: np.ndarray
    stamp: np.ndarray


def new_search(roads: Any) -> Search:
    n, room = roads.shape[0], roads.nnz + 1
    marks = np.empty(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    graph = roads.indptr.astype(np.int32, copy=False), roads.indices.astype(np.int32, copy=False)
    heap = np.empty(room), np.empty(room, np.int32)
    return Search(*graph, roads.data, np.empty(n), *marks, *heap, np.zeros(1, np.int32))


@inline
def _sift_up(search: Search, at: int, key: float, junction: int) -> None:
    keys, queued = search.keys, search.queued
    while at > 0 and keys[(at - 1) >> 1] > key:
        keys[at], queued[at] = keys[(at - 1) >> 1], queued[(at - 1) >> 1]
        at = (at - 1) >> 1
    keys[at], queued[at] = key, junction


@inline
def _drop_first(search: Search, last: int) -> None:
    """Move the gap at the root down to a leaf, and fill it with the entry at `last`."""
    keys, queued, at = search.keys, search.queued, 0
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += (child + 1 < last) & (keys[child + 1] < keys[child])
        keys[at], queued[at], at = keys[child], queued[child], child
    _sift_up(search, at, keys[last], queued[last])


@helper
def _settle(
    search: Search, source: int, wanted: np.ndarray, mark: Any, targets: int, found: np.ndarray
) -> int:
    """Search until so many junctions with this mark are settled, and list the first in `found`.

    Returns how many junctions it settled in all.
    """
    stamp, distance, reached = search.stamp[0], search.distance, search.reached
    distance[source], reached[source] = 0.0, stamp
    search.keys[0], search.queued[0] = 0.0, source
    size, count, settled = 1, 0, 0
    while size > 0 and count < targets:
        key, junction, size = search.keys[0], search.queued[0], size - 1
        _drop_first(search, size)
        if key > distance[junction]:
            continue
        settled += 1
        if wanted[junction] == mark:
            if count < len(found):
                found[count] = junction
            count += 1
        for arc in range(search.bounds[junction], search.bounds[junction + 1]):
            head, total = search.heads[arc], key + search.lengths[arc]
            if reached[head] != stamp or total < distance[head]:
                distance[head], reached[head], search.before[head] = total, stamp, junction
                _sift_up(search, size, total, head)
                size += 1
    return settled


@kernel
def fill_distances(
    search: Search, junctions: np.ndarray, a: np.ndarray, b: np.ndarray, costs: np.ndarray
) -> int:
    """Price the first pairs of cities, with one search for each run of equal origins.

    Returns how many. `search.before` then leads back from the last destinations to their origin.
    """
    first = work = 0
    while first < len(costs) and work < STEP_JUNCTIONS:
        search.stamp[0] += 1
        stamp, end, targets = search.stamp[0], first, 0
        while end < len(costs) and a[end] == a[first]:
            targets += search.wanted[junctions[b[end]]] != stamp
            search.wanted[junctions[b[end]]], end = stamp, end + 1
        source = junctions[a[first]]
        work += _settle(search, source, search.wanted, stamp, targets, search.queued[:0])
        for i in range(first, end):
            target = junctions[b[i]]
            costs[i] = search.distance[target] if search.reached[target] == stamp else np.inf
        first = end
    return first


@kernel
def fill_nearest(
    search: Search, sources: np.ndarray, wanted: np.ndarray, near: np.ndarray, costs: np.ndarray
) -> int:
    """For the first sources, list the nearest junctions where `wanted` is 1. Returns how many."""
    done = work = 0
    while done < len(sources) and work < STEP_JUNCTIONS:
        search.stamp[0] += 1
        work += _settle(search, sources[done], wanted, np.int32(1), near.shape[1], near[done])
        for k in range(near.shape[1]):
            costs[done, k] = search.distance[near[done, k]] if near[done, k] >= 0 else np.inf
        done += 1
    return done
