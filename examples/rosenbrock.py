"""Rosenbrock's valley, by the textbook scheme and then with the defaults."""

import numba

import fastga


@numba.njit
def rosenbrock(x):
    return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2


space = fastga.Real([(-3, 3), (-3, 3)])

textbook = fastga.minimize(
    rosenbrock,
    space,
    population=50,
    generations=100,
    crossover="uniform",
    crossover_rate=0.7,
    mutation="step",
    step=0.1,
    seed=1,
)
print("Parents and children compete:", textbook, sep="\n")
print("Defaults:", fastga.minimize(rosenbrock, space, target=1e-8, seed=1), sep="\n")
