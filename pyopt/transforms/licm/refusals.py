"""Every reason for which an invariant op stays in its loop, in the user's terms. docs/hoisting.md lists the codes."""

from __future__ import annotations

from pyopt.analysis.aliasing import Aliasing, Origin
from pyopt.analysis.dependence import Access
from pyopt.dialects.func.views import Call
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind
from pyopt.ir.interfaces import AffineLoop, LoopLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import ContainerType
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal, Text

# What the op is


def pinned(whole: Operation, op: Operation, kind: EffectKind) -> Refusal:
    who, blocker, note = _subject(whole, op), None if op is whole else op, "this is that op"
    if op.has(Trait.OPAQUE):
        return Refusal("unknown-effects", f"{who} is of an unknown dialect, so it may do anything", blocker, note)
    if Effect(EffectKind.ALLOCATE) in op.definition.effects(op):
        callee = f"calls {op.callee}" if isinstance(op, Call) else "runs unknown code"
        return Refusal("unknown-effects", f"{who} {callee}, which may have effects each time", blocker, note)
    if kind is EffectKind.OBSERVABLE:
        return Refusal("side-effects", f"{who} has an effect that must happen in every iteration", blocker, note)
    deed = "frees a buffer" if kind is EffectKind.FREE else "allocates a new buffer"
    return Refusal("allocation", f"{who} {deed} in every iteration", blocker, note)


def tied_to_parent(op: Operation) -> Refusal:
    return Refusal("tied-to-parent", f"{op.name} has a meaning only in the region where it stands")


def too_deep(op: Operation, limit: int) -> Refusal:
    return Refusal("too-deep", f"{op.name} holds more than {limit} levels of regions, too many to examine as a whole")


def captures(op: Operation, value: Value) -> Refusal:
    reason = f"the body of {op.name} uses {_name(value)}, which changes from one iteration to the next"
    return Refusal("body-varies", reason, value.op, f"{_name(value)} is defined here")


def kept_as_upstream(reason: str, policy: Policy) -> Refusal:
    return Refusal("kept-as-upstream", f"{reason}, and this flag leaves such ops alone", remedy=_other_flag(policy))


# Memory


def overwritten(whole: Operation, read: Access, write: Access, aliasing: Aliasing) -> Refusal:
    return _conflict("overwritten", whole, "reads", read, write, aliasing)


def written_twice(whole: Operation, write: Access, other: Access, aliasing: Aliasing) -> Refusal:
    return _conflict("written-twice", whole, "writes", write, other, aliasing)


def read_earlier(whole: Operation, write: Access, read: Access, aliasing: Aliasing) -> Refusal:
    return _conflict("read-earlier", whole, "writes", write, read, aliasing)


def _conflict(code: str, whole: Operation, verb: str, access: Access, other: Access, aliasing: Aliasing) -> Refusal:
    def deed() -> str:
        if code == "read-earlier":
            return "read"
        frees = other.buffer and Effect(EffectKind.FREE, other.buffer) in other.op.definition.effects(other.op)
        return "free" if frees else "write"

    def reason() -> str:
        start = f"{_subject(whole, access.op)} {verb} {_name(access.buffer)}"
        when = "earlier in the loop" if code == "read-earlier" else "in the loop"
        if other.buffer is None:
            return f"{start}, which {other.op.name} {when} may {deed()}"
        if other.buffer is access.buffer:
            what = "it" if deed() == "free" else "the same element"
            return f"{start}, and {other.op.name} {when} may {deed()} {what}"
        return f"{start}, which may overlap {_name(other.buffer)}, and {other.op.name} {when} may {deed()} that"

    return Refusal(code, reason, other.op, lambda: f"this op may {deed()} it", _alias_remedy(access, other, aliasing))


def _alias_remedy(access: Access, other: Access, aliasing: Aliasing) -> Text | None:
    """How to declare two buffers distinct, if all that joins them is that one is an argument."""
    mine, theirs = ({root.identity for root in each.roots} for each in (access, other))
    origins = {root.origin for root in access.roots | other.roots}
    if mine & theirs or origins & {Origin.UNKNOWN, Origin.ANYTHING}:
        return None
    option = "" if aliasing.noalias_args or Origin.GLOBAL in origins else " or use the option noalias-args"
    return f"if they never overlap, mark the argument {{llvm.noalias}}{option}"


# Running where it might not have run: a hazard, which is only words, and a doubt, which has the code.


def not_sure_to_run(hazard: str, doubt: Refusal) -> Refusal:
    return doubt._replace(reason=f"{hazard}, and {doubt.reason}")


def writes(whole: Operation, write: Access) -> str:
    return f"{_subject(whole, write.op)} writes {_name(write.buffer)}"


def may_be_freed(whole: Operation, read: Access) -> str:
    return f"{_subject(whole, read.op)} reads {_name(read.buffer)}, which may have been freed"


def may_trap(whole: Operation, op: Operation) -> str:
    if isinstance(op, LoopLike):
        danger = "may never end"
    elif not op.has(Trait.ELEMENTWISE) and any(isinstance(value.type, ContainerType) for value in op.operands):
        danger = "is not proved to stay in bounds"
    else:
        danger = "may trap on its operands"
    return f"{_subject(whole, op)} {danger}"


def under_branch(branch: Operation) -> Refusal:
    return Refusal("conditional", f"it runs only when {branch.name} takes this branch", branch, "this is the condition")


def after_interruption(op: Operation) -> Refusal:
    reason = f"it comes after {op.name}, which may stop the program or never end"
    return Refusal("after-interruption", reason, op, "this op must come first")


def guards_are_off(loop: Operation, policy: Policy) -> Refusal:
    remedy = _other_flag(policy) if policy.is_drop_in else "with guard=true it would leave under a test of the bounds"
    return Refusal("loop-may-be-empty", "the loop may be empty", loop, "this loop is not proved to run", remedy)


def no_guard_fits(loop: Operation) -> Refusal:
    reason = f"the body may not run, which no guard around this {loop.name} can test"
    return Refusal("cannot-guard", reason, loop, "this loop is not proved to run")


def never_runs(loop: Operation) -> Refusal:
    return Refusal("loop-never-runs", "the loop never runs", loop, "its bounds leave it empty")


def _subject(whole: Operation, op: Operation) -> str:
    return op.name if op is whole else f"{op.name} in this {whole.name}"


def _name(value: Value | None) -> str:
    return "memory" if value is None else value.name or "an unnamed value"


def _other_flag(policy: Policy) -> str:
    return f"try {'--affine-licm' if policy.loops is AffineLoop else '--licm'}"
