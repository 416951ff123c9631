"""The peers for tours. The time to put a problem in a peer's own form is not counted."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastga.comparison.peers import libraries, programs, vehicles
from fastga.comparison.peers.cycles import Cycle
from fastga.comparison.peers.protocol import Peer
from fastga.comparison.trials import Answer, history_of
from fastga.problem import Problem

FAST_TSP_LARGEST = 2**16 - 1
CONCORDE_FEW = 10  # on fewer cities it uses a method that fails on large costs
# LKH's POPMUSIC candidates beat its Delaunay ones once it has about this long for each city. Its
# default, alpha-nearness over all pairs, is quick only on small problems.
POPMUSIC_SECONDS, ALPHA_CITIES = 1e-3, 200


def _lkh(
    problem: Problem, seed: int, time_limit: float | None = None, target: float | None = None
) -> Answer:
    cycle, n = Cycle(problem, programs.LKH_LARGEST // 10, points_will_do=True), len(problem)
    if cycle.points is None:
        settings = programs.lkh_for_matrix(cycle.matrix)
    else:
        hurried = time_limit is not None and time_limit < POPMUSIC_SECONDS * n
        candidates = "ALPHA" if n <= ALPHA_CITIES else "DELAUNAY" if hurried else "POPMUSIC"
        settings = {"CANDIDATE_SET_TYPE": candidates}
    with programs.scratch() as folder:
        path, goal = cycle.write(folder), cycle.goal(target)
        output = programs.lkh(path, folder, _seed(seed), time_limit, goal=goal, **settings)
    # What it found after the limit or the goal is not counted, and nor is the wait for it to write.
    ends = [output.seconds, *(at for at, length in output.trace if length <= goal)]
    seconds = min(ends) if time_limit is None else min(*ends, time_limit)
    return _answer(cycle, output._replace(seconds=seconds))


def _linkern(
    problem: Problem, seed: int, time_limit: float | None = None, target: float | None = None
) -> Answer:
    cycle = _for_concorde(problem)
    with programs.scratch() as folder:
        path, goal = cycle.write(folder), cycle.goal(target)
        output = programs.linkern(path, folder, _seed(seed), time_limit, goal=goal)
    return _answer(cycle, output)


def _concorde(problem: Problem, seed: int, time_limit: float | None = None) -> Answer:
    cycle = _for_concorde(problem)
    with programs.scratch() as folder:
        output = programs.concorde(cycle.write(folder), folder, _seed(seed), time_limit)
    # Its GEO distances may differ from TSPLIB's in the last unit.
    proved = cycle.exact and not output.killed and problem.metric != "GEO"
    return _answer(cycle, output)._replace(proved=proved)


def _fast_tsp(problem: Problem, threads: int, time_limit: float | None = None) -> Answer:
    cycle = Cycle(_symmetric(problem), FAST_TSP_LARGEST)
    tour, seconds = libraries.apart(libraries.fast_tsp, cycle.matrix, time_limit, threads)
    return Answer(cycle.tour(tour), seconds, threads=threads)


def _elkai(problem: Problem) -> Answer:
    cycle = Cycle(problem, programs.LKH_LARGEST // 100)  # its precision is always 100
    tour, seconds = libraries.apart(libraries.elkai, cycle.matrix)
    return Answer(cycle.tour(tour), seconds, threads=1)


def _as_one_route(
    library: Callable[..., Any], problem: Problem, seed: int, time_limit: float | None = None
) -> Answer:
    cycle = Cycle(problem, vehicles.ENDLESS)
    fleet = vehicles.one_vehicle(cycle.matrix)
    routes, seconds = vehicles.solve_with(library, fleet, seed, time_limit)
    return Answer(cycle.tour([0, *routes[0][1]]), seconds, threads=1)


def _seed(seed: int) -> int:
    """One that a program takes as it is: 0 would have it read the clock."""
    return 1 + seed % (2**31 - 1)


def _symmetric(problem: Problem) -> Problem:
    if not problem.symmetric:
        raise ValueError("this solver takes symmetric costs only")
    return problem


def _for_concorde(problem: Problem) -> Cycle:
    """It adds up some costs in 32 bits."""
    if len(_symmetric(problem)) < CONCORDE_FEW:
        return Cycle(problem, 2**15 - 1)
    plane = Cycle(problem, 2**27, points_will_do=True)
    fits = plane.points is not None or plane.matrix.max() * len(plane.matrix) < 2**30
    return plane if fits else Cycle(problem, 2**30 // len(plane.matrix))


def _answer(cycle: Cycle, output: programs.Output) -> Answer:
    """The lengths that the program printed are put in the problem's units."""
    tour = cycle.tour(output.tour)
    length, last = cycle.problem.length(tour), output.trace[-1][1] if output.trace else 0
    trace = [(at, length + (printed - last) / cycle.scale) for at, printed in output.trace]
    return Answer(tour, output.seconds, history_of(trace), threads=1)


PEERS = {
    "lkh": Peer("LKH", _lkh),
    "concorde": Peer("concorde", _concorde),
    "linkern": Peer("linkern", _linkern),
    "fast-tsp": Peer("fast_tsp", _fast_tsp, "fast-tsp"),
    "elkai": Peer("elkai", _elkai, "elkai"),
    "ortools": Peer("ortools", partial(_as_one_route, libraries.ortools), "ortools"),
    "pyvrp": Peer("pyvrp", partial(_as_one_route, libraries.pyvrp), "pyvrp"),
}
