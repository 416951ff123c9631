"""The ways to call a user's function on a population."""

from concurrent.futures import Executor

from fastga import checks
from fastga.ga.fitness.compiled import in_compiled_loop
from fastga.ga.fitness.interpreted import all_at_once, decoder, on_executor, one_by_one
from fastga.ga.fitness.objective import Objective
from fastga.ga.loop import Evaluate
from fastga.ga.spaces import Space
from fastga.jit.internals import is_nopython
from fastga.run import Monitor

__all__ = ["Objective", "evaluator"]


def evaluator(
    objective: Objective,
    space: Space,
    monitor: Monitor,
    *,
    maximize: bool = False,
    compiled: bool = True,
    executor: Executor | None = None,
) -> Evaluate:
    """Choose how to call the function. Unless `compiled`, no kernel is used."""
    checks.executor(executor)
    sign, decode = -1.0 if maximize else 1.0, decoder(space, compiled)
    if executor is not None:
        return on_executor(objective, decode, sign, monitor, executor)
    if objective.vectorized:
        return all_at_once(objective, decode, sign)
    if compiled and is_nopython(objective.func):
        return in_compiled_loop(objective, space, sign, monitor)
    return one_by_one(objective, decode, sign, monitor)
