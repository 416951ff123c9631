"""Four square roots in one instruction, which LLVM does not find by itself.

This halves the time of `tour_lengths` on points in a plane (see `python -m benchmarks.kernels`).
It needs only llvmlite's IR builder. If that changes, the scalar form is compiled instead.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, overload

from fastga.jit.decorators import inline


@inline
def _leg(points: np.ndarray, a: int, b: int) -> float:
    dx, dy = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]
    return math.sqrt(dx * dx + dy * dy)


def four_legs(points: Any, cities: Any) -> Any:
    """The four straight legs along five int32 cities, for points of shape (n, 2)."""
    a, b, c, d, e = cities
    return _leg(points, a, b), _leg(points, b, c), _leg(points, c, d), _leg(points, d, e)


def _emit(builder: Any, address: Any, cities: Any) -> Any:
    def shuffle(left: Any, right: Any, *lanes: int) -> Any:
        return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), 4)(list(lanes)))

    rows = builder.inttoptr(address, ir.VectorType(ir.DoubleType(), 2).as_pointer())
    pointers = (builder.gep(rows, [builder.extract_value(cities, k)]) for k in range(5))
    a, b, c, d, e = (builder.load(pointer, align=8) for pointer in pointers)
    ac, bd, ce = (shuffle(*two, 0, 1, 2, 3) for two in ((a, c), (b, d), (c, e)))
    even, odd = (builder.fmul(gap, gap) for gap in (builder.fsub(ac, bd), builder.fsub(bd, ce)))
    squares = builder.fadd(shuffle(even, odd, 0, 4, 2, 6), shuffle(even, odd, 1, 5, 3, 7))
    signature = ir.FunctionType(squares.type, [squares.type])
    sqrt = builder.module.declare_intrinsic("llvm.sqrt.v4f64", (), signature)
    roots = builder.call(sqrt, [squares])
    legs = ir.ArrayType(ir.DoubleType(), 4)(ir.Undefined)
    for lane in range(4):
        root = builder.extract_element(roots, ir.IntType(32)(lane))
        legs = builder.insert_value(legs, root, lane)
    return legs


def _can_emit() -> bool:
    """Whether `_emit` builds valid IR, tried in a module of its own."""
    with suppress(Exception):
        arguments = ir.IntType(64), ir.ArrayType(ir.IntType(32), 5)
        function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), arguments), "trial")
        builder = ir.IRBuilder(function.append_basic_block())
        _emit(builder, *function.args)
        builder.ret_void()
        binding.parse_assembly(str(function.module)).verify()
        return True
    return False


@intrinsic
def _vector_legs(typing_context: Any, address: Any, cities: Any) -> Any:
    signature = types.UniTuple(types.float64, 4)(types.uintp, types.UniTuple(types.int32, 5))
    return signature, lambda context, builder, signature, args: _emit(builder, *args)


@overload(four_legs, strict=False, jit_options={"forceinline": True})
def _compiled_four_legs(points: Any, cities: Any) -> Any:
    def vectorised(points: Any, cities: Any) -> Any:
        return _vector_legs(points.ctypes.data, cities)  # type: ignore[call-arg]

    packed = points.layout == "C" and points.dtype == types.float64
    return vectorised if packed and _can_emit() else four_legs
