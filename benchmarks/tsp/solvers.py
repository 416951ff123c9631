"""Every way of solving that is measured, by name. A name is a family, then `/` and a variant."""

import shutil
from functools import partial

from benchmarks.tsp import batches, libraries, matrix_solvers, programs
from fastga.comparison.peers.tours import PEERS

BATCH_PEERS = {
    **{f"fast-tsp/{ms} ms": partial(batches.fast_tsp, seconds=ms / 1e3) for ms in (4, 8, 12, 16)},
    **{
        f"LKH/{kind}, {n} trials": partial(batches.lkh, candidates=kind, trials=n)
        for kind in ("alpha", "Delaunay")
        for n in (3, 10, 30)
    },
}
BATCH_OURS = {
    "fastga/no options": partial(batches.solve_many, most=2 * batches.SAMPLE),
    "fastga/26 tours": partial(batches.solve_many, population=26),
}
SOLVERS = {
    "fastga": libraries.from_file,
    "fastga/matrix": libraries.from_matrix,
    "fastga/closed": partial(libraries.from_points, metric="euclidean"),
    "fastga/open": partial(libraries.from_points, metric="euclidean", closed=False),
    "fastga/great-circle": partial(libraries.from_points, metric="haversine"),
    "fastga/structured": matrix_solvers.ours,
    **BATCH_OURS,
    "linkern": programs.linkern,
    "LKH/alpha": partial(programs.lkh, candidates="ALPHA"),
    "LKH/Delaunay": partial(programs.lkh, candidates="DELAUNAY"),
    "LKH/POPMUSIC": partial(programs.lkh, candidates="POPMUSIC"),
    "LKH/structured": matrix_solvers.lkh,
    "MILP": matrix_solvers.exact,
    "GA-EAX/100": partial(programs.ga_eax, tours=100),
    "GA-EAX/300": partial(programs.ga_eax, tours=300),
    "fast-tsp": libraries.fast_tsp,
    **BATCH_PEERS,
}


def family(solver):
    return solver.partition("/")[0]


def installed(solver):
    name = family(solver)
    if peer := PEERS.get(name.lower()):
        return peer.installed
    return name in ("fastga", "MILP") or shutil.which(name) is not None
