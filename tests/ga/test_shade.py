"""SHADE against its paper (Tanabe and Fukunaga 2013)."""

import itertools

import numpy as np
import pytest
from scipy import stats

import fastga
from fastga import Integer, Real
from fastga.ga.populations.shade.population import ShadePopulation

N = 33  # too many variables for principal axes, so this is the paper's crossover
BOX = Real([(-100, 100)] * N)


def started(parents, costs, space=BOX):
    population = ShadePopulation(space, len(parents))
    population.children[:], population.child_costs[:] = parents, costs
    population.initialise()
    return population


def breed(population, key):
    """The children, and each one's F, CR and choice of axes."""
    (step,) = population.steps
    step(key)
    return population.children.copy(), *step.args[-2].copy()


def random_start(size, spread=1.0):
    rng = np.random.default_rng(0)
    return started(rng.uniform(-spread, spread, (size, N)), rng.random(size))


def test_f_is_cauchy_and_cr_is_normal_around_the_memory():
    population = random_start(20_000)
    population.memory[:] = 0.3, 0.5
    children, scales, rates, _ = breed(population, 1)
    law = stats.cauchy(0.3, 0.1)
    assert scales.min() > 0 and scales.max() == 1
    assert (scales == 1).mean() == pytest.approx(law.sf(1) / law.sf(0), abs=0.005)
    shares = (law.cdf(scales[scales < 1]) - law.cdf(0)) / (law.cdf(1) - law.cdf(0))
    assert stats.kstest(shares, "uniform").pvalue > 0.01
    assert stats.kstest(rates, stats.norm(0.5, 0.1).cdf).pvalue > 0.01
    crossed = (children != population.parents).sum(axis=1)
    assert np.polyfit(rates, crossed, 1) == pytest.approx([N - 1, 1], abs=0.7)


def test_one_gene_is_crossed_even_at_a_rate_of_zero():
    population = random_start(500)
    population.memory[:, 1] = -1
    assert ((breed(population, 1)[0] != population.parents).sum(axis=1) == 1).all()


def test_each_child_is_current_to_pbest_with_an_archive():
    population, used = random_start(6), set()
    population.pool[6:] = np.random.default_rng(1).uniform(-1, 1, (6, N))
    pool, leaders = population.pool, population.costs.argsort()[:2].tolist()
    for key in range(40):
        children, scales, _, _ = breed(population, key)
        for i, (child, x) in enumerate(zip(children, pool[:6], strict=True)):
            choices = [
                (best, r1, r2)
                for best, r1, r2 in itertools.product(leaders, range(6), range(12))
                if len({i, r1, r2}) == 3
            ]
            best, r1, r2 = np.transpose(choices)
            mutants = x + scales[i] * (pool[best] - x + pool[r1] - pool[r2])
            fits = np.isclose(mutants, child)[:, child != x].all(axis=1)
            assert fits.any()
            used.add(r2[fits.argmax()])
    assert used == set(range(12))


def test_a_gene_that_would_leave_the_box_goes_half_way_to_the_bound():
    inside = random_start(200)
    narrow = started(inside.parents, inside.costs, Real([(-1, 1)] * N))
    free, bounded = breed(inside, 1)[0], breed(narrow, 1)[0]
    assert (free > 1).any() and (free < -1).any()
    expected = np.where(abs(free) > 1, (inside.parents + np.sign(free)) / 2, free)
    np.testing.assert_allclose(bounded, expected)


def test_selection_the_archive_and_the_memory():
    population = random_start(6)
    population.pool[6:], population.costs[:] = 7, [5, 5, 5, 5, 5, np.nan]
    parents, memory = population.parents.copy(), population.memory.copy()
    children, scales, rates, _ = breed(population, 1)
    population.child_costs[:] = [4, 2, 5, 6, np.nan, np.nan]
    population.survive()

    replaced = np.array([True, True, True, False, False, True])[:, None]  # a tie replaces too
    np.testing.assert_array_equal(population.parents, np.where(replaced, children, parents))
    np.testing.assert_array_equal(population.costs, [4, 2, 5, 5, 5, np.nan])
    np.testing.assert_array_equal(population.pool[6:8], parents[:2])
    assert (population.pool[8:] == 7).all()
    w, f = np.array([0.25, 0.75]), scales[:2]
    assert population.memory[0] == pytest.approx([(w @ f**2) / (w @ f), w @ rates[:2]])
    np.testing.assert_array_equal(population.memory[1:], memory[:-1])

    memory = population.memory.copy()
    breed(population, 2)
    population.child_costs[:] = population.costs
    population.survive()
    np.testing.assert_array_equal(population.memory, memory)  # no success, no update


def test_scaling_the_costs_and_moving_the_box_change_nothing():
    def run(scale, shift):
        def func(points):
            return scale * np.square(points - shift - 1).sum(axis=1)

        space = Real([(shift - 5, shift + 5)] * 4)
        return fastga.minimize(func, space, vectorized=True, generations=15, seed=1).population

    np.testing.assert_allclose(run(1e6, 50) - 50, run(1, 0), atol=1e-8)


def test_a_share_of_children_cross_along_the_principal_axes():
    rng, rotation = np.random.default_rng(0), stats.ortho_group.rvs(4, random_state=0)
    points = (rng.normal(size=(2000, 4)) * [1, 2, 4, 8]) @ rotation
    population = started(points, rng.random(2000), Real([(-999, 999)] * 4))
    population.review()
    population.memory[:, 1], population.success[:] = -1, (0.1, 0.3)  # one coordinate is crossed
    children, _, _, rotated = breed(population, 1)
    assert rotated.mean() == pytest.approx(0.75, abs=0.03)
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2]
    moves = (children - points)[rotated == 1] @ axes.T
    assert ((abs(moves) > 1e-9).sum(axis=1) == 1).all()

    population.child_costs[:] = np.where(rotated, 9, -1)  # only the other children succeed
    population.survive()
    assert population.success == pytest.approx([0.19, 0.27])


def test_an_integer_child_is_never_a_copy_of_its_parent():
    population = started(np.tile([0, 3, 9], (99, 1)), 0, Integer([(0, 9)] * 3))
    children = breed(population, 1)[0]
    assert (abs(children - [0, 3, 9]).sum(axis=1) == 1).all()
    assert children.min() == 0 and children.max() == 9
