"""The data of performance profiles and time-to-target plots."""

import numpy as np

from fastga.comparison.gaps import BOUND, Gaps
from fastga.comparison.trials import Trial

MEASURES = ("gap", "seconds")


def performance(gaps: Gaps, by: str) -> dict[str, np.ndarray]:
    """For each solver, how far it is from the best solver on each instance; inf if it failed.

    By "seconds" that is the ratio of Dolan and Moré (2002). A ratio of gaps is undefined once a
    solver finds the optimum, so by "gap" it is the difference.
    """
    means = gaps.means if by == "gap" else gaps.mean_of(lambda trial: max(trial.seconds, 1e-9))
    means = np.where(gaps.failed, np.nan, means)
    best = np.fmin.reduce(means, axis=1, keepdims=True, initial=np.inf)
    behind = means - best if by == "gap" else means / best
    return dict(zip(gaps.solvers, np.where(np.isnan(behind), np.inf, behind).T, strict=True))


def times_to_target(gaps: Gaps, within: float) -> dict[str, np.ndarray]:
    """For each solver, when each run came `within` this gap of the best; inf if it never did.

    These are the time-to-target distributions of Aiex, Resende and Ribeiro (2007).
    """
    best = {name: reference.value for name, reference in gaps.references.items()}
    for name in [name for name, reference in gaps.references.items() if reference.kind == BOUND]:
        # No tour may be near a bound, so the shortest that was found takes its place.
        best[name] = min(t.length for s in gaps.solvers for t in gaps.cells.get((name, s), []))

    def seconds(trial: Trial) -> float:
        slack = within * gaps.unit(trial.instance)
        return trial.seconds_to(best[trial.instance] + (-slack if trial.maximize else slack))

    return {
        solver: np.array([seconds(t) for t in gaps.trials if t.solver == solver] + [np.inf] * lost)
        for solver, lost in zip(gaps.solvers, gaps.failed.sum(axis=0), strict=True)
    }
