"""Sixteen bytes as one value, so that one instruction serves sixteen cases. LLVM has such a type, and numba none."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 16


class _LanesType(types.Type):  # type: ignore[misc]  # numba's types are not read
    """What numba calls sixteen bytes."""


_TYPE, _VECTOR = _LanesType("gamekit.Lanes"), ir.VectorType(ir.IntType(8), LANES)
_intrinsic: Callable[[Any], Any] = extending.intrinsic
extending.register_model(_LanesType)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    first = builder.gep(data, [builder.mul(arguments[1], arguments[1].type(LANES))])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _operation(name: str) -> tuple[Any, Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v16i8"), arguments)

    return _TYPE(_TYPE, _TYPE), emit


@_intrinsic
def load(context: Any, table: Any, row: Any) -> Any:
    """A row of a contiguous array of bytes with `LANES` columns."""
    return _TYPE(table, types.int64), lambda *call: call[1].load(_address(*call), align=1)


@_intrinsic
def store(context: Any, table: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return types.none(table, types.int64, _TYPE), emit


@_intrinsic
def higher(context: Any, first: Any, second: Any) -> Any:
    return _operation("umax")


@_intrinsic
def less(context: Any, lanes: Any, amounts: Any) -> Any:
    """A difference that stops at 0."""
    return _operation("usub.sat")
