"""A generation of SHADE (Tanabe and Fukunaga 2013), compiled.

Each child draws its scale factor F and its crossover rate CR near a pair that lately succeeded.
An adaptive share of children cross along the population's principal axes (Guo and Yang 2015).

`pool` holds the parents and then the archive, which keeps the last parent displaced from each row.
`memory` has an (F, CR) row for each of the last few generations, and `success` the running success
rate without and with the principal axes. `settings` gets each child's F, CR, and choice of axes.
"""

import numpy as np

from fastga.ga.codes import CROSSING
from fastga.ga.populations.base import Summary, summarise
from fastga.ga.populations.deviates import cauchy, normal_pair
from fastga.jit import inline, kernel
from fastga.jit.random import below, draw, unit
from fastga.ops.gene_rows import clip, difference_row, mask_row, mask_row_along, move_row
from fastga.ops.permutation_rows import copy_row
from fastga.ops.selection_rules import list_marked, mark_best, sort_key

SLOT, SCALE, RATE, AXES, LEADER, FIRST, SECOND, SITE, NUDGE, MASK = range(10)  # a child's draws
MIN_SHARE = 0.1  # of the children try each kind of axes, so that both success rates stay known
SMOOTHING = 0.1  # the weight of the last generation in `success`
MAX_GAIN = 1e290  # a generation's improvements must have a finite sum


@inline
def _scale_factor(stream: np.uint64, location: float) -> float:
    """Cauchy with scale 0.1, drawn again until it is positive, and cut off at 1."""
    scale, attempt = 0.0, 0
    while scale <= 0:
        scale = location + 0.1 * cauchy(draw(stream, attempt))
        attempt += 1
    return min(scale, 1.0)


@inline
def _random_mask(stream: np.uint64, rate: float, mask: np.ndarray, n: int) -> None:
    """Set each of `n` entries by chance. A draw serves four, so `mask` needs room for 3 more."""
    threshold = np.uint64(rate * 2**16)
    for word in range((n + 3) // 4):
        bits = draw(stream, MASK + word)
        for i in range(4):
            mask[4 * word + i] = (bits >> np.uint64(16 * i)) & np.uint64(0xFFFF) < threshold


@inline
def _nudge_copy(x: np.ndarray, child: np.ndarray, site: int, up: bool, bounds: np.ndarray) -> None:
    """Move an integer child that equals its parent to a neighbouring point."""
    for i in range(len(x)):
        if child[i] != x[i]:
            return
    low, high = bounds[0, site], bounds[1, site]
    rising = x[site] == low or (up and x[site] < high)
    child[site] = clip(x[site] + (1.0 if rising else -1.0), low, high)


@kernel
def breed(
    pool: np.ndarray,
    costs: np.ndarray,
    leaders: int,
    memory: np.ndarray,
    success: np.ndarray,
    basis: np.ndarray,
    bounds: np.ndarray,
    scratch: np.ndarray,
    work: np.ndarray,
    settings: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """Mutate by current-to-pbest/1, where the `leaders` are the p best, and cross binomially."""
    size, n = children.shape
    marks, best = work[0][:size], work[1]
    mark_best(costs, leaders, scratch[0], marks)
    list_marked(marks, True, best)
    move, mask, spare = scratch[0][:n], work[2][:n], scratch[1][:n]
    share = (success[1] + 1e-9) / (success[0] + success[1] + 2e-9)
    share = clip(share, MIN_SHARE, 1 - MIN_SHARE) if basis.size else 0.0
    integers = isinstance(pool[0, 0], np.int64)
    for row in range(size):
        stream = draw(draw(key, CROSSING), row)
        slot = below(draw(stream, SLOT), len(memory))
        scale = _scale_factor(draw(stream, SCALE), memory[slot, 0])
        rate = clip(memory[slot, 1] + 0.1 * normal_pair(draw(stream, RATE))[0], 0.0, 1.0)
        rotated = unit(draw(stream, AXES)) < share
        settings[0, row], settings[1, row], settings[2, row] = scale, rate, rotated

        first = below(draw(stream, FIRST), size - 1)
        first += first >= row
        second = below(draw(stream, SECOND), 2 * size - 2)
        second += second >= min(row, first)
        second += second >= max(row, first)
        leader = best[below(draw(stream, LEADER), leaders)]
        difference_row(pool[row], pool[leader], pool[first], pool[second], scale, move)

        _random_mask(stream, rate, work[2], n)
        site = below(draw(stream, SITE), n)
        mask[site] = 1
        if rotated:
            mask_row_along(move, mask, basis, bounds, spare)
        else:
            mask_row(move, mask)
        move_row(pool[row], move, bounds, integers, children[row])
        if integers:
            _nudge_copy(pool[row], children[row], site, unit(draw(stream, NUDGE)) < 0.5, bounds)


@kernel
def survive(
    pool: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
    settings: np.ndarray,
    memory: np.ndarray,
    success: np.ndarray,
) -> Summary:
    """Let each child that is no worse replace its parent, and update the memory and archive."""
    size = len(children)
    gains = scales = squares = rates = 0.0
    rotated = rotated_wins = wins = 0.0
    for row in range(size):
        child, parent = sort_key(costs[row]), sort_key(costs[size + row])
        rotated += settings[2, row]
        if child < parent:
            gain, scale = clip(parent - child, 0.0, MAX_GAIN), settings[0, row]
            gains += gain
            scales += gain * scale
            squares += gain * scale * scale
            rates += gain * settings[1, row]
            wins += 1
            rotated_wins += settings[2, row]
            copy_row(pool[row], pool[size + row])
        if child <= parent:
            copy_row(children[row], pool[row])
            costs[size + row] = costs[row]
    if scales > 0:
        for slot in range(len(memory) - 1, 0, -1):
            copy_row(memory[slot - 1], memory[slot])
        memory[0, 0], memory[0, 1] = squares / scales, rates / gains  # F by Lehmer's mean
    if rotated < size:
        success[0] += SMOOTHING * ((wins - rotated_wins) / (size - rotated) - success[0])
    if rotated:
        success[1] += SMOOTHING * (rotated_wins / rotated - success[1])
    return summarise(costs[size:])
