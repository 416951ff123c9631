"""What a command imports is most of the time that it takes on a small problem."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = """
import atexit, sys
from fastga.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
sys.exit(main())
"""
NOT_FOR_A_SMALL_TOUR = {
    *("pandas", "matplotlib", "requests", "tqdm", "networkx", "highspy", "distributed"),
    *("scipy.linalg", "scipy.optimize", "scipy.sparse", "scipy.spatial", "scipy.special"),
    *("fastga.ga", "fastga.compat", "fastga.plot", "fastga.reference"),
    *("fastga.tsp.classic", "fastga.tsp.bounds", "fastga.vrp"),
    "numba.np.linalg",  # a sign that Numba has readied its compiler
}


def imported_by(*words):
    command = [sys.executable, "-c", COMMAND, *words]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return set(done.stderr.splitlines()[-1].split())


def test_help_imports_only_the_parser():
    modules = imported_by("--help")
    assert "fastga.cli.arguments" in modules and not {"numpy", "numba"} & modules


def test_a_warm_solve_imports_only_what_it_uses():
    imported_by("solve", "data/grid100.tsp")  # this one may have to compile
    modules = imported_by("solve", "data/grid100.tsp")
    assert "fastga.tsp.search" in modules and modules & NOT_FOR_A_SMALL_TOUR == set()
