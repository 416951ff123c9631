"""The highest crest of a wave, with a real number coded in ten bits."""

from math import cos, sin

import fastga


def wave(x):
    return x[0] * sin(10 * x[0]) + x[0] * cos(2 * x[0])


found = fastga.maximize(
    wave,
    fastga.Real([(0, 5)], bits=10),
    population=100,
    generations=200,
    survival="replace",
    selection="roulette",
    crossover="uniform",
    crossover_rate=0.8,
    mutation="flip",
    mutation_rate=0.003,
    seed=1,
)
print(f"code {round(found.x[0] / 5 * 1023)}: x = {found.x[0]:.5f}, value {found.fun:.5f}")
