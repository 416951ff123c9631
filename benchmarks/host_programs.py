"""A TSP program for each host library, as its tutorial writes it and then with fastga plugged in.

Each takes a matrix, whether to use fastga, and a number of generations, and returns its best tour.
"""

import array
import random

import numpy as np

from fastga.compat import deap as fast_deap
from fastga.compat import pygad as fast_pygad
from fastga.compat import pymoo as fast_pymoo
from fastga.compat import sko as fast_sko

TOURS = 100


def length(matrix, tour):
    """The fitness function that tutorials write."""
    return sum(matrix[tour[i - 1]][tour[i]] for i in range(len(tour)))


def with_deap(matrix, fast, generations, base_type=array.array):
    from deap import algorithms, base, creator, tools

    random.seed(1)
    name = f"Tour_{base_type.__name__}"
    if not hasattr(creator, "Shortest"):
        creator.create("Shortest", base.Fitness, weights=(-1.0,))
    if not hasattr(creator, name):
        creator.create(name, base_type, typecode="i", fitness=creator.Shortest)
    toolbox = base.Toolbox()
    toolbox.register("indices", random.sample, range(len(matrix)), len(matrix))
    toolbox.register("individual", tools.initIterate, getattr(creator, name), toolbox.indices)
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("select", tools.selTournament, tournsize=3)
    operators = fast_deap if fast else tools
    toolbox.register("mate", operators.cxPartialyMatched)
    toolbox.register("mutate", operators.mutInversion)
    if fast:
        toolbox.register("evaluate", fast_deap.TourLength(matrix))
        toolbox.register("map", fast_deap.map)
        toolbox.register("clone", fast_deap.clone)
    else:
        rows = matrix.tolist()
        toolbox.register("evaluate", lambda tour: (length(rows, tour),))
    population = toolbox.population(TOURS)
    population, _ = algorithms.eaSimple(population, toolbox, 0.7, 0.2, generations, verbose=False)
    return list(tools.selBest(population, 1)[0])


def with_deap_lists(matrix, fast, generations):
    return with_deap(matrix, fast, generations, list)


def with_pygad(matrix, fast, generations):
    import pygad

    n = len(matrix)
    if fast:
        options = {
            "fitness_func": fast_pygad.TourFitness(matrix),
            "fitness_batch_size": TOURS,
            "crossover_type": fast_pygad.ox,
            "mutation_type": fast_pygad.invert,
        }
    else:
        options = {
            "fitness_func": lambda ga, tour, index: -length(matrix, tour),
            "gene_space": list(range(n)),
            "allow_duplicate_genes": False,
            "mutation_type": "inversion",
        }
    ga = pygad.GA(
        num_generations=generations,
        num_parents_mating=TOURS // 4,
        initial_population=np.random.default_rng(1).random((TOURS, n)).argsort(),
        gene_type=int,
        random_seed=1,
        suppress_warnings=True,
        **options,
    )
    ga.run()
    return ga.best_solution()[0].tolist()


def with_pymoo(matrix, fast, generations, eliminate_duplicates=True):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import ElementwiseProblem
    from pymoo.operators.crossover.ox import OrderCrossover
    from pymoo.operators.mutation.inversion import InversionMutation
    from pymoo.operators.sampling.rnd import PermutationRandomSampling
    from pymoo.optimize import minimize

    class Salesman(ElementwiseProblem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = length(matrix, x)

    n = len(matrix)
    problem = fast_pymoo.TourProblem(matrix) if fast else Salesman(n_var=n, xl=0, xu=n, vtype=int)
    algorithm = GA(
        pop_size=TOURS,
        sampling=PermutationRandomSampling(),
        crossover=fast_pymoo.OrderCrossover() if fast else OrderCrossover(),
        mutation=fast_pymoo.InversionMutation() if fast else InversionMutation(),
        eliminate_duplicates=eliminate_duplicates,
    )
    return minimize(problem, algorithm, ("n_gen", generations), seed=1).X.tolist()


def with_pymoo_duplicates(matrix, fast, generations):
    return with_pymoo(matrix, fast, generations, eliminate_duplicates=False)


def with_sko(matrix, fast, generations):
    from sko.GA import GA_TSP

    np.random.seed(1)
    func = fast_sko.TourLength(matrix) if fast else lambda tour: length(matrix, tour)
    ga = GA_TSP(func=func, n_dim=len(matrix), size_pop=TOURS, max_iter=generations, prob_mut=1)
    if fast:
        ga.register("crossover", fast_sko.crossover_pmx)
        ga.register("mutation", fast_sko.mutation_reverse)
    return ga.run()[0].tolist()
