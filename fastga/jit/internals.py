"""The uses of Numba's internals. Each has a fallback, so a new Numba costs speed at worst.

Private names are imported lazily, so that a missing one fails where there is a fallback. A change
can raise any exception, so all are caught.
"""

import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted, models, register_jitable, register_model
lazy from numba.core import event
lazy from numba.core.caching import NullCache
lazy from numba.core.cpu import CPUTargetOptions
lazy from numba.core.registry import CPUDispatcher, cpu_target
lazy from numba.core.serialize import dumps
lazy from numba.np.ufunc import parallel

from fastga.jit.cache import KernelFiles, report_uncached
from fastga.jit.interrupts import deferred_ctrl_c
from fastga.jit.levels import is_level, levels_within
from fastga.jit.libraries import pack, unpack


def supported(**options: Any) -> dict[str, Any]:
    """Those of some undocumented compiler options that Numba still has. They only affect speed."""
    with suppress(Exception):
        return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}
    return {}


@cache
def _helper_type() -> Any:
    """A type for helpers. Numba's own would compile a copy for each constant argument."""
    unliteral = types.unliteral

    class Helper(types.Dispatcher):
        def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
            return super().get_call_type(context, tuple(map(unliteral, args)), kws)

    inherited = inspect.getfullargspec(types.Dispatcher.get_call_type).args
    if inherited != ["self", "context", "args", "kws"]:
        raise TypeError("Numba types calls in another way")
    register_model(Helper)(models.OpaqueModel)
    return Helper


def link(function: Any, dispatcher: Any, *, helper: bool, **options: Any) -> None:
    """Make compiled code call `dispatcher` in place of the plain `function`.

    The fallback compiles the function again, with `options`, for each kind of caller.
    """
    if not is_jitted(dispatcher):  # NUMBA_DISABLE_JIT
        return
    with suppress(Exception):
        kind = (_helper_type() if helper else types.Dispatcher)(dispatcher)
        function._numba_type_, function._compiled = kind, dispatcher  # the type holds it weakly
        if numba.typeof(function) is kind:
            return
    vars(function).pop("_numba_type_", None)
    register_jitable(**options)(function)


def target() -> tuple[str, str]:
    """The name and the features of the CPU that Numba compiles for. In doubt, the least."""
    with suppress(Exception):
        _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
        return cpu, features
    return "", ""


@cache
def _cache_type() -> Any:
    class Cache(NullCache):
        """A file has code for one CPU, or is portable: it then has code for several levels."""

        def __init__(self, function: Any) -> None:
            self.files, self.cells = KernelFiles(function), function.__closure__ or ()

        def forms(self, signature: Any, codegen: Any) -> list[tuple[object, list[str]]]:
            """The keys of the files that may serve, each with the CPUs whose code runs here."""
            triple, cpu, features = codegen.magic_tuple()
            system = triple.rstrip("0123456789.")  # on macOS it ends in the release
            key = signature, dumps([cell.cell_contents for cell in self.cells]), system
            own, portable = ((key, cpu, features), [cpu]), (key, levels_within(cpu, features))
            return [portable] if is_level(cpu, features) else [own, portable]

        def load(self, signature: Any, context: Any) -> Any:
            for key, cpus in self.forms(signature, context.codegen()):
                for content in self.files.read(key):
                    saved, packed = pickle.loads(content)
                    if saved == signature:  # two NamedTuples of one name have one key
                        return unpack(packed, cpus, context)

        def load_overload(self, *args: Any, **_: Any) -> Any:
            with suppress(Exception), deferred_ctrl_c():
                return self.load(*args)

        def save_overload(self, *args: Any, **_: Any) -> None:
            try:
                signature, result = args
                if not result.library.has_dynamic_globals:  # addresses of this process only
                    key, cpus = self.forms(signature, result.codegen)[0]
                    self.files.write(key, dumps((signature, pack(result, cpus))))
            except Exception as error:
                report_uncached(error)

    return Cache


def enable_cache(dispatcher: Any) -> None:
    """Keep the dispatcher's code on disk. The fallback compiles it in each process."""
    try:
        dispatcher._cache = _cache_type()(dispatcher.py_func)
    except Exception as error:
        report_uncached(error)


def listen(kind: str, start: Callable[[], object], end: Callable[[], object] = bool) -> None:
    """Call `start` and `end` around each of the compiler's events of a kind, or else never."""
    with suppress(Exception):
        methods = {"on_start": lambda *_: start(), "on_end": lambda *_: end()}
        event.register(kind, type("Listener", (event.Listener,), methods)())


def signatures_used(job: Callable[[], object]) -> list[tuple[Any, tuple[Any, ...]]]:
    """Run `job` with its kernels as plain Python, and list each with its arguments' types.

    It is for a worker, whose failure costs only speed, and in which nothing is compiled yet.
    """
    used: dict[tuple[Any, tuple[Any, ...]], None] = {}
    running: list[Any] = []

    def interpret(kernel: Any, *args: Any) -> Any:
        if not running:
            used[kernel, tuple(map(kernel.typeof_pyval, args))] = None
        running.append(kernel)
        with np.errstate(all="ignore"):
            result = kernel.py_func(*args)
        running.pop()
        return result.item() if isinstance(result, np.generic) else result

    kernels: Any = CPUDispatcher
    kernels._compile_for_args = lambda kernel, *_: partial(interpret, kernel)
    job()
    del kernels._compile_for_args
    return list(used)


def is_nopython(function: Any) -> bool:
    """Whether compiled code can call a function. In doubt, no: Python can call any."""
    with suppress(Exception):
        return is_jitted(function) and not function.targetoptions.get("forceobj")
    return False


def starts_threads(dispatcher: Any) -> bool:
    """Whether an uncached kernel or a callee uses Numba's threads. In doubt, yes: never nest."""
    with suppress(Exception):
        if (symbol := "numba_parallel_for") in inspect.getsource(parallel):
            return any(symbol in code for code in dispatcher.inspect_llvm().values())
    return True
