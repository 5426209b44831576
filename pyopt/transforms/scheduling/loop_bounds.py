"""Reads and changes the bounds of scf.for and scf.forall, and copies such a loop to run a part of its iterations."""

from __future__ import annotations

from typing import Literal, NamedTuple

from pyopt.analysis.index_expr import Expr, ceildiv, floordiv, is_nonnegative, maximum
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.scf.views import For, Forall
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, split_indices
from pyopt.ir.types import IntegerType, Type
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.indices import IndexBuilder

Bound = Literal["LowerBound", "UpperBound", "Step"]
_OPERAND_OF_FOR = {"LowerBound": 0, "UpperBound": 1, "Step": 2}


class Steps(NamedTuple):
    """The values of one induction variable, as Python's `range` has them."""

    start: Expr
    stop: Expr
    step: Expr

    @property
    def trips(self) -> Expr:
        """Not positive if the loop does not run."""
        return ceildiv(self.stop - self.start, self.step)

    def after(self, trips: Expr) -> Expr:
        """The induction variable after that many iterations, where a negative number counts as none."""
        if not is_nonnegative(self.stop - self.start):
            trips = maximum(trips, 0)
        return self.start + trips * self.step

    @property
    def end_of_full_steps(self) -> Expr:
        return self.after(floordiv(self.stop - self.start, self.step))


def steps_of(loop: For | Forall, values: IndexValues) -> list[Steps] | Refusal:
    ranges = values.ranges(loop)
    if ranges is None or loop.compares_unsigned:
        reason = "its step is not positive, or its induction variable is unsigned or may wrap around"
        return Refusal("irregular-loop", reason)
    return [Steps(*each) for each in ranges]


def integer(indices: IndexBuilder, expr: Expr, type_: Type) -> Value:
    """`expr` as a value of the type of an induction variable, in whose range it lies."""
    if not isinstance(type_, IntegerType):
        return indices.value(expr)
    if isinstance(expr, int):
        return arith_build.constant(indices.builder, IntegerAttr(expr, type_))
    return arith_build.cast(indices.builder, arith.INDEX_CAST, indices.value(expr), type_)


def split_range(context: Context, first: For | Forall, second: For | Forall, dim: int, at: Expr) -> None:
    """Make `first` stop where `second`, which follows it, starts."""
    indices = context.tiles_before(first)
    set_bound(context, first, dim, "UpperBound", at, indices)
    set_bound(context, second, dim, "LowerBound", at, indices)


def set_bound(
    context: Context, loop: For | Forall, dim: int, bound: Bound, expr: Expr, indices: IndexBuilder | None = None
) -> None:
    """`indices` builds the bound, by default just before the loop."""
    indices, variable = indices or context.tiles_before(loop), loop.induction_variables[dim]
    if isinstance(loop, For):
        context.rewriter.set_operand(loop, _OPERAND_OF_FOR[bound], integer(indices, expr, variable.type))
    else:
        old = list(loop.operands)
        listed = {"LowerBound": loop.lower_bounds, "UpperBound": loop.upper_bounds, "Step": loop.steps}[bound]
        listed[dim] = indices.index(expr)
        static, dynamic = split_indices(listed)
        loop.set_property(f"static{bound}", static)
        loop.set_operand_group(f"dynamic{bound}", dynamic)
        context.rewriter.release(old)
    context.rewriter.redefine(variable)


def run_in_turn(context: Context, first: CarryingLoop, second: CarryingLoop, original: CarryingLoop) -> None:
    """Let `second` go on from the results of `first`. One of the two is `original`, and the other a new copy of it."""
    for result, final in zip(original.results, second.results, strict=True):
        context.rewriter.replace_uses(result, final)
    first_init = len(second.operands) - len(second.results)
    for result in first.results:
        context.rewriter.set_operand(second, first_init + result.index, result)


def copy_beside(context: Context, loop: CarryingLoop, *, before: bool = False) -> dict[Operation, Operation]:
    """Copy a loop to run just after it, or before it. Gives the copy of the loop and of each op in it."""
    place = context.rewriter.before(loop) if before else context.rewriter.after(loop)
    copy = place.insert(loop.clone())
    assert isinstance(copy, CarryingLoop)
    run_in_turn(context, *((copy, loop) if before else (loop, copy)), loop)
    return dict(zip(loop.walk(), copy.walk(), strict=True))
