"""Operators are pure functions of their random draws, so they can be followed by hand."""

from fastga import ops

fitness = [10, 23, 16, 20, 31]  # cumulative shares 0.10, 0.33, 0.49, 0.69, 1

for draw in (0.13, 0.5):
    print(f"a draw of {draw} picks individual {ops.roulette(fitness, draw)}")
