"""Find violated combs (Grötschel and Padberg 1979), from new handles and from known combs."""

from collections.abc import Callable, Iterator

import numpy as np

from fastga.jit import helper, kernel
from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import (
    Cuts,
    Writer,
    end_cut,
    has_room,
    join,
    new_writer,
    write_set,
)
from fastga.tsp.bounds.network import EPSILON, NOUGHT, Flow, Network, cut_below, new_flow
from fastga.tsp.bounds.params import LEAST_VIOLATION
from fastga.tsp.bounds.shrinking import Shrunk, shrink
from fastga.tsp.bounds.teeth import Comb, add_teeth, drop_tooth, measure, new_comb, tighten
from fastga.tsp.engine.arrays import Longs


def find_combs(
    support: Network,
    known: Cuts,
    in_region: bool,
    rng: np.random.Generator,
    stopped: Callable[[], bool],
) -> Cuts:
    """Handles are sought in the safely shrunk graph, and in random further shrinkings of it."""
    n = len(support.first) - 1
    shrunk = shrink(support, np.full(n, np.inf))
    m = len(shrunk.leader)
    same, parts = np.arange(m), [known]
    for attempt in range(params.SHRINKINGS):
        coarse = Shrunk(shrunk.network, same, same)
        if attempt:
            merges = rng.random(m) < rng.uniform(*params.MERGED_SHARES)
            needed = np.where(merges, rng.uniform(params.LIGHTEST_MERGED, 1 - EPSILON, m), np.inf)
            coarse = shrink(shrunk.network, needed)
        handles = _handles(coarse, rng, stopped)
        parts.append(handles._replace(nodes=shrunk.leader[handles.nodes].astype(np.int32)))
    starts = join(*parts)
    writer, comb = new_writer(n, in_region), new_comb(shrunk.network)
    effort = params.TOOTH_NODES, params.TIGHTENED_SLACK, params.TIGHTENING_PATIENCE
    space = np.empty((3, n + 2), np.int64)
    for chosen in _steps(starts.distinct(), m, stopped):
        _complete_each(support, shrunk, starts, chosen, comb, effort, writer, space)
    return writer.written()


def _steps(jobs: Longs, nodes: int, stopped: Callable[[], bool]) -> Iterator[Longs]:
    """Runs of jobs that each read so many nodes, until stopped."""
    size = 1 + params.COMB_STEP // nodes
    return (jobs[i : i + size] for i in range(0, len(jobs), size) if not stopped())


def _handles(coarse: Shrunk, rng: np.random.Generator, stopped: Callable[[], bool]) -> Cuts:
    """The sets that could be handles of blossoms in a shrunk graph, by the nodes before that.

    An edge counts for the less of x and 1 - x, and a violated blossom's handle is left by less than
    1 (Letchford, Reinelt and Theis 2008).
    """
    x, m, n = coarse.network.weight, len(coarse.leader), len(coarse.group)
    network = coarse.network._replace(weight=np.minimum(x, np.abs(1 - x)))
    order, writer, flow = rng.permutation(m), new_writer(n, False), new_flow(network)
    space = np.full(m, order[0]), np.empty(n, np.int64)
    for sources in _steps(order[1:], m, stopped):
        _cut_tree(network, flow, sources, coarse.group, params.HANDLE_BORDER, writer, *space)
    return writer.written()


@kernel
def _cut_tree(
    network: Network,
    flow: Flow,
    sources: Longs,
    group: Longs,
    limit: float,
    writer: Writer,
    parent: Longs,
    members: Longs,
) -> None:
    """Write the cuts below `limit` that Gusfield's method (1990) meets, as members of groups."""
    for source in sources:
        sink = parent[source]
        for arc in range(len(flow.room)):
            flow.room[arc] = network.weight[arc]
        flow.is_sink[sink] = True
        size, count = cut_below(network, flow, source, limit), NOUGHT
        flow.is_sink[sink] = False
        for k in range(size):
            v = flow.reached[k]
            parent[v], flow.via[v] = source if parent[v] == sink else parent[v], 0
        if size > 2 and has_room(writer):
            for v in range(len(group)):
                members[count] = v
                count += flow.via[group[v]] == 0
            write_set(writer, members, count)
            end_cut(writer, NOUGHT)
        for k in range(size):
            flow.via[flow.reached[k]] = -1


@helper
def _load(shrunk: Shrunk, starts: Cuts, c: int, comb: Comb) -> int:
    """Label each group as cut c has its leader. Returns the number of teeth that still are such."""
    for v in range(len(comb.side)):
        comb.side[v] = comb.tooth[v] = 0
    teeth = starts.sets[c + 1] - starts.sets[c] - 1
    if teeth > len(comb.side):
        teeth = 0
    for t in range(teeth + 1):
        s = starts.sets[c] + t
        for i in range(starts.bounds[s], starts.bounds[s + 1]):
            v = shrunk.group[starts.nodes[i]]
            if shrunk.leader[v] == starts.nodes[i]:
                (comb.tooth if t else comb.side)[v] = max(t, 1)
    if teeth:
        measure(shrunk.network, comb, teeth)
    for t in range(teeth, 0, -1):
        if comb.sizes[2 * t] == 0 or comb.sizes[2 * t + 1] == 0:
            teeth = drop_tooth(comb, t, teeth)
    return teeth


@helper
def _write(
    support: Network, group: Longs, comb: Comb, teeth: int, writer: Writer, space: Longs
) -> None:
    """Write a comb on the original nodes, if it is one. This test alone makes the cut valid."""
    members, first, after, size = space[0], space[1], space[2], NOUGHT
    for t in range(1, teeth + 1):
        if comb.sizes[2 * t] == 0 or comb.sizes[2 * t + 1] == 0 or teeth % 2 == 0:
            return
        first[t] = -1
    for v in range(len(group)):
        members[size], t = v, comb.tooth[group[v]]
        size += comb.side[group[v]]
        after[v], first[t] = first[t], v
    write_set(writer, members, size)
    for t in range(1, teeth + 1):
        v, size = first[t], NOUGHT
        while v >= 0:
            members[size], size = v, size + 1
            for arc in range(support.first[v], support.first[v + 1]):
                w = group[support.head[arc]]
                across = comb.tooth[w] == t and comb.side[w] != comb.side[group[v]]
                if across and support.weight[arc] > 1 - EPSILON:  # as good a tooth, and sparser
                    members[0], members[1], size, after[v] = v, support.head[arc], 2, -1
            v = after[v]
        write_set(writer, members, size)
    end_cut(writer, 3 * teeth + 1)


@kernel
def _complete_each(
    support: Network,
    shrunk: Shrunk,
    starts: Cuts,
    chosen: Longs,
    comb: Comb,
    effort: tuple[int, float, int],
    writer: Writer,
    space: Longs,
) -> None:
    network, (tooth_nodes, most_slack, patience) = shrunk.network, effort
    for c in chosen:
        teeth = add_teeth(network, comb, _load(shrunk, starts, c, comb), tooth_nodes)
        if teeth < 3:
            continue
        slack = measure(network, comb, teeth)
        if slack < most_slack and slack + tighten(network, comb, patience) < -LEAST_VIOLATION:
            measure(network, comb, teeth)
            if has_room(writer):
                _write(support, shrunk.group, comb, teeth, writer, space)
