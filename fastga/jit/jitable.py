"""Functions that are plain Python to Python, and compiled to a user's `@njit` code.

From Python they accept anything array-like and explain their errors, which a kernel cannot do.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.extending import is_jitted, overload, register_jitable

from fastga.jit.decorators import allocating_kernel

F = TypeVar("F", bound=Callable[..., Any])


def jitable(function: F) -> F:
    """An entry point. Compiled callers get a kernel of the same text, which is cached on disk."""
    compiled = allocating_kernel(function)
    if is_jitted(compiled):  # the type holds the kernel only weakly
        vars(function).update(_numba_type_=types.Dispatcher(compiled), _compiled=compiled)
    return function


def jitable_step(function: F) -> F:
    """A step that entry points share. Copying it into each spares LLVM a pass over its callees."""
    return cast(F, register_jitable(inline="always")(function))


def jitable_check(function: F) -> F:
    """A check of arguments that runs as it is written in both worlds."""
    return cast(F, register_jitable(function))


def compiles(function: Callable[..., Any]) -> Callable[[F], F]:
    """Decorate what, given the types of `function`'s arguments, returns its compiled form."""
    return overload(function, strict=False)
