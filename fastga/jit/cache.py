"""The files that hold compiled kernels.

Numba's own cache notices a change to a kernel's own file only, so here each module has a folder
named after its text and that of all the fastga modules that it imports, however indirectly. Numba's
index file also lets processes that start together give one data file to two signatures, so here
there is no index: each file is named after its key and appears whole or not at all, with no lock.

A wheel brings such folders with it. Nothing in a name depends on a path or a date, so they are
found wherever the package is installed, and only by the sources and versions that built them.
"""

import hashlib
import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs

from fastga.atomic import atomic_write

STALE_SECONDS = 30 * 86_400  # another version's folder is deleted after this long without use
SHIPPED = Path(__file__).with_name("shipped")  # filled when a wheel is built

_PACKAGE = Path(__file__).parents[1]
# Compiled code uses no lazy import, so those are not followed.
_IMPORT = re.compile(r"^from (fastga[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_OUR_FILE = re.compile(r".+-[0-9a-f]{24}\.nbc(\.[0-9a-f]{8}\.part)?")
_SETTINGS = "BOUNDSCHECK", "DEBUGINFO_DEFAULT", "OPT", "USING_SVML"  # of Numba; they alter the code
_config: Any = getattr(numba, "config", None)
_reported: list[Exception] = []


class KernelFiles:
    """The files of one function. Each starts with a checksum, as damaged code would crash."""

    def __init__(self, function: Any) -> None:
        self._function = function
        self._folder = _folder(function.__module__)  # now, in case the source is edited later

    def _path(self, key: object) -> Path:
        function, code = self._function, self._function.__code__
        name = _hash(repr((function.__qualname__, code.co_firstlineno, key)))[:24]
        return Path(self._folder, f"{code.co_name}-{name}.nbc")

    def read(self, key: object) -> Iterator[bytes]:
        """What the package and the cache hold for a key, if it is whole."""
        path = self._path(key)
        with suppress(OSError):
            yield _verified(SHIPPED / path)
        with suppress(OSError):
            content = _verified(_root() / path)
            with suppress(OSError):  # a read-only cache is still of use
                os.utime(_root() / path.parent)
            yield content

    def write(self, key: object, content: bytes) -> None:
        path = _root() / self._path(key)
        _prune()
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(hashlib.sha256(content).digest() + content)


def _verified(path: Path) -> bytes:
    content = path.read_bytes()
    if hashlib.sha256(content[32:]).digest() != content[:32]:
        raise OSError(f"{path} is damaged")
    return content[32:]


def can_keep() -> bool:
    """Whether newly compiled code can be written to the cache."""
    with suppress(OSError):
        _root().mkdir(parents=True, exist_ok=True)
        return not _reported and os.access(_root(), os.W_OK)
    return False


def check_all_kept() -> None:
    """Raise what has kept any compiled code out of the cache."""
    if _reported:
        raise _reported[0]


def report_uncached(error: Exception) -> None:
    """Say once why every run will compile."""
    if not _reported:
        _reported.append(error)
        advice = "set NUMBA_CACHE_DIR" if isinstance(error, OSError) else "try an older Numba"
        logging.getLogger("fastga").warning("compiled code cannot be kept (%s); %s", error, advice)


@cache
def _root() -> Path:
    with suppress(RuntimeError):  # with no home, platformdirs raises this or leaves ~ in the path
        folder = _config.CACHE_DIR or platformdirs.user_cache_dir()
        if _config.CACHE_DIR or os.path.isabs(folder):
            return Path(folder, "fastga", "kernels").absolute()
    raise OSError("there is no home directory")


@cache
def _prune() -> None:
    """Delete stale folders. A process that loses one meanwhile only has to compile again."""
    for folder in _root().glob("[0-9a-f]" * 16):
        with suppress(OSError):
            stale = folder.stat().st_mtime < time.time() - STALE_SECONDS
            if stale and not folder.is_symlink() and folder.name not in _current_folders():
                for name in filter(_OUR_FILE.fullmatch, os.listdir(folder)):
                    (folder / name).unlink()
                folder.rmdir()  # fails if it holds anything else


@cache
def _current_folders() -> set[str]:
    """This version's folders, which may have been filled long ago, as in a container image."""
    files = (file.relative_to(_PACKAGE.parent).with_suffix("") for file in _PACKAGE.rglob("*.py"))
    return {_folder(".".join(file.parts).removesuffix(".__init__")) for file in files}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def source(module: str) -> str:
    """The text of a module of fastga; empty for any other name."""
    stem = os.path.join(os.path.dirname(_PACKAGE), *module.split("."))  # pathlib is slow for this
    files = filter(os.path.isfile, (f"{stem}.py", os.path.join(stem, "__init__.py")))
    return next((Path(file).read_text("utf-8") for file in files), "")


@cache
def _imports(module: str) -> list[str]:
    found = []
    for parent, names in _IMPORT.findall(source(module)):
        found += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in found if name != "fastga" and source(name)]


@cache
def _digest(module: str) -> str:
    return _hash(source(module))


@cache
def _tools() -> str:
    """What else the code depends on. Python and NumPy keep their binary interfaces in a patch."""
    python, numpy = EXTENSION_SUFFIXES[0], np.__version__.split(".")[:2]
    versions = python, numpy, numba.__version__, sys.modules["llvmlite"].__version__
    return repr((versions, [int(getattr(_config, name, 0) or 0) for name in _SETTINGS]))


@cache
def _folder(module: str) -> str:
    modules = [module]
    for name in modules:
        modules += sorted(set(_imports(name)).difference(modules))
    return _hash("".join(map(_digest, modules)) + _tools())[:16]
