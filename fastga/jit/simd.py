"""Vector instructions that LLVM does not find by itself."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

Four = tuple[float, float, float, float]


def sqrt4(values: Four) -> Four:
    """Four square roots, in compiled code for the price of one."""
    a, b, c, d = map(math.sqrt, values)
    return a, b, c, d


def _type_vector_sqrt(typing_context: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = [ir.IntType(32)(lane) for lane in range(4)]
        vector = ir.VectorType(ir.DoubleType(), 4)(None)
        for lane, value in zip(lanes, cgutils.unpack_tuple(builder, args[0]), strict=True):
            vector = builder.insert_element(vector, value, lane)
        shape = ir.FunctionType(vector.type, [vector.type])
        sqrt = cgutils.get_or_insert_function(builder.module, shape, "llvm.sqrt.v4f64")
        roots = builder.call(sqrt, [vector])
        return cgutils.pack_array(builder, [builder.extract_element(roots, at) for at in lanes])

    four = types.UniTuple(types.float64, 4)
    return four(four), generate


_vector_sqrt: Any = intrinsic(_type_vector_sqrt)
overload(sqrt4, jit_options={"forceinline": True})(
    lambda values: lambda values: _vector_sqrt(values)
)
