"""The convex quadratic programme of a step of `descent`."""

import numpy as np
lazy from scipy.optimize import nnls


def constrained_step(
    inverse: np.ndarray, gradient: np.ndarray, rows: np.ndarray, limits: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The d with `rows @ d <= limits` that minimises g·d + d·Hd / 2, and the rows' multipliers.

    `inverse` is that of H's lower Cholesky factor. None if no d fits. It is solved as a problem of
    least distance, by non-negative least squares (Lawson and Hanson 1974, chapter 23).
    """
    shift, normals = inverse @ gradient, rows @ inverse.T
    lengths = np.sqrt((normals * normals).sum(axis=1))
    if ((flat := lengths == 0) & (limits < 0)).any():
        return None
    lengths[flat] = np.inf
    room = (limits + normals @ shift) / lengths
    if not np.isfinite(room).all():
        return None
    if (scale := -room.min()) <= 0:
        return -shift @ inverse, np.zeros(len(rows))
    system = -np.vstack([normals.T / lengths, room / scale])
    goal = np.zeros(len(system))
    goal[-1] = 1
    try:
        weights, residual = nnls(system, goal, maxiter=10 * len(rows))
    except RuntimeError, np.linalg.LinAlgError:  # it did not converge
        return None
    if residual < 1e-7:
        return None
    multipliers = weights * (scale / residual**2) / lengths
    step = -(shift + multipliers @ normals) @ inverse
    # That difference loses digits if the unconstrained step is long. Meet the active rows exactly.
    active = weights > 0
    units = np.sqrt((rows[active] ** 2).sum(axis=1))
    missed = (limits[active] - rows[active] @ step) / units
    return step + np.linalg.lstsq(rows[active] / units[:, None], missed, 1e-10)[0], multipliers
