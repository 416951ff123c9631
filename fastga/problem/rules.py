"""The rules that a route must obey, and the check that some order of the cities obeys them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fastga.problem.chains import trace_chains
from fastga.problem.costs import Costs
from fastga.problem.places import Places, Position


class Rules(NamedTuple):
    closed: bool
    start: int | None
    end: int | None
    fixed_edges: np.ndarray  # int32 (k, 2); directed unless the costs are symmetric


def check_rules(
    places: Places,
    costs: Costs,
    closed: Any = True,
    start: Any = None,
    end: Any = None,
    fixed_edges: Any = None,
) -> Rules:
    """The options as positions, or an error that says why no route can obey them all."""
    if not isinstance(closed, bool | np.bool_):
        raise TypeError(f"closed must be True or False, not {closed!r}")
    start = None if start is None else places.find(start, "start")
    end = None if end is None else places.find(end, "end")
    if closed and end == (start or 0):
        end = None  # every closed tour returns to its start
    if start is not None and start == end and places.count > 1:
        raise ValueError(
            f"an open path cannot both start and end at {places.label(start)}; "
            "for a round trip use closed=True"
        )
    given = [] if costs.fixed_edges is None else [costs.fixed_edges]
    given += [] if fixed_edges is None else [_edges(places, fixed_edges)]
    if not given:
        return Rules(bool(closed), start, end, np.empty((0, 2), np.int32))
    edges = _distinct(np.vstack(given), costs.symmetric)
    rules = Rules(bool(closed), start, end, edges)
    _check_satisfiable(rules, places, costs.symmetric)
    if costs.metric is None:
        for a, b in edges[np.isinf(costs.between(edges[:, 0], edges[:, 1]))]:
            raise ValueError(
                f"the fixed edge from {places.label(a)} to {places.label(b)} "
                "is forbidden: its cost is inf"
            )
    return rules


def _edges(places: Places, pairs: Any) -> np.ndarray:
    if isinstance(pairs, Position):
        return _edges(Places(places.count), pairs.value)
    if isinstance(pairs, str | Mapping) or not np.iterable(pairs):
        raise TypeError(f"fixed_edges must be pairs of cities, not {type(pairs).__name__}")
    if hasattr(pairs, "__array__") and np.asarray(pairs).shape[1:] == (2,):
        ends: Any = np.asarray(pairs).ravel()
    else:
        ends = []
        for pair in pairs:
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise ValueError(f"fixed_edges must be pairs such as [(0, 1)]; {pair!r} is not one")
            ends.extend(pair)
    return places.find_all(ends, "fixed_edges").reshape(-1, 2)


def _distinct(edges: np.ndarray, symmetric: bool) -> np.ndarray:
    keys = np.sort(edges, axis=1) if symmetric else edges
    _, first = np.unique(keys.view(np.int64), return_index=True)
    return edges[np.sort(first)]


def _check_satisfiable(rules: Rules, places: Places, symmetric: bool) -> None:
    edges, note = rules.fixed_edges, ""
    if rules.closed and rules.end is not None:
        leg_home = np.array([[rules.end, rules.start or 0]], np.int32)
        edges = _distinct(np.vstack([edges, leg_home]), symmetric)
        note = ", counting the leg from end back to start"
    for find_fault in (_degree_fault, _chain_fault):
        if fault := find_fault(edges, rules, places, symmetric):
            raise ValueError(f"the fixed edges are impossible: {fault}{note}")


def _degree_fault(edges: np.ndarray, rules: Rules, places: Places, symmetric: bool) -> str | None:
    loops = edges[edges[:, 0] == edges[:, 1], 0]
    if len(loops):
        return f"one joins {places.label(loops[0])} to itself"
    limits: list[tuple[np.ndarray, int, str, tuple[int | None, ...]]]
    if symmetric:
        limits = [(edges.ravel(), 2, "meet at", (rules.start, rules.end))]
    else:
        limits = [
            (edges[:, 0], 1, "leave", (rules.end,)),
            (edges[:, 1], 1, "enter", (rules.start,)),
        ]
    for ends, limit, verb, terminals in limits:
        degree = np.bincount(ends, minlength=places.count)
        if degree.max() > limit:
            label = places.label(int(degree.argmax()))
            return f"{degree.max()} of them {verb} {label}, and at most {limit} can"
        for city in () if rules.closed else terminals:
            if city is not None and degree[city] == limit:
                role = "start" if city == rules.start else "end"
                return f"they {verb} {places.label(city)}, so the path cannot {role} there"
    return None


def _chain_fault(edges: np.ndarray, rules: Rules, places: Places, symmetric: bool) -> str | None:
    chains, n = trace_chains(edges, places.count, symmetric), places.count
    if chains.joined > chains.on_paths:
        city = int(chains.cities[chains.on_paths])
        label, size = places.label(city), len(chains.cities[chains.span(city)])
        if not rules.closed:
            return f"they form a cycle through {label}, and the path is open"
        if size < n:
            return f"they form a cycle of {size} cities through {label}, without the rest"
    if not rules.closed and rules.start is not None and rules.end is not None:
        chain = chains.cities[chains.span(rules.start)]
        if rules.end in chain and len(chain) < n:
            return f"they lead from start to end through only {len(chain)} of the {n} cities"
    return None
