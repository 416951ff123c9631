"""Minimisers of a `Design`, given a `Tally` of it. Each runs until that raises, or it ends."""

import warnings
from functools import partial

import numpy as np
from scipy import optimize

import fastga
from benchmarks.ga.design_problems import EQUALITY
from benchmarks.ga.real_peers import ENDLESS
from benchmarks.ga.trials import Finished


def run_fastga(design, tally, seed):
    whole, real = design.bounds[: design.whole], design.bounds[design.whole :]
    space, flat = fastga.Real(real), np.asarray
    if design.whole:
        space = {"whole": fastga.Integer(whole), "real": space}

        def flat(x):
            return np.concatenate([x["whole"], x["real"]])

    limits = (lambda x: tally.excess(flat(x))) if tally.constraints else None
    options = {"constraints": limits, "generations": ENDLESS, "seed": seed}
    fastga.minimize(lambda x: tally.score(flat(x)), space, **options)


def scipy_de(design, tally, seed):
    limits = [optimize.NonlinearConstraint(tally.excess, -np.inf, 0)] * bool(tally.constraints)
    whole = np.arange(len(design.bounds)) < design.whole
    optimize.differential_evolution(
        tally.score, design.bounds, constraints=limits, integrality=whole, tol=1e-12, rng=seed
    )


def scipy_slsqp(design, tally, seed):
    start = np.random.default_rng(seed).uniform(*design.bounds.T)
    limits = {"type": "ineq", "fun": lambda x: -tally.excess(x)}
    options = {"bounds": design.bounds, "constraints": limits, "tol": 1e-12}
    optimize.minimize(tally.score, start, method="SLSQP", **options)


def pycma(design, tally, seed):
    """With an augmented Lagrangian for constraints, and a population that doubles at restarts."""
    import cma

    low, high = design.bounds.T
    options = {"bounds": [low, high], "CMA_stds": high - low, "seed": seed, "verbose": -9}
    options["integer_variables"] = list(range(design.whole))
    rng = np.random.default_rng(seed)
    for restart in range(9):
        options["popsize"] = int(4 + 3 * np.log(len(low))) << restart
        start = rng.uniform(low, high)
        if tally.constraints:
            cma.fmin_con2(tally.score, start, 0.2, tally.excess, options=dict(options))
        else:
            cma.fmin2(tally.score, start, 0.2, dict(options))


def _pymoo(name, design, tally, seed):
    from pymoo.algorithms.soo.nonconvex import de, ga, isres
    from pymoo.core.problem import Problem
    from pymoo.operators.repair.rounding import RoundingRepair
    from pymoo.optimize import minimize

    class Rounding(RoundingRepair):
        def _do(self, problem, points, **kwargs):
            points[:, : design.whole] = points[:, : design.whole].round()
            return points

    class Task(Problem):
        def _evaluate(self, points, out, *args, **kwargs):
            rows = np.array([[tally.score(x), *tally.excess(x)] for x in points])
            out["F"], out["G"] = rows[:, 0], rows[:, 1:]

    low, high = design.bounds.T
    task = Task(n_var=len(low), n_ieq_constr=tally.constraints, xl=low, xu=high)
    kind = {"GA": ga.GA, "DE": de.DE, "ISRES": isres.ISRES}[name]
    minimize(
        task, kind(repair=Rounding()) if design.whole else kind(), ("n_gen", ENDLESS), seed=seed
    )


MINIMISERS = {
    "fastga": run_fastga,
    "SciPy differential_evolution": scipy_de,
    "SciPy SLSQP, restarted": scipy_slsqp,
    "pycma": pycma,
    **{f"pymoo {name}": partial(_pymoo, name) for name in ("GA", "DE", "ISRES")},
}


class Tally:
    """Notes when each target is first reached by a feasible point.

    A point is one evaluation, whether its score, its constraints or both are asked for.
    """

    def __init__(self, design, targets, budget):
        self.design, self.targets, self.budget = design, targets, budget
        self.count, self.hits, self._recent = 0, [], {}
        _, below, equal = design.measure(design.bounds.mean(axis=1))
        self.constraints = len(below) + 2 * len(equal)

    def score(self, x):
        return self._measure(x)[0]

    def excess(self, x):
        return self._measure(x)[1].copy()

    def _measure(self, x):
        x = np.array(x, float)
        x[: self.design.whole] = x[: self.design.whole].round()
        if (key := x.tobytes()) not in self._recent:
            if self.count >= self.budget or len(self.hits) == len(self.targets):
                raise Finished
            self.count += 1
            score, below, equal = self.design.measure(x)
            equal = np.asarray(equal)
            excess = np.concatenate([below, equal - EQUALITY, -equal - EQUALITY])
            if (excess <= 0).all():
                reached = np.count_nonzero(score - self.design.optimum <= self.targets)
                self.hits += [self.count] * (reached - len(self.hits))
            self._recent[key] = float(score), excess
        return self._recent[key]


def hits(solver, design, targets, budget, seed):
    """The evaluations at which each target was reached, as far as any were."""
    tally = Tally(design, targets, budget)
    with warnings.catch_warnings(action="ignore"):
        for attempt in range(budget):
            try:
                MINIMISERS[solver](design, tally, 1000 * seed + attempt)
            except Finished:
                break
    return tally.hits
