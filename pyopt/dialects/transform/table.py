"""What the dialect's op tables are written with. Most of its ops differ only in their results and their options."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Final

from pyopt.dialects.transform import checks, syntax
from pyopt.dialects.transform.handles import DIALECT, HANDLE, OPS
from pyopt.dialects.transform.properties import FAILURE_MODES
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr, DenseArrayAttr, IntegerAttr, StringAttr
from pyopt.ir.constraints import TypeConstraint, many
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.properties import ARRAY, BOOLEAN, FLAG, INT32, INT64, INT64S, STRING, Property, array_of, integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import I64

DIALECT.directives.update(syntax.DIRECTIVES)

Groups = Mapping[str, TypeConstraint]

TARGET: Final[Groups] = {"target": OPS}
RESULT: Final[Groups] = {"result": OPS}
SIGNATURE: Final = "@attrs : @signature(operands, results)"
TARGET_TYPE: Final = "@attrs : @type(target)"
LIST_OF_OPS: Final = Trait.NO_TERMINATOR | Trait.GRAPH_REGIONS

OFF: Final = BOOLEAN.defaulting(FALSE)
ON: Final = BOOLEAN.defaulting(TRUE)
POSITIVE: Final = integer(I64, at_least=1)
STRINGS: Final = array_of(STRING)
MAPPING: Final = ARRAY.optional()
INTEGER_LIST: Final = array_of(INT64).defaulting(ArrayAttr([]))
INTEGERS: Final = INT64S.defaulting(DenseArrayAttr([]))
MAYBE_INTEGERS: Final = INT64S.optional(DenseArrayAttr([]))
FAILURE_MODE: Final = INT32.where("1 (propagate) or 2 (suppress)", lambda mode: mode in FAILURE_MODES.values())


def number(default: int) -> Property:
    return INT64.defaulting(IntegerAttr(default))


def text(default: str) -> Property:
    return STRING.defaulting(StringAttr(default))


def flags(names: str) -> dict[str, Property]:
    return dict.fromkeys(names.split(), FLAG)


def handles(names: str) -> Groups:
    """Handles to ops. A name that ends in `*` stands for any number of them."""
    return {name.rstrip("*"): many(OPS) if name.endswith("*") else OPS for name in names.split()}


def define(
    mnemonic: str,
    format_: str = f" $target{SIGNATURE}",
    properties: Mapping[str, Property] | None = None,
    *,
    operands: Groups = TARGET,
    results: Groups = RESULT,
    sizes: str = "",
    **fields: Any,
) -> OpDef:
    """By default, an op that takes one handle to ops and gives one.

    Each name in `sizes` is a list that mixes numbers and handles: an operand group, and the property `static_NAME`.
    """
    if sizes:
        operands = {**operands, **{name: operands.get(name, many(HANDLE)) for name in sizes.split()}}
        properties = {**{f"static_{name}": MAYBE_INTEGERS for name in sizes.split()}, **(properties or {})}
        fields["check"] = functools.partial(checks.sizes, sizes.split(), fields.get("check"))
    if len(results) > 1:
        fields.setdefault("result_names", _group_names)
    return DIALECT.op(mnemonic, format_, operands=operands, results=results, properties=properties or {}, **fields)


def define_in_place(mnemonic: str, format_: str = " $target", properties: Mapping[str, Property] | None = None) -> None:
    """An op that takes one handle and gives none."""
    define(mnemonic, format_ + TARGET_TYPE, properties, results={})


def _group_names(op: Operation) -> list[str]:
    return ["" if at else name for name in op.definition.results for at in range(len(op.result_group(name)))]
