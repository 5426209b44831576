"""scf.for: loops of zero or one iteration, and carried values that need not be carried."""

from __future__ import annotations

from pyopt.dialects.rewriting import Rewriter, Rules, holds_only_terminator
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.folds.trips import trip_count
from pyopt.dialects.scf.views import For
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import retype, shape_source, sharper_source
from pyopt.ir.core import Value

RULES = Rules()

_LONGEST_TRACE = 64


@RULES.pattern(scf.FOR)
def trivial_trip_count(op: For, rewriter: Rewriter) -> bool:
    lower, upper, step = op.operands[:3]
    trips = trip_count(lower, upper, step, op.compares_unsigned)
    if trips is None:
        return False
    if trips <= 1:
        return rewriter.replace(op, rewriter.inline(op.body, op, [lower, *op.inits]) if trips else op.inits)
    if holds_only_terminator(op.body) and not any(value.argument_of is op.body for value in op.yielded):
        return rewriter.replace(op, op.yielded)
    return False


@RULES.pattern(scf.FOR)
def carried_through_cast(op: For, rewriter: Rewriter) -> bool:
    """Carry a tensor with the more static type that it had before a cast."""
    for position, init in enumerate(op.inits):
        # Each iteration could yield another shape, so the new type must hold for what is yielded too.
        if (source := sharper_source(init)) is None or not _keeps_shape(op, position, source):
            continue
        terminator = op.body.terminator
        rewriter.set_operand(op, 3 + position, source)
        for value in (op.iter_args[position], op.results[position]):
            retype(value, source.type, rewriter)
        cast = rewriter.before(terminator).build(tensor.CAST, [source.type], source=op.yielded[position])
        return rewriter.set_operand(terminator, position, cast.result)
    return False


def _keeps_shape(op: For, position: int, source: Value) -> bool:
    """Whether what is yielded evidently has the shape of `source`, given that the iter_arg has."""
    value: Value | None = op.yielded[position]
    for _ in range(_LONGEST_TRACE):
        if value is None or value is op.iter_args[position] or value.type is source.type:
            return value is not None
        value = shape_source(value)
    return False


@RULES.pattern(scf.FOR)
def unchanging_carried_values(op: For, rewriter: Rewriter) -> bool:
    changed = False
    for init, iter_arg, yielded, result in zip(op.inits, op.iter_args, list(op.yielded), op.results, strict=True):
        if yielded is iter_arg or yielded is init:
            changed |= rewriter.replace_uses(iter_arg, init)
            changed |= rewriter.replace_uses(result, init)
    return changed


@RULES.pattern(scf.FOR)
def repeated_carried_values(op: For, rewriter: Rewriter) -> bool:
    changed = False
    firsts: dict[tuple[Value, Value], int] = {}
    iter_args = op.iter_args
    for position, course in enumerate(list(zip(op.inits, op.yielded, strict=True))):
        first = firsts.setdefault(course, position)
        if first != position:
            changed |= rewriter.replace_uses(iter_args[position], iter_args[first])
            changed |= rewriter.replace_uses(op.results[position], op.results[first])
    return changed


@RULES.pattern(scf.FOR)
def dead_carried_values(op: For, rewriter: Rewriter) -> bool:
    pairs = enumerate(zip(op.iter_args, op.results, strict=True))
    dead = [position for position, (iter_arg, result) in pairs if not iter_arg.uses and not result.uses]
    if not dead:
        return False
    released = [*op.inits, *op.yielded]
    op.remove_carried(dead)
    rewriter.release(released)
    return rewriter.changed(op)
