"""Whether the effects of two loops may be interleaved, iteration by iteration."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from pyopt.analysis.backward_slice import BlockEffects
from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.index_expr import Counter, is_nonnegative, linear_in, same, values_in
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.windows import has_separate_elements
from pyopt.dialects.memref.views import SubView
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect
from pyopt.ir.interfaces import AppliedMap
from pyopt.transforms.fusion.merging.pairing import Pairing
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context

MAX_ACCESSES: Final = 200
"""A loop with more takes no further loop that has effects, so that merging a long run of loops stays linear."""


class _Access(NamedTuple):
    op: Operation
    effect: Effect
    whole: Value | None
    """The memref from outside the loop of which `box` holds all that the op touches, if that is known."""
    box: Box = ()


def conflict_between(pairing: Pairing, effects: BlockEffects, context: Context) -> Refusal | None:
    first, second = pairing.first, pairing.second
    too_many = Refusal("too-many-accesses", f"the earlier loop has more than {MAX_ACCESSES} accesses to compare", first)
    if effects.of(second) and len(effects.of(first)) > MAX_ACCESSES:
        return too_many
    if not effects.of(second) or not effects.conflict(first, second):
        return None
    if effects.may_stop_program(first) or effects.may_stop_program(second):
        reason = "one of the two loops may stop the program, and their effects would happen in another order"
        return Refusal("effects-conflict", reason, first, "this is the earlier loop")
    earlier = list(islice(_accesses(first, context.values), MAX_ACCESSES + 1))
    if len(earlier) > MAX_ACCESSES:
        return too_many
    for late in _accesses(second, context.values):
        for early in earlier:
            if context.aliasing.conflict([early.effect], [late.effect]) and not _meet_in_step(early, late, pairing):
                reason = f"its {late.op.name} may depend on another iteration of the earlier loop"
                return Refusal("effects-conflict", reason, early.op, "it has to follow this op")
    return None


def _accesses(loop: Operation, values: IndexValues) -> Iterator[_Access]:
    for op in loop.walk():
        for effect in op.definition.effects(op):
            yield _located(op, effect, loop, values)


def _located(op: Operation, effect: Effect, loop: Operation, values: IndexValues) -> _Access:
    buffer, box = effect.buffer, None
    access = op.definition.footprint and op.definition.footprint(op)
    if access and access.whole is buffer and access.sizes is None and not isinstance(access.offsets, AppliedMap):
        box = tuple([Range(values.of(index), 1) for index in access.offsets])
    while buffer is not None and buffer.is_defined_inside(loop) and isinstance(view := buffer.op, SubView):
        buffer, box = view.source, values.box(view)
    if buffer is None or box is None or buffer.is_defined_inside(loop):
        return _Access(op, effect, None)
    return _Access(op, effect, buffer, box)


def _meet_in_step(early: _Access, late: _Access, pairing: Pairing) -> bool:
    """Whether the two can touch one element only in iterations that are paired."""
    if early.whole is None or early.whole is not late.whole or not has_separate_elements(early.whole):
        return False
    spans = [(a.rewritten(pairing.in_second), b) for a, b in zip(early.box, late.box, strict=True)]
    return all(any(_tells_iteration(a, b, each, pairing) for a, b in spans) for each in pairing.counters.values())


def _tells_iteration(early: Range, late: Range, counter: Counter, pairing: Pairing) -> bool:
    """Whether both ranges lie in one band, which moves on by at least its width with each step of `counter`."""
    line = linear_in(late.offset, counter)
    if line is None or not same(early.offset, late.offset) or not early.stride == late.stride == 1:
        return False
    start, advance = line
    if any(value.is_defined_inside(pairing.second) for value in values_in(start) + values_in(advance)):
        return False
    return any(all(is_nonnegative(width - span.size) for span in (early, late)) for width in (advance, -advance))
