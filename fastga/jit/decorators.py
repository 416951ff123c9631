"""The ways in which fastga compiles a function.

Kernels are called from Python and cached on disk. Helpers are called from compiled code only.
Reference counting is off wherever nothing is allocated: it would cost more than most helpers do.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from fastga.jit.cache import enable_cache

F = TypeVar("F", bound=Callable[..., Any])

_COMMON: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_NO_ALLOCATION: dict[str, Any] = {**_COMMON, "_nrt": False}


def _entry(function: F, **options: Any) -> F:
    dispatcher = numba.njit(nogil=True, **options)(function)
    enable_cache(dispatcher, function.__module__)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """An entry point that works in the arrays it is given and returns scalars at most."""
    return _entry(function, **_NO_ALLOCATION)


def allocating_kernel(function: F) -> F:
    """An entry point that may create and return arrays."""
    return _entry(function, **_COMMON)


def parallel_kernel(function: F) -> F:
    """An entry point with a `prange` loop."""
    return _entry(function, parallel=True, **_COMMON)


def helper(function: F) -> F:
    """A step of a kernel. It can neither create nor return an array."""
    return cast(F, register_jitable(**_NO_ALLOCATION)(function))


def inline(function: F) -> F:
    """A helper so hot that it is copied into each caller."""
    return cast(F, register_jitable(forceinline=True, **_NO_ALLOCATION)(function))
