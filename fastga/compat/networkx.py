"""fastga's solver for NetworkX graphs."""

import functools
from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
lazy import networkx as nx

from fastga.limits import check_matrix_size
from fastga.problem import Position, Problem
from fastga.tsp.batch import finished


def solve(
    G: Any, weight: str | None = "weight", source: Hashable = None, seed: Any = None, **options: Any
) -> list[Hashable]:
    """A short cycle through every node once, as a list that ends where it starts.

    Use it as the `method=` of `traveling_salesman_problem`, or call it on a graph: then the cycle
    keeps to the graph's own edges. An edge with no `weight` costs 1, but some edge must have it
    if the graph has weights at all. The cheapest of parallel edges counts. `seed` is a number or a
    generator, as elsewhere in NetworkX. `options`, such as `time_limit`, go to `fastga.solve`.
    A graph that cannot be solved raises an error that is both a NetworkXError and a ValueError.
    """
    try:
        return _cycle(G, weight, source, seed, options)
    except ValueError as error:
        raise _graph_error()(str(error)) from None


@functools.cache
def _graph_error() -> type[Exception]:
    """Made on first use, as NetworkX is imported only then."""
    return type("GraphError", (nx.NetworkXError, ValueError), {"__module__": __name__})


def __getattr__(name: str) -> Any:
    if name != "GraphError":  # by which pickle finds it
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _graph_error()


def _cycle(
    G: Any, weight: str | None, source: Hashable, seed: Any, options: dict[str, Any]
) -> list[Hashable]:
    nodes = list(G)
    if not nodes:
        raise ValueError("the graph has no nodes")
    if source is not None and source not in G:
        raise ValueError(f"source {source!r} is not a node of the graph")
    if positional := {"closed", "start", "end", "fixed_edges", "initial_tour"} & options.keys():
        raise TypeError(f"{min(positional)} does not apply to a graph; source= sets the first node")
    _check_weight(G, weight)
    if not isinstance(seed, int | np.integer):
        seed = nx.utils.create_py_random_state(seed).randrange(2**31)
    check_matrix_size(len(nodes))
    matrix = nx.to_numpy_array(G, nodes, multigraph_weight=min, weight=weight, nonedge=np.inf)
    start = 0 if source is None else nodes.index(source)
    problem = Problem(matrix=matrix, zeros="free", names=nodes, start=Position(start))
    tour = finished(problem, seed=seed, **options).tour.tolist()
    return [nodes[city] for city in [*tour, start]]


def _check_weight(G: Any, weight: object) -> None:
    """Refuse a name that no edge has. The default passes if no other attribute could be a cost."""
    if callable(weight):
        raise TypeError("weight must be the name of an edge attribute, not a function")
    edges = G.edges(data=True)
    if weight is None or any(weight in data for *_, data in edges) or not len(edges):
        return
    values = (value for *_, data in edges for value in data.values())
    if weight == "weight" and not any(isinstance(value, Real) for value in values):
        return
    names = sorted({repr(name) for *_, data in edges for name in data})
    raise ValueError(
        f"no edge has the attribute {weight!r}; they have {', '.join(names[:12]) or 'none'}. "
        "For a cost of 1 on every edge, give weight=None"
    )
