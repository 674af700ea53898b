"""Vectors of 32-bit floats, for the network's kernel.

Every operation here is rounded as the IEEE standard says, so all machines agree to the last bit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from stackpool.solver.compiled.instructions import (
    Vector,
    VectorType,
    emit_broadcast,
    emit_load,
    emit_store,
    instruction,
    no_result,
    same_type,
)

Singles = NDArray[np.float32]

WIDTH = 16  # Floats in a vector. It is four registers on most processors.
_FLOATS = VectorType(ir.VectorType(ir.FloatType(), WIDTH))
# The approximation of tanh reaches 1 at this input, so larger ones are held to it.
_TANH_LIMIT = 4.97


def _multiply_add(builder: Any, kind: Any, left: Any, right: Any, addend: Any) -> Any:
    signature = ir.FunctionType(kind, [kind] * 3)
    fused = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fma.v{WIDTH}f32")
    return builder.call(fused, [left, right, addend])


def _add_times(builder: Any, kind: Any, total: Any, vector: Any, factor: Any) -> Any:
    return _multiply_add(builder, kind, vector, emit_broadcast(builder, kind, factor), total)


def _tanh(builder: Any, kind: Any, x: Any) -> Any:
    """Lambert's continued fraction, which is within 1e-4. The C library's tanh is slower, and
    varies from one machine to another."""
    for beyond, limit in (("<", -_TANH_LIMIT), (">", _TANH_LIMIT)):
        limits = kind([limit] * WIDTH)
        x = builder.select(builder.fcmp_ordered(beyond, x, limits), limits, x)
    square = builder.fmul(x, x)

    def polynomial(first: float, *coefficients: float) -> Any:
        total = kind([first] * WIDTH)
        for coefficient in coefficients:
            total = _multiply_add(builder, kind, total, square, kind([coefficient] * WIDTH))
        return total

    numerator = builder.fmul(x, polynomial(1.0, 378.0, 17325.0, 135135.0))
    return builder.fdiv(numerator, polynomial(28.0, 3150.0, 62370.0, 135135.0))


# load(array, at) is the WIDTH values from `at` on, counting through the array row by row.
load: Callable[[Singles, int], Vector] = instruction(lambda *_: _FLOATS, emit_load)
store: Callable[[Singles, int, Vector], None] = instruction(no_result, emit_store)
# add_times(total, vector, factor) is total + vector × factor, rounded once.
add_times: Callable[[Vector, Vector, np.float32], Vector] = instruction(same_type, _add_times)
tanh: Callable[[Vector], Vector] = instruction(same_type, _tanh)
