"""Functions that are plain Python to Python, and compiled to a user's `@njit` code.

From Python they accept anything array-like and explain their errors, which a kernel cannot do.
"""

from collections.abc import Callable
from typing import Any, cast

from numba.extending import overload, register_jitable

from fastga.jit.decorators import allocating_kernel
from fastga.jit.internals import link


def jitable[F: Callable[..., Any]](function: F) -> F:
    """An entry point. Compiled callers get a kernel of the same text, which is cached on disk."""
    link(function, allocating_kernel(function), helper=False, error_model="numpy")
    return function


def jitable_step[F: Callable[..., Any]](function: F) -> F:
    """A step that entry points share. Copying it into each spares LLVM a pass over its callees."""
    return cast(F, register_jitable(inline="always")(function))


def jitable_check[F: Callable[..., Any]](function: F) -> F:
    """A check of arguments that runs as it is written, both in Python and compiled."""
    return cast(F, register_jitable(function))


def compiles[F: Callable[..., Any]](function: Callable[..., Any]) -> Callable[[F], F]:
    """Decorate what, given the types of `function`'s arguments, returns its compiled form."""
    return overload(function, strict=False)
