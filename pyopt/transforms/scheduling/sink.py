"""Computes an op anew, whole, next to each of its users inside another op.

%e = tensor.empty(%n)                 scf.forall ... {
scf.forall ... {               =>       %e = tensor.empty(%n)
  use(%e)                               use(%e)
}                                     }
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.linalg.views import IndexOp, LinalgOp
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_effect_free
from pyopt.ir.traits import Trait
from pyopt.transforms.dead_ops import is_masked
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


class Sunk(NamedTuple):
    ops: list[Operation]
    """The copies."""


def sink(context: Context, op: Operation, container: Operation) -> Sunk | Refusal:
    """The op is erased if nothing outside the container uses it."""
    users = {user: None for result in op.results for user in result.uses if container in user.ancestors()}
    if not users or container.encloses(op):
        return Refusal("not-a-producer", f"it does not come from outside '{container.name}' to an op inside")
    if not is_effect_free(op) or isinstance(op, IndexOp):
        return Refusal("has-effects", "it could give another result, or have an effect, each time that it ran again")
    for user in users:
        scopes = [around for around in user.ancestors() if not around.encloses(op)]
        if any(_is_fixed(around) for around in scopes) or (user.name.startswith("affine.") and not op.has(Trait.PURE)):
            return Refusal("fixed-body", "a user stands in a body that can take no other op", user, "this is the user")

    copies = []
    for user in users:
        # A terminator's region, as that of scf.forall.in_parallel, and a mask's hold only ops of their own kinds.
        around = user.parent_op
        place = around if around is not None and (around.has(Trait.TERMINATOR) or is_masked(user)) else user
        copies.append(context.rewriter.before(place).insert(op.clone()))
        for result, copied in zip(op.results, copies[-1].results, strict=True):
            context.rewriter.replace_uses(result, copied, {user}.__contains__)
    if op.is_unused:
        context.rewriter.erase(op)
    context.finish_edit()
    return Sunk(copies)


def _is_fixed(op: Operation) -> bool:
    return op.has(Trait.OPAQUE) or (isinstance(op, LinalgOp) and op.has_implied_body)
