"""The second stage: sets of AB-cycles that can be swapped in together (the paper's block2).

Read a parent's own edges in tour order, each labelled with its cycle. A set of cycles leaves few
subtours if few neighbours in that sequence have one cycle inside the set and one outside. Those
pairs are the set's boundary.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Ints, Key, Nodes
from fastga.tsp.engine.eax.cycles import Cycles
from fastga.tsp.engine.tour import Tour, wrap
from fastga.tsp.params import BLOCK_TENURE

MANY = 2**30


class Blocks(NamedTuple):
    beside: Ints
    """For both ends of each of the parent's own edges: the cycle of the next such edge."""
    edge_at: Ints
    cycle_of: Ints
    state: Ints
    """For each cycle, the columns below."""
    frontier: Ints
    chosen: Nodes


INSIDE, CHANGE, TABU, LISTED, BEST, ALONE = range(6)


def new_blocks(n: int) -> Blocks:
    return Blocks(
        np.empty(2 * n, np.int32),
        np.full(n, -1, np.int32),
        np.empty(n, np.int32),
        np.zeros((n, 6), np.int32),
        np.empty(n, np.int32),
        np.empty(n, np.uint32),
    )


@helper
def relate_cycles(tour: Tour, cycles: Cycles, count: int, odd: int, blocks: Blocks) -> None:
    """Fill `beside`, for the parent whose edges start at the even (or odd) indices."""
    for cycle in range(count):
        first, size = cycles.starts[cycle], cycles.starts[cycle + 1] - cycles.starts[cycle]
        for i in range(odd, size, 2):
            p = tour.place[cycles.nodes[first + i]]
            q = tour.place[cycles.nodes[first + wrap(i + 1, size)]]
            edge = (first + i) >> 1
            blocks.edge_at[min(p, q) if abs(p - q) == 1 else max(p, q)] = edge
            blocks.cycle_of[edge] = cycle
    leading = previous = -1
    for p in range(len(tour.order)):
        edge = blocks.edge_at[p]
        if edge >= 0:
            blocks.edge_at[p] = -1
            if previous < 0:
                leading = edge
            else:
                blocks.beside[2 * edge] = blocks.cycle_of[previous]
                blocks.beside[2 * previous + 1] = blocks.cycle_of[edge]
            previous = edge
    blocks.beside[2 * leading] = blocks.cycle_of[previous]
    blocks.beside[2 * previous + 1] = blocks.cycle_of[leading]
    for cycle in range(count):
        boundary = 0
        for i in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            boundary += blocks.beside[i] != cycle
        blocks.state[cycle, ALONE] = boundary


@helper
def _enlist(blocks: Blocks, listed: int, cycle: int) -> int:
    if blocks.state[cycle, LISTED]:
        return listed
    blocks.frontier[listed] = cycle
    blocks.state[cycle, LISTED], blocks.state[cycle, CHANGE] = 1, blocks.state[cycle, ALONE]
    return listed + 1


@helper
def _toggle(starts: Ints, blocks: Blocks, listed: int, cycle: int) -> int:
    """Move a cycle into or out of the set. Takes and returns the length of the frontier."""
    state = blocks.state
    state[cycle, INSIDE] ^= 1
    state[cycle, CHANGE] = -state[cycle, CHANGE]
    for i in range(starts[cycle], starts[cycle + 1]):
        other = blocks.beside[i]
        if other != cycle:
            listed = _enlist(blocks, listed, other)
            state[other, CHANGE] += 2 if state[other, INSIDE] == state[cycle, INSIDE] else -2
    return listed


@helper
def grow_block(starts: Ints, blocks: Blocks, centre: int, key: Key, patience: int) -> int:
    """Tabu-search for a set with a short boundary around one cycle. Returns its size."""
    state, frontier = blocks.state, blocks.frontier
    listed = _toggle(starts, blocks, _enlist(blocks, 0, centre), centre)
    for i in range(1, listed):
        cycle = frontier[i]
        smaller = starts[cycle + 1] - starts[cycle] <= starts[centre + 1] - starts[centre]
        if smaller and below(draw(key, -i), 2):
            listed = _toggle(starts, blocks, listed, cycle)
    score, best, turn, deadline = 0, MANY, 0, patience
    while turn < deadline:
        turn += 1
        if score < best:
            best, deadline = score, turn + patience
            for cycle in frontier[:listed]:
                state[cycle, BEST] = state[cycle, INSIDE]
        move, change = -1, MANY
        for cycle in frontier[1:listed]:
            offer = state[cycle, CHANGE]
            if offer < change and (state[cycle, TABU] < turn or score + offer < best):
                move, change = cycle, offer
        if move >= 0:
            listed = _toggle(starts, blocks, listed, move)
            state[move, TABU] = turn + 1 + below(draw(key, turn), BLOCK_TENURE)
            score += change
    size = 0
    for cycle in frontier[:listed]:
        blocks.chosen[size] = cycle
        size += state[cycle, BEST]
        for column in range(ALONE):
            state[cycle, column] = 0
    return size
