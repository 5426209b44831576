"""Constructors of scf ops. Each inserts its op at the builder."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.control_flow import conditional_regions, types_of
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.views import For, Forall, If
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.builder import Builder, Field
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import Index, split_indices
from pyopt.ir.types import INDEX, Type


def for_loop(builder: Builder, lower: Value, upper: Value, step: Value, inits: Sequence[Value] = ()) -> For:
    """Its body yields its iter_args unchanged. Build before `body.terminator`, and then call `set_yielded`."""
    body = Block([lower.type, *types_of(inits)], builder.location)
    yield_op(Builder(body, None, builder.location), body.arguments[1:])
    loop = builder.build(
        scf.FOR, types_of(inits), [Region([body])], lowerBound=lower, upperBound=upper, step=step, initArgs=inits
    )
    assert isinstance(loop, For)
    return loop


def forall(
    builder: Builder,
    lowers: Sequence[Index],
    uppers: Sequence[Index],
    steps: Sequence[Index],
    outs: Sequence[Value] = (),
    mapping: ArrayAttr | None = None,
) -> Forall:
    """Its body holds only an empty scf.forall.in_parallel."""
    body = Block([INDEX] * len(uppers) + types_of(outs), builder.location)
    Builder(body, None, builder.location).build(scf.IN_PARALLEL)
    fields: dict[str, Field] = {"outputs": outs, "mapping": mapping}
    for name, indices in (("LowerBound", lowers), ("UpperBound", uppers), ("Step", steps)):
        fields[f"static{name}"], fields[f"dynamic{name}"] = split_indices(indices)
    loop = builder.build(scf.FORALL, types_of(outs), [Region([body])], **fields)
    assert isinstance(loop, Forall)
    return loop


def if_op(builder: Builder, condition: Value, result_types: Sequence[Type] = (), with_else: bool = False) -> If:
    """Without results, its blocks end with their yields. With results it has two empty blocks, for `yield_op`."""
    regions = conditional_regions(scf.YIELD, bool(result_types), with_else, builder.location)
    op = builder.build(scf.IF, result_types, regions, condition=condition)
    assert isinstance(op, If)
    return op


def yield_op(builder: Builder, values: Sequence[Value] = ()) -> Operation:
    return builder.build(scf.YIELD, operands=values)
