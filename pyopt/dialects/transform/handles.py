"""The types of the dialect. A value in a script is a handle to a list of payload ops, values or parameters."""

from __future__ import annotations

from typing import Final, Literal

from pyopt.ir.attributes import StringAttr, TypeAttr
from pyopt.ir.constraints import TypeConstraint, either, exactly
from pyopt.ir.dialect import Dialect
from pyopt.ir.parametric import ParametricType
from pyopt.ir.properties import ANY_ATTRIBUTE, STRING, TYPE
from pyopt.ir.types import IntegerType, OpaqueType, Type

# Compilers that build on MLIR add transform ops of their own, which stay opaque.
DIALECT: Final = Dialect("transform", is_open=True)

_INTEGER_TYPE = TYPE.where(
    "an integer type", lambda given: isinstance(given, TypeAttr) and isinstance(given.value, IntegerType)
)

ANY_OP: Final = DIALECT.type("any_op")
NAMED_OP: Final = DIALECT.type("op", "<$name>", parameters={"name": STRING})
ANY_VALUE: Final = DIALECT.type("any_value")
ANY_PARAM: Final = DIALECT.type("any_param")
INTEGER_PARAM: Final = DIALECT.type("param", "<$type>", parameters={"type": _INTEGER_TYPE})
MAP_PARAM: Final = DIALECT.type("affine_map")
TYPE_PARAM: Final = DIALECT.type("type")

PARAM_OPERAND: Final = DIALECT.attribute("param_operand", "<index = $index>", parameters={"index": ANY_ATTRIBUTE})
"""Stands, among the options of a pass, for the op's parameter operand of that index."""

Kind = Literal["op", "value", "parameter"]


def kind_of(type_: Type) -> Kind | None:
    """What a handle of that type holds. `!pdl.operation` is the older spelling of `!transform.any_op`."""
    if not isinstance(type_, ParametricType) or type_.definition.dialect is not DIALECT:
        return "op" if str(type_) == "!pdl.operation" else None
    if type_.definition in (ANY_OP, NAMED_OP):
        return "op"
    return "value" if type_.definition is ANY_VALUE else "parameter"


def _handle(kind: Kind, example: str) -> TypeConstraint:
    summary = f"a handle to {kind}s, such as {example}"
    # Other dialects may define handles too.
    return TypeConstraint(summary, lambda type_: isinstance(type_, OpaqueType) and kind_of(type_) in (kind, None))


def ops_named(name: str) -> TypeConstraint:
    return exactly(NAMED_OP(name=StringAttr(name)))


OPS: Final = _handle("op", "!transform.any_op")
VALUES: Final = _handle("value", "!transform.any_value")
PARAMS: Final = _handle("parameter", "!transform.param<i64>")
HANDLE: Final = either(OPS, VALUES, PARAMS)._replace(summary="a handle, such as !transform.any_op")
