"""The ways to call a user's function on a population."""

from concurrent.futures import Executor

from fastga import checks
from fastga.ga.fitness.compiled import in_compiled_loop
from fastga.ga.fitness.interpreted import all_at_once, decoder, on_executor, one_by_one
from fastga.ga.fitness.objective import Objective
from fastga.ga.loop import Evaluate
from fastga.ga.scheme import Scheme
from fastga.jit.internals import is_nopython
from fastga.run import Monitor

__all__ = ["Objective", "evaluator"]


def evaluator(
    objective: Objective, scheme: Scheme, monitor: Monitor, executor: Executor | None = None
) -> Evaluate:
    """Choose how to call the function. The NumPy back end uses no kernel."""
    checks.executor(executor)
    compiled = scheme.backend == "numba"
    decode = decoder(scheme.space, compiled)
    if executor is not None:
        return on_executor(objective, decode, monitor, executor)
    if objective.vectorized:
        return all_at_once(objective, decode, monitor)
    if compiled and is_nopython(objective.func):
        return in_compiled_loop(objective, scheme.space, monitor)
    return one_by_one(objective, decode, monitor)
