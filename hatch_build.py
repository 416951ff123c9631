"""The build backend: Hatchling, with a hook that compiles the kernels into each wheel.

An editable install compiles nothing. Nor does a build that cannot, or one with FASTGA_COMPILE=0:
its wheel is pure Python, and the kernels are compiled when first used.
"""

import os
import site
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling import build
from hatchling.build import *  # noqa: F403 (the other steps of a build)
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.requirements import Requirement

ROOT = Path(__file__).parent
NOT_FOR_COMPILING = ("defusedxml", "folium", "openpyxl", "pandas", "requests", "tqdm")
WARM_UP = """
import sys
sys.path = [".", *sys.path, *sys.argv[1:]]
from fastga.cli import main
sys.exit(main(["warmup"]))
"""


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    """These are not in pyproject.toml's `requires`, where an editable install would fetch them."""
    needed = [str(r) for r in _dependencies() if r.name not in NOT_FOR_COMPILING]
    return build.get_requires_for_build_wheel(config_settings) + (needed if _wanted() else [])


class CompileKernels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._cache = tempfile.TemporaryDirectory(prefix="fastga")
        if version == "editable" or not _wanted():
            return
        for attempt, environment in enumerate(_environments()):
            cache = Path(self._cache.name, str(attempt))
            if _compile(environment | {"NUMBA_CACHE_DIR": str(cache)}):
                build_data["force_include"][str(cache / "fastga/kernels")] = "fastga/jit/shipped"
                build_data.update(pure_python=False, infer_tag=True)
                return
        self.app.display_warning("The kernels could not be compiled now, so first use will.")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._cache.cleanup()


def _wanted() -> bool:
    return os.environ.get("FASTGA_COMPILE") != "0"


def _dependencies() -> list[Requirement]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [Requirement(line) for line in project["dependencies"]]


def _environments() -> list[dict[str, str]]:
    """The environment variables to try to compile with, in order.

    Code is loaded only by the Numba and NumPy that built it. pip builds with the newest, but then
    leaves older ones in place if they will do, so those come first. pip hides them from the build
    through PYTHONPATH.
    """
    isolated = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
    unhidden = {k: v for k, v in isolated.items() if k != "PYTHONPATH"}
    installed = [
        required.specifier.contains(found.version, prereleases=True)
        for required in _dependencies()
        if required.name in ("numba", "numpy")
        for found in metadata.distributions(name=required.name, path=site.getsitepackages())
    ]
    return [unhidden, isolated] if installed and all(installed) else [isolated]


def _compile(environment: dict[str, str]) -> bool:
    """Run `fastga warmup` on this source, with the build's packages for any that are missing."""
    hiding = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    command = [sys.executable, "-c", WARM_UP, *(path for path in sys.path if path not in hiding)]
    return subprocess.run(command, cwd=ROOT, env=environment).returncode == 0
