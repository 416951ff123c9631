"""Turn any Problem into the one problem that the engine solves, and its tours back."""

from fastga.tsp.reduction.reduce import Reduction
from fastga.tsp.reduction.routes import obeys, orient
from fastga.tsp.reduction.stops import Stops, find_stops

__all__ = ["Reduction", "Stops", "find_stops", "obeys", "orient"]
