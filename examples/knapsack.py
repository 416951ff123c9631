"""A knapsack, by ask and tell: this program runs the loop and scores the points."""

import numpy as np

import fastga

weights, values = np.random.default_rng(0).integers(1, 100, (2, 40))
capacity = weights.sum() // 3

optimizer = fastga.Optimizer(fastga.Binary(40), constraints=1, maximize=True, seed=1)
for _ in range(500):
    packings = optimizer.ask()
    optimizer.tell(packings @ values, constraints=packings @ weights - capacity)

best = optimizer.result()
print(f"value {best.fun:.0f}, weight {best.x @ weights} of {capacity}")
