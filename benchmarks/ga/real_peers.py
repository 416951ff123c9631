"""Minimisers of `func` on [-5, 5]ⁿ, with the settings of their own manuals.

Each runs until `func` raises, or it ends by itself; the caller then starts it again. `func.budget`
is the number of evaluations after which it raises.
"""

import random

import numpy as np

import fastga

LOW, HIGH = -5.0, 5.0
ENDLESS = 10**6  # generations


def run_fastga(func, n, seed):
    fastga.minimize(func, fastga.Real([(LOW, HIGH)] * n), evaluations=func.budget, seed=seed)


def scipy_de(func, n, seed):
    from scipy.optimize import differential_evolution

    # The default tolerance is relative to the score, and BBOB's scores have an arbitrary offset.
    differential_evolution(func, [(LOW, HIGH)] * n, tol=1e-12, rng=seed)


def deap_types():
    from deap import base, creator

    if not hasattr(creator, "Individual"):
        creator.create("FitnessMin", base.Fitness, weights=(-1.0,))
        creator.create("Individual", list, fitness=creator.FitnessMin)
    return base.Toolbox(), creator.Individual


def deap_ga(func, n, seed):
    from deap import algorithms, tools

    random.seed(seed)
    toolbox, individual = deap_types()
    box = {"low": LOW, "up": HIGH, "eta": 20.0}
    toolbox.register("evaluate", lambda x: (func(x),))
    toolbox.register("clone", individual)
    toolbox.register("mate", tools.cxSimulatedBinaryBounded, **box)
    toolbox.register("mutate", tools.mutPolynomialBounded, indpb=1 / n, **box)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [individual(random.uniform(LOW, HIGH) for _ in range(n)) for _ in range(100)]
    algorithms.eaMuPlusLambda(population, toolbox, 100, 100, 0.7, 0.3, ENDLESS, verbose=False)


def deap_cma(func, n, seed):
    """CMA-ES, whose population doubles at each restart."""
    from deap import cma

    np.random.seed(seed)
    _, individual = deap_types()
    for restart in range(20):
        size = int(4 + 3 * np.log(n)) << restart
        strategy = cma.Strategy(np.random.uniform(-4, 4, n), 2.0, lambda_=size)
        bests, window = [], 10 + 30 * n // size
        while len(bests) < 100 + 50 * (n + 3) ** 2 / size**0.5:
            population = strategy.generate(individual)
            for x in population:
                x.fitness.values = (func(x),)
            strategy.update(population)
            bests.append(population[0].fitness.values[0])
            flat = len(bests) > window and np.ptp(bests[-window:]) < 1e-12
            if flat or not (strategy.cond < 1e7 and 1e-12 < strategy.sigma < 1e12):
                break


def pygad_ga(func, n, seed):
    import pygad

    pygad.GA(
        num_generations=ENDLESS,
        sol_per_pop=50,
        num_parents_mating=10,
        num_genes=n,
        fitness_func=lambda ga, x, index: -func(x),
        init_range_low=LOW,
        init_range_high=HIGH,
        random_seed=seed,
        suppress_warnings=True,
        logger=quiet_logger(),
    ).run()


def quiet_logger():
    import logging

    logger = logging.getLogger("benchmarks.ga.pygad")
    logger.disabled = True
    return logger


def _pymoo(algorithm, func, n, seed):
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Box(Problem):
        def _evaluate(self, points, out, *args, **kwargs):
            out["F"] = np.array([func(x) for x in points])

    minimize(Box(n_var=n, xl=LOW, xu=HIGH), algorithm, ("n_gen", ENDLESS), seed=seed)


def pymoo_ga(func, n, seed):
    from pymoo.algorithms.soo.nonconvex.ga import GA

    _pymoo(GA(pop_size=100, eliminate_duplicates=True), func, n, seed)


def sko_ga(func, n, seed):
    from sko.GA import GA

    np.random.seed(seed)
    box = {"lb": [LOW] * n, "ub": [HIGH] * n, "precision": 1e-7}
    GA(lambda x: func(x), n, size_pop=50, max_iter=ENDLESS, prob_mut=0.001, **box).run()


def sko_de(func, n, seed):
    from sko.DE import DE

    np.random.seed(seed)
    DE(lambda x: func(x), n, size_pop=50, max_iter=ENDLESS, lb=[LOW] * n, ub=[HIGH] * n).run()


MINIMISERS = {
    "fastga": run_fastga,
    "SciPy differential_evolution": scipy_de,
    "DEAP GA": deap_ga,
    "DEAP CMA-ES with restarts": deap_cma,
    "PyGAD": pygad_ga,
    "pymoo GA": pymoo_ga,
    "scikit-opt GA": sko_ga,
    "scikit-opt DE": sko_de,
}
