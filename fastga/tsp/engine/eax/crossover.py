"""Cross pairs of tours: each takes from the other every part that is worth the diversity it costs.

The paper keeps the one child in thirty with the most gain per unit of entropy lost, so its
generations grow in number with n. Here every child above a threshold on that ratio is kept, and
the threshold, the heat, falls over a fixed number of generations.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Floats, Ints, Key, Longs, Nodes, shuffled_range
from fastga.tsp.engine.eax.blocks import Blocks, grow_block, new_blocks, relate_cycles
from fastga.tsp.engine.eax.cycles import Cycles, new_cycles, trace_ab_cycles
from fastga.tsp.engine.eax.entropy import Census, count_edits, entropy_loss
from fastga.tsp.engine.eax.subtours import Subtours, join_subtours, new_subtours
from fastga.tsp.engine.graph import Graph, joins
from fastga.tsp.engine.tour import Edits, Tour, exchange, new_edits, reorder, undo, wrap

CHAMPION = 0
"""The row of the best tour. It takes from members, but gives nothing and is not in the census."""


class Tours(NamedTuple):
    orders: Nodes
    places: Ints
    links: Nodes
    lengths: Longs


class Bench(NamedTuple):
    """One thread's working space."""

    edits: Edits
    cycles: Cycles
    subtours: Subtours
    blocks: Blocks
    turns: Nodes


def new_bench(n: int) -> Bench:
    turns = np.empty(n, np.uint32)
    return Bench(new_edits(n), new_cycles(n), new_subtours(n), new_blocks(n), turns)


class Rule(NamedTuple):
    heat: float
    """The gain, in units of the local spacing, that a child needs per unit of entropy lost."""
    reach: int
    """How far from a cut to look for a way to join subtours."""
    blocks: int
    """How many children to make from blocks of cycles, before those from single cycles."""
    longest: int
    """The most edges in a cycle that is tried alone: a giant one brings bad parts with the good."""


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
    census: Census,
    tour: Tour,
    bench: Bench,
    first: int,
    chosen: Nodes,
    odd: int,
    price: float,
    reach: int,
) -> tuple[int, int]:
    """Swap in the chosen cycles and join the subtours; keep the child if it pays for its entropy.

    Takes the journal's length, and returns the gain and the new length.
    """
    cycles, journal, gain, end = bench.cycles, bench.edits.journal, 0, first
    for c in chosen:
        cycle = cycles.nodes[cycles.starts[c] : cycles.starts[c + 1]]
        if end + len(cycle) <= len(journal) and _alternates(tour.links, cycle, odd):
            end = exchange(tour.links, journal, end, cycle, odd)
            gain += -cycles.gains[c] if odd else cycles.gains[c]
    loss = entropy_loss(census, journal, first, end) if price else 0.0
    budget, swapped = gain - int(min(price * max(loss, 0.0), abs(gain))), end
    if budget > 0:
        spent, end = join_subtours(
            graph, tour, bench.edits, bench.subtours, first, end, budget, reach
        )
        if spent < budget:
            loss += entropy_loss(census, journal, swapped, end) if price else 0.0
            if gain - spent > price * loss:
                reorder(tour, bench.edits, first, end)
                return gain - spent, end
    undo(tour.links, journal, first, end)
    return 0, first


@kernel
def cross(
    graph: Graph,
    spacing: Floats,
    census: Census,
    tours: Tours,
    bench: Bench,
    pairs: Nodes,
    rule: Rule,
    key: Key,
    recount: bool,
) -> tuple[int, int]:
    """Cross each pair in turn, both ways.

    With `recount`, the census follows each change. Without, it is only read, so that threads can
    share it, and the members' changes are left in the journal. Returns the journal's length and
    the number of edges on which the pairs of members differed.
    """
    cycles, blocks, written, differing = bench.cycles, bench.blocks, 0, 0
    for pair in range(len(pairs)):
        stream = draw(draw(key, pair), pairs[pair, 1])
        a, b = tours.links[pairs[pair, 0]], tours.links[pairs[pair, 1]]
        count = trace_ab_cycles(graph, cycles, a, b, stream)
        differing += 0 if pairs[pair, 0] == CHAMPION else cycles.starts[count]
        shuffled_range(bench.turns, count, draw(stream, -1))
        for odd in range(1 if pairs[pair, 0] == CHAMPION else 2):
            member = pairs[pair, odd]
            tour = Tour(tours.orders[member], tours.places[member], tours.links[member])
            heat = 0.0 if member == CHAMPION else rule.heat
            tries, end = min(rule.blocks, count - 1) if count else 0, written
            if tries:
                relate_cycles(tour, cycles, count, odd, blocks)
            for turn in range(-tries, count):
                if turn < 0:
                    stream = draw(stream, -2)
                    centre = blocks.cycle_of[below(stream, cycles.starts[count] // 2)]
                    size = grow_block(cycles.starts, blocks, centre, stream)
                    chosen = blocks.chosen[:size]
                else:
                    chosen = bench.turns[turn : turn + 1]
                    if cycles.starts[chosen[0] + 1] - cycles.starts[chosen[0]] > rule.longest:
                        continue
                promise = 0
                for c in chosen:
                    promise += -cycles.gains[c] if odd else cycles.gains[c]
                if promise > 0:
                    price = heat * spacing[cycles.nodes[cycles.starts[chosen[0]]]]
                    gain, end = _try_child(
                        graph, census, tour, bench, end, chosen, odd, price, rule.reach
                    )
                    tours.lengths[member] -= gain
            if member != CHAMPION and recount:
                count_edits(census, bench.edits.journal, end)
            elif member != CHAMPION:
                written = end
    return written, differing


@kernel
def draw_pairs(pairs: Nodes, size: int, key: Key) -> None:
    """Fill the flat array `pairs` with shuffles of the members 1..size, one for each generation."""
    for first in range(0, len(pairs), size):
        shuffled_range(pairs[first:], size, draw(key, first))
    for i in range(len(pairs)):
        pairs[i] += 1
