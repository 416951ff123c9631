"""Tune a kernel regression: a choice of function, and two numbers of unknown magnitude."""

import numpy as np

import fastga

rng = np.random.default_rng(0)
x = rng.uniform(0, 6, 80)
y = np.sin(x) + rng.normal(0, 0.1, 80)
gaps = abs(x[:, None] - x[:50])  # the first 50 points are for fitting, and the rest for testing
KERNELS = {"box": lambda d: 1.0 * (d < 1), "gauss": lambda d: np.exp(-d * d), "cone": lambda d: -d}


def error(settings):
    kernel = KERNELS[settings["kernel"]](gaps / settings["width"])
    weights = np.linalg.solve(kernel[:50] + settings["ridge"] * np.eye(50), y[:50])
    return np.sqrt(np.mean((kernel[50:] @ weights - y[50:]) ** 2))


space = {
    "kernel": fastga.Choice(KERNELS),
    "width": fastga.Real([(1e-2, 1e2)], log=True),
    "ridge": fastga.Real([(1e-6, 1e2)], log=True),
}
found = fastga.minimize(error, space, evaluations=300, seed=1)
print(found)
