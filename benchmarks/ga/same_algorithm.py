"""One algorithm in each library, as nearly as each allows, with the same compiled function.

A population of 100, tournaments, children that replace their parents, and for
- permutations: order crossover or the library's like of it, and inversion;
- bits and reals: a two-point crossover, and a mutation of one gene a genome on average.

Each returns a function that runs a given number of generations.
"""

import array
import random

import numpy as np

import fastga
from benchmarks.ga.real_peers import quiet_logger

SIZE, RATE = 100, 0.9


def _first_population(kind, n):
    rng = np.random.default_rng(0)
    if kind == "permutation":
        return rng.random((SIZE, n)).argsort()
    return rng.integers(2, size=(SIZE, n)) if kind == "bits" else rng.uniform(-5, 5, (SIZE, n))


def in_fastga(kind, n, func, args):
    space, crossover = {
        "permutation": (fastga.Permutation(n), "ox"),
        "bits": (fastga.Binary(n), "multi_cut"),
        "reals": (fastga.Real([(-5, 5)] * n), "multi_cut"),
    }[kind]
    scheme = {"survival": "replace", "crossover": crossover, "crossover_rate": RATE}
    return lambda count: fastga.minimize(
        func, space, args=args, population=SIZE, generations=count, seed=1, **scheme
    )


def in_deap(kind, n, func, args):
    from deap import algorithms, base, creator, tools

    code = "d" if kind == "reals" else "q"
    if not hasattr(creator, f"Array_{code}"):
        creator.create(f"Cost_{code}", base.Fitness, weights=(-1.0,))
        cost = getattr(creator, f"Cost_{code}")
        creator.create(f"Array_{code}", array.array, typecode=code, fitness=cost)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda x: (func(np.frombuffer(x, code), *args),))
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxOrdered if kind == "permutation" else tools.cxTwoPoint)
    if kind == "permutation":
        toolbox.register("mutate", tools.mutInversion)
    elif kind == "bits":
        toolbox.register("mutate", tools.mutFlipBit, indpb=1 / n)
    else:
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=1 / n)

    def run(count):
        random.seed(1)
        rows = _first_population(kind, n).tolist()
        population = list(map(getattr(creator, f"Array_{code}"), rows))
        algorithms.eaSimple(population, toolbox, RATE, 1.0, count, verbose=False)

    return run


def in_pygad(kind, n, func, args):
    import pygad

    settings = {
        "permutation": {"mutation_type": "inversion", "allow_duplicate_genes": False},
        "bits": {"gene_space": [0, 1]},
        "reals": {},
    }[kind]
    if kind == "permutation" and n > 100:
        return None  # its repair of duplicates takes minutes a generation
    return lambda count: pygad.GA(
        num_generations=count,
        num_parents_mating=SIZE,
        fitness_func=lambda ga, x, index: -func(x, *args),
        initial_population=_first_population(kind, n),
        gene_type=float if kind == "reals" else int,
        parent_selection_type="tournament",
        crossover_type="two_points",
        mutation_num_genes=1,
        keep_elitism=0,
        keep_parents=0,
        suppress_warnings=True,
        logger=quiet_logger(),
        **settings,
        **({"gene_space": range(n)} if kind == "permutation" else {}),
    ).run()


def in_pymoo(kind, n, func, args):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.ox import OrderCrossover
    from pymoo.operators.crossover.pntx import TwoPointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.mutation.inversion import InversionMutation
    from pymoo.operators.mutation.pm import PM
    from pymoo.optimize import minimize

    class Scored(Problem):
        def _evaluate(self, points, out, *_, **__):
            out["F"] = np.array([func(x, *args) for x in points], float)

    algorithm = GA(
        pop_size=SIZE,
        sampling=_first_population(kind, n).astype({"bits": bool, "reals": float}.get(kind, int)),
        crossover=OrderCrossover() if kind == "permutation" else TwoPointCrossover(),
        mutation={"permutation": InversionMutation, "bits": BitflipMutation, "reals": PM}[kind](),
        eliminate_duplicates=False,
    )
    return lambda count: minimize(Scored(n_var=n, xl=-5, xu=5), algorithm, ("n_gen", count + 1))


def in_scikit_opt(kind, n, func, args):
    from sko.GA import GA, GA_TSP, RCGA

    def run(count):
        common = {"func": lambda x: func(x, *args), "n_dim": n, "size_pop": SIZE, "max_iter": count}
        if kind == "permutation":
            GA_TSP(prob_mut=1, **common).run()
        elif kind == "bits":
            GA(prob_mut=1 / n, lb=0, ub=1, precision=1, **common).run()
        else:
            RCGA(prob_mut=1 / n, prob_cros=RATE, lb=-5, ub=5, **common).run()

    return run


PEERS = {"DEAP": in_deap, "PyGAD": in_pygad, "pymoo": in_pymoo, "scikit-opt": in_scikit_opt}
