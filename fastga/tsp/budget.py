"""Plan the next phase from the size of the problem and what is left of the budget.

Every search starts with a descent and the long-edge subproblem. Rounds of EAX or kicks follow.
A population is poor until it converges, so a long search has rounds that grow: whenever it is
stopped, an earlier round has left a good tour. Small populations work on regions of a large tour,
which stay in cache. Large ones work on the whole, since regions cannot make far-reaching changes.
"""

import math
from typing import NamedTuple

from fastga.tsp.params import (
    CELL_MEMBERS,
    CELL_NODES,
    CONFIRMING_NODES,
    CONFIRMING_POPULATIONS,
    DEFAULT_POPULATIONS,
    FASTEST_DESCENT,
    FEW_MEMBERS,
    FEW_MEMBERS_SHARE,
    FEWEST_MEMBERS,
    FIRST_POPULATION,
    FIRST_ROUND_MEMBERS,
    FIRST_ROUND_SHARE,
    GROUPED_POINTS,
    LONG_EDGE_MEMBERS,
    LONG_EDGE_SECONDS,
    MARGINS,
    MEMBER_DESCENTS,
    MOST_MEMBERS,
    POPULATION_NODES,
    ROUND_GROWTH,
    SMALL_KICKS,
    SMALL_NODES,
    TARGET_EFFORT,
    WAVE_SHARE,
    WHOLE_CELLS,
    WHOLE_MEMBERS,
    WHOLE_NODES,
)
from fastga.tsp.phases.protocol import Phase, Plan, Regions


class Request(NamedTuple):
    """What the caller has asked of the search."""

    population: int | None = None
    generations: float = math.inf
    local_only: bool = False
    whole: bool = False
    """Whether never to partition, because edges do not keep near their points."""


class Budget(NamedTuple):
    request: Request
    threads: int = 1
    remote: bool = False
    """Whether regions go to an executor. They then stay small, so that there are many to share."""
    nodes: int = 0
    has_points: bool = True
    """Only points can be partitioned."""
    seconds: float = math.inf
    """Those that are left. If they are infinite, the plans do not depend on the clock."""
    spent: float = 0.0
    unsatisfied: bool = False
    """Whether there is a target still to reach, or no finite tour yet."""
    grouped: bool = False
    """Whether long edges make up most of the tour's excess."""
    non_geometric: bool = False
    at_bound: bool = False
    """Whether the tour is as short as the cheapest assignment."""

    @property
    def large(self) -> bool:
        """Whether there are enough points to partition."""
        local = self.has_points and not self.request.whole
        return local and self.nodes > WHOLE_CELLS * CELL_NODES[0]


class Progress(NamedTuple):
    """What the phases that have ended did."""

    last: str | None = None
    rounds: int = 0
    """Of EAX or kicks."""
    generations: int = 0
    descent_seconds: float = 0.0
    """One thread's time for the first descent. It predicts the cost of a population."""
    agreed: int = 0
    """The evidence that the best tour is final: 1 for each population that has since failed to
    improve it, or 2 if that population found an equal tour by itself."""

    def after(self, plan: Plan, phase: Phase, gain: int) -> Progress:
        best, *members = phase.lengths
        return Progress(
            plan.kind,
            self.rounds + plan.is_round,
            self.generations + phase.generations,
            phase.busy_seconds if plan.kind == "descend" else self.descent_seconds,
            0 if gain else self.agreed + bool(members) + (best in members),
        )


def next_plan(budget: Budget, progress: Progress) -> Plan | None:
    """The phase to run next, or None to stop."""
    if progress.last is None:
        return _in_regions(Plan("descend"), budget)
    affordable = budget.seconds * budget.threads >= progress.descent_seconds / 2
    if progress.last == "descend" and (budget.grouped or budget.nodes > SMALL_NODES) and affordable:
        hurried = budget.seconds <= LONG_EDGE_SECONDS * budget.nodes
        return Plan("long_edges", LONG_EDGE_MEMBERS[0 if hurried else 1])
    generations = budget.request.generations - progress.generations
    plan = _next_round(budget, progress) if generations > 0 and budget.seconds > 0 else None
    if not plan or plan.kind != "eax":
        return plan and plan._replace(generations=generations)
    if budget.large and progress.last == "eax" and affordable:  # the regions' tours have changed
        return Plan("long_edges", LONG_EDGE_MEMBERS[1])
    many = budget.nodes > GROUPED_POINTS and not plan.regions and not plan.is_brief
    if many if budget.has_points else budget.grouped:
        plan = plan._replace(kind="grouped_eax")
    return plan._replace(generations=generations)


def _next_round(budget: Budget, progress: Progress) -> Plan | None:
    request, rounds, timed = budget.request, progress.rounds, budget.seconds < math.inf
    if request.local_only or request.population:
        plan = _eax(budget, request.population) if request.population else _kicks(budget)
        return plan if timed or rounds == 0 else None
    if budget.nodes <= SMALL_NODES:  # the population can converge on one local optimum
        if progress.last in ("eax", "grouped_eax"):
            return Plan("kicks", kicks=min(2, SMALL_KICKS / budget.nodes))
        rounds //= 2
    growing = FIRST_POPULATION << min(rounds, 16)  # on the way to a target
    if timed:
        return _timed_round(budget, progress, growing)
    default = next(size for most, size in DEFAULT_POPULATIONS.items() if budget.nodes <= most)
    if budget.unsatisfied:
        worthwhile = growing <= TARGET_EFFORT * default
        return _capped(_eax(budget, growing), budget) if worthwhile else None
    sizes: tuple[int, ...] = (default,)
    if not budget.has_points and (budget.non_geometric or budget.grouped):
        if budget.at_bound or min(rounds, progress.agreed) >= 2:
            return None
        sizes = CONFIRMING_POPULATIONS[budget.nodes > CONFIRMING_NODES]
    elif budget.large and FIRST_ROUND_SHARE * default >= FIRST_ROUND_MEMBERS[1]:
        sizes = int(FIRST_ROUND_SHARE * default) // 2 * 2, default
    return _eax(budget, sizes[rounds]) if rounds < len(sizes) else None


def _timed_round(budget: Budget, progress: Progress, growing: int) -> Plan:
    descent = max(progress.descent_seconds, FASTEST_DESCENT * budget.nodes)
    member = MEMBER_DESCENTS * descent / budget.threads
    plan = _eax(budget, growing)
    quick = 3 * growing * member <= budget.seconds and plan == _capped(plan, budget)
    if budget.unsatisfied and quick:
        return plan  # it has no seconds, so a target that is reached early is reproducible
    seconds = _round_seconds(budget, FIRST_ROUND_MEMBERS[budget.large] * member)
    members, plan = seconds / member, Plan("eax", MOST_MEMBERS, seconds=seconds)
    if members < FEWEST_MEMBERS[budget.has_points and not progress.rounds]:
        return _kicks(budget)
    if members < FEW_MEMBERS and budget.has_points:  # kicks follow the last round
        shared = budget.threads == 1 or budget.large  # on a whole tour, they use one thread
        share = FEW_MEMBERS_SHARE if shared and seconds > budget.seconds / 2 else 1
        plan = Plan("eax", FEW_MEMBERS, seconds=share * seconds)
    if not _pays_whole(budget, members):
        smallest, largest = CELL_NODES
        cell = min(smallest * max(1, members / CELL_MEMBERS), largest)
        plan = _in_regions(plan, budget, members, None if budget.remote else cell)
    return _capped(plan, budget)


def _round_seconds(budget: Budget, least: float) -> float:
    """Rounds end at the limit, at a quarter of it, at a sixteenth, and so on back to the first.

    The first gets `least` seconds. On a matrix their cost is too hard to foresee, so there is one.
    """
    end = budget.spent + budget.seconds
    while budget.has_points and end / ROUND_GROWTH >= budget.spent + max(budget.spent, least):
        end /= ROUND_GROWTH
    return end - budget.spent


def _kicks(budget: Budget) -> Plan:
    """Until the time is up or, with no limit, once for each node."""
    kicks = math.inf if budget.seconds < math.inf else 1
    return _in_regions(Plan("kicks", kicks=kicks, seconds=budget.seconds), budget)


def _eax(budget: Budget, members: int) -> Plan:
    whole = members * budget.nodes <= POPULATION_NODES and _pays_whole(budget, members)
    return Plan("eax", members) if whole else _in_regions(Plan("eax", members), budget, members)


def _pays_whole(budget: Budget, members: float) -> bool:
    return members >= WHOLE_MEMBERS and budget.nodes <= WHOLE_NODES


def _in_regions(plan: Plan, budget: Budget, members: float = 0, cell: float | None = None) -> Plan:
    """The plan, partitioned if there are enough points. More members get wider margins."""
    if not budget.large:
        return plan
    margin = next(edges for most, edges in MARGINS.items() if members <= most)
    return plan._replace(regions=Regions(cell or CELL_NODES[0], margin, WAVE_SHARE))


def _capped(plan: Plan, budget: Budget) -> Plan:
    """The plan with no more members than are worth their memory."""
    nodes = 2 * plan.regions.cell if plan.regions else budget.nodes
    fitting = int(POPULATION_NODES // nodes // 2 * 2)
    return plan._replace(population=min(plan.population, MOST_MEMBERS, fitting))
