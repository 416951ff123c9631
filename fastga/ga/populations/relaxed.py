"""A mutation for floating-point genes that stand for whole numbers, choices or orders.

Differences between parents cannot bring back a value that the whole population has lost.
"""

from functools import partial

import numpy as np

from fastga.ga.codes import REDRAWING
from fastga.ga.populations.base import Step
from fastga.ga.spaces import REAL, WHOLE, Space
from fastga.jit import kernel
from fastga.jit.random import below, draw, unit
from fastga.ops.gene_rows import clip

RATE = 0.15  # the share of children with such a mutation; more slows the real variables down


def redrawing(space: Space, children: np.ndarray) -> list[Step]:
    """The step that a space needs, if any."""
    sites = np.flatnonzero(space.kinds != REAL)
    return [partial(_redraw, sites, space.kinds, space.limits, RATE, children)] * bool(len(sites))


@kernel
def _redraw(
    sites: np.ndarray,
    kinds: np.ndarray,
    bounds: np.ndarray,
    rate: float,
    children: np.ndarray,
    key: int,
) -> None:
    """Move one whole number by 1, or draw one unordered gene afresh."""
    for row in range(len(children)):
        stream = draw(draw(key, REDRAWING), row)
        if unit(draw(stream, 0)) < rate:
            site, share = sites[below(draw(stream, 1), len(sites))], unit(draw(stream, 2))
            low, high, gene = bounds[0, site], bounds[1, site], children[row, site]
            if kinds[site] == WHOLE:
                gene += 1.0 if gene - 1 < low or (share < 0.5 and gene + 1 <= high) else -1.0
            else:
                gene = low + share * (high - low)
            children[row, site] = clip(gene, low, high)
