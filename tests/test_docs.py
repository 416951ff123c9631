"""The examples in the README, the manual and the docstrings run."""

import doctest
import importlib
import itertools
import re
import runpy
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sko.GA import GA_TSP  # noqa: F401 (its import fails once another test has started a process)

from fastga import datasets
from fastga.cli import main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```py(?:thon)?\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHELL_BLOCK = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:^|/bin/)fastga ((?:solve|compare) .*)", re.MULTILINE)
COMMANDS = {
    shlex.join(shlex.split(line, comments=True))
    for page in PAGES
    for block in SHELL_BLOCK.findall(page.read_text("utf-8"))
    for line in COMMAND.findall(block)
}
STOPS = "name,lat,lon\nDepot,51.45,-2.59\nBath,51.38,-2.36\nWells,51.21,-2.65\nYate,51.54,-2.42\n"
OWN_SOLVER = "def nearest_neighbour(problem):\n    return range(len(problem))\n"
DOCTESTED = [
    file for file in sorted(ROOT.glob("fastga/**/*.py")) if ">>>" in file.read_text("utf-8")
]


@pytest.fixture
def localised():
    """Replaces the address of a scheduler in an example by that of a cluster made for the test."""
    with ExitStack() as stack:

        def start_cluster(_):
            from distributed import LocalCluster

            settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
            cluster = LocalCluster(processes=False, protocol="tcp", **settings)
            return stack.enter_context(cluster).scheduler_address

        yield lambda example: re.sub(r"tcp://[\w.:-]+", start_cluster, example)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch, localised):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    script = tmp_path / "page.py"
    script.write_text(localised("\n".join(BLOCK.findall(page.read_text("utf-8")))), "utf-8")
    runpy.run_path(str(script))


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_commands_run(line, tmp_path, monkeypatch, request, localised):
    words = shlex.split(localised(line))
    if set(words) & set(datasets.names()) - {"europe"}:
        request.getfixturevalue("instances")  # or they would be downloaded
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("stops.csv", "day-1.csv", "day-2.csv"):
        Path(name).write_text(STOPS)
    stops = pd.read_csv("stops.csv", index_col=0)
    stops.assign(demand=[0] + [30] * (len(stops) - 1)).to_excel("stops.xlsx")
    pd.DataFrame(5 - 5 * np.eye(len(stops)), stops.index, stops.index).to_csv("times.csv")
    Path("stipple.csv").write_text("x,y\n0,0\n0,1\n1,1\n1,0\n")
    Path("mine.py").write_text(OWN_SOLVER)
    Path("routes").mkdir()
    words = [str(path) for word in words for path in (Path().glob(word) if "*" in word else [word])]
    assert main([*words, "--time-limit", "0.005"]) == 0
    for flag, path in itertools.pairwise(words):
        if flag in ("--output", "-o", "--plot"):
            assert Path(path.replace("{name}", "day-1")).stat().st_size > 0


@pytest.mark.parametrize("command", ["solve", "compare"])
def test_every_option_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = re.findall(r"^  (?:-.*, )?(--[a-z-]+)", capsys.readouterr().out, re.MULTILINE)
    manual = "".join(
        (ROOT / "docs" / p).read_text("utf-8") for p in ("command-line.md", "compare.md")
    )
    assert "--output" in options
    assert [option for option in options if f"`{option}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("file", DOCTESTED, ids=lambda file: file.name)
def test_docstrings(file):
    name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    assert doctest.testmod(importlib.import_module(name)).failed == 0
