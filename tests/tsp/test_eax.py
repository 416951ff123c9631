"""Each step of edge assembly crossover, against a plain definition."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastga.jit.threads import Team
from fastga.tsp.engine.construct import greedy_order
from fastga.tsp.engine.eax.blocks import grow_block, relate_cycles
from fastga.tsp.engine.eax.crossover import new_workspace
from fastga.tsp.engine.eax.cycles import cut_arc, index_cycles, trace_ab_cycles
from fastga.tsp.engine.eax.entropy import count_tour, entropy_loss, new_frequencies
from fastga.tsp.engine.eax.subtours import join_subtours
from fastga.tsp.engine.graph import BARRED, cost, tour_cost
from fastga.tsp.engine.tour import exchange, new_tour, reorder
from fastga.tsp.phases import Plan, Workers
from fastga.tsp.phases.cooling import FIRST_STAGE, SECOND_STAGE, Cooling
from fastga.tsp.phases.eax import Eax
from tests.tsp.oracles import assert_is_tour, edges_of, graph_of, legs_of

# The steps run here as plain Python, where NumPy reports the random streams' wrap-round.
pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
seeds = st.integers(0, 2**32)


def parents(seed, n, moves):
    """Two tours that differ by some reversals, and their AB-cycles as lists of nodes."""
    rng = np.random.default_rng(seed)
    graph, space = graph_of(rng.random((n, 2))), new_workspace(n)
    order = greedy_order(graph, seed)
    other = order.copy()
    for first in rng.integers(n, size=moves):
        end = first + rng.integers(2, 9)
        other[first:end] = other[first:end][::-1]
    a, b = new_tour(order), new_tour(other)
    count = trace_ab_cycles(graph, space.cycles, a.links, b.links, seed)
    starts = space.cycles.starts[: count + 1]
    return graph, a, b, space, [space.cycles.nodes[i:j] for i, j in itertools.pairwise(starts)]


def linked(links):
    return {(min(a, b), max(a, b)) for a, row in enumerate(links.tolist()) for b in row}


def cost_of(graph, edges):
    return sum(cost(graph, a, b) for a, b in edges)


def entropy(tours):
    """Of the edge frequencies, times the number of tours."""
    counts = Counter(edge for edges in tours for edge in edges).values()
    return -sum(count * math.log(count / len(tours)) for count in counts)


@given(seeds, st.integers(14, 60), st.integers(0, 40))
def test_ab_cycles_alternate_and_hold_each_differing_edge_once(seed, n, moves):
    graph, a, b, space, cycles = parents(seed, n, moves)
    of_a, of_b = [], []
    for cycle, gain in zip(cycles, space.cycles.gains, strict=False):
        legs = [(min(leg), max(leg)) for leg in legs_of(cycle)]
        assert gain == cost_of(graph, legs[::2]) - cost_of(graph, legs[1::2])
        of_a, of_b = of_a + legs[::2], of_b + legs[1::2]
    assert sorted(of_a) == sorted(linked(a.links) - linked(b.links))
    assert sorted(of_b) == sorted(linked(b.links) - linked(a.links))


@pytest.mark.parametrize("odd", [0, 1])
def test_an_arc_is_an_alternating_cycle_with_one_new_edge_and_the_stated_gain(odd):
    rng = np.random.default_rng(0)
    graph, cycles = graph_of(matrix=rng.random((40, 40))), new_workspace(80).cycles
    tours = [new_tour(np.c_[order, order + 40].ravel()) for order in map(rng.permutation, (40, 40))]
    count = trace_ab_cycles(graph, cycles, tours[0].links, tours[1].links, 0)
    index_cycles(graph, cycles, count)
    own, other, found = linked(tours[odd].links), linked(tours[1 - odd].links), 0
    for key in range(40):
        if cut_arc(graph, cycles, count, odd, key):
            arc = cycles.nodes[cycles.starts[count] : cycles.starts[count + 1]]
            legs = [(min(leg), max(leg)) for leg in legs_of(arc)]
            removed, added, found = legs[odd::2], legs[1 - odd :: 2], found + 1
            assert set(removed) <= own and len(set(added) - other) == 1
            gain = cost_of(graph, removed) - cost_of(graph, added)
            assert gain > 0 and cycles.gains[count] == (-gain if odd else gain)
    assert found > 10


@given(seeds, st.integers(14, 60))
def test_joining_subtours_gives_a_tour_at_the_stated_cost(seed, n):
    graph, a, _, space, cycles = parents(seed, n, 40)
    end = 0
    for cycle in cycles[::2]:
        end = exchange(a.links, space.edits.journal, end, cycle, 0)
    before = cost_of(graph, linked(a.links))
    spent, end = join_subtours(graph, a, space.edits, space.subtours, 0, end, BARRED // 4, n)
    if spent < BARRED // 4:
        reorder(a, space.edits, 0, end)
        assert_is_tour(graph, a.order)
        assert edges_of(a.order) == linked(a.links)
        assert tour_cost(graph, a.order) == before + spent


def join_two_subtours(seed):
    """What the join costs, and the cheapest of all 2-exchanges."""
    graph, space = graph_of(np.random.default_rng(seed).random((16, 2))), new_workspace(16)
    tour = new_tour(greedy_order(graph, 0))
    small, large = tour.order[:6].tolist(), tour.order[6:].tolist()
    split = np.array([large[-1], small[0], small[-1], large[0]], np.uint32)
    end = exchange(tour.links, space.edits.journal, 0, split, 0)
    cheapest = min(
        cost_of(graph, [(a, c), (b, d)]) - cost_of(graph, [(a, b), (c, d)])
        for (a, b), leg in itertools.product(legs_of(small), legs_of(large))
        for c, d in (leg, leg[::-1])
    )
    join = graph, tour, space.edits, space.subtours, 0, end
    assert join_subtours(*join, cheapest, 16) == (cheapest, end)  # no join is within the budget
    return join_subtours(*join, BARRED // 4, 16)[0], cheapest


def test_two_subtours_are_nearly_always_joined_by_the_cheapest_exchange():
    spent, cheapest = np.transpose([join_two_subtours(seed) for seed in range(40)])
    assert (spent >= cheapest).all() and (spent == cheapest).mean() > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_long_edges_are_exchanged_although_their_ends_are_not_candidates(seed):
    """Four groups in two subtours. Only a join that drops two long edges can save so much."""
    rng, group = np.random.default_rng(seed), np.arange(120) // 30
    matrix = np.triu(rng.integers(1, 10, (120, 120)) + 300 * (group != group[:, None]), 1)
    matrix[[29, 0, 89, 60], [30, 59, 90, 119]] = 1000
    graph, space = graph_of(matrix=matrix + matrix.T), new_workspace(120)
    tour, split = new_tour(np.arange(120)), np.array([119, 0, 59, 60], np.uint32)
    end = exchange(tour.links, space.edits.journal, 0, split, 0)
    spent, _ = join_subtours(graph, tour, space.edits, space.subtours, 0, end, 0, 120)
    saved = matrix[[29, 89], [30, 90]].sum() - 2 * 310
    assert spent < -graph.scale * saved * 0.9


@given(seeds)
def test_entropy_loss_is_the_fall_in_the_entropy_of_the_edge_frequencies(seed):
    _, a, b, space, cycles = parents(seed, 30, 12)
    others = [b, b, new_tour(a.order), new_tour(np.random.default_rng(seed).permutation(30))]
    frequencies = new_frequencies(30, 5)
    for tour in [a, *others]:
        count_tour(frequencies, tour.links)
    before = entropy([linked(tour.links) for tour in [a, *others]])
    end = exchange(a.links, space.edits.journal, 0, cycles[0], 0)
    after = entropy([linked(tour.links) for tour in [a, *others]])
    assert entropy_loss(frequencies, space.edits.journal, 0, end) == pytest.approx(before - after)


@given(seeds)
def test_no_one_cycle_more_or_less_shortens_the_boundary_of_a_block(seed):
    _, a, _, space, cycles = parents(seed, 90, 50)
    owner = {frozenset(leg): c for c, nodes in enumerate(cycles) for leg in legs_of(nodes)[::2]}
    sequence = [owner[frozenset(leg)] for leg in legs_of(a.order) if frozenset(leg) in owner]

    def boundary(block):
        return sum((c in block) != (d in block) for c, d in legs_of(sequence))

    relate_cycles(a, space.cycles, len(cycles), 0, space.blocks)
    for centre in range(min(3, len(cycles))):
        size = grow_block(space.cycles.starts, space.blocks, centre, seed, 20)
        block = set(space.blocks.chosen[:size].tolist())
        assert centre in block
        assert all(boundary(block ^ {c}) >= boundary(block) for c in set(sequence) - {centre})


def population(size, generations=0, threads=1):
    graph = graph_of(np.random.default_rng(1).random((900, 2)))
    with Team(threads) as team:
        eax = Eax(graph, greedy_order(graph, 0), Plan("eax", size), 0, Workers(team, bool))
        while eax.cooling.seeded < size or eax.generations < generations:
            eax.step()
    return eax


def members(eax):
    return [edges_of(order) for order in eax.state()["orders"][1:]]


def breed(eax, breeding, generations):
    for _ in range(generations):
        eax._cross(eax._pairs(1), 0, breeding, True)
        eax.cooling.generation += 1
    return eax


@pytest.mark.parametrize("size", [20, 40])  # bred on one thread, and on several
def test_edge_frequencies_and_lengths_follow_the_population(size):
    eax = population(size, generations=5, threads=2)
    state = eax.state()
    rows = enumerate(state["frequencies"].tolist())
    counted = {(a, b): count for a, row in rows for b, count in row if count}
    assert counted == Counter(edge for edges in members(eax) for edge in edges)
    assert eax.lengths.tolist() == [tour_cost(eax.graph, order) for order in state["orders"]]


def test_a_higher_temperature_keeps_more_entropy_and_gains_less():
    cold, warm, hot = (
        breed(population(20), FIRST_STAGE._replace(temperature=t), 6) for t in (0.0, 0.25, 1e9)
    )
    assert entropy(members(cold)) < 0.8 * entropy(members(warm))
    assert entropy(members(warm)) < entropy(members(hot))
    assert entropy(members(hot)) > 0.99 * entropy(members(population(20)))
    assert cold.lengths[1:].sum() < warm.lengths[1:].sum() < hot.lengths[1:].sum()


def test_blocks_gain_what_single_cycles_cannot():
    def gain(breeding):
        eax = breed(population(20), FIRST_STAGE, 12)
        return eax.lengths[1:].sum() - breed(eax, breeding, 1).lengths[1:].sum()

    single, one_block = (gain(SECOND_STAGE._replace(blocks=blocks)) for blocks in (0, 1))
    assert gain(SECOND_STAGE) > one_block > 1.6 * single  # split children get blocks too


def test_a_run_cools_on_single_cycles_and_then_converges_on_blocks():
    cooling, stages = Cooling(Plan("eax", 50), 1000, False, 50, seeded=50), []
    while not cooling.done:
        stages.append(cooling.breeding())
        cooling.differing = round(1000 * (1 - cooling.cooled / 2))
        cooling.improved = cooling.generation < 50
        cooling.advance(1, elapsed=0)
    first = [stage for stage in stages if stage.temperature > 0]
    assert first[0].temperature > 5 * first[-1].temperature
    assert not any(stage.blocks for stage in first)
    assert all(stage.blocks for stage in stages[len(first) :])
    assert len(first) < 50 < len(stages) < 60


def test_a_brief_population_holds_the_given_tour_and_soon_ends():
    graph = graph_of(np.random.default_rng(1).random((900, 2)))
    order = greedy_order(graph, 0)
    eax = Eax(graph, order, Plan("eax", 4, seconds=1e6), 0, Workers(Team(1), bool))
    eax.step()
    assert members(eax)[0] == edges_of(order)
    while not eax.done:
        eax.step()
    assert eax.generations < 30


def test_the_temperature_rises_when_diversity_falls_too_fast():
    on_plan, too_fast = (
        Cooling(Plan("eax", 50), 1000, False, 50, cooled=0.3, diversity=diversity).breeding()
        for diversity in (0.9, 0.6)
    )
    assert too_fast.temperature > 2 * on_plan.temperature
