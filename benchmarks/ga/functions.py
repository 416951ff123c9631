"""Compiled test functions. Those of two variables have a minimum of 0."""

import numpy as np
from numba import njit


@njit
def rosenbrock(x):
    return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2


@njit
def himmelblau(x):
    return (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2


@njit
def beale(p):
    x, y = p[0], p[1]
    return (1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2


@njit
def goldstein_price(p):
    x, y = p[0], p[1]
    a = 1 + (x + y + 1) ** 2 * (19 - 14 * x + 3 * x**2 - 14 * y + 6 * x * y + 3 * y**2)
    b = 30 + (2 * x - 3 * y) ** 2 * (18 - 32 * x + 12 * x**2 + 48 * y - 36 * x * y + 27 * y**2)
    return a * b - 3


@njit
def ackley(x):
    ripple = (np.cos(2 * np.pi * x[0]) + np.cos(2 * np.pi * x[1])) / 2
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((x[0] ** 2 + x[1] ** 2) / 2)) - np.exp(ripple)


@njit
def easom(x):
    return 1 - np.cos(x[0]) * np.cos(x[1]) * np.exp(-((x[0] - np.pi) ** 2) - (x[1] - np.pi) ** 2)


@njit
def griewank(x):
    return 1 + (x[0] ** 2 + x[1] ** 2) / 4000 - np.cos(x[0]) * np.cos(x[1] / np.sqrt(2))


@njit
def eggholder(p):
    x, y = p[0], p[1] + 47
    waves = y * np.sin(np.sqrt(abs(x / 2 + y))) + x * np.sin(np.sqrt(abs(x - y)))
    return 959.6406627208507 - waves


HALF_WIDTHS = {
    rosenbrock: 3,
    himmelblau: 6,
    beale: 4.5,
    goldstein_price: 2,
    ackley: 32,
    easom: 100,
    griewank: 600,
    eggholder: 512,
}


@njit
def wave(x):
    return x[0] * np.sin(10 * x[0]) + x[0] * np.cos(2 * x[0])


@njit
def total(x):
    return x.sum()


@njit
def sphere(x):
    squares = 0.0
    for value in x:
        squares += value * value
    return squares


@njit
def attacks(columns):
    count = 0
    for row in range(len(columns)):
        for earlier in range(row):
            count += abs(columns[row] - columns[earlier]) == row - earlier
    return count


@njit
def tour_length(tour, matrix):
    length = matrix[tour[-1], tour[0]]
    for i in range(len(tour) - 1):
        length += matrix[tour[i], tour[i + 1]]
    return length
