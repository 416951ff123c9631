"""NSGA-II's crowding distance (Deb and others 2002), for checked values and ranks.

`links[0]` and `links[1]` hold each point's lower and upper neighbour within its front, by
objective, or -1. `spans` holds each front's range, by objective.
"""

import numpy as np

from fastga.jit import allocating_kernel, helper, inline


@helper
def _link(
    values: np.ndarray,
    order: np.ndarray,
    ranks: np.ndarray,
    k: int,
    links: np.ndarray,
    ends: np.ndarray,
    spans: np.ndarray,
) -> None:
    for front in range(ends.shape[1]):
        ends[0, front] = ends[1, front] = -1
    for point in order:
        front = ranks[point]
        links[0, k, point], links[1, k, point] = ends[1, front], -1
        if ends[1, front] < 0:
            ends[0, front] = point
        else:
            links[1, k, ends[1, front]] = point
        ends[1, front] = point
        spans[k, front] = values[k, point] - values[k, ends[0, front]]


@inline
def _distance(
    values: np.ndarray, links: np.ndarray, spans: np.ndarray, front: int, point: int
) -> float:
    total = 0.0
    for k in range(len(values)):
        lower, upper = links[0, k, point], links[1, k, point]
        if lower < 0 or upper < 0:
            return np.inf
        if 0 < spans[k, front] < np.inf:
            total += (values[k, upper] - values[k, lower]) / spans[k, front]
    return total


@helper
def _sift(heap: np.ndarray, count: int, keys: np.ndarray, place: int) -> None:
    moving = heap[place]
    while 2 * place + 1 < count:
        child = 2 * place + 1
        child += child + 1 < count and keys[heap[child + 1]] < keys[heap[child]]
        if keys[moving] <= keys[heap[child]]:
            break
        heap[place], place = heap[child], child
    heap[place] = moving


@allocating_kernel
def crowding_distances(
    values: np.ndarray, orders: np.ndarray, ranks: np.ndarray, keep: int
) -> np.ndarray:
    """Each point's distance, or -1 if it is not among the `keep` best by rank and then distance.

    The front that does not fit loses its most crowded point, again and again, with the distances
    kept up to date (Kukkonen and Deb 2006). Dropping all at once would leave gaps.
    """
    m, size = values.shape
    links, ends = np.empty((2, m, size), np.int64), np.empty((2, size), np.int64)
    spans, distances, sizes = np.empty((m, size)), np.empty(size), np.zeros(size + 1, np.int64)
    for k in range(m):
        _link(values, orders[k], ranks, k, links, ends, spans)
    for rank in ranks:
        sizes[rank] += 1
    last = 0
    while keep > sizes[last]:
        keep, last = keep - sizes[last], last + 1

    heap, count = ends[0], 0
    for point in range(size):
        rank = ranks[point]
        distances[point] = _distance(values, links, spans, rank, point) if rank <= last else -1.0
        if rank == last:
            heap[count], count = point, count + 1
    for place in range(count // 2 - 1, -1, -1):
        _sift(heap, count, distances, place)
    while count > keep:
        point = heap[0]
        distance = _distance(values, links, spans, last, point)
        if distance > distances[point]:  # a neighbour has gone; distances only ever grow
            distances[point] = distance
        else:
            for k in range(m):
                lower, upper = links[0, k, point], links[1, k, point]
                if lower >= 0:
                    links[1, k, lower] = upper
                if upper >= 0:
                    links[0, k, upper] = lower
            distances[point], count = -1.0, count - 1
            heap[0] = heap[count]
        _sift(heap, count, distances, 0)
    return distances
