"""Zeros in a matrix, which may be free legs or stand for costs that were not given."""

import numpy as np

from fastga.checks import choice

MEANINGS = ("free", "mirror", "forbidden")
_SAMPLE = 64  # cities whose rows are examined
# A filled triangle has a zero in every pair. A zero row and a zero column, which turn a tour into
# a path, put one in at most 5 pairs of 6 when there are four cities or more.
_DOUBTFUL_SHARE = 0.85


def resolve_zeros(costs: np.ndarray, meaning: str | None) -> np.ndarray:
    """The matrix with `meaning` applied to its zeros; if there is none, an error where in doubt."""
    if meaning is None:
        if _zeros_are_doubtful(costs):
            raise ValueError(
                "nearly every pair of cities has a cost of 0 in one direction or both: say what 0 "
                "means with zeros= in Problem or read (--zeros): 'mirror' if each distance is "
                "given once, as in a triangle; 'forbidden' if 0 is no road; 'free' if it is a cost"
            )
        return costs
    if choice("zeros", meaning, MEANINGS) == "free":
        return costs
    return np.where(costs == 0, costs.T if meaning == "mirror" else np.inf, costs)


def _zeros_are_doubtful(costs: np.ndarray) -> bool:
    """Whether nearly all pairs have a zero, in any order of the rows.

    Cities at one place are rightly 0 apart. Their rows have the same zeros, so they count as one.
    """
    step = 1 + len(costs) // _SAMPLE
    sample = costs[::step, ::step]
    zeros, size = sample.size - np.count_nonzero(sample), len(sample)
    if 2 * zeros < _DOUBTFUL_SHARE * size * (size - 1):
        return False
    free = costs[::step] == 0
    np.fill_diagonal(free[:, ::step], True)
    distinct = list({row.tobytes(): city for city, row in enumerate(free)}.values())
    pairs, size = free[:, ::step][np.ix_(distinct, distinct)], len(distinct)
    return size > 2 and (pairs | pairs.T).sum() - size >= _DOUBTFUL_SHARE * size * (size - 1)
