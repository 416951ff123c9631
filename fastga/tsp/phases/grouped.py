"""The genetic algorithm on stops that fall into groups, with long edges between them.

Local search leaves the groups of a new member in a poor order, and crossover seldom corrects it.
So each member has its long-edge subproblem solved. In a matrix, each node also gets candidates in
other groups; points have those already.
"""

from fastga.jit.random import subkey
from fastga.tsp.engine.arrays import Nodes
from fastga.tsp.engine.graph import Graph
from fastga.tsp.engine.groups import find_groups, link_groups
from fastga.tsp.params import FEW_GROUPS, MEMBER_SUBPOPULATION
from fastga.tsp.phases.eax import Eax
from fastga.tsp.phases.long_edges import LongEdges
from fastga.tsp.phases.protocol import Plan, Workers, run_to_end


class GroupedEax(Eax):
    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        self._many_groups = len(graph.points) > 0
        if not self._many_groups and (group := find_groups(graph, order)) is not None:
            graph = link_groups(graph, group, workers.team, workers.stopped)
            self._many_groups = group.max() >= FEW_GROUPS
        super().__init__(graph, order, plan, key, workers)

    def _seed_rows(self, rows: range, thread: int) -> None:
        super()._seed_rows(rows, thread)
        plan = Plan("long_edges", MEMBER_SUBPOPULATION)
        for row in rows if self._many_groups else ():
            order, key = self.tours.orders[row], subkey(self.key, row + 2**32)
            improved = run_to_end(LongEdges, self.graph, order, plan, key, self.stopped)
            self._set_tour(row, improved.order)
