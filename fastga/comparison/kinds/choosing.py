"""Which kind of problem a comparison is on. The solvers of the other kinds are not imported."""

import os
from collections.abc import Sequence
from typing import Any

from fastga import datasets
from fastga.comparison.instances import VEHICLE_OPTIONS, is_function
from fastga.comparison.kinds.base import Instance, Options
from fastga.comparison.kinds.tours import Tour
from fastga.io.instances import instance_format
lazy from fastga.comparison.kinds.functions import Function
lazy from fastga.comparison.kinds.routes import Routing


def kind_of(sources: Sequence[Any], options: Options) -> type[Instance]:
    functions, fleets = set(map(is_function, sources)), set(map(is_routing, sources))
    if functions == {True}:
        return Function
    if functions == {False}:
        if fleets == {True} or options.keys() & VEHICLE_OPTIONS:
            return Routing
        if fleets == {False}:
            return Tour
    raise TypeError("the problems must be all tours, all vehicle routes or all functions")


def is_routing(source: Any) -> bool:
    """Whether it is a RoutingProblem, or the file or the name of one."""
    if isinstance(source, str) and not os.path.isfile(source):
        return source in datasets.routing_catalog()
    return bool(instance_format(source)) or type(source).__name__ == "RoutingProblem"
