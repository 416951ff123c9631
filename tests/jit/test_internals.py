"""Numba with each internal that fastga uses missing or changed, in a fresh process."""

import inspect

import numba
import pytest

from fastga.jit import helper, internals, libraries
from tests.jit.test_cache import project, run  # noqa: F401

EVERY_DECORATOR = """
import numba, numpy as np
from numba.core import caching, codegen, compiler, cpu, dispatcher, event, serialize, types
from numba.core.typing import typeof
numba.njit(lambda: 0)()  # Numba imports its own parts before they are changed

def hide(module):
    import sys
    sys.modules[module.__name__] = None
    parent, _, name = module.__name__.rpartition(".")
    delattr(sys.modules[parent], name)

def rename_parameters(cls, name):
    method = getattr(cls, name)
    setattr(cls, name, lambda self, *renamed: method(self, *renamed))

def ignore_numba_type():
    generic = typeof.typeof_impl.dispatch(object)
    ignoring = lambda f, context: None if "step" in f.__name__ else generic(f, context)
    typeof.typeof_impl.register(type(hide), ignoring)

def pass_more_to_the_cache():
    load = lambda self, *args: type(self).load_overload(self, *args, "more")
    save = lambda self, *args: type(self).save_overload(self, *args, "more")
    def init(self, name, value):
        vars(self).update({name: value, "load_overload": load.__get__(self)})
        vars(self).update(save_overload=save.__get__(self))
    caching.NullCache.__setattr__ = init

CHANGE
from fastga.caller import bump
from fastga.jit.compiling import clock, on_first_compile
from fastga.jit.jitable import jitable

@jitable
def public_step(x):
    return 2 * x

with on_first_compile(clock):
    print(bump(1), numba.njit(lambda x: public_step(x))(2), len(bump.stats.cache_hits))
"""


@pytest.mark.parametrize(
    ("change", "hits"),
    [
        ("", 1),
        ("hide(event); del cpu.CPUTargetOptions", 1),
        ("del cpu.CPUTargetOptions.__mro__[1]._nrt", 1),
        ("rename_parameters(types.Dispatcher, 'get_call_type')", 1),
        ("ignore_numba_type()", 1),
        ("hide(codegen)", 1),
        ("del caching.NullCache", 0),
        ("del compiler.CompileResult._rebuild", 0),
        ("del compiler.CompileResult._reduce", 0),
        ("pass_more_to_the_cache()", 0),
    ],
)
def test_a_change_in_numbas_internals_costs_only_speed(project, change, hits):  # noqa: F811
    code = EVERY_DECORATOR.replace("CHANGE", change)
    assert run(project, code) == ["2", "4", "0"]
    assert run(project, code) == ["2", "4", str(hits)]


def test_the_installed_numba_needs_no_fallback():
    options = dict.fromkeys(["_nrt", "no_cfunc_wrapper", "no_cpython_wrapper", "forceinline"], 0)
    assert internals.supported(**options, invented=1) == options
    assert internals._helper_type() and internals._cache_type()
    assert libraries.pipeline(helper=True) and all(internals.target())


def test_a_helper_gets_no_machine_code_of_its_own():
    @helper
    def step(x):
        return x + 1

    assert numba.njit(lambda x: step(x))(1) == 2
    (compiled,) = step._compiled.overloads.values()
    assert not compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def test_a_function_in_doubt_is_called_from_python_or_on_one_thread(monkeypatch):
    function = numba.njit(lambda: 0)
    function()
    assert internals.is_nopython(function) and not internals.starts_threads(function)
    del function.targetoptions
    monkeypatch.setattr(inspect, "getsource", lambda module: "another_name_for_the_symbol")
    assert not internals.is_nopython(function) and internals.starts_threads(function)
