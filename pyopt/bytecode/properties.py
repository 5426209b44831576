"""How the properties of an op that MLIR knows are stored: without their names, in an order that its definition fixes.

Attributes come first, sorted by name, each as its number in the table, with a flag if it may be absent. The few
properties that MLIR holds as plain values follow, and then the sizes of the operand groups.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Final, Literal

from pyopt.bytecode.decoding import Decoder
from pyopt.bytecode.layout import NEWEST, Version
from pyopt.bytecode.stream import Corrupt, Cursor, Emitter
from pyopt.ir.attributes import FALSE, UNIT, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.core import SEGMENT_SIZES
from pyopt.ir.definition import OpDef
from pyopt.ir.interning import Attribute
from pyopt.ir.types import I32

Form = Literal["required", "optional", "boolean", "bits", "sizes"]

_OTHER_FORMS: Final[dict[tuple[str, str], Form]] = {
    ("affine.linearize_index", "disjoint"): "boolean",
    **{(f"llvm.{name}", "overflowFlags"): "bits" for name in ("add", "sub", "mul", "shl", "trunc")},
    ("llvm.getelementptr", "noWrapFlags"): "bits",
    # These have a default in custom syntax only.
    ("llvm.mlir.global", "linkage"): "required",
    ("transform.structured.split", "static_chunk_sizes"): "required",
}


@functools.cache
def layout_of(definition: OpDef, version: int) -> list[tuple[str, Form]]:
    forms: dict[str, Form] = {}
    for name, kind in sorted(definition.properties.items()):
        is_required = kind.required and kind.default is None
        forms[name] = _OTHER_FORMS.get((definition.name, name), "required" if is_required else "optional")
    if definition.has_segments and version >= Version.SPARSE_SEGMENTS:
        forms[SEGMENT_SIZES] = "sizes"
    return sorted(forms.items(), key=lambda item: (item[1] not in ("required", "optional"), item[1] == "sizes"))


def read_properties(cursor: Cursor, definition: OpDef, version: int, decoder: Decoder) -> DictAttr:
    found: dict[str, Attribute] = {}
    for name, form in layout_of(definition, version):
        if form == "required":
            found[name] = decoder.attribute(cursor, Attribute)
        elif form == "optional":
            index, is_present = cursor.flagged()
            if is_present:
                found[name] = decoder.attribute(cursor, Attribute, index)
        elif form == "boolean":
            found[name] = UNIT if cursor.byte() else FALSE
        elif form == "bits":
            found[name] = IntegerAttr(cursor.number(), I32)
        else:
            found[name] = DenseArrayAttr(_read_sizes(cursor, len(definition.operands)), I32)
    return DictAttr(found)


def _read_sizes(cursor: Cursor, group_count: int) -> list[int]:
    """All of them in order, or else those that are not 0, each with its position in its low bits."""
    count, is_sparse = cursor.flagged()
    index_bits = min(cursor.number(), 64) if is_sparse and count else 0
    sizes = [0] * group_count
    for at, number in enumerate(cursor.repeat(count, cursor.number)):
        size, index = divmod(number, 1 << index_bits) if is_sparse else (number, at)
        if index >= group_count or size >= 2**31:
            raise Corrupt("the sizes of an op's operand groups do not fit it")
        sizes[index] = size
    return sizes


def write_properties(
    out: Emitter, definition: OpDef, properties: DictAttr, number_of: Callable[[Attribute], int]
) -> None:
    for name, form in layout_of(definition, NEWEST):
        value = properties.get(name)
        if form == "required":
            value = value or definition.properties[name].default
            assert value is not None
            out.number(number_of(value))
        elif form == "optional":
            out.flagged(0 if value is None else number_of(value), value is not None)
        elif form == "boolean":
            out.byte(value not in (None, FALSE))
        elif form == "bits":
            out.number(value.value % 2**32 if isinstance(value, IntegerAttr) else 0)
        else:
            assert isinstance(value, DenseArrayAttr)
            out.flagged(len(value.values), False)
            out.numbers(*value.values)
