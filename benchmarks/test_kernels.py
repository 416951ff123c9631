"""The population kernels and their NumPy reference under pytest-benchmark.

pytest benchmarks/test_kernels.py
"""

import numpy as np
import pytest

from benchmarks.kernels import CITIES, KERNELS, call
from fastga import ops, reference


@pytest.mark.benchmark(max_time=0.3, min_rounds=3)
@pytest.mark.parametrize("library", [ops, reference], ids=["numba", "numpy"])
@pytest.mark.parametrize("cities", CITIES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_kernel(benchmark, kernel, cities, library):
    benchmark.group = f"{kernel}, {cities:,} cities"
    compiled = call(ops, kernel, cities)()  # also keeps compilation off the clock
    assert np.array_equal(benchmark(call(library, kernel, cities)), compiled)
