"""Chains of fixed edges, against the chains that the edges were cut from."""

import itertools

import numpy as np
import pytest

from fastga.problem.chains import trace_chains


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("seed", range(20))
def test_paths_then_cycles_then_lone_cities(symmetric, seed):
    rng = np.random.default_rng(seed)
    cuts = np.sort(rng.choice(range(1, 30), 9, replace=False))
    paths, cycles, lone, edges = [], [], [], []
    for run in map(list, np.split(rng.permutation(30), cuts)):
        edges += itertools.pairwise(run)
        if len(run) == 1:
            lone.append(run)
        elif len(run) > 2 and rng.integers(2):
            edges.append((run[-1], run[0]))
            cycles.append(sorted(run))
        else:
            paths.append(min(run, run[::-1]) if symmetric else run)
    given = rng.permutation(np.array(edges + edges[:3], np.int32))
    chains = trace_chains(rng.permuted(given, axis=1) if symmetric else given, 30, symmetric)

    found = [chains.cities[chains.span(city)].tolist() for city in chains.cities[chains.opens[:-1]]]
    rings = found[len(paths) : len(paths) + len(cycles)]
    assert found == sorted(paths) + rings + sorted(lone)
    assert list(map(sorted, rings)) == sorted(cycles)
    for ring in rings:
        for edge in itertools.pairwise(ring + ring[:1]):
            assert edge in edges or (symmetric and edge[::-1] in edges)
    assert (chains.on_paths, chains.joined) == (sum(map(len, paths)), 30 - len(lone))
