"""Breeding for several objectives on reals and integers, by a mixture of operators."""
