"""Inequalities on how often a tour crosses the borders of some sets of nodes.

A subtour cut has one set, which is crossed at least twice. A comb has a handle and then an odd
number k of teeth, which are crossed 3k + 1 times in all. A branch has one set, which is crossed at
least four times, or at most twice. Sets say what an edge's coefficient is even if no LP has it.
"""

from typing import NamedTuple, Self

import numpy as np

from fastga.jit import helper, kernel
from fastga.tsp.bounds.network import NOUGHT, Network
from fastga.tsp.engine.arrays import Flags, Floats, Ints, Longs

SUBTOUR, AT_MOST_TWICE, AT_LEAST_FOUR = 2, -2, 4


class Cuts(NamedTuple):
    rhs: Longs
    """The fewest crossings or, negated, the most."""
    sets: Longs
    """Cut c has the sets from sets[c] up to sets[c + 1]."""
    bounds: Longs
    """Set s has the nodes from bounds[s] up to bounds[s + 1]."""
    nodes: Ints
    inner: Flags
    """Whether an LP's row counts the edges within each set, as there are fewer than leave it."""

    def take(self, chosen: Longs) -> Self:
        sets, which = _gather(self.sets, chosen)
        bounds, places = _gather(self.bounds, which)
        return type(self)(self.rhs[chosen], sets, bounds, self.nodes[places], self.inner[which])

    def where(self, wanted: Flags) -> Self:
        return self.take(wanted.nonzero()[0])

    def sum_by_cut(self, of_sets: np.ndarray) -> np.ndarray:
        return np.add.reduceat(of_sets, self.sets[:-1])

    def for_sets(self, of_cuts: np.ndarray) -> np.ndarray:
        return of_cuts.repeat(lengths(self.sets))

    def is_branch(self) -> Flags:
        return (self.rhs == AT_MOST_TWICE) | (self.rhs == AT_LEAST_FOUR)

    def distinct(self) -> Longs:
        """The first of each cut, by a hash that ignores the order of its sets and their nodes."""
        marks = np.zeros(len(self.rhs), np.int64)
        _hash(self, marks)
        return np.unique(marks, return_index=True)[1]


def lengths(bounds: Longs) -> Longs:
    return bounds[1:] - bounds[:-1]


def _bounds(sizes: Longs) -> Longs:
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def _gather(bounds: Longs, chosen: Longs) -> tuple[Longs, Longs]:
    """The bounds of the chosen runs when put end to end, and where their elements are now."""
    starts = bounds[chosen]
    sizes = bounds[chosen + 1] - starts
    packed = _bounds(sizes)
    return packed, (starts - packed[:-1]).repeat(sizes) + np.arange(packed[-1])


def single_sets(bounds: Longs, nodes: Ints) -> Cuts:
    k = len(bounds) - 1
    return Cuts(np.full(k, SUBTOUR), np.arange(k + 1), bounds, nodes, np.zeros(k, np.bool_))


NO_CUTS = single_sets(np.zeros(1, np.int64), np.empty(0, np.int32))


def join(*parts: Cuts) -> Cuts:
    columns = [(p.rhs, lengths(p.sets), lengths(p.bounds), p.nodes, p.inner) for p in parts]
    rhs, sets, sizes, nodes, inner = map(np.concatenate, zip(*columns, strict=True))
    return Cuts(rhs, _bounds(sets), _bounds(sizes), nodes, inner)


@helper
def _mix(value: int) -> int:
    value = (value + 1) * 0x2545F4914F6CDD1D
    return (value ^ value >> 29) * 0x5851F42D4C957F2D


@kernel
def _hash(cuts: Cuts, marks: Longs) -> None:
    for c in range(len(marks)):
        for s in range(cuts.sets[c], cuts.sets[c + 1]):
            total = 0
            for i in range(cuts.bounds[s], cuts.bounds[s + 1]):
                total += _mix(NOUGHT + cuts.nodes[i])
            marks[c] += _mix(total)


def crossings(support: Network, cuts: Cuts) -> Floats:
    """The weight of the edges that leave each set."""
    totals = np.empty(len(cuts.inner))
    _cross(support, cuts, np.full(len(support.first), -1), totals)
    return totals


@helper
def label_set(cuts: Cuts, s: int, label: Longs) -> None:
    for i in range(cuts.bounds[s], cuts.bounds[s + 1]):
        label[cuts.nodes[i]] = s


@kernel
def _cross(support: Network, cuts: Cuts, label: Longs, totals: Floats) -> None:
    for s in range(len(totals)):
        label_set(cuts, s, label)
        total = 0.0
        for i in range(cuts.bounds[s], cuts.bounds[s + 1]):
            v = np.uint32(cuts.nodes[i])
            for arc in range(np.uint64(support.first[v]), np.uint64(support.first[v + 1])):
                total += support.weight[arc] * (label[np.uint64(support.head[arc])] != s)
        totals[s] = total


class Writer(NamedTuple):
    """Room for the cuts that a kernel finds."""

    cuts: Cuts
    used: Longs
    """Of the cuts that are complete, and of the sets."""
    member: Flags
    in_region: bool
    """Whether node 0 stands for all the nodes outside a region, so that no set may list it."""

    def written(self) -> Cuts:
        (rhs, sets, bounds, nodes, inner), (k, s) = self.cuts, self.used
        return Cuts(rhs[:k], sets[: k + 1], bounds[: s + 1], nodes[: bounds[s]], inner[:s])


def new_writer(n: int, in_region: bool) -> Writer:
    rhs, sets, bounds = np.empty((3, 16 * n), np.int64)
    sets[0] = bounds[0] = 0
    cuts = Cuts(rhs, sets, bounds, np.empty(200 * n, np.int32), np.zeros(16 * n, np.bool_))
    return Writer(cuts, np.zeros(2, np.int64), np.zeros(n, np.bool_), in_region)


@helper
def has_room(writer: Writer) -> bool:
    """For any one cut. Teeth are disjoint, so with the handle they list under 3n nodes."""
    cuts, s, n = writer.cuts, writer.used[1], len(writer.member)
    return s + n + 2 < len(cuts.inner) and cuts.bounds[s] + 3 * n < len(cuts.nodes)


@helper
def write_set(writer: Writer, members: Longs, size: int) -> None:
    """Add a set to the cut in hand, or its complement, which has the same border."""
    cuts, member, s = writer.cuts, writer.member, writer.used[1]
    end = cuts.bounds[s]
    for i in range(size):
        member[members[i]], cuts.nodes[end + i] = True, members[i]
    if member[0] if writer.in_region else 2 * size > len(member):
        for v in range(len(member)):
            cuts.nodes[end] = v
            end += not member[v]
    else:
        end += size
    for i in range(size):
        member[members[i]] = False
    cuts.bounds[s + 1], writer.used[1] = end, s + 1


@helper
def end_cut(writer: Writer, rhs: int) -> None:
    c = writer.used[0]
    writer.cuts.rhs[c], writer.cuts.sets[c + 1], writer.used[0] = rhs, writer.used[1], c + 1
