"""The moves of the local search, and how a generation of them is drawn.

A move is a row: its kind, and four sites. For bits those are flipped, unless they are -1. For a
permutation they are two positions and the length of a block.
"""

import numpy as np

from fastga.ga.codes import MUTATING
from fastga.ga.populations.memetic.walk import count_carried
from fastga.jit import inline, kernel
from fastga.jit.random import below, draw, unit
from fastga.ops.permutation_rows import copy_row, invert_row, swap_row
from fastga.ops.selection_rules import first_above

SWAP, INSERTION, INVERSION, BLOCK = range(4)
ORDER_KINDS = 8  # each of those between any two positions, and then between near ones
# The kinds of move on bits: how many zeros and how many ones are flipped.
FLIPS = ((1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2))


@inline
def _reorder(source: np.ndarray, move: np.ndarray, child: np.ndarray) -> None:
    """Apply a move to `child`, which is a copy of `source`."""
    kind, i, j = move[0] & 3, move[1], move[2]
    low, high = min(i, j), max(i, j)
    if kind == SWAP:
        swap_row(child, i, j)
    elif kind == INVERSION:
        invert_row(source, low, high, child)
    else:  # the block at i's end of the stretch goes to its other end
        cut = low + move[3] if i < j else high + 1 - move[3]
        copy_row(source[cut : high + 1], child[low:])
        copy_row(source[low:cut], child[low + high + 1 - cut :])


@inline
def _draw_positions(bits: np.uint64, kind: int, n: int) -> tuple[int, int]:
    i, rest = below(bits, n), bits << np.uint64(32)
    if kind < 4:
        j = i + 1 + below(rest, n - 1)
        return i, j - n if j >= n else j
    share = unit(rest)
    gap = 1 + int(share * share * n * 0.25)
    up = i < gap or (bits & np.uint64(1) and i + gap < n)
    return i, min(i + gap, n - 1) if up else i - gap


@kernel
def breed_orders(
    walker: np.ndarray,
    shares: np.ndarray,
    promise: np.ndarray,
    carried: np.ndarray,
    moves: np.ndarray,
    slots: np.ndarray,
    children: np.ndarray,
    entrants: float,
    key: int,
) -> None:
    """First the carried moves, each on top of the last, and then one new move for each child.

    A new move is the most promising of a few. `promise` remembers, for each kind of move, how well
    it went to take an item to a position. `slots` gets the two entries that a move is judged by.
    The arrays of a `Walk` are passed singly, which makes the call quicker.
    """
    n, source, mask = len(walker), walker, len(promise) - 1
    stacked = count_carried(carried)
    for row in range(len(children)):
        move = moves[row]
        if row < stacked:
            copy_row(carried[row], move)
        else:
            source, stream = walker, draw(draw(key, MUTATING), row)
            kind, best = first_above(shares, unit(draw(stream, 0))), -1.0
            for turn in range(1 + int(min(entrants, n / 2) * unit(draw(stream, 1)))):
                i, j = _draw_positions(draw(stream, 3 + turn), kind, n)
                base = (kind & 3) * n
                first = second = ((base + walker[i]) * n + j) & mask
                if kind & 3 == SWAP:
                    second = ((base + walker[j]) * n + i) & mask
                elif kind & 3 == INVERSION:  # by the two new neighbours
                    low, high = min(i, j), max(i, j)
                    first = ((base + walker[low - 1]) * n + walker[high]) & mask
                    second = ((base + walker[low]) * n + walker[(high + 1) % n]) & mask
                if promise[first] + promise[second] > best:
                    best = promise[first] + promise[second]
                    move[1], move[2], slots[row, 0], slots[row, 1] = i, j, first, second
            length = 2 + below(draw(stream, 2), 3) if kind & 3 == BLOCK else 1
            move[0], move[3] = kind, min(length, abs(move[1] - move[2]))
        copy_row(source, children[row])
        _reorder(source, move, children[row])
        source = children[row]


@kernel
def breed_bits(
    sites: np.ndarray,
    walker: np.ndarray,
    shares: np.ndarray,
    promise: np.ndarray,
    carried: np.ndarray,
    moves: np.ndarray,
    slots: np.ndarray,
    children: np.ndarray,
    entrants: float,
    key: int,
) -> None:
    """As `breed_orders`, but each bit of a move is the most promising of a few.

    `promise` has an entry for setting each bit, and one for clearing it. `sites` is working space.
    """
    n, source, zeros, ones = len(walker), walker, 0, 0
    for site in range(n):  # the zeros from the start, and the ones from the end
        sites[n - 1 - ones if walker[site] else zeros] = site
        zeros, ones = zeros + (walker[site] == 0), ones + (walker[site] != 0)
    stacked = count_carried(carried)
    for row in range(len(children)):
        move = moves[row]
        if row < stacked:
            copy_row(carried[row], move)
        else:
            source, stream = walker, draw(draw(key, MUTATING), row)
            move[0] = first_above(shares, unit(draw(stream, 0)))
            setting, clearing = FLIPS[move[0]]
            for flip in range(4):
                move[1 + flip] = slots[row, flip] = -1
            for flip in range(setting + clearing):
                clears, best = not zeros or (ones > 0 and flip >= setting), -1.0
                first, count = (zeros, ones) if clears else (0, zeros)
                contest = draw(stream, 1 + flip)
                for turn in range(1 + int(min(entrants, count / 4) * unit(contest))):
                    site = sites[first + below(draw(contest, turn), count)]
                    if promise[2 * site + clears] > best:
                        best = promise[2 * site + clears]
                        move[1 + flip], slots[row, flip] = site, 2 * site + clears
        copy_row(source, children[row])
        for site in move[1:]:
            if site >= 0:
                children[row, site] = 1 - walker[site]
        source = children[row]
