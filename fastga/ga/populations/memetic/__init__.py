"""The memetic search of bits and permutations: crossover of local optima, then annealing."""
