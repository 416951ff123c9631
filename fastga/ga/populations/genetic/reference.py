"""The steps of `kernels` on the NumPy reference. They take the same arguments and draws."""

import numpy as np

from fastga.ga import codes
from fastga.ga.populations.summary import Summary, summarise_in_numpy
from fastga.ops.permutation_rows import CX, PMX
from fastga.reference import genes, permutation, selection
from fastga.reference.random import below, draw, unit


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
    size = len(picks)
    bits = draw(
        draw(key, codes.SELECTING), np.arange(size * (k if kind == codes.TOURNAMENT else 1))
    )
    if kind == codes.PAIRING:
        picks[:] = selection.pairing(unit(bits))
    elif kind == codes.ROULETTE:
        picks[:] = selection.spin(costs, maximizing, unit(bits))
    elif kind == codes.TOP:
        picks[:] = np.flatnonzero(selection.mark_best(costs, k))[below(bits, k)]
    else:
        picks[:] = selection.contest(costs, below(bits, size).reshape(size, k))


def _two_sites(first: np.ndarray, bits: np.ndarray, n: int) -> np.ndarray:
    other = (first + 1 + below(bits, n - 1)) % n
    return np.column_stack([np.minimum(first, other), np.maximum(first, other)])


def _cross(
    kind: int, a: np.ndarray, b: np.ndarray, streams: np.ndarray, cuts: int
) -> genes.Children:
    n = a.shape[1]
    if kind == CX:
        return permutation.cx(a, b)
    if kind == codes.ARITHMETIC:
        return genes.arithmetic(a, b, unit(draw(streams, 1)))
    if kind == codes.UNIFORM:
        words = draw(streams[:, None], np.arange(1, (n + 63) // 64 + 1)).astype("<u8")
        return genes.uniform(a, b, np.unpackbits(words.view(np.uint8), 1, n, "little").view(bool))
    if kind in (codes.ONE_CUT, codes.MULTI_CUT):
        bits = draw(streams[:, None], 1 + np.arange(1 if kind == codes.ONE_CUT else cuts))
        return genes.multi_cut(a, b, 1 + below(bits, n - 1))
    segments = _two_sites(below(draw(streams, 1), n), draw(streams, 2), n)
    return (permutation.pmx if kind == PMX else permutation.ox)(a, b, segments)


def cross(
    cuts: int,
    parents: np.ndarray,
    picks: np.ndarray,
    shares: np.ndarray,
    kinds: np.ndarray,
    chosen: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """Both `cross_tours` and `cross_genes`."""
    streams = draw(draw(key, codes.CROSSING), np.arange(len(chosen)))
    chosen[:] = shares.searchsorted(unit(draw(streams, 0)), "right")
    children[:] = parents[picks]
    first, second = children[::2], children[1::2]
    for operator, kind in enumerate(kinds.tolist()):
        if kind != codes.UNCHANGED and len(rows := np.flatnonzero(chosen == operator)):
            first[rows], second[rows] = _cross(kind, first[rows], second[rows], streams[rows], cuts)


def _mutate_sites(
    kind: int,
    genomes: np.ndarray,
    sites: np.ndarray,
    bits: np.ndarray,
    step: float,
    bounds: np.ndarray,
) -> np.ndarray:
    n = genomes.shape[1]
    if kind == codes.FLIP:
        return genes.flip(genomes, sites[:, None] == np.arange(n))
    if kind == codes.STEP:
        return genes.stepped(genomes, sites, step * (2 * unit(bits) - 1), bounds)
    operator = permutation.swap if kind == codes.SWAP else permutation.invert
    return operator(genomes, _two_sites(sites, bits, n))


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
    size, n = children.shape
    streams = draw(draw(key, codes.MUTATING), np.arange(size))
    chosen[:] = shares.searchsorted(unit(draw(streams, 0)), "right")
    if not len(gaps):
        chosen[crossed.repeat(2) != uncrossed] = codes.UNCHANGED
    for operator, kind in enumerate(kinds.tolist()):
        if kind == codes.UNCHANGED:
            continue
        rows = np.flatnonzero(chosen == operator)
        sites = np.full(len(rows), -1)
        for turn in range(n if len(gaps) else 1):  # each row's next mutation, all rows at once
            bits = draw(streams[rows], 1 + 2 * turn)
            sites += 1 + (gaps.searchsorted(unit(bits), "right") if len(gaps) else below(bits, n))
            rows, sites = rows[sites < n], sites[sites < n]
            if not len(rows):
                break
            bits = draw(streams[rows], 2 + 2 * turn)
            children[rows] = _mutate_sites(kind, children[rows], sites, bits, step, bounds)


def survive(
    elite: int,
    parents: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
    scratch: np.ndarray,
    work: np.ndarray,
) -> Summary:
    size = len(parents)
    young, old = costs[:size], costs[size:]
    if elite == codes.COMPETE:
        arriving, staying = selection.mark_best(costs, size).reshape(2, size)
    else:
        arriving = selection.mark_best(young, size - elite)
        staying = selection.mark_best(old, elite)
    parents[~staying], old[~staying] = children[arriving], young[arriving]
    return summarise_in_numpy(old)
