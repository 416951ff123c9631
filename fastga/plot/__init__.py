"""Pictures of tours and searches. Each function draws on an Axes, or a new one, and returns it."""

import importlib.util

if importlib.util.find_spec("matplotlib") is None:
    raise ModuleNotFoundError("pictures need matplotlib: pip install matplotlib", name="matplotlib")

from fastga.plot.animation import Recorder, animate
from fastga.plot.comparisons import comparison, performance_profile, time_to_target
from fastga.plot.curves import convergence
from fastga.plot.default import result
from fastga.plot.fronts import front
from fastga.plot.landscapes import landscape
from fastga.plot.plans import routes
from fastga.plot.tours import tour

__all__ = [
    "Recorder",
    "animate",
    "comparison",
    "convergence",
    "front",
    "landscape",
    "performance_profile",
    "result",
    "routes",
    "time_to_target",
    "tour",
]
