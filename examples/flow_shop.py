"""The order of jobs that gets all of them through a line of machines soonest."""

import numba
import numpy as np

import fastga


@numba.njit
def makespan(order, times):
    ends = np.zeros(times.shape[1])
    for job in order:
        end = 0.0
        for machine in range(len(ends)):
            ends[machine] = end = max(end, ends[machine]) + times[job, machine]
    return ends[-1]


times = np.random.default_rng(0).integers(1, 100, (20, 5))
found = fastga.minimize(makespan, fastga.Permutation(len(times)), args=(times,), seed=1)
print(found)
