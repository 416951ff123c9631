"""Edge assembly crossover of pairs of tours (Nagata and Kobayashi 2013).

The paper keeps the one child in thirty with the most gain per unit of entropy lost, so its
generations grow in number with n. Here a parent takes every child whose ratio is above a
temperature, which falls over a fixed number of generations.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Floats, Ints, Key, Longs, Nodes, shuffled_range
from fastga.tsp.engine.eax.blocks import Blocks, grow_block, new_blocks, relate_cycles
from fastga.tsp.engine.eax.cycles import Cycles, cut_arc, index_cycles, new_cycles, trace_ab_cycles
from fastga.tsp.engine.eax.entropy import Frequencies, count_edits, entropy_loss
from fastga.tsp.engine.eax.subtours import Subtours, join_subtours, new_subtours
from fastga.tsp.engine.graph import Graph, joins
from fastga.tsp.engine.tour import Edits, Tour, exchange, new_edits, reorder, undo, wrap

ELITE = 0
"""The row of the best tour. It is crossed one way only, and its edges are not counted."""


class Tours(NamedTuple):
    orders: Nodes
    places: Ints
    links: Nodes
    lengths: Longs


class Workspace(NamedTuple):
    """One thread's working space."""

    edits: Edits
    cycles: Cycles
    subtours: Subtours
    blocks: Blocks
    turns: Nodes


def new_workspace(n: int) -> Workspace:
    turns = np.empty(n, np.uint32)
    return Workspace(new_edits(n), new_cycles(n), new_subtours(n), new_blocks(n), turns)


class Breeding(NamedTuple):
    temperature: float
    """The gain, in units of the local spacing, that a child needs per unit of entropy lost."""
    reach: int
    """How far from a cut to look for a way to join subtours."""
    blocks: int
    """How many children to make from blocks of cycles, before those from single cycles."""
    longest: int
    """The most edges in a cycle that is tried alone. A giant one brings many bad edges too."""
    arcs: int = 0
    """The most children to make from arcs of cycles, after those from single cycles."""


@inline
def _alternates(links: Nodes, cycle: Nodes, odd: int) -> bool:
    """Whether a cycle can still be swapped in: an earlier child may have changed its edges."""
    for i in range(len(cycle)):
        if joins(links, cycle[i], cycle[wrap(i + 1, len(cycle))]) != ((i & 1) == odd):
            return False
    return True


@inline
def _try_child(
    graph: Graph,
    frequencies: Frequencies,
    tour: Tour,
    workspace: Workspace,
    first: int,
    chosen: Nodes,
    odd: int,
    price: float,
    reach: int,
) -> tuple[int, int]:
    """Swap in the chosen cycles and join the subtours; keep a child whose gain is enough.

    Takes the journal's length, and returns the gain and the new length.
    """
    cycles, journal, gain, end = workspace.cycles, workspace.edits.journal, 0, first
    for c in chosen:
        cycle = cycles.nodes[cycles.starts[c] : cycles.starts[c + 1]]
        if end + len(cycle) <= len(journal) and _alternates(tour.links, cycle, odd):
            end = exchange(tour.links, journal, end, cycle, odd)
            gain += -cycles.gains[c] if odd else cycles.gains[c]
    loss = entropy_loss(frequencies, journal, first, end) if price else 0.0
    budget, swapped = gain - int(min(price * max(loss, 0.0), abs(gain))), end
    if budget > 0:
        spent, end = join_subtours(
            graph, tour, workspace.edits, workspace.subtours, first, end, budget, reach
        )
        if spent < budget:
            loss += entropy_loss(frequencies, journal, swapped, end) if price else 0.0
            if gain - spent > price * loss:
                reorder(tour, workspace.edits, first, end)
                return gain - spent, end
    undo(tour.links, journal, first, end)
    return 0, first


@kernel
def cross(
    graph: Graph,
    spacing: Floats,
    frequencies: Frequencies,
    tours: Tours,
    workspace: Workspace,
    pairs: Nodes,
    breeding: Breeding,
    key: Key,
    recount: bool,
) -> tuple[int, int]:
    """Cross each pair in turn, both ways.

    With `recount`, the edge frequencies follow each change. Without, they are only read, so that
    threads can share them, and the members' changes are left in the journal. Returns the journal's
    length and the number of edges on which the pairs of members differed.
    """
    cycles, blocks, written, differing = workspace.cycles, workspace.blocks, 0, 0
    for pair in range(len(pairs)):
        stream = draw(draw(key, pair), pairs[pair, 1])
        a, b = tours.links[pairs[pair, 0]], tours.links[pairs[pair, 1]]
        count = trace_ab_cycles(graph, cycles, a, b, stream)
        differing += 0 if pairs[pair, 0] == ELITE else cycles.starts[count]
        shuffled_range(workspace.turns, count, draw(stream, -1))
        arcs = min(breeding.arcs, cycles.starts[count] // 2)
        if arcs:
            index_cycles(graph, cycles, count)
        for odd in range(1 if pairs[pair, 0] == ELITE else 2):
            member = pairs[pair, odd]
            tour = Tour(tours.orders[member], tours.places[member], tours.links[member])
            temperature = 0.0 if member == ELITE else breeding.temperature
            tries, end = min(breeding.blocks, count - 1) if count else 0, written
            if tries:
                relate_cycles(tour, cycles, count, odd, blocks)
            for turn in range(-tries, count + arcs):
                if turn < 0:
                    stream = draw(stream, -2)
                    centre = blocks.cycle_of[below(stream, cycles.starts[count] // 2)]
                    size = grow_block(cycles.starts, blocks, centre, stream)
                    chosen = blocks.chosen[:size]
                elif turn >= count:
                    stream, blocks.chosen[0] = draw(stream, -2), count
                    chosen = blocks.chosen[: int(cut_arc(graph, cycles, count, odd, stream))]
                else:
                    chosen = workspace.turns[turn : turn + 1]
                    if cycles.starts[chosen[0] + 1] - cycles.starts[chosen[0]] > breeding.longest:
                        continue
                cycle_gain = 0
                for c in chosen:
                    cycle_gain += -cycles.gains[c] if odd else cycles.gains[c]
                if cycle_gain > 0:
                    price = temperature * spacing[cycles.nodes[cycles.starts[chosen[0]]]]
                    gain, end = _try_child(
                        graph, frequencies, tour, workspace, end, chosen, odd, price, breeding.reach
                    )
                    tours.lengths[member] -= gain
            if member != ELITE and recount:
                count_edits(frequencies, workspace.edits.journal, end)
            elif member != ELITE:
                written = end
    return written, differing


@kernel
def draw_pairs(pairs: Nodes, size: int, key: Key) -> None:
    """Fill the flat array `pairs` with shuffles of the members 1..size, one for each generation."""
    for first in range(0, len(pairs), size):
        shuffled_range(pairs[first:], size, draw(key, first))
    for i in range(len(pairs)):
        pairs[i] += 1
