"""Each adapter's operators on 100 tours of n cities; the lecture's on one or two. The peer is the
host's operator of the same name, or the length function that tutorials write."""

import copy
import operator
from functools import partial
from types import SimpleNamespace
from unittest import mock

import numpy as np
from deap import tools
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.mutation.inversion import InversionMutation
from sko.operators import crossover, mutation

from benchmarks.wide.hosts import TOURS, deap_individual, length
from benchmarks.wide.inputs import globe, matrix, points, tour, tours, tsplib
from benchmarks.wide.measure import Case, name_of
from fastga.compat import deap, elkai, lecture, pygad, pymoo, sko
from fastga.compat.python_tsp import distances, osrm, utils

CITIES = (10, 100, 1000)
THEIRS = {
    deap: vars(tools) | {"clone": copy.deepcopy},
    pymoo: {"OrderCrossover": OrderCrossover, "InversionMutation": InversionMutation},
    sko: vars(crossover) | vars(mutation),
}


def _cases(module, names, given, call=operator.call, power=1):
    for name in names.split():
        ours, peer = partial(call, getattr(module, name)), THEIRS.get(module, {}).get(name)
        theirs = peer and partial(call, peer)
        yield Case(name_of(module, name), "", CITIES, given, ours, "the host", theirs, power=power)


def _lengths(names, make, call):
    """Each side gets the tours in the form that suits it."""

    def given(n):
        population = _individuals(n)[0] if make is deap.TourLength else tours(TOURS, n)
        return partial(call, make(matrix(n)), population), matrix(n).tolist(), *_individuals(n)

    def in_python(_, rows, individuals):
        return [length(rows, individual) for individual in individuals]

    return Case(names, "", CITIES, given, lambda ours, *_: ours(), "Python", in_python)


def _individuals(n):
    made = list(map(deap_individual(list), tours(TOURS, n).tolist()))
    for individual in made:
        individual.fitness.values = (individual[0],)
    return [made]


def _in_pairs(mate, individuals):
    return list(map(mate, individuals[::2], individuals[1::2], strict=False))


def _each(function, individuals, **options):
    return [function(individual, **options) for individual in individuals]


def _pygad(n):
    rates = {"crossover_probability": 1, "mutation_probability": 1}
    return tours(TOURS, n), SimpleNamespace(numpy_random_generator=np.random, **rates)


def _pymoo(shape, kind, population):
    rows = population.reshape(*shape, population.shape[1])
    return kind()._do(None, rows, random_state=np.random.default_rng(0))


def _population(n):
    return [tours(TOURS, n).astype(int)]


def _sko(n):
    return [SimpleNamespace(Chrom=_population(n)[0], size_pop=TOURS, len_chrom=n, prob_mut=1)]


def _osrm_answer(n):
    return globe(n), {"distances": matrix(n).tolist()}


def _without_a_server(function, places, answer):
    with mock.patch("requests.get") as get:
        get.return_value.json.return_value = answer
        return function(places, osrm_batch_size=len(places))


CASES = [
    *_cases(deap, "cxPartialyMatched cxOrdered cxCycle", _individuals, _in_pairs),
    *_cases(deap, "mutInversion mutSwap clone", _individuals, _each),
    *_cases(deap, "mutShuffleIndexes", _individuals, partial(_each, indpb=0.05)),
    *_cases(deap, "selTournament", lambda n: (*_individuals(n), TOURS, 3)),
    _lengths("compat.deap.TourLength compat.deap.map", deap.TourLength, deap.map),
    *_cases(pygad, "pmx ox cx", _pygad, lambda cross, rows, ga: cross(rows, rows.shape, ga)),
    *_cases(pygad, "invert swap", _pygad),
    _lengths("compat.pygad.TourFitness", pygad.TourFitness, lambda f, rows: f(None, rows, None)),
    *_cases(pymoo, "OrderCrossover CycleCrossover", _population, partial(_pymoo, (2, -1))),
    *_cases(pymoo, "PartiallyMappedCrossover", _population, partial(_pymoo, (2, -1))),
    *_cases(pymoo, "InversionMutation SwapMutation", _population, partial(_pymoo, (-1,))),
    _lengths("compat.pymoo.TourProblem", pymoo.TourProblem, pymoo.TourProblem.evaluate),
    *_cases(sko, "crossover_pmx crossover_ox crossover_cx mutation_reverse mutation_swap", _sko),
    _lengths("compat.sko.TourLength", sko.TourLength, operator.call),
    *_cases(lecture, "cal_s", lambda n: (n, matrix(n), tour(n))),
    *_cases(lecture, "mut_point mut_inverse", lambda n: (n, tour(n))),
    *_cases(lecture, "pmx ox cx crossover_opt", lambda n: (n, *tours(2, n))),
    *_cases(lecture, "mutation_opt", lambda n: (n, *points(1, n), np.tile([0, 1], (n, 1)), 0.1)),
    *_cases(distances, "euclidean_distance_matrix", lambda n: [points(n)], power=2),
    *_cases(distances, "great_circle_distance_matrix", lambda n: [globe(n)], power=2),
    *_cases(distances, "tsplib_distance_matrix", lambda n: [tsplib(globe(n))], power=2),
    *_cases(utils, "compute_permutation_distance", lambda n: (matrix(n), tour(n).tolist())),
    *_cases(utils, "setup_initial_solution", lambda n: [matrix(n)]),
    *_cases(distances, "process_input", lambda n: [points(n)]),
    *_cases(osrm, "osrm_distance_matrix", _osrm_answer, _without_a_server, power=2),
    *_cases(elkai.utils, "path_distance", lambda n: (tour(n).tolist(), matrix(n).tolist())),
    *_cases(
        elkai.utils,
        "flatten_matrix is_2d_matrix is_symmetric_matrix",
        lambda n: [matrix(n).tolist()],
        power=2,
    ),
]
