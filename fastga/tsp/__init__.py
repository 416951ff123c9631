"""The travelling salesman problem: its description and its solvers."""
