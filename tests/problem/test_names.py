"""Numbers that are the names of cities, their positions, or both."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import fastga
from fastga import Position, Problem
from fastga.cli import main

POINTS = np.array([[0, 0], [3, 0], [3, 4], [0, 4], [0, 2]]) * 1000
FROM_ONE = [range(1, 6), np.arange(1.0, 6), "12345", ["01", "02", "03", "04", "05"]]
SHUFFLED = [3, 0, 4, 1, 2]
DOUBT = "the name of one city and the position of another"


@pytest.mark.parametrize("names", FROM_ONE)
@pytest.mark.parametrize(
    "route",
    [
        {"start": 1},
        {"start": np.int32(1)},
        {"end": 2.0},
        {"fixed_edges": [(0, 3)]},
        {"fixed_edges": np.array([[1, 3]], np.int32)},
        {"fixed_edges": pd.DataFrame({"from": [1], "to": [3]})},
    ],
)
def test_a_number_that_means_two_cities_is_refused(names, route):
    with pytest.raises(ValueError, match=DOUBT):
        Problem(POINTS, names=names, **route)


def test_text_is_a_name_and_position_is_a_position():
    problem = Problem(POINTS, names=range(1, 6), closed=False)
    named = problem.replace(start="1", end="2", fixed_edges=[("3", "4")])
    assert (named.start, named.end, named.fixed_edges.tolist()) == (0, 1, [[2, 3]])
    for edges in (Position([(3, 4)]), Position(np.array([[3, 4]])), [(Position(3), "5")]):
        counted = problem.replace(start=Position(1), end=Position(2), fixed_edges=edges)
        assert (counted.start, counted.end, counted.fixed_edges.tolist()) == (1, 2, [[3, 4]])
    with pytest.raises(ValueError, match="no city 5"):
        problem.replace(start=Position(5))


@pytest.mark.parametrize(
    ("names", "number", "city"),
    [
        (range(1, 6), 0, 0),
        (range(1, 6), 5, 4),
        ("12345", 5, 4),
        (range(5), 3, 3),
        (range(101, 106), 103, 2),
        (range(101, 106), 3, 3),
        ([0.5, 1.5, 2.5, 3.5, 4.5], 2.5, 2),
    ],
)
def test_a_number_that_means_one_city_is_taken(names, number, city):
    assert Problem(POINTS, names=names, start=number).start == city


def test_replace_never_reads_its_own_positions_as_names():
    route = {"start": "3", "end": "4", "fixed_edges": [("0", "1")]}
    other = Problem(POINTS, names=SHUFFLED, **route).replace(closed=False, metric="manhattan")
    assert (other.start, other.end, other.fixed_edges.tolist()) == (0, 2, [[1, 3]])


@pytest.mark.parametrize("names", FROM_ONE)
@pytest.mark.parametrize("kind", [list, np.array, np.int32, np.float64, pd.Series, iter])
def test_a_whole_tour_shows_whether_it_counts_from_zero(names, kind):
    problem, tour = Problem(POINTS, names=names), [2, 1, 0, 4, 3]
    assert problem.check_tour(kind(tour)).tolist() == tour
    assert problem.check_tour(kind([3, 2, 1, 5, 4, 3])).tolist() == tour


def test_a_tour_of_shuffled_numbers_must_say_what_they_are():
    frame = pd.DataFrame(POINTS, SHUFFLED, ["x", "y"])
    result = fastga.solve(frame, seed=0)
    problem, positions = result.problem, result.tour.tolist()
    for tour in (result.tour, Position(positions), map(str, result.names)):
        assert problem.check_tour(tour).tolist() == positions
    assert fastga.solve(frame, initial_tour=result.tour).length == 14_000
    for tour in (result.names, positions, frame.index):
        with pytest.raises(ValueError, match=DOUBT):
            problem.length(tour)


@pytest.mark.parametrize("file", ["data/grid100.tsp", "data/oneway40.atsp"])
def test_tsplib_cities_have_positions_only_in_python_and_in_the_command(file, capsys):
    assert fastga.solve(file, start=1, generations=0).tour[0] == 1
    assert main(["solve", file, "--json", "--generations", "0", "--start", "1"]) == 0
    assert json.loads(capsys.readouterr().out)["tour"][0] == 1


def test_python_tsp_counts_positions_in_a_labelled_matrix():
    from fastga.compat.python_tsp.heuristics import solve_tsp_local_search

    random.seed(0)
    matrix = pd.DataFrame(np.ones((5, 5)), SHUFFLED, SHUFFLED)
    assert solve_tsp_local_search(matrix, [2, 0, 1, 3, 4])[0][0] == 2


def test_the_command_asks_and_by_settles_it(tmp_path, capsys):
    file, saved = tmp_path / "stops.csv", tmp_path / "saved.json"
    pd.DataFrame(POINTS, pd.Index(SHUFFLED, name="id"), ["x", "y"]).to_csv(file)
    command = ["solve", str(file), "--json"]
    for route in (["--start", "1"], ["--end", "1"], ["--fixed-edges", "0-2"]):
        assert main(command + route) != 0 and DOUBT in capsys.readouterr().err
    for by, first in (("name", 3), ("position", 1)):
        assert main([*command, "--start", "1", "--by", by]) == 0
        saved.write_text(capsys.readouterr().out)
        assert json.loads(saved.read_text())["tour"][0] == first
    assert main([*command, "--initial-tour", str(saved)]) == 0
