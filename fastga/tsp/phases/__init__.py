"""The phases of the search. Each improves an order of the nodes, behind one protocol."""

from fastga.tsp.engine.arrays import Nodes
from fastga.tsp.engine.graph import Graph
from fastga.tsp.phases.eax import Eax
from fastga.tsp.phases.grouped import GroupedEax
from fastga.tsp.phases.local_search import Descent, Kicks
from fastga.tsp.phases.long_edges import LongEdges
from fastga.tsp.phases.partition import Partition
from fastga.tsp.phases.protocol import Phase, Plan, Regions, Workers

__all__ = ["Phase", "Plan", "Regions", "Workers", "start"]

PHASES: dict[str, type[Phase]] = {
    "descend": Descent,
    "long_edges": LongEdges,
    "kicks": Kicks,
    "eax": Eax,
    "grouped_eax": GroupedEax,
}


def start(graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> Phase:
    if plan.regions:
        return Partition(graph, order, plan, key, workers, each=PHASES[plan.kind])
    return PHASES[plan.kind](graph, order, plan, key, workers)
