"""Edge assembly crossover of pairs of tours (Nagata and Kobayashi 2013).

The paper keeps the one child in thirty with the most gain per unit of entropy lost, so its
generations grow in number with n. Here a parent takes every child whose ratio is above a
temperature, which falls over a fixed number of generations.
"""

from typing import NamedTuple

from fastga.jit import inline, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Floats, Ints, Key, Longs, Nodes, shuffled_range
from fastga.tsp.engine.eax.blocks import Blocks, grow_block, new_blocks, relate_cycles
from fastga.tsp.engine.eax.cycles import Cycles, cut_arc, index_cycles, new_cycles, trace_ab_cycles
from fastga.tsp.engine.eax.entropy import Frequencies, count_edits, cycle_loss, entropy_loss
from fastga.tsp.engine.eax.subtours import Subtours, join_subtours, new_subtours
from fastga.tsp.engine.graph import Graph, joins
from fastga.tsp.engine.tour import Edits, Tour, exchange, new_edits, reorder, undo, wrap
from fastga.tsp.params import BLOCK_PATIENCE

ELITE = 0
"""The row of the best tour. It is crossed one way only, and its edges are not counted."""
SPLIT = -1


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


def new_workspace(n: int) -> Workspace:
    return Workspace(new_edits(n), new_cycles(n), new_subtours(n), new_blocks(n))


class Breeding(NamedTuple):
    temperature: float
    """The gain, in units of the local spacing, that a child needs per unit of entropy lost."""
    reach: int
    """How far from a cut to look for a way to join subtours."""
    blocks: int
    """How many children to make from random blocks of cycles, before those from single cycles.

    If there are any, a single cycle whose gain is lost in joining its subtours gets a block too.
    """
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

    Takes the journal's length, and returns the gain and the new length. The gain is SPLIT if it
    would have been enough but for the subtours.
    """
    cycles, journal, gain, loss, end = workspace.cycles, workspace.edits.journal, 0, 0.0, first
    for c in chosen if price else chosen[:0]:
        gain += -cycles.gains[c] if odd else cycles.gains[c]
        loss += cycle_loss(frequencies, cycles.nodes[cycles.starts[c] : cycles.starts[c + 1]], odd)
    if gain < price * loss:
        return 0, first
    gain = 0
    for c in chosen:
        cycle = cycles.nodes[cycles.starts[c] : cycles.starts[c + 1]]
        if end + len(cycle) <= len(journal) and _alternates(tour.links, cycle, odd):
            end = exchange(tour.links, journal, end, cycle, odd)
            gain += -cycles.gains[c] if odd else cycles.gains[c]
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
    return SPLIT if budget > 0 else 0, first


@inline
def _breed(
    graph: Graph,
    spacing: Floats,
    frequencies: Frequencies,
    tour: Tour,
    workspace: Workspace,
    count: int,
    odd: int,
    breeding: Breeding,
    temperature: float,
    end: int,
    key: Key,
) -> tuple[int, int]:
    """Improve one parent by children from blocks, then from single cycles, then from arcs.

    Takes the journal's length, and returns the gain and the new length.
    """
    cycles, blocks, starts = workspace.cycles, workspace.blocks, workspace.cycles.starts
    tries, arcs = min(breeding.blocks, max(0, count - 1)), min(breeding.arcs, starts[count] // 2)
    if tries:
        relate_cycles(tour, cycles, count, odd, blocks)
    total, turn, centre, patience = 0, -tries, -1, 0
    while turn < count + arcs:
        key = draw(key, -2)
        if turn < 0:
            centre, patience = blocks.cycle_of[below(key, starts[count] // 2)], BLOCK_PATIENCE[0]
        if centre >= 0:
            chosen = blocks.chosen[: grow_block(starts, blocks, centre, key, patience)]
        elif turn < count:  # they were traced in the order of the nodes, so this stays in cache
            blocks.chosen[0], chosen = turn, blocks.chosen[:1]
        else:
            blocks.chosen[0] = count
            chosen = blocks.chosen[: int(cut_arc(graph, cycles, count, odd, key))]
        gain = 0
        for c in chosen:
            gain += -cycles.gains[c] if odd else cycles.gains[c]
        if gain > 0:
            price = temperature * spacing[cycles.nodes[starts[chosen[0]]]]
            gain, end = _try_child(
                graph, frequencies, tour, workspace, end, chosen, odd, price, breeding.reach
            )
            if gain == SPLIT and tries and centre < 0 and turn < count:
                centre, patience = int(chosen[0]), BLOCK_PATIENCE[1]
                continue
        total, turn, centre = total + max(gain, 0), turn + 1, -1
    return total, end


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
    cycles, written, differing = workspace.cycles, 0, 0
    for pair in range(len(pairs)):
        stream = draw(draw(key, pair), pairs[pair, 1])
        a, b = tours.links[pairs[pair, 0]], tours.links[pairs[pair, 1]]
        count = trace_ab_cycles(graph, cycles, a, b, stream)
        differing += 0 if pairs[pair, 0] == ELITE else cycles.starts[count]
        if breeding.arcs:
            index_cycles(graph, cycles, count)
        for odd in range(1 if pairs[pair, 0] == ELITE else 2):
            member, stream = pairs[pair, odd], draw(stream, -3)
            tour = Tour(tours.orders[member], tours.places[member], tours.links[member])
            temperature = 0.0 if member == ELITE else breeding.temperature
            gain, end = _breed(
                graph,
                spacing,
                frequencies,
                tour,
                workspace,
                count,
                odd,
                breeding,
                temperature,
                written,
                stream,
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
