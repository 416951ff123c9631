"""The cheapest tank of a given volume: mixed variables, under constraints."""

import numpy as np

import fastga

GAUGE = 0.0625  # inches; plates come in multiples of it
space = {"plates": fastga.Integer([(1, 99)] * 2), "size": fastga.Real([(10, 200)] * 2)}


def cost(tank):
    (shell, head), (radius, length) = GAUGE * tank["plates"], tank["size"]
    material = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    return material + shell**2 * (3.1661 * length + 19.84 * radius)


def shortfalls(tank):
    """Each must be at most 0."""
    (shell, head), (radius, length) = GAUGE * tank["plates"], tank["size"]
    volume = np.pi * radius**2 * (length + 4 / 3 * radius)
    return 0.0193 * radius - shell, 0.00954 * radius - head, 1_296_000 - volume


found = fastga.minimize(cost, space, constraints=shortfalls, evaluations=8000, seed=1)
print(found)
