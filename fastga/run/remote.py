"""Hand jobs to a `concurrent.futures.Executor` and stay responsive meanwhile."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from typing import Any

POLL_SECONDS = 0.02


def run_remotely(
    executor: Executor,
    function: Callable[..., Any],
    jobs: Sequence[tuple[Any, ...]],
    stopped: Callable[[], bool],
) -> Iterator[tuple[int, Any]]:
    """Yield (index, function(*job)) as jobs finish. On a stop or an error, cancel the rest."""
    pending = {executor.submit(function, *job): i for i, job in enumerate(jobs)}
    try:
        while pending and not stopped():
            for future in wait(pending, POLL_SECONDS, FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
    finally:
        for future in pending:
            future.cancel()
