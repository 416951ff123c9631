"""The ways in which fastga compiles a function.

Kernels are called from Python and cached on disk. Helpers are called from compiled code only.
Reference counting is off wherever nothing is allocated: it would cost more than most helpers do.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import is_jitted

from fastga.jit.cache import source
from fastga.jit.internals import enable_cache, link, supported
from fastga.jit.libraries import pipeline

_COMMON = {"error_model": "numpy", **supported(no_cfunc_wrapper=True)}
_NO_ALLOCATION = _COMMON | supported(_nrt=False)


def _entry[F: Callable[..., Any]](function: F, cached: bool = True, **options: Any) -> F:
    dispatcher = numba.njit(nogil=True, **options, **pipeline(helper=False))(function)
    if not is_jitted(dispatcher):  # NUMBA_DISABLE_JIT; random streams overflow on purpose
        return np.errstate(all="ignore")(function)
    if cached and source(function.__module__):  # without source, nothing tells when it is stale
        enable_cache(dispatcher)
    return cast(F, dispatcher)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """An entry point that works in the arrays it is given and returns scalars at most."""
    return _entry(function, **_NO_ALLOCATION)


def allocating_kernel[F: Callable[..., Any]](function: F) -> F:
    """An entry point that may create and return arrays."""
    return _entry(function, **_COMMON)


def calling_kernel[F: Callable[..., Any]](function: F) -> F:
    """An entry point that calls a user's `@njit` function.

    That function inherits the options that it does not set, and keeps them for good. So these are
    Numba's defaults, under which a division by zero raises. It is not cached, since nothing would
    tell when the user's function has changed.
    """
    return _entry(function, cached=False, error_model="python")


def parallel_kernel[F: Callable[..., Any]](function: F) -> F:
    """An entry point with a `prange` loop."""
    return _entry(function, parallel=True, **_COMMON)


def helper[F: Callable[..., Any]](function: F, forceinline: bool = False) -> F:
    """A step of a kernel. It can neither create nor return an array."""
    options = _NO_ALLOCATION | supported(no_cpython_wrapper=True, forceinline=forceinline)
    dispatcher = numba.njit(**options, **pipeline(helper=True))(function)
    link(function, dispatcher, helper=True, **options)
    return function


def inline[F: Callable[..., Any]](function: F) -> F:
    """A helper that is called so often that it is copied into each caller."""
    return helper(function, forceinline=True)
