"""Compiling hot loops with numba. Importing this is slow, so only modules of kernels do.

A *kernel* is a compiled function that Python calls. An *inner* function is one that only kernels
call, and is compiled into each of them. Compiled kernels are kept on disk, so only the first run
after an install or an edit waits for the compiler.

That wait is mostly numba's own Python, and grows with the number of functions and of different
argument types. So kernels take the arrays that they fill as arguments where they can: each
different call of `np.zeros` in compiled code costs about a tenth of a second.
"""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

from stackpool.solver import progress
from stackpool.solver.rules import wins
from stackpool.solver.sources import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

# Division by zero is not checked, and no time goes into a wrapper for calls from C.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, made to notice changes in other files and to survive damage.

    numba looks only at the date of the kernel's own file, so it would keep stale code after an
    edit to an inner function or a constant elsewhere.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = fingerprint(Path(inspect.getfile(function)))

    def load_overload(self, *arguments: object) -> object:
        try:
            return super().load_overload(*arguments)
        except Exception:  # A damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: object) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """The compiler makes millions of objects, and scanning them took a twelfth of its time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached if it can be."""
    return _compiled(function, allocates=True)


def in_place_kernel(function: F) -> F:
    """A kernel that makes no array, and only fills those that it is given.

    It needs no reference counting, which makes it quicker both to compile and to run.
    """
    return _compiled(function, allocates=False)


def _compiled(function: F, *, allocates: bool) -> F:
    compiled = numba.njit(nogil=True, _nrt=allocates, **_OPTIONS)(function)
    with suppress(RuntimeError):  # numba raises this if it finds no folder that it can write to.
        compiled._cache = _Cache(function)
    compile_anew = compiled._compiler.compile

    def announced(*arguments: object) -> object:
        label = "Compiling the solver (first run only)"
        with progress.working(label) as advance, _without_collecting_garbage():
            advance(0)
            return compile_anew(*arguments)

    compiled._compiler.compile = announced
    return cast(F, compiled)


def inner(function: F) -> F:
    """Let kernels call a function that allocates nothing. It stays plain for Python callers.

    It is compiled without reference counting, so handing it an array costs nothing.
    """
    register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)
    return function


def _bit_instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """A function of a 64-bit integer, for kernels only, that is one machine instruction."""

    def typed(context: object, bits: object) -> object:
        return numba.int64(numba.int64), lambda _, builder, __, values: emit(builder, values[0])

    return cast(Callable[[int], int], intrinsic(typed))


# The number of bits that are set.
bit_count = _bit_instruction(lambda builder, bits: builder.ctpop(bits))
# The place of the lowest bit that is set.
trailing_zeros = _bit_instruction(
    lambda builder, bits: builder.cttz(bits, numba.core.cgutils.false_bit)
)
inner(wins)
