"""A road network and its stops, from a SciPy or NetworkX graph."""

import sys
from collections.abc import Hashable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from fastga.checks import choice
from fastga.metrics import METRICS
from fastga.problem.arrays import Names, as_array
from fastga.problem.containers import is_sparse
from fastga.problem.costs import PointCosts
from fastga.problem.sparse import cheapest_arcs, checked_arcs, is_triangle

_LENGTHS = ("weight", "length")  # the attributes that NetworkX and OSMnx route on by default
_OSMNX_UNITS = {"length": "m", "travel_time": "s"}


class Network(NamedTuple):
    roads: Any
    """A sorted CSR matrix with the cheapest road from each junction to each of its neighbours."""
    nodes: list[Hashable] | None = None
    """The junctions' ids, if they are not their positions."""
    points: np.ndarray | None = None
    metric: str | None = None
    """How to read the points."""
    unit: str | None = None


def unpack_graph(
    graph: Any, weight: str | None, directed: bool | None, points: Any, metric: str | None
) -> Network:
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(graph, networkx.Graph):
        nodes, weight = list(graph), _length_attribute(graph) if weight is None else weight
        count, (a, b, lengths) = len(nodes), _edges(graph, nodes, weight)
        unit = _OSMNX_UNITS.get(str(weight)) if "crs" in graph.graph else None
        if points is None:
            points, metric = _node_points(graph, metric)
    elif not is_sparse(graph):
        raise TypeError(
            f"graph must be a NetworkX graph or a SciPy sparse matrix, not {type(graph).__name__}"
        )
    elif weight is not None:
        raise ValueError("weight= names an attribute of a NetworkX graph; a matrix has none")
    else:
        nodes, unit, count, (a, b, lengths) = (
            None,
            None,
            graph.shape[0],
            checked_arcs(graph, "graph"),
        )
        if directed is None and is_triangle(a, b):
            raise ValueError(
                "this graph fills one triangle only: give directed=False if its roads are "
                "two-way, or directed=True if they are one-way"
            )
    for i in np.flatnonzero(~(lengths >= 0)):
        tail, head = (int(end) if nodes is None else nodes[end] for end in (a[i], b[i]))
        raise ValueError(f"the road from {tail!r} to {head!r} costs {lengths[i]:g}, not 0 or more")
    a, b, lengths = (column[lengths < np.inf] for column in (a, b, lengths))
    if directed is not None and not directed:
        a, b, lengths = np.append(a, b), np.append(b, a), np.tile(lengths, 2)
    if points is not None:
        metric = choice("metric", metric or "euclidean", METRICS)
        points = _checked_points(points, nodes, count, metric)
    elif metric is not None:
        raise ValueError("metric= says how to read the junctions' points, and there are none")
    return Network(cheapest_arcs(a, b, lengths, count), nodes, points, metric, unit)


def find_junctions(network: Network, stops: Any) -> tuple[np.ndarray, Names | None]:
    """Each stop's position in the network, and the stops' names: their keys, or else their ids."""
    count, nodes = network.roads.shape[0], network.nodes
    if stops is None and count:
        return np.arange(count, dtype=np.int32), None if nodes is None else tuple(nodes)
    stops = () if stops is None else stops
    if isinstance(stops, str | bytes) or not np.iterable(stops):
        raise TypeError(f"stops must be a sequence or a dict of nodes, not {type(stops).__name__}")
    names = None
    if hasattr(stops, "items"):  # a dict or a Series
        keys, stops = tuple(key for key, _ in stops.items()), [node for _, node in stops.items()]
        names = None if keys == tuple(range(len(keys))) else keys
    stops = stops.tolist() if isinstance(stops, np.ndarray) else list(stops)
    if not stops:
        raise ValueError("there are no cities")
    position = None if nodes is None else dict(zip(nodes, range(count), strict=True))
    junctions = []
    for stop in stops:
        if position is None:
            found = int(stop) if isinstance(stop, Integral) and 0 <= int(stop) < count else None
        else:
            stop = tuple(stop) if isinstance(stop, list) else stop
            found = position.get(stop) if isinstance(stop, Hashable) else None
        if found is None or isinstance(stop, bool):
            raise ValueError(f"the stop {stop!r:.60} is not a node of the graph")
        junctions.append(found)
    ids = tuple(junctions) if nodes is None else tuple(nodes[j] for j in junctions)
    return np.array(junctions, np.int32), names or ids


def _length_attribute(graph: Any) -> str | None:
    """The attribute that holds the edges' costs; None if they have no numbers, and each costs 1."""
    numeric: dict[Hashable, None] = {}
    for _, _, attributes in graph.edges(data=True):
        if _LENGTHS[0] in attributes:
            return _LENGTHS[0]
        if _LENGTHS[1] in attributes:
            return _LENGTHS[1]
        numeric.update((key, None) for key, value in attributes.items() if isinstance(value, Real))
    if numeric:
        listed = ", ".join(map(repr, list(numeric)[:8]))
        raise ValueError(f"say with weight= which attribute holds an edge's cost, among {listed}")
    return None


def _edges(
    graph: Any, nodes: list[Hashable], weight: str | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tail, head and cost of each edge. An undirected graph lists each edge from both ends."""
    position, parallel = dict(zip(nodes, range(len(nodes)), strict=True)), graph.is_multigraph()
    tails, heads, lengths = [], [], []
    for tail, neighbours in graph.adjacency():
        for head, edges in neighbours.items():
            for attributes in edges.values() if parallel else (edges,):
                length = 1 if weight is None else attributes.get(weight)
                if type(length) is not float and not isinstance(length, Real):
                    has = f"no {weight!r}" if length is None else f"{weight}={length!r:.40}"
                    raise ValueError(f"the edge from {tail!r} to {head!r} has {has}; give a number")
                tails.append(position[tail])
                heads.append(position[head])
                lengths.append(length)
    return np.array(tails, np.int32), np.array(heads, np.int32), np.array(lengths, np.float64)


def _node_points(graph: Any, metric: str | None) -> tuple[np.ndarray | None, str | None]:
    """The nodes' `x` and `y` as in OSMnx, or their `pos`, if all have them."""
    crs = str(graph.graph.get("crs")).casefold()
    metric = metric or ("haversine" if crs in ("epsg:4326", "wgs84") else None)
    axes = "yx" if metric == "haversine" else "xy"
    try:
        rows = [
            (node[axes[0]], node[axes[1]]) if "x" in node else node["pos"]
            for _, node in graph.nodes(data=True)
        ]
        points = np.array(rows, np.float64)
    except KeyError, TypeError, ValueError:  # they serve only to draw the route
        return None, None
    drawable = points.ndim == 2 and points.shape[1] in (2, 3) and np.isfinite(points).all()
    return (points, metric) if drawable else (None, None)


def _checked_points(
    points: Any, nodes: list[Hashable] | None, count: int, metric: str
) -> np.ndarray:
    if isinstance(points, Mapping):
        for node in (ids := range(count) if nodes is None else nodes):
            if node not in points:
                raise ValueError(f"points has none for the node {node!r}")
        points = [points[node] for node in ids]
    values = np.array(as_array(points, "points"), np.float64, order="C")
    if values.ndim != 2 or len(values) != count:
        raise ValueError(f"points needs a row for each of {count:,} nodes, not {values.shape}")
    PointCosts(values, metric)  # checks them
    return values
