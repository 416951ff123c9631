"""Where compiled kernels are kept.

Numba notices a change to a kernel's own file only. So each module's kernels live in a folder named
after the text of that module and of all the fastga modules that it imports, however indirectly.
"""

import hashlib
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import config

_PACKAGE_PARENT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (fastga[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_config: Any = config


@cache
def cache_root() -> Path | None:
    """The folder that holds all compiled kernels, or None if it cannot be written."""
    root = Path(_config.CACHE_DIR or platformdirs.user_cache_dir()) / "fastga" / "kernels"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


@cache
def _source(module: str) -> str:
    """The text of a module; empty for a name that is no module."""
    stem = _PACKAGE_PARENT.joinpath(*module.split("."))
    files = (stem.with_suffix(".py"), stem / "__init__.py")
    return next((file.read_text("utf-8") for file in files if file.is_file()), "")


@cache
def _imports(module: str) -> list[str]:
    found = []
    for parent, names in _IMPORT.findall(_source(module)):
        found += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in found if name != "fastga" and _source(name)]


@cache
def _digest(module: str) -> str:
    modules = [module]
    for name in modules:
        modules += sorted(set(_imports(name)).difference(modules))
    text = "".join(map(_source, modules)) + f"boundscheck={bool(_config.BOUNDSCHECK)}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def enable_cache(dispatcher: Any, module: str) -> None:
    """Keep the dispatcher's machine code on disk, if there is anywhere to keep it."""
    root = cache_root()
    if root is None or _config.DISABLE_JIT:
        return
    users_setting = _config.CACHE_DIR  # Numba reads it once, in enable_caching
    _config.CACHE_DIR = str(root / _digest(module))
    try:
        dispatcher.enable_caching()
    finally:
        _config.CACHE_DIR = users_setting
