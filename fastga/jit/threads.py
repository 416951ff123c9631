"""Run `nogil` kernels side by side on plain threads, which are safe to fork from and to nest."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self

from fastga.limits import cpu_quota


def available_cores() -> int:
    """The number of cores that this process may run on, or its CPU quota if that is less."""
    return int(min(os.process_cpu_count() or 1, cpu_quota()))


class Team:
    """The calling thread and `size - 1` others, which start when first needed."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool = ThreadPoolExecutor(size - 1, "fastga") if size > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown()

    def share(self, work: Callable[[int, int], object], jobs: int) -> None:
        """Call `work(job, member)` for each job in 0..jobs-1, on whichever member is free."""
        queue = iter(range(jobs))

        def drain(member: int) -> None:
            try:
                for job in queue:
                    work(job, member)
            finally:
                for _ in queue:  # after an error, the others start nothing new
                    pass

        pool = self._pool
        others = [pool.submit(drain, m) for m in range(1, min(self.size, jobs))] if pool else []
        try:
            drain(0)
        finally:
            wait(others)
        for other in others:
            other.result()

    def share_range(
        self,
        work: Callable[[int, int, int], object],
        count: int,
        chunk: int,
        stopped: Callable[[], bool],
    ) -> None:
        """Call `work(first, end, member)` on chunks of 0..count-1, until `stopped()`."""

        def one_chunk(job: int, member: int) -> None:
            if not stopped():
                work(job * chunk, min((job + 1) * chunk, count), member)

        self.share(one_chunk, -(-count // chunk))
