"""The array types of the engine, and three small routines on them.

Node numbers are stored unsigned, which spares each look-up Numba's test for a negative index.
Never do arithmetic on them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastga.jit import helper, inline
from fastga.jit.random import below, draw

type Nodes = NDArray[np.uint32]
type Ints = Any  # int32 arrays; in a kernel, their elements are plain ints
type Longs = Any  # int64
type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Node = Any  # an element of Nodes, or a loop index
type Key = Any  # names a random stream

NONE = 2**32 - 1  # no node


@helper
def sort(values: Ints, count: int) -> None:
    """Shell-sort the first `count` values. Most calls have only a handful."""
    gap = 1
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(gap, count):
            value, j = values[i], i
            while j >= gap and values[j - gap] > value:
                values[j] = values[j - gap]
                j -= gap
            values[j] = value
        gap //= 3


@inline
def insert(nodes: Nodes, prices: NDArray[Any], size: int, node: Node, price: float) -> None:
    """Put a node among the first `size` of a list sorted by price, in place of the last of them."""
    i = size - 1
    while i > 0 and prices[i - 1] > price:
        nodes[i], prices[i] = nodes[i - 1], prices[i - 1]
        i -= 1
    nodes[i], prices[i] = node, price


@helper
def shuffled_range(out: Nodes, count: int, key: Key) -> None:
    """Fill `out` with 0..count-1 in a random order."""
    for i in range(count):
        j = below(draw(key, i), i + 1)
        out[i] = out[j]
        out[j] = i
