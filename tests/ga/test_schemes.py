"""The two classic schemes, their operators, and the agreement of the back ends."""

import itertools

import numpy as np
import pytest

import fastga
from fastga import Binary, Integer, Permutation, Real

SPACES = [
    Real([(-3, 3), (2, 2), (0, 1e-3), (-50, 9)]),
    Real([(-3, 3), (0, 1)], bits=40),
    Integer([(-5, 5), (3, 3), (0, 10**9), (0, 1)]),
    Binary(70),
    Permutation(11),
]


def rugged(points):
    scores = np.sin(points * np.arange(1, points.shape[1] + 1)).sum(axis=1).round(1)
    return np.select([scores == 0.1, scores == 0.2], [np.nan, np.inf], scores)


def assert_same_on_both_back_ends(space, search=fastga.minimize, **options):
    compiled, plain = (
        search(rugged, space, vectorized=True, seed=5, backend=backend, **options)
        for backend in ("numba", "numpy")
    )
    np.testing.assert_array_equal(compiled.population, plain.population, strict=True)
    np.testing.assert_array_equal(compiled.history.table[:, 1:], plain.history.table[:, 1:])
    np.testing.assert_array_equal(compiled.x, plain.x)
    assert compiled.fun == rugged(compiled.x[None])[0] == compiled.history.best[-1]
    np.testing.assert_array_equal(compiled.scores, rugged(compiled.population))
    space.encode("population", compiled.population)  # raises if one has left the space


@pytest.mark.parametrize("space", SPACES, ids=repr)
def test_back_ends_agree_on_every_operator(space):
    crossovers = [name for name in space.crossovers if name != "differential"]
    for crossover, mutation, rate in itertools.product(
        [*crossovers, dict.fromkeys(crossovers, 2)], space.mutations, [None, 0.2]
    ):
        operators = {"crossover": crossover, "mutation": mutation, "mutation_rate": rate}
        assert_same_on_both_back_ends(
            space, population=12, generations=12, cuts=9 if rate else 3, **operators
        )


@pytest.mark.parametrize("search", [fastga.minimize, fastga.maximize])
@pytest.mark.parametrize("selection", ["pairing", "roulette", "top", "tournament"])
@pytest.mark.parametrize(("survival", "elitism"), [("compete", 0), ("replace", 0), ("replace", 3)])
def test_back_ends_agree_on_every_scheme(search, selection, survival, elitism):
    scheme = {"selection": selection, "survival": survival, "elitism": elitism}
    assert_same_on_both_back_ends(SPACES[0], search, population=14, generations=20, **scheme)


@pytest.mark.parametrize("space", SPACES, ids=repr)
def test_back_ends_agree_through_restarts(space):
    method = "classic" if "differential" in space.crossovers else "genetic"
    assert_same_on_both_back_ends(space, method=method, restarts=True, generations=260)


@pytest.mark.parametrize("space", [Real([(0, 9)]), Integer([(0, 9)]), Binary(1), Permutation(1)])
def test_one_gene_and_a_population_of_two(space):
    assert fastga.minimize(np.sum, space, population=2, seed=1).fun == pytest.approx(0, abs=1e-3)
    for crossover in set(space.crossovers) - {"differential"}:
        assert_same_on_both_back_ends(space, population=2, generations=20, crossover=crossover)


def rosenbrock(p):
    return 100 * (p[:, 1] - p[:, 0] ** 2) ** 2 + (1 - p[:, 0]) ** 2


def himmelblau(p):
    return (p[:, 0] ** 2 + p[:, 1] - 11) ** 2 + (p[:, 0] + p[:, 1] ** 2 - 7) ** 2


@pytest.mark.parametrize(
    ("func", "half", "rate", "median"), [(rosenbrock, 3, 0.7, 0.03), (himmelblau, 6, 0.5, 1e-4)]
)
def test_scheme_1_gives_the_textbook_medians(func, half, rate, median):
    space = Real([(-half, half)] * 2)
    scheme = {"population": 50, "generations": 100, "crossover_rate": rate, "step": 0.1}
    scheme["method"] = "classic"
    runs = [fastga.minimize(func, space, vectorized=True, seed=s, **scheme) for s in range(61)]
    assert median / 3 < np.median([run.fun for run in runs]) < median * 3
    assert (runs[0].nit, runs[0].nfev, len(runs[0].history)) == (100, 5050, 101)
    assert (np.diff(runs[0].history.table[:, 2:5], axis=0) <= 0).all()


def test_scheme_2_finds_the_crest_of_the_wave():
    def wave(p):
        return p[:, 0] * np.sin(10 * p[:, 0]) + p[:, 0] * np.cos(2 * p[:, 0])

    scheme = {"population": 100, "generations": 200, "survival": "replace", "selection": "roulette"}
    scheme |= {"crossover": "uniform", "crossover_rate": 0.8, "mutation_rate": 0.003}
    space = Real([(0, 5)], bits=10)
    runs = [fastga.maximize(wave, space, vectorized=True, seed=s, **scheme) for s in range(20)]
    best = max(runs, key=lambda run: run.fun)
    assert best.x[0] == pytest.approx(5 * 675 / 1023)
    assert best.fun == pytest.approx(6.43582, abs=1e-5)
    assert sum(run.fun == best.fun for run in runs) >= 14


@pytest.mark.parametrize("selection", ["roulette", "top", "tournament"])
def test_selection_alone_pushes_the_right_way(selection):
    scheme = {"selection": selection, "survival": "replace", "generations": 15, "seed": 1}
    assert fastga.minimize(np.sum, Binary(60), **scheme).history.mean[-1] < 22
    assert fastga.maximize(lambda x: x.sum() - 99, Binary(60), **scheme).history.mean[-1] > 38 - 99


def test_elitism_keeps_the_best_and_the_result_does_without_it():
    scheme = {"survival": "replace", "mutation_rate": 0.5, "generations": 40, "seed": 2}
    wild = fastga.minimize(np.sum, Binary(40), **scheme)
    assert wild.fun == wild.x.sum() == wild.history.minimum.min() < wild.history.minimum[-1]
    elite = fastga.minimize(np.sum, Binary(40), elitism=1, **scheme)
    assert (np.diff(elite.history.minimum) <= 0).all()


def children_of(space, parent, **scheme):
    first = np.tile(parent, (4000, 1))
    optimizer = fastga.Optimizer(
        space, initial_population=first, seed=3, method="classic", **scheme
    )
    optimizer.tell(np.zeros(len(optimizer.ask())))
    return optimizer.ask()


def test_mutation_rate_is_the_chance_of_each_gene():
    flipped = children_of(Binary(8), [0] * 8, mutation_rate=0.2)
    assert flipped.mean(axis=0) == pytest.approx([0.2] * 8, abs=0.025)
    assert flipped.sum(axis=1).var() == pytest.approx(8 * 0.2 * 0.8, rel=0.1)
    assert children_of(Binary(8), [0] * 8, mutation_rate=1).all()
    assert not children_of(Binary(8), [0] * 8, mutation_rate=0).any()


def test_pairs_that_are_not_crossed_take_one_bounded_step():
    moves = children_of(Real([(-5, 5)] * 3), [0, 0, 0], crossover_rate=0.7, step=0.2)
    changed = (moves != 0).sum(axis=1)
    assert (changed[::2] == changed[1::2]).all() and changed.max() == 1
    assert changed.mean() == pytest.approx(0.3, abs=0.03)
    assert -2 <= moves.min() < -1.9 and 1.9 < moves.max() <= 2


def test_weights_mix_a_named_operator_with_the_users():
    def fill(genomes, rng):
        return np.ones_like(genomes)

    children = children_of(Binary(5), [0] * 5, crossover_rate=0, mutation={"flip": 3, fill: 1})
    assert set(children.sum(axis=1)) == {1, 5}
    assert children.all(axis=1).mean() == pytest.approx(0.25, abs=0.03)


def test_the_users_operators_drive_a_repeatable_run():
    def lowest_half(scores, rng):
        return rng.choice(scores.argsort()[: len(scores) // 2], len(scores))

    def blend(a, b, rng):
        return (a + b) / 2, np.where(rng.random(a.shape) < 0.5, a, b)

    def jitter(genomes, rng):
        return (genomes + rng.normal(0, 0.05, genomes.shape)).clip(-5, 5)

    scheme = {"selection": lowest_half, "crossover": blend, "mutation": jitter, "generations": 40}
    first, second = (
        fastga.minimize(lambda x: (x - 2) @ (x - 2), Real([(-5, 5)] * 3), seed=1, **scheme)
        for _ in range(2)
    )
    assert first.fun == second.fun < 1e-4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"crossover": "uniform"}, "does not fit Permutation.5.; use ox, pmx, cx"),
        ({"crossover": "differential"}, "does not fit"),
        ({"mutation": {"swap": 1, "flip": 1}}, "use inversion, swap"),
        ({"mutation": {"swap": 0}}, "weight above 0"),
        ({"selection": "best"}, "pairing, roulette, top, tournament"),
        ({"mutation": lambda genomes, rng: genomes * 0}, "not a permutation"),
        ({"mutation": lambda genomes, rng: None}, "must return genomes of shape"),
        ({"crossover": lambda a, b, rng: (a, b + 1)}, "not a permutation"),
        ({"selection": lambda scores, rng: np.full(100, 100)}, "positions in 0..99"),
        ({"crossover_rate": 1.5}, "crossover_rate"),
        ({"elitism": 100}, "elitism"),
        ({"population": 1}, "population"),
        ({"population": 10**12}, "population"),
    ],
)
def test_bad_schemes(options, message):
    with pytest.raises(ValueError, match=message):
        fastga.minimize(lambda x: x[0], Permutation(5), generations=2, **options)
