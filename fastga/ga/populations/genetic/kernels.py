"""The steps of a genetic algorithm's generation, compiled. `reference` is its NumPy twin.

`shares` holds the cumulative chances of a mix of operators and `kinds` their codes. `scratch` and
the two rows of `work` are twice as long as the population.
"""

import numpy as np
from numba import prange

from fastga.ga import codes
from fastga.ga.populations.base import Summary, summarise
from fastga.jit import inline, kernel
from fastga.jit.parallel import parallel, share
from fastga.jit.random import below, draw, unit
from fastga.ops.gene_rows import arithmetic_rows, cut_rows, step_gene, uniform_rows
from fastga.ops.permutation_rows import copy_row, cross_rows, scratch_size, swap_row
from fastga.ops.selection_rules import (
    build_wheel,
    first_above,
    list_marked,
    mark_best,
    sort_draws,
    winner,
)


@kernel
def select(
    kind: int,
    k: int,
    maximizing: bool,
    costs: np.ndarray,
    scratch: np.ndarray,
    work: np.ndarray,
    picks: np.ndarray,
    key: int,
) -> None:
    """Pick the parents. Picks 2p and 2p + 1 are mates."""
    size, stream = len(picks), draw(key, codes.SELECTING)
    numbers, marks, best = scratch[:size], work[0][:size], work[1]
    if kind == codes.PAIRING:
        for i in range(size):
            numbers[i] = unit(draw(stream, i))
        sort_draws(numbers, marks, picks)
    elif kind == codes.ROULETTE:
        build_wheel(costs, maximizing, numbers)
        for i in range(size):
            picks[i] = first_above(numbers, unit(draw(stream, i)))
    elif kind == codes.TOP:
        mark_best(costs, k, numbers, marks)
        list_marked(marks, True, best)
        for i in range(size):
            picks[i] = best[below(draw(stream, i), k)]
    else:
        for i in range(size):
            holder = below(draw(stream, i * k), size)
            for j in range(1, k):
                holder = winner(costs, holder, below(draw(stream, i * k + j), size))
            picks[i] = holder


@inline
def _two_sites(first: int, bits: np.uint64, n: int) -> tuple[int, int]:
    """`first` and a random other position, the lower of them first."""
    other = first + 1 + below(bits, n - 1)
    other -= n if other >= n else 0
    return (first, other) if first < other else (other, first)


@inline
def _random_mask(stream: np.uint64, mask: np.ndarray, n: int) -> None:
    """Set `n` entries from the draws 1, 2, ... of a stream. `mask` needs room for 63 more."""
    for word in range((n + 63) // 64):
        bits, part = draw(stream, 1 + word), mask[64 * word :]
        for i in range(64):
            part[i] = (bits >> np.uint64(i)) & np.uint64(1)


@parallel
def cross_tours(
    parts: int,
    parents: np.ndarray,
    picks: np.ndarray,
    shares: np.ndarray,
    kinds: np.ndarray,
    chosen: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """Give each pair two children, and note in `chosen` which operator of the mix it drew."""
    n = parents.shape[1]
    for part in prange(parts):
        scratch = np.empty(scratch_size(n), np.int32)
        for pair in share(part, parts, len(chosen)):
            stream = draw(draw(key, codes.CROSSING), pair)
            a, b = parents[picks[2 * pair]], parents[picks[2 * pair + 1]]
            first, second = children[2 * pair], children[2 * pair + 1]
            chosen[pair] = first_above(shares, unit(draw(stream, 0)))
            kind = kinds[chosen[pair]]
            if kind == codes.UNCHANGED:
                copy_row(a, first)
                copy_row(b, second)
            else:
                lo, hi = _two_sites(below(draw(stream, 1), n), draw(stream, 2), n)
                cross_rows(kind, a, b, lo, hi, first, second, scratch)


@kernel
def cross_genes(
    cuts: np.ndarray,
    mask: np.ndarray,
    parents: np.ndarray,
    picks: np.ndarray,
    shares: np.ndarray,
    kinds: np.ndarray,
    chosen: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """As `cross_tours`, for bits, integers and reals. `cuts` and `mask` are working space."""
    n = parents.shape[1]
    for pair in range(len(chosen)):
        stream = draw(draw(key, codes.CROSSING), pair)
        a, b = parents[picks[2 * pair]], parents[picks[2 * pair + 1]]
        first, second = children[2 * pair], children[2 * pair + 1]
        chosen[pair] = first_above(shares, unit(draw(stream, 0)))
        kind = kinds[chosen[pair]]
        if kind == codes.UNIFORM:
            _random_mask(stream, mask, n)
            uniform_rows(a, b, mask, first, second)
        elif kind == codes.ARITHMETIC:
            arithmetic_rows(a, b, unit(draw(stream, 1)), first, second)
        else:
            count = 0 if kind == codes.UNCHANGED else 1 if kind == codes.ONE_CUT else len(cuts)
            for cut in range(count):
                cuts[cut] = 1 + below(draw(stream, 1 + cut), n - 1)
            cut_rows(a, b, cuts[:count], mask, first, second)


@inline
def _mutate_site(
    kind: int, genome: np.ndarray, site: int, bits: np.uint64, step: float, bounds: np.ndarray
) -> None:
    if kind == codes.FLIP:
        genome[site] = 1 - genome[site]
    elif kind == codes.STEP:
        integers = isinstance(genome[site], np.int64)
        step_gene(genome, site, step * (2 * unit(bits) - 1), bounds, integers)
    elif kind == codes.SWAP:
        swap_row(genome, *_two_sites(site, bits, len(genome)))
    elif kind == codes.INVERSION:
        lo, hi = _two_sites(site, bits, len(genome))
        for i in range((hi - lo + 1) // 2):
            swap_row(genome, np.uint64(lo + i), np.uint64(hi - i))  # type: ignore[arg-type]


@kernel
def mutate(
    shares: np.ndarray,
    kinds: np.ndarray,
    gaps: np.ndarray,
    step: float,
    bounds: np.ndarray,
    crossed: np.ndarray,
    uncrossed: int,
    chosen: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """Mutate each child that was not crossed once, or each gene of every child by chance.

    `gaps` is empty for the first. For the second it is the distribution function of the number of
    genes between two mutations, which spares a draw for each gene.
    """
    n = children.shape[1]
    for row in range(len(children)):
        chosen[row] = codes.UNCHANGED
        if not len(gaps) and crossed[row >> 1] != uncrossed:
            continue
        stream = draw(draw(key, codes.MUTATING), row)
        chosen[row] = first_above(shares, unit(draw(stream, 0)))
        kind, site = kinds[chosen[row]], -1
        for turn in range(n if len(gaps) else 1):
            bits = draw(stream, 1 + 2 * turn)
            site += 1 + (first_above(gaps, unit(bits)) if len(gaps) else below(bits, n))
            if site >= n:
                break
            _mutate_site(kind, children[row], site, draw(stream, 2 + 2 * turn), step, bounds)


@kernel
def survive(
    elite: int,
    parents: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
    scratch: np.ndarray,
    work: np.ndarray,
) -> Summary:
    """Put the surviving children in the places of the parents that do not survive.

    `costs` holds the children's and then the parents', so that a child wins a tie.
    """
    size = len(parents)
    marks, arrivals, places = work[0], work[1][:size], work[1][size:]
    if elite == codes.COMPETE:
        mark_best(costs, size, scratch, marks)
    else:
        mark_best(costs[:size], size - elite, scratch, marks[:size])
        mark_best(costs[size:], elite, scratch, marks[size:])
    list_marked(marks[:size], True, arrivals)
    for i in range(list_marked(marks[size:], False, places)):
        copy_row(children[arrivals[i]], parents[places[i]])
        costs[size + places[i]] = costs[arrivals[i]]
    return summarise(costs[size:])
