"""Non-dominated sorting, for checked `values` with a row for each objective and no NaN.

Points are visited in lexicographic order, so all that dominate a point come before it. Its rank
is 1 more than the highest of theirs.
"""

import numpy as np
from numpy import uint64 as index

from fastga.jit import allocating_kernel, helper, inline

LEAF = 8  # points in a leaf of the k-d tree, at most


@inline
def _precedes(values: np.ndarray, a: int, b: int) -> bool:
    for k in range(len(values)):
        if values[k, a] != values[k, b]:
            return bool(values[k, a] < values[k, b])
    return False


@allocating_kernel
def sorted_orders(values: np.ndarray, count: int) -> np.ndarray:
    """The points in the order of each of the first `count` objectives, by a stable merge sort.

    Ties are in lexicographic order.
    """
    size = values.shape[1]
    orders, spare = np.empty((count, size), np.int64), np.empty(size, np.int64)
    for k in range(count):
        keys, source, target, width = values[k], orders[k], spare, 1
        for i in range(size):
            source[i] = i
        while width < size:
            for start in range(0, size, 2 * width):
                middle, end = min(start + width, size), min(start + 2 * width, size)
                i, j = start, middle
                while i < middle and j < end:
                    a, b = source[index(i)], source[index(j)]
                    right = keys[index(b)] < keys[index(a)]
                    if keys[index(b)] == keys[index(a)]:
                        right = _precedes(values, b, a)
                    target[index(i + j - middle)] = a + (b - a) * right
                    i, j = i + 1 - right, j + right
                for rest in range(i, middle):
                    target[index(rest + j - middle)] = source[index(rest)]
                for rest in range(j, end):
                    target[index(rest)] = source[index(rest)]
            source, target, width = target, source, 2 * width
        for i in range(size):
            orders[k, i] = source[i]
    return orders


@helper
def _split(keys: np.ndarray, members: np.ndarray, middle: int) -> None:
    """Put the members with the lowest keys before `middle` (Hoare's selection)."""
    low, high = 0, len(members) - 1
    while low < high:
        pivot, i, j = keys[members[middle]], low, high
        while i <= j:
            while keys[members[i]] < pivot:
                i += 1
            while keys[members[j]] > pivot:
                j -= 1
            if i <= j:
                members[i], members[j] = members[j], members[i]
                i, j = i + 1, j - 1
        low, high = i if j < middle else low, j if middle < i else high


@helper
def _build_tree(values: np.ndarray, leaves: int, members: np.ndarray, homes: np.ndarray) -> None:
    """A balanced k-d tree on all objectives but the first. Node i has children 2i and 2i + 1."""
    size, nodes, axis = len(members), 1, 0
    for i in range(size):
        members[i] = i
    while nodes < leaves:
        for node in range(nodes):
            start, end = node * size // nodes, (node + 1) * size // nodes
            _split(
                values[1 + axis], members[start:end], (2 * node + 1) * size // (2 * nodes) - start
            )
        nodes, axis = 2 * nodes, (axis + 1) % (len(values) - 1)
    for leaf in range(leaves):
        for i in range(leaf * size // leaves, (leaf + 1) * size // leaves):
            homes[members[i]] = leaves + leaf


@inline
def _covers(corners: np.ndarray, corner: int, values: np.ndarray, point: int) -> bool:
    covers = True
    for k in range(1, len(values)):
        covers &= corners[k, index(corner)] <= values[k, index(point)]
    return covers


@inline
def _rank_in_tree(
    values: np.ndarray,
    point: int,
    members: np.ndarray,
    corners: np.ndarray,
    highest: np.ndarray,
    ranks: np.ndarray,
) -> int:
    """`corners` and `highest` have each node's lowest values and highest rank, so far."""
    rank, node, size, leaves = 0, 1, len(members), len(highest) // 2
    while node:
        if highest[node] >= rank and _covers(corners, node, values, point):
            if node < leaves:
                node *= 2
                continue
            for i in range((node - leaves) * size // leaves, (node - leaves + 1) * size // leaves):
                if ranks[members[i]] >= rank and _covers(values, members[i], values, point):
                    rank = ranks[members[i]] + 1
        while node & 1:
            node >>= 1
        node += node > 0
    return rank


@allocating_kernel
def front_ranks(values: np.ndarray, order: np.ndarray, distinct: bool) -> np.ndarray:
    """The front of each point, from 0. If `distinct`, a point dominates its later copies.

    Two objectives take a binary search among the fronts (Jensen 2003), and more a k-d tree.
    """
    (m, size), leaves, fronts = values.shape, 1, 0
    while m > 2 and leaves * LEAF < size:
        leaves *= 2
    ranks, lowest = np.full(size, -1), np.empty(size)  # lowest: each front's last objective
    members, homes = np.empty(size, np.int64), np.empty(size, np.int64)
    corners, highest = np.empty((m, 2 * leaves)), np.full(2 * leaves, -1)
    if m > 2:
        _build_tree(values, leaves, members, homes)
    for i in range(size):
        point = order[i]
        if i and not distinct and not _precedes(values, order[i - 1], point):
            ranks[point] = ranks[order[i - 1]]
        elif m > 2:
            ranks[point] = rank = _rank_in_tree(values, point, members, corners, highest, ranks)
            node = homes[point]
            while node:
                for k in range(1, m):
                    if highest[node] < 0 or values[k, point] < corners[k, node]:
                        corners[k, node] = values[k, point]
                highest[node] = max(highest[node], rank)
                node >>= 1
        else:
            value, rank, beyond = values[m - 1, point], 0, fronts
            while rank < beyond:
                half = (rank + beyond) >> 1
                rank, beyond = (half + 1, beyond) if lowest[half] <= value else (rank, half)
            ranks[point], lowest[rank], fronts = rank, value, max(fronts, rank + 1)
    return ranks
