"""The affine ops whose custom form mlir-opt would not read back, and which are therefore printed in generic form.

Subscripts spell out values where the map has positions. Within one list of them mlir-opt knows a value by the name
before any `#`, and lets the first mention decide whether it is a dimension or a symbol.
"""

from __future__ import annotations

from pyopt.dialects.affine.views import Dma, For, Parallel, Subscripted
from pyopt.ir.affine_expr import ADD, MUL, AffineExpr, Binary, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import AppliedMap
from pyopt.ir.types import INDEX


def needed_by_access(op: Subscripted) -> bool:
    # This runs on every access that is printed, so first rule out what is by far the most common.
    for value in op.operands[op.MEMREF_AT + 1 :]:
        if value.op is not None and len(value.op.results) > 1:
            return _would_be_misread(op.subscripts)
    return op.property_as("map", AffineMap).symbol_count > 0 and _would_be_misread(op.subscripts)


def needed_by_dma(op: Dma) -> bool:
    """Its custom form has no place for other attributes, or for the types of its sizes."""
    if len(op.attributes.entries) > len(op.MAPS) or any(size.type is not INDEX for size in op.sizes):
        return True
    return any(_would_be_misread(element.subscripts) for element in op.elements)


def needed_by_for(op: For) -> bool:
    return op.step < 0


def needed_by_parallel(op: Parallel) -> bool:
    return any(map(_would_be_misread, [*op.lower_bounds, *op.upper_bounds]))


def _would_be_misread(applied: AppliedMap) -> bool:
    map_, operands = applied
    is_dim: dict[Value, bool] = {}
    groups: set[tuple[Operation, int]] = set()
    for result in map_.results:
        for part in result.walk():
            if isinstance(part, Dim | Symbol):
                value = operands[part.position + (map_.dim_count if isinstance(part, Symbol) else 0)]
                is_dim.setdefault(value, isinstance(part, Dim))
                if (group := _result_group(value)) is not None:
                    if group in groups:
                        return True
                    groups.add(group)
    if len(set(operands)) == len(operands):
        return False
    return _stops_being_affine(map_, [is_dim.get(value, False) for value in operands])


def _result_group(value: Value) -> tuple[Operation, int] | None:
    """What is the same for `%0#0` and `%0#1`. None for a value whose name has no `#`."""
    op = value.op
    if op is None or len(op.results) == 1:
        return None
    hinted = op.definition.result_names
    starts = [0, *[index for index, hint in enumerate(hinted(op) if callable(hinted) else hinted) if hint]]
    start = max(index for index in starts if index <= value.index)
    stop = min([index for index in starts if index > value.index], default=len(op.results))
    return (op, start) if stop - start > 1 else None


def _stops_being_affine(map_: AffineMap, read_as_dim: list[bool]) -> bool:
    """Whether a factor or a divisor that was a symbol would be read back as a dimension."""

    def varies(expr: AffineExpr) -> bool:
        positions = [*expr.dims(), *[map_.dim_count + position for position in expr.symbols()]]
        return any(read_as_dim[position] for position in positions)

    return any(
        isinstance(part, Binary) and part.kind != ADD and varies(part.rhs) and (part.kind != MUL or varies(part.lhs))
        for result in map_.results
        for part in result.walk()
    )
