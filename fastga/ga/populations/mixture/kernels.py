"""Children by five operators, as none suits every front.

Binary crossover exchanges genes, which solves separable problems. Differential mutation moves a few
genes, or all together along a valley. Averaging the genes on which parents agree nears the front
without leaving one's place on it. A lone mutation leaves local fronts.
"""

import numpy as np

from fastga.ga.codes import CROSSING
from fastga.jit import inline, kernel
from fastga.jit.random import below, draw, unit
from fastga.ops.gene_rows import clip
from fastga.ops.permutation_rows import copy_row
from fastga.ops.selection_rules import first_above

BINARY, SPARSE, DENSE, AVERAGE, LONE = range(5)
KIND, SITE, SCALE, REACH, STEP, PARENTS, GENES = 0, 1, 2, 3, 4, 5, 16  # a child's draws
MOST_SPARSE = 0.3  # the share of the genes that a sparse mutation may move


@inline
def _parent(costs: np.ndarray, stream: np.uint64, turn: int) -> int:
    """The winner of a tournament of two."""
    bits = draw(stream, PARENTS + turn)
    a, b = below(bits, len(costs)), below(bits << np.uint64(32), len(costs))
    return a if costs[a] < costs[b] else b


@inline
def _binary(
    a: np.ndarray, b: np.ndarray, stream: np.uint64, spreads: np.ndarray, child: np.ndarray
) -> None:
    """Simulated binary crossover (Deb and Agrawal 1995). There are 2^k `spreads`."""
    for word in range((len(a) + 3) // 4):
        bits = draw(stream, GENES + word)
        for i in range(4 * word, min(4 * word + 4, len(a))):
            child[i] = a[i] + (b[i] - a[i]) * spreads[bits & np.uint64(len(spreads) - 1)]
            bits >>= np.uint64(16)


@inline
def _mutation(kind: int, stream: np.uint64) -> float:
    """The move of one gene, as a share of its range."""
    step, reach = 2 * unit(draw(stream, STEP)) - 1, unit(draw(stream, REACH))
    if kind == LONE:  # at any scale from the whole range to a hundredth of it
        return step * min(1.0, 4 * 400.0**-reach)
    # Polynomial mutation, with index 15.
    return np.copysign(1 - np.sqrt(np.sqrt(np.sqrt(np.sqrt(abs(step))))), step)  # type: ignore[no-any-return]


@kernel
def breed(
    parents: np.ndarray,
    costs: np.ndarray,
    bounds: np.ndarray,
    shares: np.ndarray,
    spreads: np.ndarray,
    child: np.ndarray,
    children: np.ndarray,
    key: int,
) -> None:
    """`shares` has the operators' cumulative chances, and `child` is working space."""
    size, n = parents.shape
    low, high = bounds[0], bounds[1]
    for row in range(size):
        stream = draw(draw(key, CROSSING), row)
        kind, scale = first_above(shares, unit(draw(stream, KIND))), unit(draw(stream, SCALE))
        x, a = parents[_parent(costs, stream, 0)], parents[_parent(costs, stream, 1)]
        b, c = parents[_parent(costs, stream, 2)], parents[_parent(costs, stream, 3)]
        if kind == BINARY:
            _binary(x, a, stream, spreads, child)
        elif kind == DENSE:
            for i in range(n):
                child[i] = x[i] + (0.1 + 0.7 * scale) * (a[i] - b[i])
        elif kind == AVERAGE:
            d = parents[_parent(costs, stream, 4)]
            for i in range(n):
                agreed = abs(a[i] - b[i]) + abs(b[i] - c[i]) < 0.8 * scale * (high[i] - low[i])
                child[i] = (x[i] + a[i] + d[i]) / 3 + 0.5 * (b[i] - c[i]) if agreed else x[i]
        else:
            copy_row(x, child)
        if kind == SPARSE:
            for turn in range(1 + int(MOST_SPARSE * n * unit(draw(stream, REACH)))):
                i = below(draw(stream, GENES + turn), n)
                child[i] = a[i] + (0.3 if scale < 0.6 else 1.0) * (b[i] - c[i])
        elif kind == LONE or (kind == BINARY and scale < 0.7):
            site = below(draw(stream, SITE), n)
            move = _mutation(kind, stream) * (high[site] - low[site])
            child[site] += move + 0.5 * np.sign(move) * isinstance(x[0], np.int64)
        for i in range(n):
            gene = np.rint(child[i]) if isinstance(x[0], np.int64) else child[i]
            children[row, i] = clip(gene, low[i], high[i])
