"""The checkpoint of a comparison: a line of JSON for each finished run, added as it ends."""

import dis
import functools
import inspect
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from fastga.atomic import atomic_write
from fastga.comparison.trials import Trial
from fastga.io import check_destination
from fastga.run import History
from fastga.run.checkpoint import fingerprint

HEADER = b'{"fastga_comparison": 1}\n'


class Journal:
    """Runs are found by a key, so one whose problem or settings have changed is not found."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        check_destination(path)
        self.path = Path(path)
        if not (self.path.exists() and self.path.stat().st_size):
            with atomic_write(path) as file:
                file.write(HEADER)
        with open(path, "rb") as file:
            try:
                if file.read(len(HEADER)) != HEADER:
                    raise ValueError
                *lines, unfinished = file.read().split(b"\n")
                self.trials = dict(map(_parse, lines))
            except ValueError, TypeError, KeyError, AttributeError:
                raise ValueError(
                    f"{path} is damaged, or is not the checkpoint of a comparison"
                ) from None
        if unfinished:  # the process was killed as it wrote
            os.truncate(path, self.path.stat().st_size - len(unfinished))

    def add(self, key: str, trial: Trial) -> None:
        history = None
        if trial.history:  # only the improvements, which are all that the plots show
            steps = np.flatnonzero(trial.history.best[1:] != trial.history.best[:-1]) + 1
            history = trial.history.table[[0, *steps]].tolist()
        line = json.dumps(vars(trial) | {"key": key, "history": history}, default=np.generic.item)
        with open(self.path, "ab") as file:
            file.write(f"{line}\n".encode())


def _parse(line: bytes) -> tuple[str, Trial]:
    fields = json.loads(line)
    key, table = fields.pop("key"), fields.pop("history")
    return key, Trial(**fields, history=table and History(np.array(table, float)))


def key_of(*values: Any) -> str:
    """A digest that is the same in another process, for equal values."""
    return fingerprint(_parts(values))


def _parts(value: Any) -> Iterator[object]:
    """A function is known by its code, its defaults and its `_constants`; an object by its repr."""
    value = getattr(value, "py_func", value)  # of an @njit function
    if isinstance(value, Mapping):
        value = sorted(value.items(), key=lambda item: str(item[0]))
    elif isinstance(value, set | frozenset):
        value = sorted(map(repr, value))
    elif isinstance(value, functools.partial):
        value = value.func, value.args, value.keywords
    elif isinstance(value, CodeType):
        value = value.co_code, value.co_consts, value.co_names
    elif isinstance(value, MethodType):
        value = value.__func__, value.__self__
    elif isinstance(value, FunctionType):
        value = value.__code__, value.__defaults__, value.__kwdefaults__, _constants(value)
    elif isinstance(value, np.ndarray) and value.dtype.hasobject:
        value = value.tolist()
    if isinstance(value, list | tuple):
        yield len(value)
        for member in value:
            yield from _parts(member)
    else:
        anonymous = not isinstance(value, np.ndarray) and " at 0x" in repr(value)
        yield type(value).__qualname__ if anonymous else value


def _constants(function: FunctionType) -> dict[str, object]:
    """The numbers and strings from outside that a function reads, but for those that it sets."""
    try:
        outside, code = inspect.getclosurevars(function), dis.get_instructions(function)
    except ValueError:  # it names a variable that has no value yet
        return {}
    assigned = {step.argval for step in code if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    return {
        name: value
        for name, value in {**outside.globals, **outside.nonlocals}.items()
        if np.isscalar(value) and name not in assigned
    }
