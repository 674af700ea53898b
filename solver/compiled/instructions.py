"""Giving kernels the processor's vector instructions, which work on several numbers at once.

numba has no vector type, and its compiler often fails to spot a loop that could use one. So this
module adds the type, and a way to define a function on it by writing LLVM code directly. LLVM then
picks each processor's own instructions. No access is checked against the end of its array.
"""

from collections.abc import Callable
from typing import Any, NewType

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Vector = NewType("Vector", object)  # A vector exists only inside a kernel.


class VectorType(numba.types.Type):  # type: ignore[misc]
    """numba's name for one of LLVM's vector types."""

    def __init__(self, machine: Any) -> None:
        self.machine = machine
        super().__init__(str(machine))


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: object, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.machine)


def instruction(result: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """Define a function for kernels.

    `result` maps the types of its arguments to the type that it returns. `emit` writes its code,
    given an LLVM builder, that type's LLVM form and the arguments. An array arrives as a pointer.
    """

    def typed(_: object, *arguments: Any) -> object:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, numba.types.Array)
                else value
                for kind, value in zip(
                    arguments, cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            return emit(builder, context.get_value_type(signature.return_type), *values)

        return result(*arguments)(numba.types.StarArgTuple(arguments)), generate

    return intrinsic(prefer_literal=True)(typed)


def same_type(first: VectorType, *_: object) -> VectorType:
    """A `result` for a function that returns a vector like its first argument."""
    return first


def no_result(*_: object) -> Any:
    """A `result` for a function that returns nothing."""
    return numba.void


def pointer(builder: Any, kind: Any, array: Any, at: Any) -> Any:
    """The address of an array's element `at`, as a pointer to a `kind`."""
    return builder.bitcast(builder.gep(array, [at]), kind.as_pointer())


def emit_load(builder: Any, kind: Any, array: Any, at: Any, *_: object) -> Any:
    return builder.load(pointer(builder, kind, array, at), align=2)


def emit_store(builder: Any, _: object, array: Any, at: Any, vector: Any) -> None:
    builder.store(vector, pointer(builder, vector.type, array, at), align=2)


def emit_shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    """A vector of the values at `places`, counting through `first` and then `second`."""
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(first, second, mask)


def emit_broadcast(builder: Any, kind: Any, number: Any) -> Any:
    """A vector of type `kind` with `number` in every place."""
    alone = builder.insert_element(kind(None), number, ir.IntType(32)(0))
    return emit_shuffle(builder, alone, alone, [0] * kind.count)
