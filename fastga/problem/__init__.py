"""A travelling salesman problem: its places, costs and rules, each checked once."""

from fastga.problem.definition import Problem
from fastga.problem.places import Position

__all__ = ["Position", "Problem"]
