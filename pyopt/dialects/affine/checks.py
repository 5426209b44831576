"""Verifiers of the affine dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.affine.validity import Scope, Validity
from pyopt.dialects.affine.views import Dma, For, If, Load, MapOp, MixedRadix, Parallel, Store, Subscripted
from pyopt.dialects.control_flow import require_arguments, spell_types, types_of
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import Attribute, DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import DYNAMIC, I32, INDEX, FloatType, IntegerType, MemRefType, Type, element_of

Memo = dict[object, Any]

_UNSUPPORTED_REDUCTIONS = ("maxnumf", "minnumf", "xori")
"""They have numbers, since atomic updates use the same list, but MLIR takes them for no type here."""

# Counts and types


def _require_inputs(function: AffineMap | IntegerSet, operands: Sequence[Value], subject: str) -> None:
    if len(operands) != function.input_count:
        raise Invalid(f"needs {counted(function.input_count, 'operand')} for {subject}, but has {len(operands)}")


def apply(op: MapOp) -> None:
    _require_inputs(op.map, op.operands, "its map")
    if len(op.map.results) != 1:
        raise Invalid(f"needs a map with one result, but it has {len(op.map.results)}")


def extremum(op: MapOp) -> None:
    _require_inputs(op.map, op.operands, "its map")
    if not op.map.results:
        raise Invalid("needs a map with at least one result")


def for_bounds(op: For) -> None:
    for side, bound in (("lower", op.lower_bound), ("upper", op.upper_bound)):
        _require_inputs(*bound, f"its {side} bound")
        if not bound.map.results:
            raise Invalid(f"needs the map of its {side} bound to have at least one result")


def for_body(op: For) -> None:
    require_arguments(op.body, [INDEX, *types_of(op.results)])


def is_group_list(attribute: Attribute) -> bool:
    return isinstance(attribute, DenseElementsAttr) and attribute.type.element is I32


def parallel(op: Parallel) -> None:
    rank = len(op.steps)
    for side in ("lower", "upper"):
        groups, bounds = op.property_as(f"{side}BoundsGroups", DenseElementsAttr), op.all_bounds(side)
        if groups.type.element_count != rank:
            raise Invalid(f"has {counted(rank, 'step')}, but {counted(groups.type.element_count, f'{side} bound')}")
        sizes = groups.integers()
        if any(size <= 0 for size in sizes):
            raise Invalid(f"needs at least one expression in each {side} bound")
        if sum(sizes) != len(bounds.map.results):
            raise Invalid(
                f"has {counted(sum(sizes), 'expression')} in its groups of {side} bounds, "
                f"but their map has {counted(len(bounds.map.results), 'result')}"
            )
        _require_inputs(*bounds, f"its {side} bounds")
    if len(op.reductions) != len(op.results):
        raise Invalid(f"has {counted(len(op.results), 'result')}, but {counted(len(op.reductions), 'reduction')}")
    for kind, result in zip(op.reductions, op.results, strict=True):
        if kind in _UNSUPPORTED_REDUCTIONS:
            raise Invalid(f"does not support the reduction '{kind}'")
        if not _can_reduce(kind, result.type):
            raise Invalid(f"cannot reduce values of type {result.type} by '{kind}'")


def _can_reduce(kind: str, type_: Type) -> bool:
    if kind == "assign":
        return True
    if kind.endswith("f"):
        return isinstance(type_, FloatType)
    return isinstance(type_, IntegerType) and kind[-1] in ("i", type_.signedness)


def parallel_body(op: Parallel) -> None:
    require_arguments(op.body, [INDEX] * len(op.steps))


def condition(op: If) -> None:
    _require_inputs(op.condition, op.operands, "its set")


def yield_(op: Operation) -> None:
    owner = op.parent_op
    assert owner is not None
    if op.operands or owner.results:
        given, wanted = types_of(op.operands), types_of(owner.results)
        if given != wanted:
            raise Invalid(f"gives {spell_types(given)}, but the results of its {owner.name} are {spell_types(wanted)}")


def subscripts(op: Subscripted) -> None:
    memref, applied = op.memref.type_as(MemRefType), op.subscripts
    if len(applied.map.results) != memref.rank:
        raise Invalid(f"needs {counted(memref.rank, 'subscript')} for {memref}, but has {len(applied.map.results)}")
    _require_inputs(*applied, "its subscripts")


def vector_access(op: Load | Store) -> None:
    subscripts(op)
    vector = op.value.type if isinstance(op, Store) else op.result.type
    if element_of(vector) is not element_of(op.memref.type):
        raise Invalid(f"needs {vector} and {op.memref.type} to have one element type")


def dma(op: Dma) -> None:
    subscripted = 0
    for name in op.MAPS:
        map_ = op.attributes.get(name)
        if not isinstance(map_, AffineMap):
            raise Invalid(f"needs the attribute '{name}', which must be an affine map")
        subscripted += 1 + map_.input_count
    if len(op.operands) - subscripted not in op.SIZE_COUNTS:
        wanted = " or ".join([str(subscripted + count) for count in op.SIZE_COUNTS])
        raise Invalid(f"needs {wanted} operands, but has {len(op.operands)}")
    for name, element in zip(op.MAPS, op.elements, strict=True):
        if not isinstance(element.memref.type, MemRefType):
            raise Invalid(f"needs a ranked memref for '{name}', but has {element.memref.type}")


def basis(op: MixedRadix) -> None:
    static, digits = op.property_as("static_basis", DenseArrayAttr).values, len(op.multi_index)
    if len(static) not in (digits, digits - 1):
        raise Invalid(
            f"has {counted(digits, 'digit')}, so its basis needs as many bounds or one fewer, but has {len(static)}"
        )
    wanted, given = static.count(DYNAMIC), len(op.operand_group("dynamic_basis"))
    if wanted != given:
        raise Invalid(f"has {counted(wanted, 'dynamic bound')} in its basis, but {counted(given, 'operand')} for them")


def positive_basis(op: MixedRadix) -> None:
    basis(op)
    for bound in op.basis:
        if isinstance(bound, int) and bound <= 0:
            raise Invalid(f"needs a positive basis, but it has {bound}")


# Where dimensions and symbols come from


def _scope(op: Operation, memo: Memo, trusting: bool = True) -> Scope:
    key = (Validity, trusting)
    validity: Validity = memo.get(key) or memo.setdefault(key, Validity(trusting))
    return validity.scope_of(op.parent)


def _require_valid(scope: Scope, operands: Sequence[Value], dim_count: int) -> None:
    for position, value in enumerate(operands):
        if position < dim_count:
            if not scope.is_dim(value):
                raise _misused(value, "dimension", "neither a symbol nor an affine function of affine loops' variables")
        elif not scope.is_symbol(value):
            raise _misused(value, "symbol", "not known to be fixed throughout the affine scope")


def _misused(value: Value, role: str, reason: str) -> Invalid:
    reason = reason if value.type is INDEX else f"of type {value.type}, not index"
    return Invalid(
        f"cannot take {value.name or 'an operand'} as a {role}: it is {reason}",
        Note(value.location, "it is defined here"),
    )


def apply_origins(op: MapOp, memo: Memo) -> None:
    """affine.apply takes any index, even outside affine loops, but may not pass a mere dimension off as a symbol."""
    for value in op.operands[op.map.dim_count :]:
        if not _scope(op, memo).is_symbol(value) and _scope(op, memo, trusting=False).is_dim(value):
            raise _misused(value, "symbol", "a dimension")


def loop_origins(op: For | Parallel, memo: Memo) -> None:
    bounds = (op.lower_bound, op.upper_bound) if isinstance(op, For) else map(op.all_bounds, ("lower", "upper"))
    for bound in bounds:
        _require_valid(_scope(op, memo), bound.operands, bound.map.dim_count)


def condition_origins(op: If, memo: Memo) -> None:
    _require_valid(_scope(op, memo), op.operands, op.condition.dim_count)


def access_origins(op: Subscripted, memo: Memo) -> None:
    dim_count = op.property_as("map", AffineMap).dim_count
    _require_valid(_scope(op, memo), op.operands[op.MEMREF_AT + 1 :], dim_count)


def hint_origins(op: Subscripted | Dma, memo: Memo) -> None:
    """Prefetches and DMA ops are laxer than loads and stores: a dimension will do as a symbol."""
    for applied in [element.subscripts for element in op.elements] if isinstance(op, Dma) else [op.subscripts]:
        _require_valid(_scope(op, memo), applied.operands, len(applied.operands))
