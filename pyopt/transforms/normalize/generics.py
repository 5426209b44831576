"""Edits of a linalg.generic in place, which the normalizing passes share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects.linalg.attributes import ITERATOR_TYPE
from pyopt.dialects.linalg.views import Generic, IndexOp
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.transforms.structured import on_tensors


class Operand(NamedTuple):
    value: Value
    indexing: AffineMap
    argument: Value
    """The block argument that holds its element."""


def generics_in(root: Operation) -> list[Generic]:
    return [op for op in root.walk() if on_tensors(op) and isinstance(op, Generic)]


def operands_of(op: Generic) -> tuple[list[Operand], list[Operand]]:
    """Its inputs and its inits."""
    listed = list(map(Operand, op.operands, op.indexing_maps, op.body.arguments))
    return listed[: op.input_count], listed[op.input_count :]


def sizes_every_loop(maps: Sequence[AffineMap]) -> bool:
    """Whether each loop is a plain subscript somewhere, which is how a structured op knows its extent."""
    plain = {subscript for indexing in maps for subscript in indexing.results if isinstance(subscript, Dim)}
    return len(plain) == maps[0].dim_count


def set_operands(op: Generic, inputs: Sequence[Operand], inits: Sequence[Operand], rewriter: Rewriter) -> None:
    """The block arguments of the operands that are left out must be unused. The results are the caller's to adapt."""
    old, body = list(op.operands), op.body
    body.arguments[:] = [operand.argument for operand in (*inputs, *inits)]
    for index, argument in enumerate(body.arguments):
        argument.index = index
    op.set_operand_group("inputs", [operand.value for operand in inputs])
    op.set_operand_group("inits", [operand.value for operand in inits])
    op.set_property("indexing_maps", ArrayAttr([operand.indexing for operand in (*inputs, *inits)]))
    rewriter.release(old)


def new_operand(op: Generic, value: Value, indexing: AffineMap, element: Value) -> Operand:
    """An input for `set_operands`, whose block argument has the type of `element`."""
    return Operand(value, indexing, Value(element.type, None, op.body, 0))


def set_loops(op: Generic, reduces: Sequence[bool], old_index: Callable[[Builder, int], Value]) -> None:
    """Give it other loops. `old_index` computes one of the old induction variables from the new ones."""
    op.set_property("iterator_types", ArrayAttr([ITERATOR_TYPE["reduction" if r else "parallel"] for r in reduces]))
    for index in index_ops(op):
        index.replace_with([old_index(Builder.before(index), index.dim)])


def index_ops(op: Operation) -> list[IndexOp]:
    return [nested for nested in op.walk() if isinstance(nested, IndexOp) and nested.parent_op is op]


def writes_into_place(init: Value) -> bool:
    """Whether an init is part of a larger result. Reshaping it would make bufferization write elsewhere and copy."""
    while on_tensors(init.op):
        init = init.op.inits[init.index]
    if init.op is None:
        owner = init.argument_of.parent_op if init.argument_of else None
        return owner is not None and bool(owner.results)
    return isinstance(init.op, ExtractSlice)
