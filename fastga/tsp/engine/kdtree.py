"""A k-d tree that numbers points by locality and finds neighbours, within one octant if asked.

SciPy's trees cannot search an octant, and that search is what links clusters to each other.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Ints, Longs, Nodes, insert
from fastga.tsp.params import LEAF_POINTS, OCTANT_LEAVES, TREE_JOB

ANY_OCTANT, NO_OCTANT = -1, 8


class Tree(NamedTuple):
    """Branch b has the children 2b and 2b + 1; the root is 1."""

    points: Floats
    """(n, 3), in the tree's order."""
    source: Ints
    """The row that each point came from."""
    spans: Ints
    """The first and end row of each branch."""
    boxes: Floats
    """The lowest and highest corner of each branch."""


def new_tree(points: Floats) -> Tree:
    """A tree that takes over `points` and is ready to `grow`."""
    n = len(points)
    branches = 2 << ((n - 1) // LEAF_POINTS).bit_length()
    spans, boxes = np.empty((branches, 2), np.int32), np.empty((branches, 2, 3))
    spans[1] = 0, n
    return Tree(points, np.arange(n, dtype=np.int32), spans, boxes)


def grow(tree: Tree, team: Team) -> None:
    """Split the branches level by level."""
    n = len(tree.points)
    if n <= TREE_JOB:
        _split(tree, 1, len(tree.spans))
        return
    for level in range(len(tree.spans).bit_length() - 1):
        base = 1 << level

        def split_some(first: int, end: int, member: int, base: int = base) -> None:
            _split(tree, base + first, base + end)

        team.share_range(split_some, base, max(1, TREE_JOB * base // n), bool)


@helper
def _select(points: Floats, source: Ints, axis: int, low: int, high: int, rank: int) -> None:
    """Hoare's selection: partition rows low..high about the one of this rank."""
    while low < high:
        sample = low + (rank + 7919 * (high - low) + 31 * high) % (high - low + 1)
        x, y, z = points[rank, axis], points[sample, axis], points[low, axis]
        pivot = max(min(x, y), min(max(x, y), z))
        i, j = low, high
        while i <= j:
            while points[i, axis] < pivot:
                i += 1
            while points[j, axis] > pivot:
                j -= 1
            if i <= j:
                for d in range(3):
                    points[i, d], points[j, d] = points[j, d], points[i, d]
                source[i], source[j] = source[j], source[i]
                i, j = i + 1, j - 1
        if j < rank:
            low = i
        if rank < i:
            high = j


@kernel
def _split(tree: Tree, first_branch: int, end_branch: int) -> None:
    """Bound these branches and halve each across its widest side."""
    points, spans, boxes = tree.points, tree.spans, tree.boxes
    for branch in range(first_branch, end_branch):
        first, end = spans[branch, 0], spans[branch, 1]
        widest, width = 0, -1.0
        for axis in range(3):
            low, high = np.inf, -np.inf
            for i in range(first, end):
                low, high = min(low, points[i, axis]), max(high, points[i, axis])
            boxes[branch, 0, axis], boxes[branch, 1, axis] = low, high
            if high - low > width:
                widest, width = axis, high - low
        if 2 * branch < len(spans):
            middle = (first + end) // 2
            _select(points, tree.source, widest, first, end - 1, middle)
            spans[2 * branch, 0], spans[2 * branch, 1] = first, middle
            spans[2 * branch + 1, 0], spans[2 * branch + 1, 1] = middle, end


@inline
def _octant(points: Floats, a: int, b: int, axes: int) -> int:
    """Bit d is set if b lies above a on axis d; NO_OCTANT if they are level on one of `axes`."""
    octant = 0
    for axis in range(3):
        if axes >> axis & 1 and points[b, axis] == points[a, axis]:
            return NO_OCTANT
        octant |= (points[b, axis] > points[a, axis]) << axis
    return octant


@inline
def _gap(tree: Tree, branch: int, a: int, octant: int, axes: int) -> float:
    """The squared distance from point a to a branch's box; infinite if it misses the octant."""
    total = 0.0
    for axis in range(3):
        below = tree.boxes[branch, 0, axis] - tree.points[a, axis]
        above = tree.points[a, axis] - tree.boxes[branch, 1, axis]
        total += max(below, above, 0.0) ** 2
        if axes >> axis & 1 and (above if octant >> axis & 1 else below) >= 0:
            return np.inf
    return total


@inline
def _search(
    tree: Tree,
    a: int,
    leaf: int,
    octant: int,
    axes: int,
    found: Nodes,
    squares: Floats,
    stack: Longs,
) -> None:
    """Fill `found` with the points nearest to a, climbing from its leaf to the root."""
    points, last = tree.points, len(found) - 1
    for i in range(len(found)):
        found[i], squares[i] = NONE, np.inf
    stack[0], depth, climbed = leaf, 1, leaf
    leaves_left = len(points) if octant == ANY_OCTANT else OCTANT_LEAVES
    while (depth > 0 or climbed > 1) and leaves_left > 0:
        if depth > 0:
            depth -= 1
            branch = stack[depth]
        else:
            branch, climbed = climbed ^ 1, climbed >> 1
        if _gap(tree, branch, a, octant, axes) >= squares[last]:
            continue
        if 2 * branch < len(tree.spans):
            lower_first = _gap(tree, 2 * branch, a, octant, axes) < _gap(
                tree, 2 * branch + 1, a, octant, axes
            )
            stack[depth], stack[depth + 1] = 2 * branch + lower_first, 2 * branch + 1 - lower_first
            depth += 2
            continue
        leaves_left -= 1
        for b in range(tree.spans[branch, 0], tree.spans[branch, 1]):
            square = 0.0
            for axis in range(3):
                square += (points[a, axis] - points[b, axis]) ** 2
            if square >= squares[last] or b == a:
                continue
            if octant == ANY_OCTANT or _octant(points, a, b, axes) == octant:
                insert(found, squares, last + 1, b, square)


@kernel
def find_neighbours(
    tree: Tree, first: int, end: int, count: int, near: Nodes, squares: Floats, stack: Longs
) -> None:
    """For the points of these leaves: `count` nearest, then the nearest in each empty octant."""
    axes = 0  # those along which the points spread
    for axis in range(3):
        axes |= (tree.boxes[1, 1, axis] > tree.boxes[1, 0, axis]) << axis
    for leaf in range(first, end):
        for a in range(tree.spans[leaf, 0], tree.spans[leaf, 1]):
            slot, end_slot, seen = 0, count, int(axes == 0)
            for octant in range(ANY_OCTANT, NO_OCTANT):
                if octant != ANY_OCTANT and (
                    octant & ~axes or seen >> octant & 1 or slot == near.shape[1]
                ):
                    continue
                bounded = 0 if octant == ANY_OCTANT else axes
                _search(tree, a, leaf, octant, bounded, near[a, slot:end_slot], squares, stack)
                for _ in range(end_slot - slot):
                    if near[a, slot] != NONE:
                        seen |= 1 << _octant(tree.points, a, near[a, slot], axes)
                        slot += 1
                end_slot = slot + 1
