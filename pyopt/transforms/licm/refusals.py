"""Every reason for which an invariant op stays in its loop, in the user's terms. docs/hoisting.md lists the codes."""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access
from pyopt.dialects.func.views import Call
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import ContainerType
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.overlap import name_of, overlap_remedy
from pyopt.transforms.remarks import Refusal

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
    reason = f"the body of {op.name} uses {name_of(value)}, which changes from one iteration to the next"
    return Refusal("body-varies", reason, value.op, f"{name_of(value)} is defined here")


def in_closed_region(owner: Operation, policy: Policy) -> Refusal:
    remedy = "try --licm" if Policy().treats_as_loop(owner) and not policy.treats_as_loop(owner) else None
    reason = f"it stands in a region of {owner.name}, which this pass takes nothing out of"
    return Refusal("closed-region", reason, owner, "this op holds it", remedy)


def kept_as_upstream(reason: str, policy: Policy) -> Refusal:
    return Refusal("kept-as-upstream", f"{reason}, and this flag leaves such ops alone", remedy=_other_flag(policy))


# Scratch buffers


def buffer_handed_on(allocation: Operation, user: Operation | None) -> Refusal:
    where = "reaches a call, a pointer or other memory" if user is None else f"is passed on by {user.name}"
    reason = f"{allocation.name} allocates a new buffer in every iteration, which {where} and may outlive it"
    return Refusal("allocation", reason, user, "this op passes it on")


def freed_elsewhere(allocation: Operation, free: Operation) -> Refusal:
    reason = (
        f"{allocation.name} allocates a new buffer in every iteration, and no single memref.dealloc next to it frees it"
    )
    return Refusal("allocation", reason, free, "this op frees it")


def buffer_for_each_thread(allocation: Operation, loop: Operation) -> Refusal:
    reason = f"{allocation.name} gives each iteration of {loop.name} its own buffer, and they may run at once"
    return Refusal("allocation", reason, loop, "this is the parallel loop")


def stack_would_grow(allocation: Operation, scope: Operation) -> Refusal:
    reason = f"{allocation.name} would still be in a loop, but outside the {scope.name} that gives its stack space back"
    return Refusal("allocation", reason, scope, "this is the scope")


# Memory

CONFLICTS: Final = ("overwritten", "written-twice", "read-earlier", "shared-location")


class Conflicts(NamedTuple):
    """The refusals that blame another access, with what the user can do if the two never overlap."""

    aliasing: Aliasing
    policy: Policy

    def overwritten(self, whole: Operation, read: Access, write: Access) -> Refusal:
        return self._conflict("overwritten", whole, "reads", read, write, is_read=False)

    def written_twice(self, whole: Operation, write: Access, other: Access) -> Refusal:
        return self._conflict("written-twice", whole, "writes", write, other, is_read=False)

    def read_earlier(self, whole: Operation, write: Access, read: Access) -> Refusal:
        return self._conflict("read-earlier", whole, "writes", write, read, is_read=True)

    def shared_location(self, access: Access, other: Access, is_read: bool) -> Refusal:
        return self._conflict("shared-location", access.op, "cannot use an iter_arg for", access, other, is_read)

    def _conflict(
        self, code: str, whole: Operation, verb: str, access: Access, other: Access, is_read: bool
    ) -> Refusal:
        def deed() -> str:
            if is_read:
                return "read"
            frees = other.buffer and Effect(EffectKind.FREE, other.buffer) in other.op.definition.effects(other.op)
            return "free" if frees else "write"

        def reason() -> str:
            start = f"{_subject(whole, access.op)} {verb} {name_of(access.buffer)}"
            when = "earlier in the loop" if code == "read-earlier" else "in the loop"
            if other.buffer is None:
                return f"{start}, which {other.op.name} {when} may {deed()}"
            if other.buffer is access.buffer:
                what = "it" if deed() == "free" else "the same element"
                return f"{start}, and {other.op.name} {when} may {deed()} {what}"
            return f"{start}, which may overlap {name_of(other.buffer)}, and {other.op.name} {when} may {deed()} that"

        offers_version = not self.policy.versions and not self.policy.is_drop_in
        remedy = overlap_remedy(access, other, self.aliasing, offers_version)
        return Refusal(code, reason, other.op, lambda: f"this op may {deed()} it", remedy)


# Promotion


def no_plain_access(store: Operation) -> Refusal:
    reason = f"{store.name} is masked, aligned, or may not write each of its lanes, so an iter_arg cannot stand for it"
    return Refusal("not-promotable", reason)


def cannot_carry(op: Operation) -> Refusal:
    reason = f"its location would have to be an iter_arg, which {op.name} cannot pass on"
    return Refusal("not-promotable", reason, op, "this op is around a load or store of it")


def store_before_stop(op: Operation) -> Refusal:
    reason = f"it would have to go after the loop, but {op.name} in the loop may stop the program or never end"
    return Refusal("not-promotable", reason, op, "the store must have happened by then")


# Running where it might not have run. Such a refusal joins what could go wrong to why the op was not sure to run.


def not_sure_to_run(hazard: str, why: Refusal) -> Refusal:
    return why._replace(reason=f"{hazard}, and {why.reason}")


def keeps_in_register(store: Operation) -> str:
    return f"{store.name} would have to go after the loop"


def may_exhaust_memory(allocation: Operation) -> str:
    return f"{allocation.name} may ask for more memory than there is"


def may_never_end(whole: Operation, op: Operation) -> str:
    return f"{_subject(whole, op)} may never end"


def writes(whole: Operation, write: Access) -> str:
    return f"{_subject(whole, write.op)} writes {name_of(write.buffer)}"


def may_be_freed(whole: Operation, read: Access) -> str:
    return f"{_subject(whole, read.op)} reads {name_of(read.buffer)}, which may have been freed"


def may_trap(whole: Operation, op: Operation) -> str:
    if isinstance(op, LoopLike):
        return may_never_end(whole, op)
    if not op.has(Trait.ELEMENTWISE) and any(isinstance(value.type, ContainerType) for value in op.operands):
        danger = "is not proved to stay in bounds"
    else:
        danger = "may trap on its operands"
    return f"{_subject(whole, op)} {danger}"


def under_branch(branch: Operation) -> Refusal:
    return Refusal("conditional", f"it runs only when {branch.name} takes this branch", branch, "this is the condition")


def after_interruption(op: Operation) -> Refusal:
    reason = f"it comes after {op.name}, which may stop the program or never end"
    return Refusal("after-interruption", reason, op, "this op must come first")


def after_output(op: Operation) -> Refusal:
    return Refusal("after-interruption", f"it comes after {op.name}, whose effect shows", op, "this op must come first")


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


def _other_flag(policy: Policy) -> str:
    return f"try {'--affine-licm' if policy.only_affine else '--licm'}"
