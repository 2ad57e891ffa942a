"""Teaches numba unsigned integers of 128 bits, so that a kernel can hold a set of the 125 cells in one value.

They offer `& | ^ ~ << >>`, truth and `lowest`. To a type checker they are plain ints, which they behave like.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.imputils import lower_constant

Bits = int


class Constant(int):
    """A global that kernels see as `Bits`."""


def lowest(bits: Bits) -> int:
    """The number of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


class _Type(types.Type):  # type: ignore[misc]  # numba's types are not read
    """What numba calls `Bits`."""


_BITS, _WIDE = _Type("tunnelz.Bits"), ir.IntType(128)

extending.typeof_impl.register(Constant)(lambda value, context: _BITS)
extending.register_model(_Type)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _WIDE))
lower_constant(_Type)(lambda context, builder, kind, value: _WIDE(int(value)))


def _teach(function: Callable[..., Any], signature: Any, emit: Callable[..., Any]) -> None:
    """Compile `function`, when it is called with these types, to what `emit(builder, *arguments)` writes."""

    def result(*given: Any) -> Any:
        return signature.return_type if tuple(map(types.unliteral, given)) == signature.args else None

    typer = (lambda a: result(a)) if len(signature.args) == 1 else (lambda a, b: result(a, b))
    extending.type_callable(function)(lambda context: typer)
    kinds = [type(kind) for kind in signature.args]
    extending.lower_builtin(function, *kinds)(lambda context, builder, _, arguments: emit(builder, *arguments))


for _plain, _in_place, _emit in (
    (operator.and_, operator.iand, ir.IRBuilder.and_),
    (operator.or_, operator.ior, ir.IRBuilder.or_),
    (operator.xor, operator.ixor, ir.IRBuilder.xor),
):
    _teach(_plain, _BITS(_BITS, _BITS), _emit)
    _teach(_in_place, _BITS(_BITS, _BITS), _emit)
_teach(operator.invert, _BITS(_BITS), ir.IRBuilder.not_)
_teach(operator.lshift, _BITS(_BITS, types.int64), lambda code, bits, by: code.shl(bits, code.zext(by, _WIDE)))
_teach(operator.rshift, _BITS(_BITS, types.int64), lambda code, bits, by: code.lshr(bits, code.zext(by, _WIDE)))
_teach(bool, types.boolean(_BITS), lambda code, bits: code.icmp_unsigned("!=", bits, _WIDE(0)))
_teach(lowest, types.int64(_BITS), lambda code, bits: code.trunc(code.cttz(bits, ir.IntType(1)(0)), ir.IntType(64)))
