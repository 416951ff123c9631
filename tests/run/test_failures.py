"""One failure in a batch costs no other result, and workers need no shared folder."""

import os
import pickle
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import fastga

GOOD = [[0, 1, 9], [9, 0, 1], [1, 9, 0]]
INFEASIBLE = np.where(np.eye(4)[[1, 0, 3, 2]], 1, np.inf)  # two pairs, with no road between


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)], ids=["local", "remote"])
def test_the_good_results_come_with_the_error(executor):
    with pytest.raises(fastga.BatchError, match=r"problem 1: .*\n  problem 2: gone.npy") as caught:
        fastga.solve_many(matrix=[GOOD, INFEASIBLE, "gone.npy", GOOD], executor=executor)
    error = pickle.loads(pickle.dumps(caught.value))
    assert [result and result.length for result in error.results] == [3, None, None, 3]
    assert list(error.errors) == [1, 2] and isinstance(error.errors[2], FileNotFoundError)


def test_a_callback_that_raises_fails_its_own_problem():
    problems = [np.random.default_rng(0).random((n, 2)) for n in (20, 21, 22)]
    with pytest.raises(fastga.BatchError, match="problem 1: ZeroDivisionError") as caught:
        fastga.solve_many(problems, callback=lambda status: 1 / (len(status.x) - 21) > 1)
    assert [result is None for result in caught.value.results] == [False, True, False]


@pytest.mark.parametrize("option", [{"sead": 1}, {"method": "erx"}, {"time_limit": -1}])
def test_a_bad_option_is_no_fault_of_a_problem(option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))) as caught:
        fastga.solve_many(matrix=[GOOD], **option)
    assert not isinstance(caught.value, fastga.BatchError)


def die_on_four_cities(status):
    if len(status.x) == 4:
        os._exit(1)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded:DeprecationWarning")
def test_a_worker_that_dies_leaves_the_earlier_results():
    matrices = [GOOD, np.ones((4, 4)), GOOD]
    pool = ProcessPoolExecutor(1, get_context("fork"))
    with pool, pytest.raises(fastga.BatchError, match="problem 1: BrokenProcessPool") as caught:
        fastga.solve_many(matrix=matrices, executor=pool, callback=die_on_four_cities)
    assert caught.value.results[0].length == 3


class Elsewhere(Executor):
    """Runs each job at once, with the caller's folder out of sight."""

    def __init__(self, folder):
        self.folder = folder

    def submit(self, job):
        hidden, future = self.folder.rename(self.folder.with_name("hidden")), Future()
        future.set_result(job())
        hidden.rename(self.folder)
        return future


@pytest.mark.parametrize("shared", [False, True])
def test_checkpoints_reach_the_callers_folder_and_resume_from_it(tmp_path, shared):
    folder, seen = tmp_path / "saved", []
    executor = ThreadPoolExecutor(1) if shared else Elsewhere(folder)
    problems = np.random.default_rng(0).random((2, 150, 2))
    options = {"seed": 1, "checkpoint": folder, "executor": executor}

    def stop_early(status):
        seen.append((folder / "0.npz").exists())
        return status.generation == 4

    fastga.solve_many(problems[:1], **options, callback=stop_early)
    assert os.listdir(folder) == ["0.npz"] and seen[-1] == shared  # saved as it goes, if it can be
    steps = []
    resumed = fastga.solve_many(problems, **options, callback=lambda s: steps.append(s.generation))
    assert steps[0] == 5 and sorted(os.listdir(folder)) == ["0.npz", "1.npz"]
    assert [r.length for r in resumed] == [fastga.solve(p, seed=1).length for p in problems]


SHARED = (
    {"population": 1},
    {"generations": -1},
    {"mutation": "shuffle"},
    {"crossover_rate": 2},
    {"backend": "c"},
    {"prove": "yes"},
    {"metric": "taxi"},
    {"closed": "no"},
    {"start": "Oslo"},
    {"fixed_edges": [1, 2]},
    {"initial_tour": [0, 0, 1]},
)


@pytest.mark.parametrize("option", SHARED, ids=lambda option: next(iter(option)))
def test_a_bad_shared_option_is_raised_once(option):
    with pytest.raises((TypeError, ValueError)) as caught:
        fastga.solve_many([*np.arange(12).reshape(2, 3, 2), "gone.csv"], **option)
    assert not isinstance(caught.value, fastga.BatchError)


def test_an_option_that_fits_some_problems_fails_only_the_others():
    with pytest.raises(fastga.BatchError) as caught:
        fastga.solve_many(matrix=[GOOD, np.ones((4, 4))], start=3)
    assert list(caught.value.errors) == [0]
