"""The ways to call a user's functions on a population."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

from fastga import checks
from fastga.ga.fitness.compiled import CompiledLoop
from fastga.ga.fitness.interpreted import decoder, in_batches, on_executor, one_by_one
from fastga.ga.fitness.objective import Evaluate, Objective, tabulate
from fastga.ga.spaces import Space
from fastga.run import Monitor

__all__ = ["Objective", "evaluator"]


def evaluator(
    functions: Sequence[Objective],
    space: Space,
    monitor: Monitor,
    executor: Executor | None = None,
    kernels: bool = True,
) -> Evaluate:
    """Choose how to call the objective, which comes first, and the constraints."""
    checks.executor(executor)
    if executor is not None:
        return on_executor(functions, space, monitor, executor)
    if functions[0].vectorized:
        return lambda genomes: (tabulate(functions, space, genomes), len(genomes))
    if kernels and all(function.compiled for function in functions):
        loops = [CompiledLoop(function, space, monitor.threads) for function in functions]
        return in_batches(
            lambda genomes: [loop(genomes) for loop in loops], monitor, monitor.threads
        )
    if len(functions) > 1 or functions[0].several:
        return in_batches(partial(tabulate, functions, space), monitor, 1)
    return one_by_one(functions[0], decoder(functions[0], space, kernels), monitor)
