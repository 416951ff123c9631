"""Himmelblau's function has four equal minima. Different seeds find different ones."""

import fastga


def himmelblau(points):
    x, y = points.T
    return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2


for seed in range(6):
    found = fastga.minimize(
        himmelblau,
        fastga.Real([(-6, 6), (-6, 6)]),
        vectorized=True,
        population=50,
        generations=100,
        crossover="uniform",
        crossover_rate=0.5,
        mutation="step",
        step=0.1,
        seed=seed,
    )
    print(f"seed {seed}: {found.fun:.1e} at {found.x.round(2)}")
