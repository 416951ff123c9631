"""Gaps in a matrix; and zeros, or another filler, that may stand for costs not given."""

import numpy as np

from fastga.checks import choice
from fastga.limits import MAX_EXACT
from fastga.problem.survey import Survey

MEANINGS = ("free", "mirror", "forbidden")
_SAMPLE = 64  # cities whose rows are examined
# A filled triangle has a zero in every pair. A zero row and a zero column, which turn a tour into
# a path, put one in at most 5 pairs of 6 when there are four cities or more.
_DOUBTFUL_SHARE = 0.85


def resolve_gaps(costs: np.ndarray, facts: Survey, meaning: str | None) -> np.ndarray:
    """The matrix with no road for each NaN, or with the cost of the reverse if it is mirrored."""
    if not facts.missing:
        return costs
    gaps = np.isnan(costs)
    np.fill_diagonal(gaps, True)
    if meaning is None and len(costs) > 2:
        lower = np.tri(len(costs), dtype=bool)
        if gaps[lower].all() != gaps.T[lower].all():
            raise one_way_question()
    filled = np.where(gaps, costs.T if meaning == "mirror" else np.inf, costs)
    filled[np.isnan(filled)] = np.inf
    np.fill_diagonal(filled, 0)
    return filled


def one_way_question() -> ValueError:
    return ValueError(
        "this matrix has costs in one triangle only: say what that means with zeros= in Problem "
        "or read (--zeros): 'mirror' if each distance is given once; 'free' if the roads are "
        "one-way"
    )


def resolve_zeros(costs: np.ndarray, facts: Survey, meaning: str | None) -> np.ndarray:
    """The matrix with `meaning` applied to its filler. With no meaning, a filler is an error."""
    if meaning is not None and choice("zeros", meaning, MEANINGS) == "free":
        return costs
    step = 1 + len(costs) // _SAMPLE
    filler: float | None = None
    if _minus_one_is_a_mark(costs, facts):
        filler = -1
    elif _zeros_are_doubtful(costs, step):
        filler = 0
    elif meaning != "forbidden":
        filler = _triangle_filler(costs[::step, ::step])
    if meaning is None:
        if filler is None:
            return costs
        no_road = f"'forbidden' if {filler:g} is no road; " * (filler in (0, -1))
        raise ValueError(
            f"a cost of {filler:g} in this matrix could stand for one that was not given: say "
            f"what {filler:g} means with zeros= in Problem or read (--zeros): 'mirror' if each "
            f"distance is given once, as in a triangle; {no_road}'free' if it is a cost"
        )
    if meaning == "mirror":
        costs = np.where(costs == (filler or 0), costs.T, costs)
        if filler != -1 or not ((costs == -1) & ~np.eye(len(costs), dtype=bool)).any():
            return costs  # else some roads are missing both ways
    if costs.dtype.kind in "iu" and max(facts.highest, -facts.lowest) >= MAX_EXACT:
        raise ValueError("forbidding edges would round costs of 2**53 or more; scale them down")
    return np.where(costs == (filler or 0), np.inf, costs)


def _minus_one_is_a_mark(costs: np.ndarray, facts: Survey) -> bool:
    """Whether -1 is the only negative cost, and not simply the low end of a range of costs."""
    if len(costs) < 3 or facts.lowest != -1 or facts.highest <= 0:
        return False
    others = costs[~np.eye(len(costs), dtype=bool)]
    marks = np.count_nonzero(others == -1)
    # Among small whole numbers, a few costs of -1 are no surprise.
    striking = not facts.integral or facts.highest >= 100 or 3 * marks > len(others)
    return bool(striking and marks == (others < 0).sum() and marks > 2 * (others == 0).sum())


def _zeros_are_doubtful(costs: np.ndarray, step: int) -> bool:
    """Whether nearly all pairs have a zero one way, or zero is by far the commonest cost.

    Cities at one place are rightly 0 apart. Their rows have the same zeros, so they count as one.
    """
    sample = costs[::step, ::step]
    if np.count_nonzero(sample == 0) <= np.count_nonzero(sample.diagonal() == 0):
        return False
    free = costs[::step] == 0
    np.fill_diagonal(free[:, ::step], True)
    distinct = list({row.tobytes(): city for city, row in enumerate(free)}.values())
    sample, size = sample[np.ix_(distinct, distinct)], len(distinct)
    pairs = ~np.eye(size, dtype=bool)
    zero = sample == 0
    if size > 2 and (zero | zero.T)[pairs].mean() >= _DOUBTFUL_SHARE:
        return True
    # Missing roads are 0 both ways. A dummy node, which is 0 from every city, is not one of them.
    real = ~free[distinct].all(axis=1)
    pairs &= real & real[:, None]
    missing = np.count_nonzero(zero & zero.T & pairs)
    commonest = np.unique(sample[pairs & ~zero], return_counts=True)[1].max(initial=0)
    return bool(missing > max(2 * commonest, pairs.sum() / 10))


def _triangle_filler(costs: np.ndarray) -> float | None:
    """The one finite value in a triangle, if the costs in the other one differ among themselves."""
    if len(costs) < 4 or (costs[0, 1] != costs[0, 2] and costs[1, 0] != costs[2, 0]):
        return None
    lower = np.tri(len(costs), k=-1, dtype=bool)
    one, other = sorted((np.unique(half[lower]) for half in (costs, costs.T)), key=len)
    return one[0].item() if len(one) == 1 and len(other) > 2 and np.isfinite(one[0]) else None
