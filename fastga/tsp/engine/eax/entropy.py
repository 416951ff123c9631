"""How often the population uses each edge, and the entropy of those frequencies."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import NONE, Floats, Node, Nodes
from fastga.tsp.params import FREQUENCY_SLOTS


class Frequencies(NamedTuple):
    edges: Nodes
    """(n, FREQUENCY_SLOTS, 2): (higher node, count) for the edges of each lower node.

    An edge that finds no free slot counts as unique.
    """
    entropy_change: Floats
    """The entropy, times the population's size, that the f-th copy of an edge takes away."""


def new_frequencies(n: int, size: int) -> Frequencies:
    edges = np.zeros((n, FREQUENCY_SLOTS, 2), np.uint32)
    edges[:, :, 0] = NONE
    copies = np.arange(1, size + 2)
    entropy_change = np.diff(copies * np.log(copies), prepend=(0, 0))
    return Frequencies(edges, entropy_change)


@inline
def _copies(frequencies: Frequencies, a: Node, b: Node) -> int:
    low, high = min(a, b), max(a, b)
    for slot in range(FREQUENCY_SLOTS):
        if frequencies.edges[low, slot, 0] == high or frequencies.edges[low, slot, 0] == NONE:
            return frequencies.edges[low, slot, 1]
    return 0


@helper
def _count(edges: Nodes, low: Node, high: Node, change: int) -> None:
    free = -1
    for slot in range(FREQUENCY_SLOTS):
        if edges[low, slot, 0] == high:
            edges[low, slot, 1] = max(0, int(edges[low, slot, 1]) + change)
            return
        if free < 0 and edges[low, slot, 1] == 0:
            free = slot
        if edges[low, slot, 0] == NONE:
            break
    if free >= 0 and change > 0:
        edges[low, free, 0], edges[low, free, 1] = high, 1


@kernel
def count_tour(frequencies: Frequencies, links: Nodes) -> None:
    for node in range(len(links)):
        for slot in range(2):
            if node < links[node, slot]:
                _count(frequencies.edges, np.uint32(node), links[node, slot], 1)


@kernel
def count_edits(frequencies: Frequencies, journal: Nodes, end: int) -> None:
    for i in range(end):
        for column in range(1, 3):
            if journal[i, 0] < journal[i, column]:
                _count(frequencies.edges, journal[i, 0], journal[i, column], 2 * column - 3)


@helper
def cycle_loss(frequencies: Frequencies, cycle: Nodes, odd: int) -> float:
    """The entropy that the population would lose if a member swapped this cycle in."""
    loss, last, a = 0.0, len(frequencies.entropy_change) - 1, cycle[-1]
    for i, b in enumerate(cycle):
        added = (i & 1) == odd
        change = frequencies.entropy_change[min(_copies(frequencies, a, b) + added, last)]
        loss, a = loss + (change if added else -change), b
    return loss


@helper
def entropy_loss(frequencies: Frequencies, journal: Nodes, first: int, end: int) -> float:
    """The entropy that the population would lose by these rows of a member's journal."""
    loss, last = 0.0, len(frequencies.entropy_change) - 1
    for i in range(first, end):
        old = _copies(frequencies, journal[i, 0], journal[i, 1])
        new = _copies(frequencies, journal[i, 0], journal[i, 2])
        loss += (
            frequencies.entropy_change[min(new + 1, last)]
            - frequencies.entropy_change[min(old, last)]
        )
    return loss / 2  # each edge is noted at both ends
