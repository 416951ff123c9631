"""Marks on up to 64 candidates, as the bits of one word.

A list of those that pass a test would be written at an address that depends on the test, and the
processor would hold back later reads until it knew that address.
"""

import numpy as np

from fastga.jit import inline

NO_MARKS, _ONE = np.uint64(0), np.uint64(1)


@inline
def marked(marks: np.uint64, passed: bool) -> np.uint64:
    """With one more candidate."""
    return marks << _ONE | np.uint64(passed)


@inline
def first_marked(marks: np.uint64, count: int) -> tuple[np.uint32, np.uint64]:
    """The first that passed, of `count` candidates, and the marks of the others."""
    rest, bits = marks, NO_MARKS
    while rest:  # compiles to one instruction
        rest, bits = rest >> _ONE, bits + _ONE
    return np.uint32(np.uint64(count) - bits), marks ^ _ONE << bits - _ONE
