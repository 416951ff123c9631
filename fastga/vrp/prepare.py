"""From a checked problem to the engine's instance."""

from typing import NamedTuple

import numpy as np

from fastga.jit.threads import Team
from fastga.limits import require_memory
from fastga.metrics import METRICS, embed, prepared
from fastga.ops.distances import distance_matrix
from fastga.tsp.engine.arrays import NONE, Floats, Longs, Nodes
from fastga.tsp.engine.kdtree import Tree, grow, new_tree
from fastga.tsp.reduction.costs import typical_edge
from fastga.vrp import params
from fastga.vrp.definition import TOLERANCE, RoutingProblem
from fastga.vrp.engine.instance import KIND, SITE, Instance, Moves, Records, costs
from fastga.vrp.neighbours import find_related

_NO_TABLE = np.empty((0, 0))
_PRECISION = 1e9  # larger costs, in typical legs, are clipped so that sums keep the small ones


class Model(NamedTuple):
    instance: Instance
    source: Longs
    """The user's position of each place. Places that are near each other are numbered so."""
    stops: Nodes
    fleet: Longs
    """The number of vehicles of each kind that could be of use."""


def prepare(problem: RoutingProblem, team: Team) -> Model:
    network, tree = problem.priced, None
    source = np.arange(len(problem))
    if problem.durations is None and network.matrix is None:
        assert network.points is not None and network.metric is not None
        embedded = embed(network.points[problem.is_stop], network.metric).points
        tree = new_tree(np.pad(embedded, ((0, 0), (0, 3 - embedded.shape[1]))))
        grow(tree, team)
        source = np.append(source[problem.is_stop][tree.source], source[~problem.is_stop])
    position = np.argsort(source)
    stops = np.flatnonzero(problem.is_stop[source]).astype(np.uint32)
    kinds = _kinds(problem, position)
    sites = _sites(problem, source, position)
    demand, capacity = _loads(problem, source)
    timed = bool(min(sites["close"][stops].min(), kinds["latest"].min()) < np.inf)
    instance = Instance(
        sites=sites,
        kinds=kinds,
        demand=demand,
        capacity=capacity,
        near=np.empty((len(source), min(params.RELATED, max(len(stops) - 1, 1))), np.uint32),
        **_travel(problem, source, tree, timed),
        timed=timed,
        paired=len(problem.pairs) > 0,
        longest=problem.objective == "longest",
        moves=_moves(problem, len(stops), timed),
    )
    find_related(instance, stops, tree, team)
    last = instance.near[stops, instance.moves.neighbours - 1]
    sites["radius"][stops] = np.abs(costs(instance, stops, last))
    usual = float(np.median(sites["radius"][stops])) or 1.0
    sites["sparseness"] = (sites["radius"] / usual).clip(0.1, 10) ** params.LOCALITY
    sites["remoteness"] = np.inf
    for depot in np.unique(kinds["start"]):
        away = costs(instance, depot, np.arange(len(sites)))
        sites["remoteness"] = np.minimum(sites["remoteness"], away)
    fleet = [min(k.number, len(stops)) * (k.earliest <= k.latest) for k in problem.kinds]
    return Model(instance, source, stops, np.array(fleet, np.int64))


def _moves(problem: RoutingProblem, stops: int, timed: bool) -> Moves:
    moves = params.MOVES
    optional = (problem.prize[problem.is_stop] < np.inf).any()
    plain = not timed and not len(problem.pairs) and problem.objective == "total"
    return moves._replace(
        neighbours=min(moves.neighbours, max(stops - 1, 1)),
        exchanges=moves.exchanges if plain else 0.0,
        route_bonus=moves.route_bonus if timed and not optional else 0.0,
    )


def _with_tolerance(limit: Floats) -> Floats:
    return limit + TOLERANCE * np.abs(limit)


def _kinds(problem: RoutingProblem, position: Longs) -> Records:
    kinds = np.zeros(len(problem.kinds), KIND)
    for k, kind in enumerate(problem.kinds):
        ends = (len(position) if end is None else position[end] for end in (kind.start, kind.end))
        kinds[k] = *ends, kind.earliest, kind.latest, kind.fixed_cost
    kinds["latest"] = _with_tolerance(kinds["latest"])
    return kinds


def _sites(problem: RoutingProblem, source: Longs, position: Longs) -> Records:
    sites, pairs = np.zeros(len(source), SITE), position[problem.pairs]
    sites["open"] = problem.windows[source, 0]
    sites["close"] = _with_tolerance(problem.windows[source, 1])
    sites["service"], sites["prize"] = problem.service[source], problem.prize[source]
    sites["mate"], sites["sign"] = NONE, -1
    sites["mate"][pairs], sites["sign"][pairs[:, 0]] = pairs[:, ::-1], 1
    return sites


def _loads(problem: RoutingProblem, source: Longs) -> tuple[Floats, Floats]:
    """Demands and capacities, each dimension scaled by a power of two to a mean demand near 1."""
    scale = np.ldexp(1.0, -np.frexp(problem.demand[problem.is_stop].mean(axis=0))[1])
    capacity = _with_tolerance(np.array([kind.capacity for kind in problem.kinds]))
    return np.ascontiguousarray(problem.demand[source] * scale), capacity * scale


def _travel(problem: RoutingProblem, source: Longs, tree: Tree | None, timed: bool) -> dict:
    """The fields of an Instance that give the cost and time of a leg."""
    network, n = problem.priced, len(source)
    dummy = int(any(None in (kind.start, kind.end) for kind in problem.kinds))
    points = matrix = durations = _NO_TABLE
    norm = rounding = 0
    if tree is not None:
        assert network.points is not None and network.metric is not None
        norm, rounding = map(int, METRICS[network.metric])
        points = np.ascontiguousarray(network.points[source])
        highest = 2 * float(problem.costs(0, np.arange(n)).max()) + 1
        if n <= params.DENSE_PLACES:
            matrix = distance_matrix(points, network.metric)
            matrix = np.pad(matrix, (0, 1)) if dummy else matrix
        points = np.pad(prepared(points, norm), ((0, 1), (0, 0)), constant_values=np.nan)
        symmetric, forbidden, clipped = True, False, False
    else:
        table = network.tabulated()
        assert table.matrix is not None and table.survey is not None
        matrix, symmetric = table.matrix, table.symmetric and problem.durations is None
        largest = max(table.survey.highest, -table.survey.lowest)
        highest = min(largest, _PRECISION * typical_edge(matrix) or largest)
        forbidden, clipped = table.survey.forbidden, highest < largest
    prizes = problem.prize[problem.prize < np.inf].sum()
    fixed = max(kind.fixed_cost for kind in problem.kinds)
    gap = 100 * (n * (highest + fixed) + prizes) or 1.0
    if tree is None and (dummy or forbidden or clipped or problem.durations is not None):
        require_memory(24 * n * n, "a working copy of the costs")
        closed = matrix == np.inf
        if problem.durations is not None:
            closed |= problem.durations == np.inf
        if timed and (problem.durations is not None or forbidden or clipped):
            times = matrix * problem.pace if problem.durations is None else problem.durations
            durations = np.pad(np.where(closed, 0, times), (0, dummy))
        matrix = np.pad(np.where(closed, gap, matrix.clip(-highest, highest)), (0, dummy))
        np.fill_diagonal(matrix, 0)
    fields = {"matrix": matrix, "points": points, "norm": norm, "rounding": rounding}
    pace = problem.pace if timed else 0.0
    return fields | {"durations": durations, "pace": pace, "gap": gap, "symmetric": symmetric}
