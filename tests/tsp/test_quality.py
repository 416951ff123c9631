"""How near the optimum seeded runs end. No clock steers them, so each bound is reproducible.

The references are the shortest tours that LKH 3 or a long run found. Each bound lies between what
the search reaches and what it reaches with one of its mechanisms switched off.
"""

import numpy as np
import pytest

import fastga
from benchmarks.tsp.families import instance, village_points


def excess(problem, reference, seeds, **options):
    lengths = [fastga.solve(problem, seed=seed, **options).length for seed in range(seeds)]
    return 100 * (np.mean(lengths) / reference - 1)


def uniform(n):
    return fastga.Problem(np.random.default_rng(n).integers(10**6, size=(n, 2)), metric="EUC_2D")


def matrix(family, n):
    return fastga.Problem(**instance(family, n, 2), zeros="free")


def clusters(n):
    return fastga.Problem(village_points(n, np.random.default_rng(0)), metric="EUC_2D")


CASES = {  # the problem and its reference; seeds, options, and the bound in percent
    "population": (lambda: uniform(1000), 22_912_417, 8, {"population": 30}, 0.05),
    "descent": (lambda: uniform(1000), 22_912_417, 3, {"generations": 0}, 2.0),
    "clusters": (lambda: clusters(2000), 8_382_520, 3, {"generations": 0}, 0.1),
    "tilted": (lambda: matrix("tilted_drill", 200), 20_463_559, 6, {"population": 48}, 0.35),
    "random": (lambda: matrix("random_directed", 300), 1_551_684, 12, {"population": 16}, 0.35),
    "nested": (lambda: matrix("nested_set_ups", 2000), 141_732, 4, {"generations": 0}, 0.75),
    "set-ups": (lambda: matrix("set_ups", 300), 4108, 4, {"population": 16}, 0.015),
}


@pytest.mark.parametrize("case", CASES)
def test_the_excess_stays_within_its_bound(case):
    make, reference, seeds, options, bound = CASES[case]
    assert -0.05 < excess(make(), reference, seeds, **options) < bound


def test_the_reserve_returns_edges_that_the_population_lost(monkeypatch):
    with_reserve = excess(uniform(1000), 22_912_417, 8, population=12)
    monkeypatch.setattr("fastga.tsp.phases.eax.RESERVE_MATES", 0)
    assert with_reserve < excess(uniform(1000), 22_912_417, 8, population=12)


def test_members_with_their_clusters_in_order_give_a_shorter_tour(monkeypatch):
    centres, rng = np.random.default_rng(0).random((60, 2)), np.random.default_rng(1)
    problem = fastga.Problem(centres.repeat(50, axis=0) + rng.normal(0, 0.01, (3000, 2)))
    plain = excess(problem, 1, 4, population=6)
    monkeypatch.setattr("fastga.tsp.budget.GROUPED_POINTS", 1000)
    assert excess(problem, 1, 4, population=6) < plain
