"""Benchmarks of the general genetic algorithm, beside its peers."""
