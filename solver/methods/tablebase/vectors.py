"""Vectors of unsigned integers, for the tablebase's kernels.

A vector is several numbers, its *lanes*, on which one instruction works at once (SIMD).
compiled/instructions.py explains how such an instruction is defined. The private functions here
write LLVM code, and the names at the end of the file are what kernels call. No access is checked
against the end of its array. In those functions `kind` is an LLVM type, usually the result's.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from stackpool.solver.compiled.instructions import (
    Vector,
    VectorType,
    emit_broadcast,
    emit_load,
    emit_shuffle,
    emit_store,
    instruction,
    no_result,
    pointer,
    same_type,
)

Array = NDArray[np.integer[Any]]
SQUARE = 8  # The side of the square that `transpose` turns: the 16-bit lanes in 128 bits.
_INT = ir.IntType(32)


def _vector_type(bits: int, width: int) -> Any:
    return ir.VectorType(ir.IntType(bits), width)


def _where_less(builder: Any, _: object, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", left, right), then, otherwise)


def _add_times(builder: Any, kind: Any, total: Any, vector: Any, factor: Any) -> Any:
    short = builder.zext(builder.trunc(factor, vector.type.element), _INT)
    factors = emit_broadcast(builder, kind, short)
    return builder.add(total, builder.mul(builder.zext(vector, kind), factors))


def _dot(builder: Any, kind: Any, left: Any, right: Any) -> Any:
    wide = ir.VectorType(kind, left.type.count)
    name = f"llvm.vector.reduce.add.v{wide.count}i64"
    add_up = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [wide]), name)
    return builder.call(add_up, [builder.mul(builder.zext(left, wide), builder.zext(right, wide))])


def _transpose(
    builder: Any, _: object, source: Any, starts: Any, first: Any, at: Any, *destination: Any
) -> None:
    target, to, stride = destination
    kind, half, vectors = _vector_type(16, SQUARE), SQUARE // 2, []
    for row in range(SQUARE):
        start = builder.load(builder.gep(starts, [builder.add(first, first.type(row))]))
        vectors.append(emit_load(builder, kind, source, builder.add(start, at)))
    interleavings = [[low + n // 2 + n % 2 * SQUARE for n in range(SQUARE)] for low in (0, half)]
    for _ in range(3):  # Three perfect shuffles swap the rows and columns of an 8 × 8 square.
        vectors = [
            emit_shuffle(builder, vectors[n], vectors[n + half], lanes)
            for n in range(half)
            for lanes in interleavings
        ]
    for row, vector in enumerate(vectors):
        emit_store(
            builder, None, target, builder.add(to, builder.mul(stride, to.type(row))), vector
        )


def _prefetch(builder: Any, _: object, array: Any, at: Any) -> None:
    address = pointer(builder, ir.IntType(8), array, at)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading, moderate_locality, is_data = _INT(0), _INT(2), _INT(1)
    builder.call(fetch, [address, for_reading, moderate_locality, is_data])


def aligned(size: int) -> NDArray[np.uint16]:
    """An unfilled array of `size` 16-bit numbers that starts at a multiple of 64 bytes.

    Memory is fetched 64 bytes at a time, so a vector that straddled a boundary would need two
    fetches.
    """
    space = np.empty(size + 32, np.uint16)
    return space[-space.ctypes.data % 64 // 2 :][:size]


# load(array, at, width): `width` values from `at` on. The width must be a constant.
load: Callable[[Array, int, int], Vector] = instruction(
    lambda array, at, width: VectorType(_vector_type(array.dtype.bitwidth, width.literal_value)),
    emit_load,
)
# store(array, at, vector): write the lanes from `at` on.
store: Callable[[Array, int, Vector], None] = instruction(no_result, emit_store)
# zeros(width): a vector of 32-bit zeros, to start the totals of `add_times`.
zeros: Callable[[int], Vector] = instruction(
    lambda width: VectorType(_vector_type(32, width.literal_value)),
    lambda builder, kind, width: kind(None),  # To llvmlite, a constant of None is all zeros.
)
# minimum(left, right): the lesser of the two in each lane.
minimum: Callable[[Vector, Vector], Vector] = instruction(
    same_type,
    lambda builder, kind, left, right: _where_less(builder, kind, left, right, left, right),
)
# where_less(left, right, then, otherwise): in each lane, `then` if left < right, or `otherwise`.
where_less: Callable[[Vector, Vector, Vector, Vector], Vector] = instruction(same_type, _where_less)
# add_times(total, vector, factor): 32-bit totals plus 16-bit values times a 16-bit factor.
add_times: Callable[[Vector, Vector, int], Vector] = instruction(same_type, _add_times)
# dot(left, right): the sum over the lanes of left × right, in 64 bits.
dot: Callable[[Vector, Vector], int] = instruction(lambda left, right: numba.int64, _dot)
# transpose(source, starts, first, at, target, to, stride): transpose an 8 × 8 square. Its row n is
# read from `source` at `starts[first + n] + at`, and its column n is written to `target` at
# `to + n * stride`.
transpose: Callable[[Array, Array, int, int, Array, int, int], None] = instruction(
    no_result, _transpose
)
# prefetch(array, at): ask the processor to fetch `array[at]` into its cache, without waiting.
prefetch: Callable[[Array, int], None] = instruction(no_result, _prefetch)
