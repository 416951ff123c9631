"""fastga as a method of SciPy: `scipy.optimize.minimize(fun, x0, method=ga, bounds=...)`."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
lazy from scipy.optimize import OptimizeResult, OptimizeWarning

import fastga
from fastga.ga.optimize import Options
from fastga.run import Status

_OUR_NAMES = {
    "maxiter": "generations",
    **dict.fromkeys(["maxfev", "maxfun"], "evaluations"),
    **dict.fromkeys(["tol", "ftol", "fatol"], "tolerance"),
    "disp": "progress",
    "rng": "seed",
}
_CAPS = {
    "generations": "iterations",
    "evaluations": "function evaluations",
    "time_limit": "seconds",
}


def _result(**fields: Any) -> Any:
    return OptimizeResult(fields)  # type: ignore[call-arg]


def _watcher(callback: Callable[..., Any]) -> Callable[[Status], bool]:
    wants_result = set(inspect.signature(callback).parameters) == {"intermediate_result"}

    def watch(status: Status) -> bool:
        try:
            if status.generation and wants_result:
                callback(intermediate_result=_result(x=status.x, fun=status.best))
            elif status.generation:
                callback(status.x)
        except StopIteration:
            return True
        return False

    return watch


def _translated(options: dict[str, Any]) -> dict[str, Any]:
    """The options of `fastga.minimize`. Others get a warning, as from SciPy's own methods."""
    ours: dict[str, Any] = {"early_stop": True}
    for name, value in options.items():
        our_name = _OUR_NAMES.get(name, name)
        if value is None or (our_name in _CAPS and value == np.inf):
            continue
        if our_name not in (*Options.__annotations__, "vectorized"):
            warnings.warn(f"Unknown solver options: {name}", OptimizeWarning, stacklevel=4)
        elif name != "tol" or our_name not in ours:  # a method's own tolerance overrides `tol`
            ours[our_name] = value
    if isinstance(ours.get("seed"), np.random.Generator):
        ours["seed"] = int(ours["seed"].integers(2**63))
    return ours


def _outcome(found: fastga.OptimizeResult) -> tuple[int, str]:
    """SciPy's status, which is 0 for a success, and its message."""
    reason = str(found.stop_reason)
    if reason == "callback":
        return 99, "`callback` raised `StopIteration`."
    if 0 < found.violation < np.inf:
        return 4, f"No feasible point was found; the least violation is {found.violation:.6g}."
    if not np.isfinite(found.fun):
        return 2, "No finite minimum was found."
    if reason not in _CAPS:
        return 0, f"Stopped: {reason}."
    if found.settled:
        return 0, f"Converged, and restarted until the maximum number of {_CAPS[reason]}."
    return 1, f"Maximum number of {_CAPS[reason]} reached."


def ga(
    fun: Callable[..., Any],
    x0: Any,
    args: tuple[Any, ...] = (),
    *,
    bounds: Any = None,
    constraints: Any = (),
    callback: Callable[..., Any] | None = None,
    jac: object = None,
    hess: object = None,
    hessp: object = None,
    **options: Any,
) -> Any:
    """Search the whole box for the minimum, with `x0` in the first population.

    `options` are those of `fastga.minimize`, or SciPy's names for them. Derivatives are not used.
    """
    if bounds is None:
        raise ValueError("fastga searches a box, so it needs finite bounds for every variable")
    pairs = fastga.Real(bounds).bounds
    if len(pairs) not in (1, len(x0)):
        raise ValueError(f"x0 has {len(x0)} variables, but there are bounds for {len(pairs)}")
    space = fastga.Real(np.broadcast_to(pairs, (len(x0), 2)))
    ours = _translated(options)
    start = np.clip(x0, *space.bounds.T)  # as SciPy's own methods do
    ours.setdefault("initial_population", space.check("x0", start))
    watcher = callback and _watcher(callback)
    found = fastga.minimize(
        fun, space, constraints=constraints, args=args, callback=watcher, **ours
    )
    if found.stop_reason == "interrupted":
        raise KeyboardInterrupt
    status, message = _outcome(found)
    return _result(
        x=found.x,
        fun=found.fun,
        maxcv=found.violation,
        success=status == 0,
        status=status,
        message=message,
        nit=found.nit,
        nfev=found.nfev,
        population=found.population,
        population_energies=found.scores,
    )
