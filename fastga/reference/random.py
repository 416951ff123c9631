"""The streams of `fastga.jit.random` in NumPy. Arguments broadcast, and results are arrays."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit.random import GOLDEN


def draw(key: ArrayLike, counter: ArrayLike) -> np.ndarray:
    z = np.asarray(key, np.uint64) + (np.array(counter, np.uint64, ndmin=1) + 1) * GOLDEN
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return z ^ (z >> 31)


def below(bits: np.ndarray, bound: int) -> np.ndarray:
    return ((bits >> 32) * bound >> 32).astype(np.int64)


def unit(bits: np.ndarray) -> np.ndarray:
    return (bits >> 11) * 2.0**-53
