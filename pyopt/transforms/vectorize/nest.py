"""Reads a structured op as a loop nest, and decides whether its body can run on vectors. It changes no IR."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from pyopt.analysis.index_expr import Expr, bounds
from pyopt.dialects.cf import ops as cf
from pyopt.dialects.linalg.views import LinalgOp, element_type
from pyopt.ir.affine_expr import ADD, MUL, Binary, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_buffer, is_effect_free
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import extents_of, read_operands
from pyopt.transforms.tiling.combiners import COMBINERS, Combiner
from pyopt.transforms.tiling.reductions import commutes

_FLOATS: Final = ("f16", "bf16", "f32", "f64")


class Stride(NamedTuple):
    """One step of a loop moves `step` elements along dimension `dim` of an operand."""

    dim: int
    step: int


class Access(NamedTuple):
    """How the loops of an op walk over one of its operands."""

    position: int
    """Among the op's operands."""
    indexing: AffineMap
    element: Type

    @property
    def strides(self) -> Mapping[int, Stride | None]:
        """For each loop that the subscripts mention. None for one that does not move forward along one dimension."""
        return _strides(self.indexing)

    @property
    def is_transferable(self) -> bool:
        """A vector of i1 is packed into bits, while memory gives each a byte. Such elements move one by one."""
        return not isinstance(self.element, IntegerType) or self.element.width in (8, 16, 32, 64)

    def step_in_memory(self, loop: int) -> int | None:
        """How many elements apart the lanes of a vector along that loop are, if they lie in one row."""
        stride = self.strides.get(loop)
        is_in_row = stride is not None and stride.dim == len(self.indexing.results) - 1 and self.is_transferable
        return stride.step if stride and is_in_row else None


class Nest(NamedTuple):
    op: LinalgOp
    extents: Sequence[Expr]
    parallel: Sequence[int]
    """The loops that subscript the results, in the order of the first result's dimensions."""
    accumulating: Sequence[int]
    """The other loops, outermost first."""
    reads: Sequence[Access]
    writes: Sequence[Access]
    combiners: Sequence[Combiner]
    """One for each result, if the op only combines each with terms that may come in any order. Otherwise empty."""
    may_mask: bool
    """Whether the body may also run on the lanes beyond a loop's end, whose results a mask then drops."""

    def most(self, loop: int) -> float:
        """An upper bound of the loop's extent."""
        return bounds(self.extents[loop])[1]

    def may_reorder(self, reassociate: bool) -> bool:
        return bool(self.combiners) and (reassociate or not any(combiner.rounds for combiner in self.combiners))


def read_nest(context: Context, op: Operation) -> Nest | Refusal:
    if not isinstance(op, LinalgOp) or len(op.body.arguments) != len(op.operands) or not op.inits:
        return Refusal("not-structured", f"'{op.name}' is no loop nest with indexing maps")
    if refusal := _unfit_operands(context, op) or _unfit_body(op):
        return refusal
    maps, extents = op.indexing_maps, extents_of(op, context.values)
    if 0 in extents:
        return Refusal("no-elements", "it has no elements")
    writes = [Access(at, maps[at], element_type(init.type)) for at, init in enumerate(op.inits, op.input_count)]
    subscripted = [_subscripted_loops(access.indexing) for access in writes]
    parallel = subscripted[0]
    if parallel is None or any(loops is None or set(loops) != set(parallel) for loops in subscripted):
        return Refusal("compound-subscript", "its results are not all subscripted by the same plain loops")
    accumulating = [loop for loop in range(len(extents)) if loop not in parallel]
    reads = [Access(at, indexing, element_type(op.operands[at].type)) for at, indexing in read_operands(op)]
    last_ops = [value.op for value in op.body.terminator.operands] if accumulating and commutes(op) else []
    combiners = [COMBINERS[last.definition] for last in last_ops if last]
    may_mask = all(access.is_transferable for access in writes) and not any(
        nested.definition is cf.ASSERT or nested.definition.may_trap(nested) for nested in op.body
    )
    return Nest(op, extents, parallel, accumulating, reads, writes, combiners, may_mask)


def is_lane_type(type_: Type) -> bool:
    if isinstance(type_, IntegerType):
        return 0 < type_.width <= 64 and not type_.signedness
    return isinstance(type_, IndexType) or (isinstance(type_, FloatType) and type_.name in _FLOATS)


def _unfit_operands(context: Context, op: LinalgOp) -> Refusal | None:
    for operand in op.operands:
        if not is_lane_type(element_type(operand.type)) or getattr(operand.type, "encoding", None):
            return Refusal("unsupported-type", f"the elements of {operand.type} do not fit the lanes of a vector")
    maps = op.indexing_maps
    for at, init in enumerate(op.inits, op.input_count):
        for other, operand in enumerate(op.operands if is_buffer(init) else ()):
            # An op that updates each element from that same element may work in place.
            is_in_place = operand is init and maps[other] is maps[at] and maps[at].is_permutation
            if other != at and is_buffer(operand) and not is_in_place and context.aliasing.may_alias(operand, init):
                return Refusal(
                    "may-alias",
                    "it writes a buffer that may overlap another of its operands",
                    remedy="mark the argument llvm.noalias",
                )
    return None


def _unfit_body(op: LinalgOp) -> Refusal | None:
    for nested in op.body:
        if nested.regions or not (nested.definition is cf.ASSERT or is_effect_free(nested)):
            reason = f"its body has '{nested.name}', which has {'regions' if nested.regions else 'effects'}"
            return Refusal("unsupported-op", reason, nested, "this op cannot run on vectors")
        if not all(is_lane_type(result.type) for result in nested.results) or _has_vector(nested.operands):
            reason = f"its body has '{nested.name}', whose values do not fit the lanes of a vector"
            return Refusal("unsupported-type", reason, nested, "this op cannot run on vectors")
    return None


def _has_vector(values: Sequence[Value]) -> bool:
    return any(hasattr(value.type, "scalable") for value in values)


def _subscripted_loops(indexing: AffineMap) -> list[int] | None:
    """None unless each subscript is a constant or a loop of its own."""
    loops = [subscript.position for subscript in indexing.results if isinstance(subscript, Dim)]
    is_plain = all(isinstance(subscript, Dim | Constant) for subscript in indexing.results)
    return loops if is_plain and len(set(loops)) == len(loops) else None


@functools.cache
def _strides(indexing: AffineMap) -> Mapping[int, Stride | None]:
    found: dict[int, Stride | None] = {}
    origin = [0] * indexing.dim_count
    for dim, subscript in enumerate(indexing.results):
        is_linear = all(part.kind in (ADD, MUL) for part in subscript.walk() if isinstance(part, Binary))
        for loop in subscript.dims():
            moved = [int(at == loop) for at in range(indexing.dim_count)]
            step = subscript.evaluate(moved) - subscript.evaluate(origin) if is_linear else 0
            found[loop] = Stride(dim, step) if step > 0 and loop not in found else None
    return found
