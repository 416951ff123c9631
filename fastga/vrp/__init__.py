"""Vehicle routing: several vehicles, with capacities, time windows, prizes and pairs."""

from fastga.vrp.definition import RoutingProblem
from fastga.vrp.result import InfeasibleError, RoutingResult
from fastga.vrp.solve import solve_vrp
from fastga.vrp.vehicle import Vehicle

__all__ = ["InfeasibleError", "RoutingProblem", "RoutingResult", "Vehicle", "solve_vrp"]
