"""Normal and Cauchy deviates from a counter-based stream."""

import numpy as np

from fastga.jit import inline
from fastga.jit.random import draw


@inline
def _in_disc(stream: np.uint64) -> tuple[float, float]:
    """A uniform point of the unit disc. Neither coordinate is 0."""
    attempt = 0
    while True:
        bits = draw(stream, attempt)
        u = (np.int64(bits >> np.uint64(32)) + 0.5) * 2.0**-31 - 1
        v = (np.int64(bits & np.uint64(0xFFFFFFFF)) + 0.5) * 2.0**-31 - 1
        if u * u + v * v < 1:
            return u, v
        attempt += 1


@inline
def normal_pair(stream: np.uint64) -> tuple[float, float]:
    """Two independent standard normals, by Marsaglia's polar method."""
    u, v = _in_disc(stream)
    square = u * u + v * v
    scale = np.sqrt(-2 * np.log(square) / square)
    return u * scale, v * scale


@inline
def cauchy(stream: np.uint64) -> float:
    u, v = _in_disc(stream)
    return u / v
