"""Vector instructions that LLVM does not find by itself."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload


def four_legs(points: np.ndarray, cities: tuple[Any, ...]) -> Any:
    """The four straight legs along five cities; compiled, they cost little more than one.

    `points` is C-contiguous float64 of shape (n, 2), and `cities` are int32.
    """
    return tuple(math.sqrt(dx * dx + dy * dy) for dx, dy in np.diff(points[list(cities)], axis=0))


def _generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def shuffle(left: Any, right: Any, *lanes: int) -> Any:
        return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), 4)(list(lanes)))

    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    rows = builder.bitcast(data, ir.VectorType(ir.DoubleType(), 2).as_pointer())
    a, b, c, d, e = (
        builder.load(builder.gep(rows, [city]), align=8)
        for city in cgutils.unpack_tuple(builder, args[1])
    )
    ac, bd, ce = (shuffle(*two, 0, 1, 2, 3) for two in ((a, c), (b, d), (c, e)))
    even, odd = (builder.fmul(gap, gap) for gap in (builder.fsub(ac, bd), builder.fsub(bd, ce)))
    squares = builder.fadd(shuffle(even, odd, 0, 4, 2, 6), shuffle(even, odd, 1, 5, 3, 7))
    shape = ir.FunctionType(squares.type, [squares.type])
    sqrt = cgutils.get_or_insert_function(builder.module, shape, "llvm.sqrt.v4f64")
    roots = builder.call(sqrt, [squares])
    legs = [builder.extract_element(roots, ir.IntType(32)(lane)) for lane in range(4)]
    return cgutils.pack_array(builder, legs)


def _type_four_legs(typing_context: Any, points: Any, cities: Any) -> Any:
    if points.layout != "C" or points.dtype != types.float64:
        return None
    return types.UniTuple(types.float64, 4)(points, types.UniTuple(types.int32, 5)), _generate


_four_legs: Any = intrinsic(_type_four_legs)
overload(four_legs, strict=False, jit_options={"forceinline": True})(
    lambda points, cities: lambda points, cities: _four_legs(points, cities)
)
