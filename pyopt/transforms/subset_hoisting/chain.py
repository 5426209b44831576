"""Follows a tensor iter_arg through a loop's body: its versions, and the ops that read or replace parts of them."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.tensor.views import Dim, Extract, ExtractSlice, Insert, InsertSlice
from pyopt.dialects.vector.views import TransferRead, TransferWrite
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import Branch, YieldingLoop
from pyopt.ir.traits import Trait
from pyopt.transforms.remarks import Refusal

_EXTRACTIONS = (ExtractSlice, TransferRead, Extract)
_INSERTIONS = (InsertSlice, TransferWrite, Insert)


class SubsetOp(NamedTuple):
    """An extraction, whose first operand is the whole tensor, or an insertion, which takes the part and the whole."""

    op: Operation
    inserts: bool

    @property
    def whole_at(self) -> int:
        return int(self.inserts)

    @property
    def whole(self) -> Value:
        return self.op.operands[self.whole_at]

    @property
    def part(self) -> Value:
        return self.op.operands[0] if self.inserts else self.op.result

    @property
    def placement(self) -> list[Value]:
        """Its other operands, such as offsets and padding."""
        return self.op.operands[self.whole_at + 1 :]

    def is_undone_by(self, insertion: SubsetOp) -> bool:
        """Whether the two are an extraction and an insertion of one kind."""
        kinds = zip(_EXTRACTIONS, _INSERTIONS, strict=True)
        return any(isinstance(self.op, first) and isinstance(insertion.op, second) for first, second in kinds)


class Chain(NamedTuple):
    subset_ops: list[SubsetOp]
    """Those on any version, at any depth."""
    spine: dict[Value, int]
    """The versions that lead from the iter_arg to the yield in the body itself, numbered in that order."""
    flaw: Refusal | None
    """Why no part of this tensor can be carried apart."""


def follow(loop: YieldingLoop, index: int) -> Chain:
    iter_arg = loop.iter_args[index]
    subset_ops: list[SubsetOp] = []
    flaw = None
    versions, seen = [iter_arg], {iter_arg}
    for version in versions:
        for user, count in version.uses.items():
            later: list[Value] | None = []
            if isinstance(user, _EXTRACTIONS):
                subset_ops.append(SubsetOp(user, inserts=False))
            elif isinstance(user, _INSERTIONS) and user.operands[1] is version and count == 1:
                subset_ops.append(SubsetOp(user, inserts=True))
                later = user.results
            elif user is loop.body.terminator:
                later = [] if count == 1 and user.operands[index] is version else None
            elif not isinstance(user, Dim):
                later = _passed_on_as(version, user)
            if later is None:
                flaw = flaw or _used_whole(version, user)
            else:
                versions += [value for value in later if value not in seen]
                seen.update(later)
    spine = _trace_back(loop.yielded[index], loop.body) if subset_ops and flaw is None else []
    if spine and spine[-1] is not iter_arg:
        reason = f"what the loop yields for {iter_arg.name or 'the iter_arg'} is not that tensor with parts replaced"
        flaw = Refusal("not-yielded", reason, loop.body.terminator, "it is yielded here")
    return Chain(subset_ops, {version: number for number, version in enumerate(reversed(spine))}, flaw)


def _passed_on_as(version: Value, user: Operation) -> list[Value] | None:
    """The values that an inner loop or branch makes of `version`. None if `user` is no part of one."""
    is_yield = user.has(Trait.TERMINATOR)
    owner = user.parent_op if is_yield else user
    if isinstance(owner, YieldingLoop):
        passed = zip(owner.yielded if is_yield else owner.inits, owner.iter_args, owner.results, strict=True)
        return [value for given, *received in passed if given is version for value in received]
    if isinstance(owner, Branch):
        return [result for given, result in zip(user.operands, owner.results, strict=True) if given is version]
    return None


def _trace_back(value: Value, block: Block) -> list[Value]:
    """`value` and the earlier versions that it is sure to come from, as far as the ops of `block` make them."""
    versions = [value]
    while value.op is not None and value.op.parent is block and (earlier := _earlier_version(value.op, value)):
        versions.append(value := earlier)
    return versions


def _earlier_version(op: Operation, value: Value) -> Value | None:
    if isinstance(op, _INSERTIONS):
        return op.operands[1]
    if isinstance(op, YieldingLoop):
        start = _trace_back(op.yielded[value.index], op.body)[-1]
        return op.inits[value.index] if start is op.iter_args[value.index] else None
    if isinstance(op, Branch):
        starts = set()
        for region, yielded in zip(op.regions, op.alternatives(value), strict=True):
            starts.add(_trace_back(yielded, region.entry)[-1])
        return starts.pop() if len(starts) == 1 else None
    return None


def _used_whole(version: Value, user: Operation) -> Refusal:
    reason = f"{user.name} uses all of {version.name or 'the tensor'}, so each update must reach it at once"
    return Refusal("tensor-used-whole", reason, user, "this op needs the whole tensor")
