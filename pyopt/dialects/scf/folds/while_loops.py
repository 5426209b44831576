"""scf.while: values that need not be passed around, and a condition that is known in the second region."""

from __future__ import annotations

from pyopt.dialects.arith.build import constant
from pyopt.dialects.rewriting import Rewriter, Rules
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.views import While
from pyopt.ir.attributes import TRUE
from pyopt.ir.core import Value

RULES = Rules()


def _passed_on(op: While) -> list[Value]:
    """What becomes the arguments of the second region, or the results."""
    return op.before.terminator.operands[1:]


@RULES.pattern(scf.WHILE)
def condition_holds_in_body(op: While, rewriter: Rewriter) -> bool:
    condition, changed = op.before.terminator.operands[0], False
    for value, argument in zip(_passed_on(op), op.after.arguments, strict=True):
        if value is condition and argument.uses:
            changed |= rewriter.replace_uses(argument, constant(rewriter.before(op), TRUE))
    return changed


@RULES.pattern(scf.WHILE)
def invariant_while_values(op: While, rewriter: Rewriter) -> bool:
    changed, passed = False, _passed_on(op)
    for init, argument, yielded in zip(op.inits, op.iter_args, list(op.after.terminator.operands), strict=True):
        origin = passed[yielded.index] if yielded.argument_of is op.after else yielded
        if origin is init or origin is argument:
            changed |= rewriter.replace_uses(argument, init)
    firsts: dict[Value, int] = {}
    for at, value in enumerate(_passed_on(op)):
        first = firsts.setdefault(value, at)
        for receivers in (op.after.arguments, op.results):
            changed |= rewriter.replace_uses(receivers[at], receivers[first] if value.block is op.before else value)
    return changed


@RULES.pattern(scf.WHILE)
def dead_while_values(op: While, rewriter: Rewriter) -> bool:
    carried = {argument.index for argument in op.iter_args if not argument.uses}
    passed = {result.index for result in op.results if not result.uses and not op.after.arguments[result.index].uses}
    if not carried and not passed:
        return False
    condition, yield_ = op.before.terminator, op.after.terminator
    for user, dropped in ((op, carried), (yield_, carried), (condition, {at + 1 for at in passed})):
        rewriter.drop_operands(user, dropped)
    op.before.erase_arguments(carried)
    op.after.erase_arguments(passed)
    op.erase_results(passed)
    return True


@RULES.pattern(scf.WHILE)
def align_passed_arguments(op: While, rewriter: Rewriter) -> bool:
    """Where the first region passes on just its arguments, it does so in their order."""
    passed, arguments = _passed_on(op), op.iter_args
    if passed == arguments or len(passed) != len(arguments) or set(passed) != set(arguments):
        return False
    for receivers in (op.after.arguments, op.results):
        for receiver, argument in zip(receivers, passed, strict=True):
            receiver.index = argument.index
        receivers.sort(key=lambda receiver: receiver.index)
    op.before.terminator.splice_operands(slice(1, None), arguments)
    return rewriter.changed(op)
