"""The state of one run of local search."""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline

# The entries of `Walk.state`. The first pair is the walker's, and the second the run's best.
VIOLATION, COST, BEST_VIOLATION, BEST_COST, TEMPERATURE, PENALTY, MILD, KEY = range(8)
AGE, IDLE, LENGTH, SPENT, DUE = range(8, 13)  # numbers of generations


class Walk(NamedTuple):
    """All that a run has learnt, which a checkpoint holds."""

    state: np.ndarray
    genomes: np.ndarray
    """The walker, and the best of this run."""
    record: np.ndarray
    """The gains and the tries of each kind of move."""
    shares: np.ndarray
    """Their cumulative chances."""
    promise: np.ndarray
    """How well the latest tries of each part of a move went, from 0 to 1."""
    carried: np.ndarray
    """Moves that improved on the last walker but were not taken. A kind of -1 ends them."""
    rises: np.ndarray
    """The latest changes for the worse. The length is a power of 2."""


@inline
def count_carried(carried: np.ndarray) -> int:
    count = 0
    while count < len(carried) and carried[count, 0] >= 0:
        count += 1
    return count
