"""CMA-ES against its papers, and the hybrid search that uses it."""

import numpy as np
import pytest
from scipy import stats

import fastga
from fastga import Real
from fastga.ga.populations.cma_es import kernels
from fastga.ga.populations.cma_es.population import CmaPopulation
from tests.ga.test_long_runs import assert_same

N = 8
BOX = Real([(-5, 5)] * N)
PARTLY_FIXED = Real([(2, 2), *[(-5, 5)] * 4, (-1, -1), *[(0, 1e3)] * 4])


def sphere(x):
    return float(np.square(x - 1).sum())


def patchy(x):
    return np.nan if x[2] > 3 else np.inf if x[3] > 4 else round(sphere(x), 3)


def centred(n=N, size=20, sigma=1e-3, low=-1.0):
    """A population at the centre of a box of half-width 1, with steps too short to be folded."""
    population = CmaPopulation(Real([(low, low + 2)] * n), size)
    population.sigma[0] = sigma
    return population


def breed(population, key):
    population.steps[0](key)
    return population.children.copy()


def advance(population, func, keys):
    for key in keys:
        population.child_costs[:] = func(breed(population, key))
        population.survive()
        population.review()
    return population


def full_covariance(population):
    return np.tril(population.covariance) + np.tril(population.covariance, -1).T


def valley(points):
    return np.square(points.cumsum(axis=1) - 0.01).sum(axis=1)


def test_samples_are_mirrored_standard_normals():
    z = breed(centred(n=7, size=60_000), 1) / 1e-3
    np.testing.assert_array_equal(z[::2], -z[1::2])
    z = z[::2]
    assert stats.kstest(z.ravel(), "norm").pvalue > 0.01
    assert abs(stats.kurtosis(z.ravel())) < 0.04 and abs(z).max() > 4
    np.testing.assert_allclose(np.cov(z.T), np.eye(7), atol=0.03)


def test_samples_have_the_learnt_covariance():
    population, root = centred(size=60_000), np.random.default_rng(0).normal(size=(20, N))
    population.covariance[:] = np.tril(root.T @ root)
    population.vectors[kernels.COVARIANCE_PATH] = 1
    assert population.review()
    assert population.sigma * population.vectors[kernels.COVARIANCE_PATH] == pytest.approx(1e-3)
    np.testing.assert_allclose(np.cov(breed(population, 1).T / 1e-3), root.T @ root, atol=0.6)
    assert population.covariance.trace() == pytest.approx(N)  # the scale has moved into sigma
    np.testing.assert_allclose(
        population.factor, np.linalg.cholesky(full_covariance(population)).T, atol=1e-12
    )
    population.covariance[:] = np.tril(np.ones((N, N)))
    assert not population.review()


@pytest.mark.parametrize("long_path", [False, True])
def test_a_generation_follows_the_tutorials_equations(long_path):
    """Hansen 2016, with the Cholesky factor for the square root, and pairwise selection."""
    population = advance(centred(), valley, range(60))
    population.vectors[kernels.SIGMA_PATH] = 9 * long_path
    (mean, p_sigma, p_c), sigma = population.vectors.copy(), population.sigma[0]
    covariance = full_covariance(population)
    points = breed(population, 99)
    costs = population.child_costs[:] = valley(points)
    population.survive()

    better = np.arange(0, 20, 2) + costs.reshape(-1, 2).argmin(axis=1)
    order = [*sorted(better, key=costs.item), *sorted(better ^ 1, key=costs.item)]
    y = (points[order] - mean) / sigma
    z = np.linalg.solve(np.linalg.cholesky(covariance), y.T).T
    good, bad = np.log(8.5 / np.arange(1, 9)), np.log(10.5 / np.arange(11, 21))
    mu_eff, bad_mu_eff = (w.sum() ** 2 / (w @ w) for w in (good, bad))
    c_s, c_c = (mu_eff + 2) / (N + mu_eff + 5), (4 + mu_eff / N) / (N + 4 + 2 * mu_eff / N)
    d_s = 1 + 2 * max(0, ((mu_eff - 1) / (N + 1)) ** 0.5 - 1) + c_s
    c_1 = np.log(N) * 2 / ((N + 1.3) ** 2 + mu_eff)
    c_mu = np.log(N) * 2 * (0.25 + mu_eff + 1 / mu_eff - 2) / ((N + 2) ** 2 + mu_eff)
    alpha = min(1 + c_1 / c_mu, 1 + 2 * bad_mu_eff / (mu_eff + 2), (1 - c_1 - c_mu) / (N * c_mu))
    w = np.concatenate([good / good.sum(), [0, 0], alpha * bad / -bad.sum()])

    p_sigma = (1 - c_s) * p_sigma + (c_s * (2 - c_s) * mu_eff) ** 0.5 * w.clip(0) @ z
    length = np.linalg.norm(p_sigma) / stats.chi(N).mean()
    h = length < 1.4 + 2 / (N + 1)
    p_c = (1 - c_c) * p_c + h * (c_c * (2 - c_c) * mu_eff) ** 0.5 * w.clip(0) @ y
    scaled = np.where(w > 0, w, w * N / (z * z).sum(axis=1))
    covariance *= 1 + c_1 * (1 - h) * c_c * (2 - c_c) - c_1 - c_mu * w.sum()
    covariance += c_1 * np.outer(p_c, p_c) + c_mu * (scaled * y.T) @ y

    assert h != long_path
    np.testing.assert_allclose(population.vectors, [mean + sigma * w.clip(0) @ y, p_sigma, p_c])
    np.testing.assert_allclose(full_covariance(population), covariance)
    assert population.sigma[0] == pytest.approx(sigma * np.exp(c_s / d_s * (length - 1)), rel=1e-3)


def test_random_fitness_leaves_sigma_the_covariance_and_the_mean_unbiased():
    rng, logs, covariances, means = np.random.default_rng(0), [], [], []
    for run in range(300):
        population = centred()
        for generation in range(100):
            population.steps[0](1000 * run + generation)
            population.child_costs[:] = rng.random(20)
            population.survive()  # with no new factor, so that sigma keeps its own scale
            if generation == 0:
                covariances.append(full_covariance(population))
                means.append(population.vectors[kernels.MEAN] / 1e-3)
        logs.append(np.log(population.sigma[0] / 1e-3))
    assert abs(np.mean(logs)) < 0.6  # without pairwise selection it is below -4
    np.testing.assert_allclose(np.mean(covariances, axis=0), np.eye(N), atol=0.05)
    np.testing.assert_allclose(np.mean(means, axis=0), 0, atol=0.1)


def test_sigma_grows_on_a_slope():
    assert advance(centred(sigma=1e-9), lambda points: points[:, 0], range(20)).sigma[0] > 1e-7


def test_only_the_order_of_the_costs_matters():
    plain = advance(centred(), valley, range(50))
    warped = advance(centred(), lambda points: np.log(valley(points)) ** 3 - 7, range(50))
    np.testing.assert_array_equal(warped.parents, plain.parents)


def test_a_translated_problem_gives_the_translated_run():
    plain = advance(centred(), valley, range(50))
    moved = advance(centred(low=99.0), lambda points: valley(points - 100), range(50))
    np.testing.assert_allclose(moved.parents - 100, plain.parents, atol=1e-12)


def test_a_rotated_ellipsoid_costs_what_an_upright_one_does():
    def median_evaluations(rotation):
        def ellipsoid(points):
            return np.square((points - 1) @ rotation) @ np.logspace(0, 6, 20)

        space, options = Real([(-5, 5)] * 20), {"vectorized": True, "target": 1e-8}
        return np.median(
            [fastga.minimize(ellipsoid, space, seed=s, **options).nfev for s in range(9)]
        )

    rotated = median_evaluations(stats.ortho_group.rvs(20, random_state=0))
    assert rotated == pytest.approx(median_evaluations(np.eye(20)), rel=0.1)
    assert rotated < 15_000


def test_the_first_mean_ignores_infeasible_points():
    population = centred()
    population.children[:] = np.random.default_rng(0).uniform(-1, 1, (20, N))
    population.child_costs[:] = np.where(np.arange(20) == 5, 1, np.inf)
    population.initialise()
    assert population.vectors[kernels.MEAN] == pytest.approx(population.children[5])


def test_infeasible_children_shorten_the_steps_and_leave_the_mean():
    population = advance(centred(), lambda points: np.inf, range(20))
    assert population.sigma[0] < 1e-4 and not population.vectors[kernels.MEAN].any()


@pytest.mark.parametrize("width", [1e-200, 1.0, 1e300])
def test_a_corner_is_reached_from_inside(width):
    def slope(x):
        assert (abs(x) <= width).all()
        return (x / width).sum()

    found = fastga.minimize(slope, Real([(-width, width)] * N), evaluations=5000, seed=1)
    assert found.fun == pytest.approx(-N, abs=1e-9)


def test_fixed_variables_stay_and_nan_ranks_last():
    def checked(x):
        assert (x[0], x[5]) == (2, -1)
        return patchy(x)

    assert fastga.minimize(checked, PARTLY_FIXED, evaluations=8000, seed=1).fun == 5


@pytest.mark.parametrize("space", [BOX, PARTLY_FIXED], ids=repr)
@pytest.mark.parametrize("population", [None, 2, 300])
def test_resumed_runs_agree_through_restarts(space, population, tmp_path):
    options = {"seed": 1, "population": population}
    last = 120 if population == 300 else 700
    expected = fastga.minimize(patchy, space, generations=last, **options)
    assert population in (None, len(expected.population))
    for count in (*range(3, last, 37), last):
        found = fastga.minimize(
            patchy, space, generations=count, checkpoint=tmp_path / "run", **options
        )
    assert_same(found, expected)


def test_ask_and_tell_give_the_same_run_in_turns():
    optimizer, sizes = fastga.Optimizer(BOX, seed=1), {}
    for _ in range(601):
        points = optimizer.ask()
        sizes[len(points)] = None
        optimizer.tell([patchy(x) for x in points])
    assert list(sizes)[:3] == [20, 40, 22]
    expected = fastga.minimize(patchy, BOX, generations=600, seed=1)
    np.testing.assert_array_equal(optimizer.result().population, expected.population)


def test_a_given_point_stays_in_the_population():
    found = fastga.minimize(sphere, BOX, initial_population=np.ones(N), generations=9, seed=1)
    assert found.scores.min() == 0


@pytest.mark.parametrize("func", [sphere, lambda x: 1.0])
def test_it_ends_by_itself(func):
    found = fastga.minimize(func, BOX, seed=1)
    assert found.stop_reason == "converged" and found.fun == pytest.approx(func(np.ones(N)))
