"""A travelling salesman problem: users' points, matrices and routes, checked once."""

from fastga.problem.definition import Problem

__all__ = ["Problem"]
