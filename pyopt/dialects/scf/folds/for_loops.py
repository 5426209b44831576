"""scf.for: loops of zero or one iteration, and carried values that need not be carried."""

from __future__ import annotations

from pyopt.dialects.rewriting import Rewriter, Rules, holds_only_terminator
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.folds.trips import trip_count
from pyopt.dialects.scf.views import For
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import retype, shape_source, sharper_source
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_removable

RULES = Rules()

_LONGEST_TRACE = 64
"""How many ops a yielded tensor is followed back through, to find its shape."""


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
    changed, terminator = False, op.body.terminator
    for position, (init, iter_arg, result) in enumerate(zip(op.inits, op.iter_args, op.results, strict=True)):
        # Each iteration could yield another shape, so the new type must hold for what is yielded too.
        if (source := sharper_source(init)) is None or not _keeps_shape(op.yielded[position], iter_arg, source):
            continue
        rewriter.set_operand(op, 3 + position, source)
        for value in (iter_arg, result):
            retype(value, source.type, rewriter)
        cast = rewriter.before(terminator).build(tensor.CAST, [source.type], source=op.yielded[position])
        changed = rewriter.set_operand(terminator, position, cast.result)
    return changed


def _keeps_shape(yielded: Value, iter_arg: Value, source: Value) -> bool:
    """Whether what is yielded evidently has the shape of `source`, given that the iter_arg has."""
    value: Value | None = yielded
    for _ in range(_LONGEST_TRACE):
        if value is None or value is iter_arg or value.type is source.type:
            return value is not None
        value = shape_source(value)
    return False


@RULES.pattern(scf.FOR)
def unchanging_carried_values(op: For, rewriter: Rewriter) -> bool:
    """A value that is yielded as it came, or as its init, is that init in every iteration."""
    inits, iter_args, yielded = op.inits, op.iter_args, list(op.yielded)
    positions_yielding: dict[Value, list[int]] = {}
    for position, value in enumerate(yielded):
        positions_yielding.setdefault(value, []).append(position)
    unchanging = [at for at, value in enumerate(yielded) if value is iter_args[at] or value is inits[at]]
    changed = False
    # The list grows while it is read: a value is unchanging too if it takes over an unchanging one with the same init.
    for position in unchanging:
        init = inits[position]
        takers = positions_yielding.pop(iter_args[position], ())
        unchanging += [at for at in takers if at != position and inits[at] is init]
        changed |= rewriter.replace_uses(iter_args[position], init)
        changed |= rewriter.replace_uses(op.results[position], init)
    return changed and rewriter.changed(op)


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
    """Those that nothing uses, and then those that were used only to compute the dead ones."""
    dead, dead_ops = _dead_carried(op)
    if not dead:
        return False
    released, iter_args = [*op.inits, *op.yielded], op.iter_args
    for position in dead:
        op.set_yielded(position, iter_args[position])
    for unused in dead_ops:
        rewriter.erase(unused)
    op.remove_carried(dead)
    rewriter.release(released)
    return rewriter.changed(op)


def _dead_carried(op: For) -> tuple[list[int], list[Operation]]:
    """The positions of the dead values, and the ops of the body that die with them, users first.

    Finding them one rewrite at a time would take quadratic time where each value feeds the next.
    """
    body, yielded = op.body, op.yielded
    dead = [at for at, iter_arg in enumerate(op.iter_args) if not iter_arg.uses and not op.results[at].uses]
    dead_ops: list[Operation] = []
    uses_left: dict[Value, int] = {}
    losing_a_use = [yielded[position] for position in dead]
    while losing_a_use:
        value = losing_a_use.pop()
        if value.block is not body:
            continue
        uses_left[value] = (uses_left.get(value) or sum(value.uses.values())) - 1
        if uses_left[value]:
            continue
        if (maker := value.op) is None:
            if value is not op.induction_variable and not op.results[value.index - 1].uses:
                dead.append(value.index - 1)
                losing_a_use.append(yielded[value.index - 1])
        elif not any(uses_left.get(result, len(result.uses)) for result in maker.results) and is_removable(maker):
            dead_ops.append(maker)
            losing_a_use += [operand for nested in maker.walk() for operand in nested.operands]
    return dead, dead_ops
