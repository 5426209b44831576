"""Loop versioning: a run-time test chooses between two copies of a nest, of which one knows its buffers to be apart.

    %apart = ...                                  the address range of each written buffer meets no other
    scf.if %apart {
      %a, %b = scf.execute_region no_inline { scf.yield %A, %B } {pyopt.noalias}
      the nest, on %a and %b
    } else {
      the nest as it was
    } {pyopt.versioned}

The alias analysis reads `pyopt.noalias` in any later pass. `memref.distinct_objects` cannot serve for that: MLIR lowers
it to a promise that the buffers are different allocations, and LLVM miscompiles two halves of one allocation under it.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import NOALIAS, Aliasing
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.memref import addresses
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.scf import build as scf_build
from pyopt.dialects.scf import ops as scf
from pyopt.ir.attributes import UNIT
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.effects import EffectKind, is_buffer
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.limits import MAX_NESTING
from pyopt.transforms.affine_symbols import may_serve_as_symbol
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context

VERSIONED: Final = "pyopt.versioned"
"""Marks the branch, so that neither copy is copied again."""
MAX_PAIRS: Final = 64


class OverlapTest(NamedTuple):
    buffers: list[Value]
    """Defined before the ops that are to be copied."""
    pairs: list[tuple[Value, Value]]
    """Those that may overlap, and of which one is written."""


def plan_test(ops: Sequence[Operation], aliasing: Aliasing) -> OverlapTest | Refusal | None:
    """What to test before `ops`, which follow one another in a block, so that their buffers are known to be apart.

    None if there is nothing to test, or if they are a copy that versioning has made.
    """
    ancestors = list(ops[0].ancestors())
    if any(VERSIONED in op.attributes for op in ancestors):
        return None
    inside = _defined_in(ops)
    if len(ancestors) + max(inside.values(), default=0) >= MAX_NESTING - 3:
        return Refusal("cannot-version", "its regions are nested too deeply for one more branch")
    is_written: dict[Value, bool] = {}
    for op in [nested for top in ops for nested in top.walk()]:
        if op.definition is memref.DIM and op.operands[0] in inside and may_serve_as_symbol(op.results):
            return Refusal("cannot-version", "an affine op needs the size of one of its views", op, "this is the size")
        for buffer, may_write in _uses_of_buffers(op, inside):
            if (outer := _viewed_from_outside(buffer, inside)) is not None:
                is_written[outer] = is_written.get(outer, False) or may_write
    # A view always overlaps the buffer that it is a view of.
    buffers = [each for each in is_written if addresses.has_known_range(each.type) and not _views_any(each, is_written)]
    pairs = []
    for first, second in combinations(buffers[: MAX_PAIRS + 1], 2):
        if (is_written[first] or is_written[second]) and aliasing.may_alias(first, second):
            pairs.append((first, second))
    if len(pairs) > MAX_PAIRS or len(buffers) > MAX_PAIRS:
        return Refusal("cannot-version", f"it has more than {MAX_PAIRS} buffers, or pairs of them that may overlap")
    return OverlapTest(list({buffer: None for pair in pairs for buffer in pair}), pairs) if pairs else None


def _uses_of_buffers(op: Operation, inside: dict[Value | Block, int]) -> Iterator[tuple[Value, bool]]:
    """The buffers that `op` touches, each with whether it may be written."""
    touched = [effect.buffer for effect in op.definition.effects(op)]
    for kind, buffer in op.definition.effects(op):
        if buffer is not None:
            yield buffer, kind is not EffectKind.READ
    # A view takes the promise along when a select or an iter_arg passes it on, and may be written under the new name.
    if not isinstance(op, ViewLike) and op.definition is not memref.DIM:
        yield from ((view, True) for view in op.operands if is_buffer(view) and view in inside and view not in touched)


def _defined_in(ops: Sequence[Operation]) -> dict[Value | Block, int]:
    """The values and blocks that `ops` define, each with its depth among them."""
    depths: dict[Value | Block, int] = {}
    for op in [nested for top in ops for nested in top.walk()]:
        assert op.parent is not None
        depth = depths.get(op.parent, 0)
        depths.update(dict.fromkeys(op.results, depth))
        for block in [block for region in op.regions for block in region.blocks]:
            depths.update(dict.fromkeys([block, *block.arguments], depth + 1))
    return depths


def _viewed_from_outside(buffer: Value, inside: dict[Value | Block, int]) -> Value | None:
    while buffer in inside:
        if not isinstance(buffer.op, ViewLike):
            return None
        buffer = buffer.op.viewed
    return buffer


def _views_any(buffer: Value, others: dict[Value, bool]) -> bool:
    while isinstance(buffer.op, ViewLike):
        buffer = buffer.op.viewed
        if buffer in others:
            return True
    return False


def version(context: Context, ops: Sequence[Operation], test: OverlapTest) -> Operation:
    """Put `ops` in the first arm of a new branch, and copies of them in the other. Gives that branch."""
    rewriter = context.rewriter
    members = {nested: None for op in ops for nested in op.walk()}
    live = [result for op in ops for result in op.results if any(user not in members for user in result.uses)]
    builder = rewriter.before(ops[0])
    branch = scf_build.if_op(builder, _are_apart(builder, test), [value.type for value in live], with_else=True)
    branch.set_attribute(VERSIONED, UNIT)
    for value, result in zip(live, branch.results, strict=True):
        rewriter.replace_uses(value, result, lambda user: user not in members)
    assert branch.else_block is not None
    for arm in (branch.then_block, branch.else_block) if live else ():
        scf_build.yield_op(rewriter.at_end(arm, branch.location), live)
    fast_end, original_end = branch.then_block.terminator, branch.else_block.terminator

    copies: dict[Value, Value] = {}
    renamed = dict(zip(test.buffers, _promise_no_overlap(rewriter.before(fast_end), test.buffers), strict=True))
    for op in ops:
        copy = rewriter.before(original_end).insert(op.clone(copies))
        context.made.update(copy.walk())  # The user gets one remark for an op, and not one for each copy.
        rewriter.move_before(op, fast_end)
    original_end.set_operands([copies[value] for value in live])
    for op in members:
        for index, operand in enumerate(op.operands):
            if operand in renamed and _may_take_promise(op, operand):
                op.set_operand(index, renamed[operand])
    context.aliasing.forget(members)
    return branch


def _may_take_promise(op: Operation, buffer: Value) -> bool:
    """Whether `op` is a view or a plain access. A call was not tested, and an affine symbol needs the original."""
    return isinstance(op, ViewLike) or any(effect.buffer is buffer for effect in op.definition.effects(op))


def _are_apart(builder: Builder, test: OverlapTest) -> Value:
    ranges = {buffer: addresses.build_range(builder, buffer) for buffer in test.buffers}
    tests = []
    for pair in test.pairs:
        first, second = (ranges[buffer] for buffer in pair)
        below, above = (
            arith_build.compare(builder, "ule", a.end, b.start) for a, b in ((first, second), (second, first))
        )
        tests.append(builder.build(arith.ORI, lhs=below, rhs=above).result)
    return functools.reduce(lambda lhs, rhs: builder.build(arith.ANDI, lhs=lhs, rhs=rhs).result, tests)


def _promise_no_overlap(builder: Builder, buffers: Sequence[Value]) -> list[Value]:
    body = Block()
    scf_build.yield_op(Builder(body, None, builder.location), buffers)
    promise = builder.build(scf.EXECUTE_REGION, [buffer.type for buffer in buffers], [Region([body])], no_inline=UNIT)
    promise.set_attribute(NOALIAS, UNIT)
    for buffer, result in zip(buffers, promise.results, strict=True):
        result.name = buffer.name
    return promise.results
