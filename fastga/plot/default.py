"""The picture that `result.plot()` gives."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fastga.plot import landscapes
from fastga.plot.curves import convergence
from fastga.plot.fronts import front
from fastga.plot.plans import routes
from fastga.plot.tours import tour


def result(source: Any, ax: Axes | None = None) -> Axes:
    """Draw the tour or routes, if they have coordinates; the front of several objectives; the
    function, if it has one or two variables and is quick to evaluate; or else the convergence.
    """
    if hasattr(source, "routes"):
        return routes(source, ax)
    if hasattr(source, "tour"):
        return convergence(source, ax) if source.problem.points is None else tour(source, ax=ax)
    if np.ndim(getattr(source, "fun", 0)):
        return front(source, ax)
    if landscapes.is_drawable(source) and landscapes.is_quick(source):
        return landscapes.landscape(source, ax)
    return convergence(source, ax)
