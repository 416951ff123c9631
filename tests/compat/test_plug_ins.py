"""The plug-ins, inside the real libraries."""

import array
import pickle
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations, pairwise, permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pygad
import pytest
from deap import base, tools
from sko.GA import GA_TSP  # its import fails once another test has started a process

import fastga
from benchmarks.wide import hosts as programs
from fastga.compat import deap, networkx, pymoo, sko
from fastga.compat import pygad as fast_pygad
from fastga.compat.populations import random_cuts

POINTS = np.random.default_rng(0).random((12, 2))
MATRIX = np.linalg.norm(POINTS[:, None] - POINTS, axis=2)
TOURS = np.random.default_rng(1).random((40, 12)).argsort()


def assert_tours(rows):
    assert (np.sort(rows) == np.arange(12)).all()


@pytest.mark.parametrize(
    "program",
    [
        programs.with_deap,
        partial(programs.with_deap, base_type=list, own_evaluate=True),
        programs.with_pygad,
        programs.with_pymoo,
        programs.with_sko,
    ],
)
def test_a_tutorial_program_finds_a_short_tour_and_repeats_under_its_seed(program):
    tour = program(MATRIX, True, 30)
    assert_tours(tour)
    assert programs.length(MATRIX, tour) < 1.1 * fastga.solve(POINTS).length
    assert program(MATRIX, True, 30) == tour


def test_no_adapter_imports_its_host():
    code = """
import importlib, pkgutil, sys, fastga.compat
for module in pkgutil.walk_packages(fastga.compat.__path__, "fastga.compat."):
    importlib.import_module(module.name)
assert not {"deap", "pygad", "pymoo", "sko", "networkx", "elkai", "scipy.optimize"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(fastga.__file__).parents[1], check=True)


def test_every_pair_of_cuts_is_as_likely():
    cuts = random_cuts(np.empty((10_000, 5)), np.random.default_rng(0).random)
    counts = Counter(map(tuple, cuts.tolist()))
    assert set(counts) == set(combinations(range(5), 2))
    assert 880 < min(counts.values()) < max(counts.values()) < 1120
    assert not random_cuts(np.empty((9, 1)), np.random.random).any()


@pytest.mark.parametrize("make", [list, np.array, lambda tour: array.array("H", tour)])
@pytest.mark.parametrize(
    "name", ["cxPartialyMatched", "cxOrdered", "cxCycle", "mutInversion", "mutSwap"]
)
def test_deap_operators_work_in_place(make, name):
    random.seed(0)
    before = [[1, 0, *range(2, 12)], [0, 1, *range(11, 1, -1)]][: 2 if name[0] == "c" else 1]
    individuals = [make(tour) for tour in before]
    returned = getattr(deap, name)(*individuals)
    assert isinstance(returned, tuple)
    assert list(map(id, returned)) == list(map(id, individuals))
    assert_tours(individuals)
    assert list(individuals[0]) != before[0]


def test_deap_evaluation_and_cloning():
    evaluate = pickle.loads(pickle.dumps(deap.TourLength(points=POINTS)))
    expected = [(pytest.approx(programs.length(MATRIX, tour)),) for tour in TOURS]
    assert deap.map(evaluate, iter(TOURS.tolist())) == expected == list(map(evaluate, TOURS))
    assert deap.map(evaluate, []) == []
    assert deap.map(pow, [2, 3], [3, 2]) == [8, 9]
    original = type("Individual", (list,), {})([2, 0, 1])
    original.fitness = [1.0]
    twin = deap.clone(original)
    assert (type(twin), twin, twin.fitness) == (type(original), original, [1.0])
    assert twin is not original and twin.fitness is not original.fitness


@pytest.mark.parametrize("make", [list, np.array, partial(array.array, "q")])
def test_deap_refuses_to_cross_what_is_no_tour_and_leaves_it_alone(make):
    for genes, message in (
        ([0, 1, 1], "repeats 1"),
        ([0, 1, 2**32 + 2], "holds"),
        ([0, 1], "long"),
    ):
        a, b = make([2, 1, 0]), make(genes)
        with pytest.raises(ValueError, match=message):
            deap.cxOrdered(a, b)
        assert (list(a), list(b)) == ([2, 1, 0], genes)


@pytest.mark.parametrize("indpb", [0, 0.2, 0.7, 1])
def test_deap_shuffles_as_deap_does(indpb):
    random.seed(0)
    ours, theirs = (
        Counter(tuple(module.mutShuffleIndexes([*"abcd"], indpb)[0]) for _ in range(10_000))
        for module in (deap, tools)
    )
    assert ours.keys() == theirs.keys() and (ours - theirs).total() < 400


def test_deap_tournaments_favour_the_fit_as_they_should():
    random.seed(0)
    population = [programs.deap_individual(list)([k]) for k in range(3)]
    for individual in population:
        individual.fitness.values = individual  # the least is the fittest
    wins = Counter(winner[0] for winner in deap.selTournament(population, 9000, tournsize=2))
    assert [wins[k] for k in range(3)] == pytest.approx([5000, 3000, 1000], rel=0.1)


@pytest.mark.parametrize("kind", [list, array.array, np.ndarray])
def test_a_deap_clone_shares_nothing(kind):
    original = programs.deap_individual(kind)([2, 0, 1])
    original.fitness.values = (7,)
    for _ in range(2):
        twin = deap.clone(original)
        assert (type(twin), list(twin), vars(twin)) == (type(original), [2, 0, 1], vars(original))
        del twin.fitness.values
        twin[0] = 5
        assert (original.fitness.values, original[0]) == ((7,), 2)
        original.notes = []
    assert twin.notes is not original.notes


@pytest.mark.parametrize("gene", [[0], np.zeros(2)])
def test_a_deap_clone_has_its_own_mutable_genes(gene):
    original = programs.deap_individual(list)([gene])
    assert deap.clone(original)[0] is not gene


def test_accelerate_replaces_only_deaps_own_functions():
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.5)
    toolbox.register("choose", tools.selTournament, tournsize=2)
    toolbox.register("map", ThreadPoolExecutor().map)
    toolbox.size, pool = 5, toolbox.map
    deap.accelerate(toolbox)
    assert (toolbox.mate.func, toolbox.map) == (tools.cxTwoPoint, pool)
    assert (toolbox.clone.func, toolbox.choose.func) == (deap.clone, deap.selTournament)
    assert (toolbox.mutate.func, toolbox.mutate.keywords) == (
        deap.mutShuffleIndexes,
        {"indpb": 0.5},
    )


@pytest.mark.parametrize("crossover", [fast_pygad.pmx, fast_pygad.cx])
@pytest.mark.parametrize("rate", [0, None])
def test_pygad_with_its_default_float_genes_honours_the_rates(crossover, rate):
    search = pygad.GA(
        num_generations=3,
        num_parents_mating=7,
        initial_population=TOURS,
        fitness_func=fast_pygad.TourFitness(MATRIX),
        crossover_type=crossover,
        mutation_type=fast_pygad.swap,
        crossover_probability=rate,
        mutation_probability=rate,
        random_seed=0,
        suppress_warnings=True,
    )
    search.run()
    assert_tours(search.population)
    new = set(map(tuple, search.population)) - set(map(tuple, TOURS))
    assert bool(new) == (rate is None)
    tour, fitness, _ = search.best_solution()
    assert fitness == pytest.approx(-programs.length(MATRIX, tour.astype(int)))
    with pytest.raises(ValueError, match=r"whole numbers, not \d+\.5"):
        fast_pygad.swap(TOURS + 0.5, search)


def test_pymoo_operators_honour_prob_and_pickle():
    from pymoo.core.population import Population

    problem = pickle.loads(pickle.dumps(pymoo.TourProblem(points=POINTS)))
    assert np.allclose(problem.evaluate(TOURS).T, [programs.length(MATRIX, t) for t in TOURS])
    mates = np.arange(40).reshape(2, 20).T
    for prob in (0.0, 1.0):
        for crossover in (pymoo.PartiallyMappedCrossover, pymoo.CycleCrossover):
            children = crossover(prob=prob).do(problem, Population.new(X=TOURS), mates).get("X")
            assert_tours(children)
            assert np.array_equal(children, TOURS) == (prob == 0)
        mutants = pymoo.SwapMutation(prob=prob).do(problem, Population.new(X=TOURS)).get("X")
        assert ((mutants != TOURS).sum(axis=1) == 2 * prob).all()


def test_scikit_opt_operators_change_the_population():
    search = GA_TSP(sko.TourLength(MATRIX), n_dim=12, size_pop=40, prob_mut=0.5)
    np.random.seed(0)
    for operator in (sko.crossover_ox, sko.crossover_cx, sko.mutation_swap):
        search.Chrom = TOURS.copy()
        search.register("step", operator).step()
        assert_tours(search.Chrom)
        assert (search.Chrom != TOURS).any()
    assert 10 < (search.Chrom != TOURS).any(axis=1).sum() < 30


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_networkx_finds_the_shortest_cycle_over_any_labels(kind):
    labels, rng = ["a", 3, (1, 2), frozenset("x"), 0, 2.5], random.Random(0)
    graph = kind((u, v, {"km": rng.uniform(1, 2)}) for u, v in permutations(labels, 2))

    def cost(cycle):
        return sum(graph[u][v]["km"] for u, v in pairwise(cycle))

    shortest = min(cost([*order, order[0]]) for order in permutations(labels))
    direct = networkx.solve(graph, "km", source=(1, 2))
    wrapped = nx.approximation.traveling_salesman_problem(
        graph, "km", method=networkx.solve, seed=1
    )
    assert direct[0] == (1, 2)
    for cycle in (direct, wrapped):
        assert cycle[0] == cycle[-1] and Counter(cycle[1:]) == Counter(labels)
        assert cost(cycle) == pytest.approx(shortest)


@pytest.mark.parametrize("seed", [random.seed, random.Random, np.random.default_rng])
def test_networkx_takes_its_usual_kinds_of_seed(seed):
    graph = nx.grid_2d_graph(10, 10)  # it has so many shortest cycles that seeds differ
    first, again, other = (networkx.solve(graph, seed=seed(k)) for k in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_networkx_refuses_a_weight_that_no_edge_has(kind):
    graph = kind([(0, 1, {"km": 2}), (1, 2, {}), (2, 0, {})])
    with pytest.raises(ValueError, match="no edge has the attribute 'kms'; they have 'km'"):
        networkx.solve(graph, "kms")
    with pytest.raises(TypeError, match="not a function"):
        networkx.solve(graph, lambda u, v, data: 2)
    for weight in ("km", None):
        assert len(networkx.solve(graph, weight)) == 4
    assert networkx.solve(nx.empty_graph(1, kind), "km") == [0, 0]


def test_networkx_callers_get_its_own_error():
    with pytest.raises(nx.NetworkXError) as caught:
        networkx.solve(nx.path_graph(4))
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)


def test_networkx_keeps_to_the_edges_of_a_sparse_graph():
    grid = nx.grid_2d_graph(4, 6)
    cycle = networkx.solve(grid, seed=0)
    assert len(set(cycle)) == 24 and nx.is_path(grid, cycle)
    with pytest.raises(ValueError, match="no finite tour"):
        networkx.solve(nx.star_graph(4))
    walk = nx.approximation.traveling_salesman_problem(nx.star_graph(4), method=networkx.solve)
    assert len(walk) == 9
