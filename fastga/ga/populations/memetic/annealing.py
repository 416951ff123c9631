"""A step of simulated annealing that has a whole generation of neighbours to choose from.

Under constraints the walker's energy is its cost plus a penalty for its violation. The penalty
rises while the walker is infeasible and otherwise falls, so it searches both sides of the border.
"""

import numpy as np

from fastga.ga.codes import SELECTING
from fastga.ga.populations.base import Summary, summarise
from fastga.ga.populations.memetic.params import PENALTY_STEP, Tuning
from fastga.ga.populations.memetic.walk import (
    AGE,
    BEST_COST,
    BEST_VIOLATION,
    COST,
    IDLE,
    KEY,
    LENGTH,
    MILD,
    PENALTY,
    TEMPERATURE,
    VIOLATION,
    Walk,
    count_carried,
)
from fastga.jit import helper, kernel
from fastga.jit.random import draw, unit
from fastga.ops.gene_rows import clip
from fastga.ops.permutation_rows import copy_row
from fastga.ops.selection_rules import sort_key

MAX_GAIN = 3  # temperatures; a larger improvement says no more about its kind of move
FORGETTING = 0.995  # of the record of each kind of move, in each generation


@helper
def _measure(
    state: np.ndarray, violations: np.ndarray, costs: np.ndarray, changes: np.ndarray
) -> None:
    """Write each child's change of energy. The first penalty is the walker's mean slope."""
    cost_spread = violation_spread = 0.0
    for row in range(0 if state[PENALTY] else len(costs)):
        cost, violation = abs(costs[row] - state[COST]), abs(violations[row] - state[VIOLATION])
        if cost + violation < np.inf:
            cost_spread, violation_spread = cost_spread + cost, violation_spread + violation
    if violation_spread:
        state[PENALTY] = (cost_spread or 1.0) / violation_spread
    penalty = state[PENALTY] or 1.0
    here = state[COST] + penalty * state[VIOLATION]
    for row in range(len(costs)):
        energy = costs[row] + penalty * violations[row]
        if here < np.inf:
            changes[row] = 0.0 if energy == here else energy - here if energy == energy else np.inf
        else:  # only the violation can guide the walker to a finite cost
            change = -np.inf if energy < np.inf else violations[row] - state[VIOLATION]
            changes[row] = change if change == change else 0.0


@helper
def _choose(changes: np.ndarray, temperature: float, stream: np.uint64) -> int:
    """The child to move to, or -1. Gumbel noise draws it from the Boltzmann distribution."""
    chosen, lowest = -1, temperature * np.log(unit(draw(stream, len(changes))) + 1e-300)
    for row in range(len(changes)):
        if changes[row] <= lowest + 12 * temperature:  # or it has no real chance
            noisy = changes[row] + temperature * np.log(unit(draw(stream, row)) + 1e-300)
            if noisy < lowest or (noisy == lowest and chosen < 0):
                chosen, lowest = row, noisy
    return chosen


@helper
def _learn(
    walk: Walk, tuning: Tuning, moves: np.ndarray, slots: np.ndarray, changes: np.ndarray
) -> None:
    """Update the promises, and share out the kinds of move by their gain for a try."""
    scale, record, shares = walk.state[TEMPERATURE], walk.record, walk.shares
    place, mild = int(walk.state[AGE]) * len(changes), walk.state[MILD]
    for row in range(count_carried(walk.carried), len(changes)):
        change, kind, merit = changes[row], moves[row, 0], tuning.neutral
        record[1, kind] += 1
        if change < 0:
            record[0, kind] += min(-change / scale, MAX_GAIN) ** 2
            merit = 1.0
        elif change > 0:
            merit = mild / (mild + change)
            walk.rises[(place + row) & (len(walk.rises) - 1)] = change
        for slot in slots[row]:
            if slot >= 0:
                walk.promise[slot] += tuning.learning * (merit - walk.promise[slot])
    total = so_far = 0.0
    for kind in range(len(shares)):
        record[0, kind] *= FORGETTING
        record[1, kind] *= FORGETTING
        shares[kind] = (record[0, kind] + 1e-9) / (record[1, kind] + 1)
        total += shares[kind]
    for kind in range(len(shares)):
        so_far += tuning.least_share + (1 - tuning.least_share * len(shares)) * shares[kind] / total
        shares[kind] = so_far
    shares[-1] = 1.0


@kernel
def step(
    walk: Walk,
    tuning: Tuning,
    moves: np.ndarray,
    slots: np.ndarray,
    changes: np.ndarray,
    children: np.ndarray,
    parents: np.ndarray,
    ranks: np.ndarray,
    violations: np.ndarray,
    costs: np.ndarray,
) -> Summary:
    """Move the walker. A run with a length of 0, or past its length, only descends."""
    state, carried, size = walk.state, walk.carried, len(children)
    left = 1 - state[AGE] / state[LENGTH] if state[AGE] < state[LENGTH] else 0.0
    stream = draw(draw(int(state[KEY]), SELECTING), int(state[AGE]))
    _measure(state, violations, costs, changes)
    chosen = _choose(changes, state[TEMPERATURE] * left**tuning.cooling, stream)
    _learn(walk, tuning, moves, slots, changes)

    count = 0
    for row in range(count_carried(carried), size):
        if changes[row] < 0 and row != chosen and count < len(carried):
            copy_row(moves[row], carried[count])
            count += 1
    for row in range(count, len(carried)):
        carried[row, 0] = -1
    if chosen >= 0:
        copy_row(children[chosen], walk.genomes[0])
        state[VIOLATION], state[COST] = violations[chosen], costs[chosen]
    if state[PENALTY]:
        factor = PENALTY_STEP if state[VIOLATION] else 1 / PENALTY_STEP
        state[PENALTY] = clip(state[PENALTY] * factor, 1e-100, 1e100)

    state[AGE], state[IDLE] = state[AGE] + 1, state[IDLE] + 1
    for row in range(size):
        best = state[BEST_VIOLATION], sort_key(state[BEST_COST])
        if (violations[row], sort_key(costs[row])) < best:
            state[BEST_VIOLATION], state[BEST_COST], state[IDLE] = violations[row], costs[row], 0
            copy_row(children[row], walk.genomes[1])
        copy_row(children[row], parents[row])
        ranks[size + row] = ranks[row]
    return summarise(ranks[size:])
