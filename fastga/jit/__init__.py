"""The only place with Numba's options and internals: decorators, cache, threads, random streams."""

from fastga.jit.decorators import allocating_kernel, calling_kernel, helper, inline, kernel

__all__ = ["allocating_kernel", "calling_kernel", "helper", "inline", "kernel"]
