"""The wide suite covers every public name, and its flags are raised when they should be."""

import inspect
import pkgutil
import sys
from functools import partial
from importlib import import_module

import pytest
from sko.GA import GA_TSP  # noqa: F401 (its import fails once another test has started a process)

import fastga.compat
from benchmarks.tsp.results import Outcome
from benchmarks.wide import GROUPS, measure
from fastga.cli.arguments import parser

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the suite needs Linux")

PACKAGES = ("ops", "io", "plot", "datasets", "tsp")
NOT_ADAPTERS = ("fastga.compat.populations", "fastga.compat.matrices", "fastga.compat.warm")


def own_functions(module):
    for name, value in vars(module).items():
        if callable(value) and name[0] != "_" and inspect.getmodule(value) is module:
            yield name


def public_names():
    yield from set(fastga.__all__) - {"BatchError"}
    for package in PACKAGES:
        yield from (f"{package}.{name}" for name in getattr(fastga, package).__all__)
    for found in pkgutil.walk_packages(fastga.compat.__path__, "fastga.compat."):
        if not found.ispkg and found.name not in NOT_ADAPTERS:
            module = import_module(found.name)
            for name in getattr(module, "__all__", own_functions(module)):
                yield f"{found.name.removeprefix('fastga.')}.{name}"
    [commands] = (action.choices for action in parser()._actions if action.dest == "command")
    yield from (f"fastga:{command}" for command in commands)


def test_every_public_name_has_a_case():
    groups = [import_module(f"benchmarks.wide.{name}") for name in GROUPS]
    timed = {name for group in groups for case in group.CASES for name in case.names.split()}
    assert not set(public_names()) - timed


@pytest.mark.parametrize("name", sorted(set(GROUPS) - {"commands", "pictures"}))  # both slow
def test_every_case_runs_on_its_tiny_input(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for case in import_module(f"benchmarks.wide.{name}").CASES:
        assert measure.once(partial(case.ours, *case.given(case.sizes[0]))).seconds > 0, case.label


@pytest.mark.parametrize(
    ("power", "peer", "call", "against"),
    [
        (2, 2, "`f`", "2× / 2× / 2×"),
        (1, 2, "`f` **steep**", "2× / 2× / 2×"),
        (2, 0.5, "`f` **behind**", "0.5× / 0.5× / 0.5×"),
    ],
)
def test_a_row_flags_what_is_slower_than_its_peer_or_its_job(
    monkeypatch, power, peer, call, against
):
    def taking(factor):
        return lambda n: Outcome(None, factor * n**2 / 1e3)

    monkeypatch.setattr(measure, "REPEAT_FOR", 0)
    case = measure.Case(
        "f", "", (1, 10, 100), lambda n: [n], taking(1), "p", taking(peer), power=power
    )
    row = measure.row(case)
    assert (row["Call"], row["Time"], row["Against it"]) == (call, "1 ms / 100 ms / 10 s", against)
