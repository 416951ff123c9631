"""A run on disk: an .npz archive of plain arrays, with a format version and no pickle."""

import hashlib
import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fastga.atomic import atomic_write

VERSION = 2
type State = dict[str, Any]


def fingerprint(parts: Iterable[object]) -> str:
    """A digest of the arrays and plain values that say which run this is."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(repr((part.shape, part.dtype.str)).encode())
            digest.update(np.ascontiguousarray(part).ravel().view(np.uint8).data)
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


def save(path: str | os.PathLike[str], identity: str, state: Mapping[str, Any]) -> None:
    with atomic_write(path) as file:
        np.savez(file, fastga_checkpoint=VERSION, identity=identity, **state)


def load(path: str | os.PathLike[str], identity: str) -> State | None:
    """The saved arrays, with their format under "fastga_checkpoint"; None if there is no file."""
    if not Path(path).exists():
        if not Path(path).parent.is_dir():
            raise FileNotFoundError(f"the folder for the checkpoint {path} does not exist")
        return None
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile
            file.seek(0)
            state = dict(np.load(file, allow_pickle=False))
            version, saved_identity = int(state["fastga_checkpoint"]), state.pop("identity")
        except Exception as error:  # zipfile, zlib and NumPy each have their own ways to fail
            raise ValueError(f"{path} is damaged, or is not a fastga checkpoint") from error
    if version > VERSION:
        raise ValueError(f"{path} has checkpoint format {version}: it needs a newer fastga")
    if saved_identity != identity:
        hint = _method_hint(state)
        raise ValueError(f"{path} is the checkpoint of another problem, or of other settings{hint}")
    return state


def _method_hint(state: State) -> str:
    """What the file tells of its method, which the same call may no longer select."""
    if "method" in state:
        return f"; it was written with method={str(state['method'])!r}"
    if "parents" in state and "sigma" not in state:  # a genetic algorithm, in format 1
        return "; if population= or generations= made it a classic run, add method='classic'"
    return ""
