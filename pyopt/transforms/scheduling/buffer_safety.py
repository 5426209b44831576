"""Whether an op on buffers computes the same when its points run in another order.

On tensors that depends on the body alone. On buffers, what the op writes must also be apart from all else it touches.
"""

from __future__ import annotations

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.index_expr import is_nonnegative
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.windows import has_separate_elements
from pyopt.dialects.memref.views import SubView
from pyopt.ir.core import Value
from pyopt.ir.effects import EffectKind, is_buffer
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable, operand_name

_REMEDY = "mark function arguments with llvm.noalias, or use noalias-args if they never overlap"


def unsafe_overlap(tilable: Tilable, aliasing: Aliasing) -> Refusal | None:
    op = tilable.op
    touched = {effect.buffer for effect in op.definition.effects(op)}
    loads = [
        (nested, effect.buffer)
        for nested in op.walk()
        for effect in (() if nested is op else nested.definition.effects(nested))
        if effect.kind is EffectKind.READ
    ]
    for result, written in enumerate(tilable.inits):
        init = tilable.first_init + result
        name = operand_name(op, init)
        if not has_separate_elements(written):
            reason = f"the strides of {name} may put two of its elements at one address"
            return Refusal("may-alias", reason, remedy="give it a layout with static strides")
        for at, other in enumerate(op.operands):
            if at == init or not is_buffer(other) or other not in touched:
                continue
            if other is written and at < tilable.first_init and tilable.works_in_place(at, result):
                continue
            if aliasing.may_alias(written, other) and not _are_disjoint_views(written, other, tilable.values):
                reason = f"it writes {name}, which may share memory with {operand_name(op, at)}"
                return Refusal("may-alias", reason, remedy=None if other is written else _REMEDY)
        for load, buffer in loads:
            if aliasing.may_alias(written, buffer):
                return Refusal(
                    "may-alias", f"it writes {name}, which its body may read", load, "this op reads", _REMEDY
                )
    return None


def _are_disjoint_views(first: Value, second: Value, values: IndexValues) -> bool:
    a, b = first.op, second.op
    if not (isinstance(a, SubView) and isinstance(b, SubView) and a.source is b.source):
        return False
    return has_separate_elements(a.source) and any(
        low.stride == high.stride == 1 and is_nonnegative(high.offset - low.offset - low.size)
        for pair in zip(values.box(a), values.box(b), strict=True)
        for low, high in (pair, pair[::-1])
    )
