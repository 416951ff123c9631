"""Costs that are learnt lazily: sparse matrices, road networks, functions, long vectors."""
