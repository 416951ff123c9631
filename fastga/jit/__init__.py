"""The only place with Numba options: decorators, the cache, threads and random streams."""

from fastga.jit.decorators import allocating_kernel, helper, inline, kernel, parallel_kernel

__all__ = ["allocating_kernel", "helper", "inline", "kernel", "parallel_kernel"]
