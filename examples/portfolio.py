"""Risk against return: two objectives, for weights that add up to 1."""

import numpy as np
from scipy.optimize import LinearConstraint

import fastga

returns = np.array([0.02, 0.05, 0.08, 0.12])
variances = np.array([0.02, 0.08, 0.15, 0.30]) ** 2

front = fastga.pareto(
    lambda weights: (np.sqrt(weights**2 @ variances), weights @ returns),
    fastga.Real([(0, 1)] * 4),
    constraints=LinearConstraint(np.ones(4), 1, 1),
    maximize=[False, True],
    evaluations=5000,
    seed=1,
)
for row in np.linspace(0, len(front.x) - 1, 5, dtype=int):
    risk, gain = front.fun[row]
    print(f"risk {risk:6.1%}, return {gain:6.1%}: {front.x[row].round(2)}")
