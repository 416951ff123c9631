"""Run `nogil` kernels side by side on plain threads, which are safe to fork from and to nest."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self


def available_cores() -> int:
    """The number of cores that this process may run on, or its CPU quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(min(cores or 1, cpu_quota()))


@cache
def cpu_quota(root: str = "/") -> float:
    """The least quota of this process's cgroup and its ancestors, in cores rounded up; or inf."""
    quotas, listing = [math.inf], Path(root, "proc/self/cgroup")
    lines = listing.read_text("latin-1").splitlines() if os.access(listing, os.R_OK) else []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Version 1 names its controllers. A container may have its own group mounted as the top.
        top = Path(root, "sys/fs/cgroup", "cpu" if controllers else "")
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        for folder in (own := Path(group.lstrip("/")), *own.parents):
            with suppress(OSError, ValueError):  # no quota is "max", -1 or no file
                text = " ".join((top / folder / file).read_text() for file in files)
                quota, period = map(int, text.split())
                quotas += [math.ceil(quota / period)] if quota > 0 else []
    return min(quotas)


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
