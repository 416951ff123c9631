"""fastga against other TSP solvers. See benchmarks/README.md."""
