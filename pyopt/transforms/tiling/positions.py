"""Keeps the positions that an op's body sees right, when the op becomes a tile of itself."""

from __future__ import annotations

from pyopt.analysis.boxes import Range
from pyopt.dialects.arith import ops as arith
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.transforms.tiling.indices import IndexBuilder


def count_from_tile_start(position: Value, span: Range, indices: IndexBuilder) -> None:
    """In a tile, `position` counts from 0. Give its users the position in the whole op instead."""
    block, users, whole = position.block, set(position.uses), position
    if block is None or not users:
        return
    builder = Builder(block, block.first if position.op is None else position.op.next, position.location)
    if span.stride != 1:
        whole = builder.build(arith.MULI, lhs=whole, rhs=indices.value(span.stride)).result
    if span.offset != 0:
        whole = builder.build(arith.ADDI, lhs=whole, rhs=indices.value(span.offset)).result
    position.replace_uses_with(whole, users.__contains__)
