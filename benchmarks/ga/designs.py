"""Constraints and mixed variables: the targets reached, and the evaluations that they took."""

from functools import partial

import numpy as np

from benchmarks.ga import design_peers
from benchmarks.ga.design_problems import design

TARGETS = np.logspace(2, -6, 41)  # above the optimum
BUDGET = 10_000
EVOLUTIONARY = ("fastga", "SciPy differential_evolution", "pycma", "pymoo GA", "pymoo DE")
CONSTRAINED = (*EVOLUTIONARY, "pymoo ISRES", "SciPy SLSQP, restarted")


def _hits(solver, name, budget, seed):
    return design_peers.hits(solver, design(name), TARGETS, budget, seed)


def _table(title, names, solvers, settings):
    """The last column counts the runs in which fastga reached the hardest target that the row's
    solver did, in at most half of the evaluations that this took."""
    budget, names = int(settings.budget_or(BUDGET)), settings.problems(names)
    yield [title, f"Targets in {budget // 2:,}", f"In {budget:,}", "Matched in half"]
    ours = []
    for solver in settings.chosen(solvers):
        runs = [run for name in names for run in settings.runs(_hits, solver, name, budget)]
        shares = [
            np.mean([np.searchsorted(run, most, "right") for run in runs]) / len(TARGETS)
            for most in (budget // 2, budget)
        ]
        ours = runs if solver == "fastga" else ours
        matched = [
            len(own) >= len(run) and 2 * own[len(run) - 1] <= run[-1]
            for own, run in zip(ours, runs, strict=False)
            if run and own is not run
        ]
        ratio = f"{sum(matched)} of {len(matched)}" if matched else ""
        yield [solver, *(f"{share:.0%}" for share in shares), ratio]


G = [f"g{number}" for number in range(1, 25)]
# Every fifth function, so that all objectives and numbers of constraints occur.
COCO_CONSTRAINED = [f"bbob-constrained/{f}/1/{n}" for n in (5, 10) for f in range(n // 5, 55, 5)]
COCO_MIXED = [f"bbob-mixint/{function}/1/10" for function in range(1, 25)]

g_suite = partial(_table, "G suite", G, CONSTRAINED)
coco_constrained = partial(_table, "bbob-constrained", COCO_CONSTRAINED, CONSTRAINED)
coco_mixed = partial(_table, "bbob-mixint", COCO_MIXED, EVOLUTIONARY)


def _vessel(solver, budget, seed):
    return design_peers.hits(solver, design("vessel"), np.array([0.005]), budget, seed)


def vessel(settings):
    budget = int(settings.budget_or(2 * BUDGET))
    yield ["Pressure vessel", f"Seeds solved in {budget:,}", "Median evaluations", "Most"]
    for solver in settings.chosen(EVOLUTIONARY):
        counts = [hit for run in settings.runs(_vessel, solver, budget) for hit in run]
        spent = [f"{kind(counts):,.0f}" if counts else "" for kind in (np.median, max)]
        yield [solver, f"{len(counts)} of {settings.seeds}", *spent]
