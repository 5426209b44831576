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


class Chains:
    """Each loop is followed once it is final, and the loops around it take its chains as they are."""

    def __init__(self) -> None:
        self._followed: dict[Value, Chain] = {}

    def follow(self, loop: YieldingLoop, index: int) -> Chain:
        """The tensor iter_args of all loops inside `loop` must have been followed since they last changed."""
        iter_arg = loop.iter_args[index]
        subset_ops: list[SubsetOp] = []
        flaws: list[Refusal] = []
        versions, seen = [iter_arg], {iter_arg}
        for version in versions:
            for user in version.uses:
                if user is loop.body.terminator and version.uses[user] == 1 and user.operands[index] is version:
                    continue
                later = self._visit(version, user, subset_ops, flaws)
                versions += [value for value in later if value not in seen]
                seen.update(later)
        spine = self._trace_back(loop.yielded[index], loop.body)
        if spine[-1] is not iter_arg:
            reason = (
                f"what the loop yields for {iter_arg.name or 'the iter_arg'} is not that tensor with parts replaced"
            )
            flaws.append(Refusal("not-yielded", reason, loop.body.terminator, "it is yielded here"))
        numbers = {version: number for number, version in enumerate(reversed(spine))}
        chain = self._followed[iter_arg] = Chain(subset_ops, numbers, flaws[0] if flaws else None)
        return chain

    def _visit(self, version: Value, user: Operation, subset_ops: list[SubsetOp], flaws: list[Refusal]) -> list[Value]:
        """Note one use of a version, and give the versions that it makes."""
        owner = user.parent_op
        if isinstance(user, _EXTRACTIONS):
            subset_ops.append(SubsetOp(user, inserts=False))
        elif isinstance(user, _INSERTIONS) and user.operands[1] is version and version.uses[user] == 1:
            subset_ops.append(SubsetOp(user, inserts=True))
            return user.results
        elif isinstance(user, YieldingLoop):
            slots = [index for index, init in enumerate(user.inits) if init is version]
            for inner in [self._followed[user.iter_args[index]] for index in slots]:
                subset_ops += inner.subset_ops
                flaws += [inner.flaw] if inner.flaw else []
            return [user.results[index] for index in slots]
        elif user.has(Trait.TERMINATOR) and isinstance(owner, Branch):
            return [result for given, result in zip(user.operands, owner.results, strict=True) if given is version]
        elif not isinstance(user, Dim):
            reason = f"{user.name} uses all of {version.name or 'the tensor'}, so each update must reach it at once"
            flaws.append(Refusal("tensor-used-whole", reason, user, "this op needs the whole tensor"))
        return []

    def _trace_back(self, value: Value, block: Block) -> list[Value]:
        """`value` and the earlier versions that it is sure to come from, as far as the ops of `block` make them."""
        versions = [value]
        while value.op is not None and value.op.parent is block and (earlier := self._earlier(value.op, value)):
            versions.append(value := earlier)
        return versions

    def _earlier(self, op: Operation, value: Value) -> Value | None:
        if isinstance(op, _INSERTIONS):
            return op.operands[1]
        if isinstance(op, YieldingLoop):
            return op.inits[value.index] if self._followed[op.iter_args[value.index]].flaw is None else None
        if isinstance(op, Branch):
            arms = zip(op.regions, op.alternatives(value), strict=True)
            first, *others = [self._trace_back(yielded, region.entry)[-1] for region, yielded in arms]
            return first if all(other is first for other in others) else None
        return None
