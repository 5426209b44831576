"""`fuse_loops`: merges two given loops."""

from __future__ import annotations

from pyopt.analysis.backward_slice import BlockEffects
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.fusion.merging.planning import plan_merge
from pyopt.transforms.fusion.merging.rewriting import apply_merge
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


def fuse_loops(context: Context, first: Operation, second: Operation) -> TiledLoop | Refusal:
    """Merge two loops of one block, given in either order. Gives the earlier one, which now does the work of both."""
    if not isinstance(first, TiledLoop) or not isinstance(second, TiledLoop):
        other = second if isinstance(first, TiledLoop) else first
        return Refusal("not-a-loop", f"only scf.for and scf.forall are merged, and this is '{other.name}'", other)
    if first is second or first.parent is None or first.parent is not second.parent:
        return Refusal("other-block", "they are not two loops of one block", first, "this is the other loop")
    if not defines_before_use(first.parent):
        return Refusal("other-block", "the ops of their block run in no fixed order")
    if second.is_before(first):
        first, second = second, first
    span: list[Operation] = [first]
    while span[-1] is not second and span[-1].next is not None:
        span.append(span[-1].next)
    plan = plan_merge(context, first, second, BlockEffects(span, context.aliasing, context.analysis(Progress)))
    if isinstance(plan, Refusal):
        return plan
    apply_merge(plan, context)
    return first
