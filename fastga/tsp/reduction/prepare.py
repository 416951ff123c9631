"""Give a graph its node penalties and its candidate edges, each of which needs the other."""

from collections.abc import Callable

from fastga.jit.threads import Team
from fastga.tsp.engine.candidates import find_candidates, has_random_neighbourhoods, rank_offers
from fastga.tsp.engine.graph import DIRECTED, MATRIX, Graph, has_table
from fastga.tsp.engine.kdtree import Tree
from fastga.tsp.reduction.assignment import assign
from fastga.tsp.reduction.penalties import degree_penalties, has_hubs
from fastga.tsp.reduction.potentials import add_potentials


def prepare_graph(
    graph: Graph,
    tree: Tree | None,
    team: Team,
    stopped: Callable[[], bool] = bool,
    hurried: Callable[[], bool] = bool,
) -> Graph:
    """The graph with candidates, unless stopped. Once `hurried`, it stops refining penalties."""

    def late() -> bool:
        return stopped() or hurried()

    kind = None if has_table(graph) else graph.kind  # an assignment reads whole rows
    if kind != DIRECTED:
        find_candidates(graph, tree, team, stopped)
    if kind == DIRECTED or (kind == MATRIX and not late() and has_hubs(graph)):
        graph = assign(graph, stopped, hurried)
        find_candidates(graph, tree, team, stopped)
    if kind == DIRECTED and not late() and add_potentials(graph, late):
        find_candidates(graph, tree, team, stopped)
    if not stopped() and (amounts := degree_penalties(graph, stopped)) is not None:
        graph.penalty[:] = amounts
        if has_table(graph) and has_random_neighbourhoods(graph) and not late():
            find_candidates(graph, tree, team, stopped)
        else:
            rank_offers(graph, graph.near, team, stopped)
    return graph
