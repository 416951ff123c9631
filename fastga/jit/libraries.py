"""Numba's libraries of LLVM code: built with less work, and packed for the cache.

These are Numba's internals, under the same rules as in `internals.py`.
"""

from contextlib import suppress
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from llvmlite import binding
lazy from numba.core.codegen import JITCodeLibrary
lazy from numba.core.compiler import Compiler, CompileResult
lazy from numba.core.runtime import rtsys

from fastga.jit.interrupts import check_abandoned, deferred_ctrl_c


@cache
def _library_type(helper: bool) -> Any:
    class Library(JITCodeLibrary):
        def _optimize_functions(self, module: Any) -> None:
            """Numba would set up LLVM's passes for each mere declaration too."""
            with suppress(Exception):
                module.data_layout = self._codegen._data_layout
                defined = [function for function in module.functions if not function.is_declaration]
                return super()._optimize_functions(SimpleNamespace(functions=defined))
            super()._optimize_functions(module)

        def _optimize_final_module(self) -> None:
            check_abandoned()
            super()._optimize_final_module()
            check_abandoned()

    class HelperLibrary(Library):
        def _finalize_final_module(self) -> None:
            """Kernels run their own copies of a helper, so only its variables are needed here."""
            whole = self._final_module
            with suppress(Exception):
                self._finalize_dynamic_globals()
                shared = (v for v in whole.global_variables if v.linkage == binding.Linkage.common)
                header = self._codegen._create_empty_module(self.name)
                self._final_module = binding.parse_assembly("\n".join(map(str, (header, *shared))))
            super()._finalize_final_module()
            self._final_module = whole

    return HelperLibrary if helper else Library


@cache
def pipeline(helper: bool) -> dict[str, Any]:
    """The option that makes Numba compile into the libraries above. The fallback is its own."""
    with suppress(Exception):

        class Pipeline(Compiler):
            def compile_extra(self, func: Any, *args: Any, **kwargs: Any) -> Any:
                with suppress(Exception):
                    codegen = self.state.targetctx.codegen()
                    library = _library_type(helper)(codegen, func.__qualname__)
                    library.enable_object_caching()
                    self.state.library = library
                with deferred_ctrl_c():
                    return super().compile_extra(func, *args, **kwargs)

        return {"pipeline_class": Pipeline}
    return {}


class Packed(NamedTuple):
    """A compiled kernel, in a form that can be pickled."""

    name: str
    machine_code: dict[str, bytes]
    """By the name of the CPU."""
    bitcode: bytes
    """For compiled callers to link."""
    outline: bytes
    """Bitcode that defines the same functions, empty. Loading needs only their names."""
    rest: tuple[Any, ...]


def pack(result: Any, cpus: list[str]) -> Packed:
    """Pack what Numba compiled for the first of `cpus`, with machine code for the others too."""
    (name, _, (machine_code, bitcode)), *rest = result._reduce()
    module = result.library._final_module
    codes = {cpus[0]: machine_code}
    codes |= {cpu: _machine(result.codegen, cpu).emit_object(module.clone()) for cpu in cpus[1:]}
    names = (function.name for function in module.functions if not function.is_declaration)
    outline = binding.parse_assembly("".join(f'define void @"{n}"() {{ret void}}\n' for n in names))
    return Packed(name, codes, bitcode, outline.as_bitcode(), tuple(rest))


@cache
def _machine(codegen: Any, cpu: str) -> Any:
    """LLVM's code generator, set up as Numba's own is but for the CPU."""
    options: dict[str, Any] = {"opt": 3}
    codegen._customize_tm_options(options)
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(**options | {"cpu": cpu})


def unpack(packed: Packed, cpus: list[str], context: Any) -> Any:
    """Load the code for the first of `cpus` that has any."""
    code = next(packed.machine_code[cpu] for cpu in cpus if cpu in packed.machine_code)
    links_later = hasattr(context.codegen()._library_class, "_get_module_for_linking")
    library = packed.name, "object", (code, packed.outline if links_later else packed.bitcode)
    rtsys.initialize(context)  # all that loading needs of a costly refresh()
    result = CompileResult._rebuild(context, library, *packed.rest)
    result.library._get_module_for_linking = cache(partial(binding.parse_bitcode, packed.bitcode))
    return result
