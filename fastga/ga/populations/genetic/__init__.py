"""The genetic algorithm: select, cross in pairs, mutate, survive."""
