"""Ranks and crowding among points with several objectives, all of which are minimised."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.jitable import jitable
from fastga.ops.arguments.selection import as_objectives, as_ranks
from fastga.ops.crowding import crowding_distances
from fastga.ops.dominance import front_ranks, sorted_orders


@jitable
def nondominated_sort(objectives: ArrayLike) -> np.ndarray:
    """The front of each row: 0 if no row dominates it, 1 if only those of front 0 do, and so on.

    >>> nondominated_sort([[1, 4], [2, 2], [3, 3], [2, 2], [4, 4]]).tolist()
    [0, 0, 1, 0, 2]
    """
    values = as_objectives(objectives)
    return front_ranks(values, sorted_orders(values, 1)[0], False)


@jitable
def crowding_distance(objectives: ArrayLike, ranks: ArrayLike) -> np.ndarray:
    """For each row, the sum over the objectives of the gap between its neighbours in its front.

    Each gap is a share of the front's range. The ends of a front have an infinite distance.

    >>> crowding_distance([[0, 4], [1, 2], [4, 0], [5, 5]], [0, 0, 0, 1]).tolist()
    [inf, 2.0, inf, inf]
    """
    values = as_objectives(objectives)
    size, orders = values.shape[1], sorted_orders(values, len(values))
    return crowding_distances(values, orders, as_ranks(ranks, size), size)
