"""A generation of CMA-ES with negative weights (Hansen 2016, "A Tutorial"), compiled.

Children come in mirrored pairs, mean ± sigma y, with pairwise selection (Auger, Brockhoff and
Hansen 2011). A pair's row of `z` is standard normal, and its row of `y` is that times the Cholesky
factor of the covariance. The search space is unbounded; `folded` maps it onto the box.

Only the lower triangle of the covariance is stored. BLAS is not used: its threads can make a
product of this size a hundred times slower.
"""

import numpy as np

from fastga.ga.codes import CROSSING
from fastga.ga.populations.base import Summary, summarise
from fastga.ga.populations.deviates import normal_pair
from fastga.jit import inline, kernel
from fastga.jit.random import draw
from fastga.ops.gene_rows import clip, combine
from fastga.ops.permutation_rows import copy_row

MEAN, SIGMA_PATH, COVARIANCE_PATH = range(3)  # rows of `vectors`
C_SIGMA, C_C, C_1, C_MU, MU_EFF, D_SIGMA, DECAY = range(7)  # entries of `rates`
MARGIN = 0.05  # the share of the half-width, next to a bound, in which the fold is quadratic


@inline
def folded(u: float) -> float:
    """Reflect the line into [-1, 1] with rounded turns, so a minimum on a bound becomes smooth."""
    edge = 1 + MARGIN
    u = u - 4 * edge * np.floor(u * (0.25 / edge) + 0.25)
    u = u - 2 * (u - edge) * (u > edge)
    over = (np.abs(u) - (1 - MARGIN)) * (np.abs(u) > 1 - MARGIN)
    return u - np.copysign(over * over * (0.25 / MARGIN), u)  # type: ignore[no-any-return]


@inline
def _blend(keep: float, total: np.ndarray, gain: float, row: np.ndarray) -> None:
    for i in range(len(total)):
        total[i] = keep * total[i] + gain * row[i]


@inline
def _squared_norm(row: np.ndarray) -> float:
    total = 0.0
    for i in range(len(row)):
        total += row[i] * row[i]
    return total


@inline
def _place(mean: np.ndarray, step: float, y: np.ndarray, bounds: np.ndarray, x: np.ndarray) -> None:
    for i in range(len(x)):
        u, low, high = folded(mean[i] + step * y[i]), bounds[0, i], bounds[1, i]
        x[i] = clip((low + high) / 2 + (high - low) / 2 * u, low, high)


@kernel
def breed(
    vectors: np.ndarray,
    sigma: np.ndarray,
    factor: np.ndarray,
    bounds: np.ndarray,
    z: np.ndarray,
    y: np.ndarray,
    points: np.ndarray,
    key: int,
) -> None:
    """Draw the points. Rows 2p and 2p + 1 are the two sides of pair p."""
    pairs, n = z.shape
    for pair in range(pairs):
        stream = draw(draw(key, CROSSING), pair)
        for i in range(0, n, 2):
            z[pair, min(i + 1, n - 1)], z[pair, i] = normal_pair(draw(stream, i))
        combine(factor, z[pair], y[pair])
        for side in range(2):
            step = -sigma[0] if side else sigma[0]
            _place(vectors[MEAN], step, y[pair], bounds, points[2 * pair + side])


@inline
def _weigh_pairs(
    order: np.ndarray, costs: np.ndarray, weights: np.ndarray, z: np.ndarray, out: np.ndarray
) -> None:
    """Write two rows: each pair's signed weight in the mean, and its weight in the covariance.

    The better side of each pair takes the next positive weight, and the worse side the next
    negative one. If both sides could enter the mean they would cancel, and sigma would shrink.
    """
    pairs, n = z.shape
    in_mean, in_covariance, winners, losers = out[0], out[1], 0, pairs
    for pair in range(pairs):
        in_mean[pair] = np.nan  # until its better side is met
    for child in order:
        pair = child >> 1
        if np.isnan(in_mean[pair]):
            in_covariance[pair] = weight = weights[winners]
            # An infeasible child must not move the mean. The shorter path then reduces sigma.
            in_mean[pair] = (-weight if child & 1 else weight) * (costs[child] < np.inf)
            winners += 1
        else:  # scaled by the length of the step, so that the covariance stays positive definite
            in_covariance[pair] += weights[losers] * n / _squared_norm(z[pair])
            losers += 1


@kernel
def survive(
    vectors: np.ndarray,
    sigma: np.ndarray,
    covariance: np.ndarray,
    weights: np.ndarray,
    rates: np.ndarray,
    z: np.ndarray,
    y: np.ndarray,
    scratch: np.ndarray,
    children: np.ndarray,
    parents: np.ndarray,
    costs: np.ndarray,
    order: np.ndarray,
) -> Summary:
    """Update the distribution. `order` lists the children from the best to the worst."""
    pairs, n = z.shape
    in_mean, in_covariance, total = scratch[0][:pairs], scratch[1][:pairs], scratch[2][:n]
    mean, sigma_path, path = vectors[MEAN], vectors[SIGMA_PATH], vectors[COVARIANCE_PATH]
    c_sigma, c_c, c_1, mu_eff = rates[C_SIGMA], rates[C_C], rates[C_1], rates[MU_EFF]
    _weigh_pairs(order, costs, weights, z, scratch)

    combine(z, in_mean, total)
    _blend(1 - c_sigma, sigma_path, np.sqrt(c_sigma * (2 - c_sigma) * mu_eff), total)
    chi = np.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))  # the mean norm of a standard normal
    length = np.sqrt(_squared_norm(sigma_path)) / chi
    h_sigma = 1.0 if length < 1.4 + 2 / (n + 1) else 0.0

    combine(y, in_mean, total)
    _blend(1 - c_c, path, h_sigma * np.sqrt(c_c * (2 - c_c) * mu_eff), total)
    _blend(1.0, mean, sigma[0], total)
    sigma[0] *= np.exp(c_sigma / rates[D_SIGMA] * (length - 1))

    decay = rates[DECAY] + (1 - h_sigma) * c_1 * c_c * (2 - c_c)
    weighted = scratch[0][:pairs]
    for i in range(n):
        for pair in range(pairs):
            weighted[pair] = in_covariance[pair] * y[pair, i]
        combine(y, weighted, total[: (i | 3) + 1])  # a multiple of 4 fills the vector registers
        _blend(decay, covariance[i][: i + 1], rates[C_MU], total)
        _blend(1.0, covariance[i][: i + 1], c_1 * path[i], path)

    for row in range(2 * pairs):
        copy_row(children[row], parents[row])
        costs[2 * pairs + row] = costs[row]
    return summarise(costs[2 * pairs :])


@kernel
def factorise(
    vectors: np.ndarray, sigma: np.ndarray, covariance: np.ndarray, factor: np.ndarray
) -> bool:
    """Write the upper Cholesky factor. False if rounding has made the covariance singular.

    First its scale is moved into sigma, which leaves the distribution as it is. On a long run the
    two would otherwise drift apart until the covariance underflows.
    """
    n, variance = len(factor), 0.0
    for i in range(n):
        variance += covariance[i, i] / n
    sigma[0] *= np.sqrt(variance)
    for i in range(n):
        vectors[COVARIANCE_PATH, i] /= np.sqrt(variance)
        for j in range(n):
            covariance[j, i] /= variance
            factor[i, j] = covariance[j, i] if j >= i else 0.0
    for k in range(n):
        if not factor[k, k] > 0:
            return False
        scale = 1 / np.sqrt(factor[k, k])
        for j in range(k, n):
            factor[k, j] *= scale
        for i in range(k + 1, n):
            _blend(1.0, factor[i][i:], -factor[k, i], factor[k][i:])
    return True
