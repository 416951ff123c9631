"""Hand jobs to a `concurrent.futures.Executor` and stay responsive meanwhile."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue
from typing import Any

POLL_SECONDS = 0.02


class _Job:
    """A call that Dask does not inspect.

    Given a function and arguments, it would search them for tasks of its own, hash them, and run
    equal calls only once, which is wrong for a noisy function.
    """

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.function, self.args = function, args
        self.__name__ = getattr(function, "__name__", "job")  # for Dask's dashboard
        self._token = uuid.uuid4().hex

    def __call__(self) -> Any:
        return self.function(*self.args)

    def __dask_tokenize__(self) -> str:
        return self._token


def run_remotely(
    executor: Executor,
    function: Callable[..., Any],
    jobs: Sequence[tuple[Any, ...]],
    stopped: Callable[[], bool],
    keep_going: bool = False,
) -> Iterator[tuple[int, Any]]:
    """Yield (index, function(*job)) as jobs finish. On a stop or an error, cancel the rest.

    With `keep_going`, a job that fails, or cannot be sent, yields its exception instead.
    """
    pending: dict[Future[Any], int] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    sent = 0
    try:
        while (pending or sent < len(jobs)) and not (finished.empty() and stopped()):
            if sent < len(jobs) and finished.empty():
                try:
                    future = executor.submit(_Job(function, jobs[sent]))
                except Exception as error:  # as when an earlier job has broken the pool
                    future = Future()
                    future.set_exception(error)
                pending[future], sent = sent, sent + 1
                future.add_done_callback(finished.put)
                continue
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            try:
                answer = future.result()
            except Exception as error:
                if not keep_going:
                    raise
                answer = error
            yield pending.pop(future), answer
    finally:
        for future in pending:
            future.cancel()
