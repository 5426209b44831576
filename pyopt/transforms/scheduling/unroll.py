"""Repeats the body of an scf.for or an affine.for, so that one iteration does the work of several.

for %i = 0 to 7 { A(%i) }    =>    for %i = 0 to 6 step 2 { A(%i); A(%i + 1) }
                                   A(6)
"""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.analysis.index_expr import Expr, floordiv, mod
from pyopt.analysis.index_values import IndexValues, fits, from_affine
from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.affine import views as affine
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.control_flow import SequentialLoop
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.scf import views as scf
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import AppliedMap
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.loop_bounds import Steps, copy_beside, integer, set_bound, split_range, steps_of
from pyopt.transforms.tiling.indices import IndexBuilder

MAX_OPS: Final = 100_000
"""How many ops the unrolled body may have."""


class Unrolled(NamedTuple):
    """A loop that is left with one iteration at a constant index is replaced by its body, and is None here."""

    loop: SequentialLoop | None
    """The loop that was given."""
    remainder: SequentialLoop | None
    """Runs the iterations that make up no whole group."""


def unroll(context: Context, loop: Operation, factor: int | None = None) -> Unrolled | Refusal:
    """Do `factor` iterations in each. With None, or with more than it has, a loop with constant bounds goes away."""
    if not isinstance(loop, scf.For | affine.For):
        return Refusal("not-a-loop", f"only scf.for and affine.for are unrolled, and this is '{loop.name}'")
    if factor is not None and factor < 1:
        return Refusal("bad-factor", f"the factor must be at least 1, but is {factor}")
    steps = _steps(loop, context.values)
    if isinstance(steps, Refusal):
        return steps
    trips = steps.trips
    if isinstance(trips, int):
        if trips <= 0:
            return Refusal("loop-never-runs", "it has no iterations")
        factor = min(factor or trips, trips)
    elif factor is None:
        return Refusal("unknown-trip-count", "the number of its iterations is no constant", remedy="give a factor")
    if factor * sum(1 for _ in loop.walk()) > MAX_OPS:
        return Refusal("too-large", f"its body would have more than {MAX_OPS} ops", remedy="use a smaller factor")
    type_ = loop.induction_variable.type
    if type_ is not INDEX and not fits(steps.step * factor, type_):
        return Refusal("irregular-loop", f"{factor} of its steps may not fit in {type_}")

    split = steps.after(floordiv(trips, factor) * factor)
    remainder = None if mod(trips, factor) == 0 else copy_beside(context, loop)[loop]
    assert remainder is None or isinstance(remainder, scf.For | affine.For)
    _repeat_body(context, loop, factor, steps.step)
    if isinstance(loop, affine.For):
        _split_affine(context, loop, remainder, factor)
    else:
        _split_scf(context, loop, remainder, split, steps.step * factor)
    is_static = isinstance(trips, int) and isinstance(steps.start, int) and isinstance(split, int)
    kept: SequentialLoop | None = loop
    if is_static and floordiv(trips, factor) == 1:
        kept = _run_once(context, loop, steps.start)
    left = _run_once(context, remainder, split) if is_static and remainder and mod(trips, factor) == 1 else remainder
    context.finish_edit()
    return Unrolled(kept, left)


def _steps(loop: scf.For | affine.For, values: IndexValues) -> Steps | Refusal:
    if isinstance(loop, scf.For):
        found = steps_of(loop, values)
        return found if isinstance(found, Refusal) else found[0]
    ends = []
    for map_, operands in (loop.lower_bound, loop.upper_bound):
        inputs = [values.of(operand) for operand in operands]
        end = from_affine(map_.results[0], inputs[: map_.dim_count], inputs[map_.dim_count :])
        if end is None or len(map_.results) > 1 or loop.step <= 0:
            return Refusal("irregular-loop", "a bound is a minimum or a maximum, or its step is not positive")
        ends.append(end)
    return Steps(ends[0], ends[1], loop.step)


def _repeat_body(context: Context, loop: SequentialLoop, factor: int, step: Expr) -> None:
    body, variable = loop.body, loop.induction_variable
    *ops, terminator = body
    yielded = passed = list(terminator.operands)
    place, above = context.rewriter.before(terminator), context.tiles_before(loop)
    for copy in range(1, factor):
        mapping = dict(zip(loop.iter_args, passed, strict=True))
        if variable.uses and isinstance(loop, affine.For):
            shift = AffineMap(1, 0, [Dim(0) + copy * loop.step])
            mapping[variable] = affine_build.apply(place, shift, [variable])
        elif variable.uses:
            distance = integer(above, step * copy, variable.type)
            mapping[variable] = place.build(arith.ADDI, lhs=variable, rhs=distance).result
        for op in ops:
            place.insert(op.clone(mapping))
        passed = [mapping.get(value, value) for value in yielded]
    context.rewriter.set_operands(terminator, passed)


def _split_scf(context: Context, loop: scf.For, remainder: Operation | None, split: Expr, step: Expr) -> None:
    if isinstance(remainder, scf.For):
        split_range(context, loop, remainder, 0, split)
    set_bound(context, loop, 0, "Step", step)


def _split_affine(context: Context, loop: affine.For, remainder: Operation | None, factor: int) -> None:
    if isinstance(remainder, affine.For):
        (start, stop), dim_count, operands = _over_common_operands(loop.lower_bound, loop.upper_bound)
        split = start + (stop - start).ceildiv(loop.step) // factor * (factor * loop.step)
        # If the loop does not run, `split` lies before the start, and the remainder must not begin there.
        starts = [split] if isinstance(split, Constant) else [split, start]
        for op, side, results in ((loop, "upper", [split]), (remainder, "lower", starts)):
            op.set_property(f"{side}BoundMap", AffineMap(dim_count, len(operands) - dim_count, results))
            op.set_operand_group(f"{side}BoundOperands", operands)
    loop.set_property("step", IntegerAttr(loop.step * factor, INDEX))
    context.rewriter.redefine(loop.induction_variable)


def _over_common_operands(first: AppliedMap, second: AppliedMap) -> tuple[list[AffineExpr], int, list[Value]]:
    """The results of two maps with one each, how many dimensions they have together, and the operands."""
    a, b = first.map, second.map
    dims = [Dim(a.dim_count + at) for at in range(b.dim_count)]
    symbols = [Symbol(a.symbol_count + at) for at in range(b.symbol_count)]
    operands = [*first.operands[: a.dim_count], *second.operands[: b.dim_count]]
    operands += [*first.operands[a.dim_count :], *second.operands[b.dim_count :]]
    return [a.results[0], b.results[0].replace(dims, symbols)], a.dim_count + b.dim_count, operands


def _run_once(context: Context, loop: SequentialLoop, index: Expr) -> SequentialLoop | None:
    """Replace a loop by its body, unless it is what frees the stack allocations in there."""
    if loop.has(Trait.ALLOCATION_SCOPE) and any(op.definition is memref.ALLOCA for op in loop.walk()):
        return loop
    rewriter = context.rewriter
    variable = integer(IndexBuilder(rewriter.before(loop), context.values), index, loop.induction_variable.type)
    rewriter.replace(loop, rewriter.inline(loop.body, loop, [variable, *loop.inits]))
    return None
