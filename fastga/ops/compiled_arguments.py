"""Let a user's `@njit` code call the public operators."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def jitable(function: F) -> F:
    """Plain Python when called from Python, and compiled when called from compiled code."""
    return cast(F, register_jitable(function))
