"""Takes from a linalg.generic the operands and results that it does not need."""

from __future__ import annotations

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.linalg.views import Generic
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import constant_of
from pyopt.ir.types import IntegerType, TensorType
from pyopt.transforms.dead_ops import DeadOps
from pyopt.transforms.normalize.generics import Operand, operands_of, set_operands, sizes_every_loop
from pyopt.transforms.structured import fill_value, is_elementwise, on_tensors


def tidy(op: Generic, rewriter: Rewriter) -> bool:
    changes = [_drop_results(op, rewriter), _inline_scalars(op, rewriter), drop_inputs(op, rewriter)]
    return any([*changes, _forget_overwritten(op, rewriter)])


def drop_inputs(op: Generic, rewriter: Rewriter) -> bool:
    """Those that are unread or repeated, unless they give a loop its extent."""
    inputs, inits = operands_of(op)
    first: dict[tuple[Value, AffineMap], Operand] = {}
    for operand in inputs:
        operand.argument.replace_uses_with(first.setdefault(operand[:2], operand).argument)
    kept = [operand for operand in first.values() if operand.argument.uses]
    if not sizes_every_loop([operand.indexing for operand in (*kept, *inits)]):
        kept = list(first.values())
    if len(kept) < len(inputs):
        set_operands(op, kept, inits, rewriter)
    return len(kept) < len(inputs)


def _inline_scalars(op: Generic, rewriter: Rewriter) -> bool:
    changed = False
    for value, _, argument in operands_of(op)[0]:
        if argument.uses and (scalar := _uniform_element(value, op, rewriter)):
            argument.replace_uses_with(scalar)
            changed = True
    return changed


def _uniform_element(value: Value, user: Operation, rewriter: Rewriter) -> Value | None:
    if not isinstance(value.type, TensorType):
        return value
    constant, element = constant_of(value), value.type.element
    if isinstance(constant, DenseElementsAttr) and not (isinstance(element, IntegerType) and element.signedness):
        splat = constant.splat_value()
        return None if splat is None else arith_build.constant(rewriter.before(user), splat)
    return fill_value(value)


def _drop_results(op: Generic, rewriter: Rewriter) -> bool:
    """Those that nobody reads, such as the position that an exported softmax finds along with its maximum."""
    unused = {result.index for result in op.results if not result.uses}
    if not unused or len(unused) == len(op.results):
        return False
    inputs, inits = operands_of(op)
    terminator, dead = op.body.terminator, DeadOps()
    needed = {value for at, value in enumerate(terminator.operands) if at not in unused}
    idle = []
    for nested in list(reversed(op.body))[1:]:
        if dead.is_removable(nested) and needed.isdisjoint(nested.results):
            idle.append(nested)
        else:
            needed.update(nested.operands, nested.captured_values())
    kept = [init for at, init in enumerate(inits) if at not in unused]
    if any(inits[at].argument in needed for at in unused):
        return False
    if not sizes_every_loop([operand.indexing for operand in (*inputs, *kept)]):
        return False
    rewriter.drop_operands(terminator, unused)
    for nested in idle:
        rewriter.erase(nested)
    op.erase_results(unused)
    set_operands(op, inputs, kept, rewriter)
    return True


def _forget_overwritten(op: Generic, rewriter: Rewriter) -> bool:
    """An init that is overwritten unread need not be computed first."""
    changed = False
    for at in range(op.input_count, len(op.operands)) if is_elementwise(op) else ():
        while on_tensors(earlier := op.operands[at].op):
            changed = rewriter.set_operand(op, at, earlier.inits[op.operands[at].index])
    return changed
