"""Verifiers of the structured ops, and of `yield` and `index`, which stand in them."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.attributes import MEMOIZED_MAPS
from pyopt.dialects.linalg.views import (
    Broadcast,
    FixedNest,
    IndexOp,
    LinalgOp,
    Map,
    Reduce,
    Transpose,
    element_type,
    loop_shape,
)
from pyopt.ir.affine_expr import Dim
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.effects import is_buffer
from pyopt.ir.traits import Trait
from pyopt.ir.types import (
    DYNAMIC,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    spell_list,
)


def spell_shape(shape: Sequence[int]) -> str:
    return f"[{', '.join(['?' if size == DYNAMIC else str(size) for size in shape])}]"


def structured(op: LinalgOp) -> None:
    """What holds for every structured op: its maps fit its loops and its operands."""
    _check_operand_kinds(op)
    maps = op.indexing_maps
    if len(maps) != len(op.operands):
        raise Invalid(f"has {counted(len(op.operands), 'operand')}, but {counted(len(maps), 'indexing map')}")
    loop_count = len(op.reduces)
    for number, (operand, indexing) in enumerate(zip(op.operands, maps, strict=True)):
        if indexing.symbol_count:
            raise Invalid(f"takes no symbols in its indexing maps, but map {number} is {indexing}")
        if indexing.dim_count != loop_count:
            raise Invalid(f"has {counted(loop_count, 'loop')}, but its indexing map {number} is {indexing}")
        if len(indexing.results) != len(loop_shape(operand.type)):
            raise Invalid(
                f"gives operand {number} {counted(len(indexing.results), 'subscript')}, but its type is {operand.type}"
            )
    sizes = _loop_sizes(op, loop_count)
    if DYNAMIC not in sizes:
        for number in range(len(op.operands)):
            _check_bounds(op, number, sizes)


def _check_operand_kinds(op: LinalgOp) -> None:
    types = [operand.type for operand in op.operands]
    for type_ in types:
        if isinstance(type_, UnrankedTensorType | UnrankedMemRefType):
            raise Invalid(f"needs the rank of each operand, but one is {type_}")
    has_tensors, has_buffers = any(isinstance(type_, TensorType) for type_ in types), any(map(is_buffer, op.operands))
    if has_tensors and has_buffers:
        raise Invalid("cannot mix tensors and memrefs among its operands")
    if types and not (has_tensors or has_buffers):
        raise Invalid("needs a tensor or a memref among its operands")


def _loop_sizes(op: LinalgOp, loop_count: int) -> list[int]:
    """Each loop takes its size from the first dimension that it subscripts alone."""
    sizes: dict[int, int] = {}
    for operand, indexing in zip(op.operands, op.indexing_maps, strict=True):
        for expr, size in zip(indexing.results, loop_shape(operand.type), strict=True):
            if isinstance(expr, Dim):
                sizes.setdefault(expr.position, size)
    for loop in range(loop_count):
        if loop not in sizes:
            raise Invalid(f"cannot tell the size of loop d{loop}, because no indexing map has it as a plain result")
    return [sizes[loop] for loop in range(loop_count)]


def _check_bounds(op: LinalgOp, number: int, loop_sizes: list[int]) -> None:
    """Like mlir-opt, this looks only at the first and the last point of the nest."""
    indexing, shape = op.indexing_maps[number], loop_shape(op.operands[number].type)
    corners = [0] * len(loop_sizes), [size - 1 for size in loop_sizes]
    for dim, (expr, size) in enumerate(zip(indexing.results, shape, strict=True)):
        if size in (DYNAMIC, 0):
            continue
        where = f"dimension {dim} of operand {number}"
        if isinstance(expr, Dim):
            if loop_sizes[expr.position] != size:
                raise Invalid(f"runs loop {expr} {loop_sizes[expr.position]} times, but {where} has size {size}")
            continue
        try:
            ends = [expr.evaluate(corner) for corner in corners]
        except ZeroDivisionError:
            raise Invalid(f"divides by zero in the subscript {expr} of {where}") from None
        if min(ends) < 0 or max(ends) >= size:
            reached = min(ends) if min(ends) < 0 else max(ends)
            raise Invalid(f"subscripts {where}, of size {size}, with {expr}, which reaches {reached}")


def body_arguments(op: LinalgOp) -> None:
    given = [argument.type for argument in op.body.arguments]
    wanted = [element_type(operand.type) for operand in op.operands]
    if given != wanted:
        raise Invalid(
            f"needs its body to take one element of each operand, ({spell_list(wanted, str)}), "
            f"but it takes ({spell_list(given, str)})"
        )


def body(op: LinalgOp) -> None:
    """Runs after the ops inside are verified, so that a wrong yield is reported first, as mlir-opt does."""
    body_arguments(op)
    last = op.body.terminator
    if last.name != "linalg.yield":
        raise Invalid(
            f"needs its body to end with linalg.yield, not with {last.name}",
            Note(last.location, "the body ends here"),
        )


def memoized_maps(op: FixedNest) -> None:
    """mlir-opt trusts this attribute over the op's strides, so one that disagrees leaves the op's meaning open."""
    cached = op.attributes.get(MEMOIZED_MAPS)
    if isinstance(cached, ArrayAttr) and cached.items != op.nest.maps:
        raise Invalid(f"has a stale '{MEMOIZED_MAPS}': its maps are {ArrayAttr(op.nest.maps)}")


def fill(op: LinalgOp) -> None:
    value = op.operands[0].type
    if element_type(value) is not value:
        raise Invalid(f"fills with one element, not with {value}")


def map_(op: Map) -> None:
    _require_one_shape(op.operands, "its inputs and its init")


def reduce(op: Reduce) -> None:
    if not op.operands:
        raise Invalid("needs an input and an init")
    _require_one_shape(op.inputs, "its inputs")
    _require_one_shape(op.inits, "its inits")
    if list(op.dimensions) != sorted(set(op.dimensions)):
        raise Invalid(f"needs its dimensions in increasing order, but they are {list(op.dimensions)}")
    _require_dropped(op.operands[0], op.dimensions, op.operands[-1], "input", "init")


def broadcast(op: Broadcast) -> None:
    if len(set(op.dimensions)) != len(op.dimensions):
        raise Invalid(f"names a dimension twice in {list(op.dimensions)}")
    _require_dropped(op.operands[1], op.dimensions, op.operands[0], "init", "input")


def transpose(op: Transpose) -> None:
    source, init = (loop_shape(operand.type) for operand in op.operands)
    if sorted(op.permutation) != list(range(len(source))):
        raise Invalid(
            f"needs a permutation of its input's {counted(len(source), 'dimension')}, not {list(op.permutation)}"
        )
    wanted = tuple([source[dim] for dim in op.permutation])
    if init != wanted:
        raise Invalid(f"needs an init of shape {spell_shape(wanted)}, but it is {op.operands[1].type}")


def _require_one_shape(values: Sequence[Value], subject: str) -> None:
    for value in values[1:]:
        if loop_shape(value.type) != loop_shape(values[0].type):
            raise Invalid(f"needs {subject} to have one shape, but has {values[0].type} and {value.type}")


def _require_dropped(whole: Value, dimensions: Sequence[int], rest: Value, whole_role: str, rest_role: str) -> None:
    shape = loop_shape(whole.type)
    for dim in dimensions:
        if not 0 <= dim < len(shape):
            raise Invalid(f"names dimension {dim}, but its {whole_role} has rank {len(shape)}")
    wanted = tuple([size for dim, size in enumerate(shape) if dim not in dimensions])
    if loop_shape(rest.type) != wanted:
        raise Invalid(f"needs an {rest_role} of shape {spell_shape(wanted)}, but it is {rest.type}")


def yield_(op: Operation) -> None:
    owner = _structured_owner(op)
    if owner is None:
        return
    given, wanted = [operand.type for operand in op.operands], [element_type(init.type) for init in owner.inits]
    if given != wanted:
        raise Invalid(
            f"gives ({spell_list(given, str)}), but the inits of {owner.name} hold ({spell_list(wanted, str)})",
            Note(owner.location, "the inits are given here"),
        )


def index(op: IndexOp) -> None:
    owner = _structured_owner(op)
    if owner is not None and op.dim >= len(owner.reduces):
        raise Invalid(f"asks for loop {op.dim}, but {owner.name} has {counted(len(owner.reduces), 'loop')}")


def _structured_owner(op: Operation) -> LinalgOp | None:
    """None inside an op of another dialect, which may be a structured op too."""
    owner = op.parent_op
    if isinstance(owner, LinalgOp):
        return owner
    if owner is None or not owner.has(Trait.OPAQUE):
        raise Invalid("must stand directly in the body of a structured op, such as linalg.generic")
    return None
