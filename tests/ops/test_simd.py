"""The vector form of four legs, and the scalar form that replaces it if llvmlite changes."""

import numpy as np
import pytest
from numba import njit

from fastga.jit import simd


@pytest.mark.parametrize("broken", [False, True])
def test_four_legs_with_and_without_vectors(monkeypatch, broken):
    points, cities = np.random.default_rng(0).random((9, 2)), np.int32([4, 0, 8, 2, 7])
    if broken:
        monkeypatch.delattr("llvmlite.ir.IRBuilder.shuffle_vector")
        points.flags.writeable = False  # a type for which Numba has not yet chosen a form
    legs = njit(lambda points, cities: simd.four_legs(points, cities))
    expected = np.sqrt(np.square(np.diff(points[cities], axis=0)).sum(axis=1))
    assert list(legs(points, tuple(cities))) == expected.tolist()
    assert ("shufflevector" in "".join(legs.inspect_llvm().values())) != broken
