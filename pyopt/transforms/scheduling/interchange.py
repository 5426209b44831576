"""Puts the loops of a linalg.generic in another order.

generic (m, n, k) { %c[m, n] += %a[m, k] * %b[k, n] }   =>   generic (m, k, n) { %c[m, n] += %a[m, k] * %b[k, n] }
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.linalg.views import Generic, IndexOp
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile_plan import plan_tiling


class Interchanged(NamedTuple):
    op: Generic
    """The op that was given."""


def interchange(context: Context, op: Operation, order: Sequence[int]) -> Interchanged | Refusal:
    """`order` lists the old loops, from the new outermost to the new innermost."""
    if not isinstance(op, Generic):
        return Refusal("not-generic", f"the loops of '{op.name}' have a fixed order", remedy="generalize it first")
    if list(order) in ([], list(range(len(op.reduces)))):
        return Interchanged(op)
    if sorted(order) != list(range(len(op.reduces))):
        return Refusal("bad-order", f"it has {counted(len(op.reduces), 'loop')}, and {list(order)} is no order of them")
    # The points are visited as they would be in tiles of a single point.
    plan = plan_tiling(context, op, [1] * len(order), interchange=order)
    if isinstance(plan, Refusal):
        return plan._replace(remedy="keep the reduced loops in their order") if plan.code == "reduction-order" else plan

    renamed = [Dim(order.index(loop)) for loop in range(len(order))]
    maps = [AffineMap(len(order), 0, [result.replace(renamed) for result in old.results]) for old in op.indexing_maps]
    iterators = op.property_as("iterator_types", ArrayAttr).items
    op.set_property("indexing_maps", ArrayAttr(maps))
    op.set_property("iterator_types", ArrayAttr([iterators[loop] for loop in order]))
    for nested in op.body:
        if isinstance(nested, IndexOp):
            nested.set_property("dim", IntegerAttr(order.index(nested.dim)))
    context.rewriter.changed(op)
    context.finish_edit()
    return Interchanged(op)
