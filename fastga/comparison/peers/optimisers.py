"""Other optimisers of real variables.

Each takes the bounds, and a function whose values must be at most 0 or else None. It returns
`minimise(func, seed)`, which is timed, once it has made its imports. `func` keeps the best point.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastga.comparison.peers.protocol import Peer

type Limits = Callable[[np.ndarray], np.ndarray] | None
type Minimise = Callable[[Any, int], object]


class Spent(BaseException):
    """The budget is used up. It is no Exception, which an optimiser might catch."""


def _differential_evolution(bounds: np.ndarray, limits: Limits) -> Minimise:
    from scipy.optimize import NonlinearConstraint, differential_evolution

    run: Any = differential_evolution
    if limits is None:
        return lambda func, seed: run(func, bounds, rng=seed)
    constraint = NonlinearConstraint(limits, -np.inf, 0)
    return lambda func, seed: run(func, bounds, constraints=constraint, polish=False, rng=seed)


def _dual_annealing(bounds: np.ndarray, limits: Limits) -> Minimise:
    from scipy.optimize import dual_annealing

    _refuse(limits)
    run: Any = dual_annealing
    return lambda func, seed: run(func, bounds, rng=seed)


def _cma(bounds: np.ndarray, limits: Limits) -> Minimise:
    """With restarts that double the population (Auger and Hansen 2005), in the unit cube."""
    import cma

    _refuse(limits)
    low, high = bounds.T

    def minimise(func: Any, seed: int) -> None:
        rng = np.random.default_rng(seed)
        options = {"bounds": [0, 1], "verbose": -9, "verb_log": 0, "seed": np.nan}
        options["randn"] = lambda *shape: rng.standard_normal(shape)  # not NumPy's global state
        cma.fmin2(
            lambda x: func((low + x * (high - low)).clip(low, high)),
            lambda: rng.random(len(low)),
            0.2,
            options,
            restarts=9 if func.limited else 0,
        )

    return minimise


def _refuse(limits: Limits) -> None:
    if limits is not None:
        raise ValueError("this solver takes no constraints")


PEERS = {
    "scipy-de": Peer("scipy", _differential_evolution, "scipy"),
    "scipy-annealing": Peer("scipy", _dual_annealing, "scipy"),
    "cma": Peer("cma", _cma, "cma"),
}
