"""Twelve queens. A permutation keeps them off each other's rows and columns."""

import numba

import fastga


@numba.njit
def attacks(columns):
    count = 0
    for row in range(len(columns)):
        for earlier in range(row):
            count += abs(columns[row] - columns[earlier]) == row - earlier
    return count


found = fastga.minimize(attacks, fastga.Permutation(12), target=0, seed=1)
for column in found.x:
    print(" ".join("Q" if square == column else "." for square in range(12)))
