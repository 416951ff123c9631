"""Zeros in a matrix, or another filler, which may stand for costs that were not given."""

import numpy as np

from fastga.checks import choice
from fastga.limits import MAX_EXACT

MEANINGS = ("free", "mirror", "forbidden")
_SAMPLE = 64  # cities whose rows are examined
# A filled triangle has a zero in every pair. A zero row and a zero column, which turn a tour into
# a path, put one in at most 5 pairs of 6 when there are four cities or more.
_DOUBTFUL_SHARE = 0.85


def resolve_zeros(costs: np.ndarray, meaning: str | None) -> np.ndarray:
    """The matrix with `meaning` applied to its filler. With no meaning, a filler is an error."""
    if meaning is not None and choice("zeros", meaning, MEANINGS) == "free":
        return costs
    step = 1 + len(costs) // _SAMPLE
    filler: float | None
    filler = next((value for value in (0, -1) if _fills_most_pairs(costs, value, step)), None)
    if filler is None and meaning != "forbidden":
        filler = _triangle_filler(costs[::step, ::step])
    if meaning is None:
        if filler is None:
            return costs
        no_road = f"'forbidden' if {filler:g} is no road; " * (filler in (0, -1))
        raise ValueError(
            f"nearly every pair of cities has a cost of {filler:g} in one direction or both: say "
            f"what {filler:g} means with zeros= in Problem or read (--zeros): 'mirror' if each "
            f"distance is given once, as in a triangle; {no_road}'free' if it is a cost"
        )
    if meaning == "forbidden" and costs.dtype.kind in "iu" and abs(costs).max() > MAX_EXACT:
        raise ValueError("zeros='forbidden' would round costs above 2**53; scale them down")
    return np.where(costs == (filler or 0), costs.T if meaning == "mirror" else np.inf, costs)


def _triangle_filler(costs: np.ndarray) -> float | None:
    """The one finite value in a triangle, if the costs in the other one differ among themselves."""
    if len(costs) < 4 or (costs[0, 1] != costs[0, 2] and costs[1, 0] != costs[2, 0]):
        return None
    lower = np.tri(len(costs), k=-1, dtype=bool)
    one, other = sorted((np.unique(half[lower]) for half in (costs, costs.T)), key=len)
    return one[0].item() if len(one) == 1 and len(other) > 2 and np.isfinite(one[0]) else None


def _fills_most_pairs(costs: np.ndarray, filler: int, step: int) -> bool:
    """Whether nearly all pairs have `filler` one way or both, in any order of the rows.

    Cities at one place are rightly 0 apart. Their rows have the same zeros, so they count as one.
    """
    found = costs[::step, ::step] == filler
    if 2 * np.count_nonzero(found) < _DOUBTFUL_SHARE * len(found) * (len(found) - 1):
        return False
    free = costs[::step] == filler
    np.fill_diagonal(free[:, ::step], True)
    distinct = list({row.tobytes(): city for city, row in enumerate(free)}.values())
    pairs, size = free[:, ::step][np.ix_(distinct, distinct)], len(distinct)
    return size > 2 and (pairs | pairs.T).sum() - size >= _DOUBTFUL_SHARE * size * (size - 1)
