"""Follows an iter_arg through a loop's body: its versions, and the ops that read or replace parts of them.

A version is a value that is the carried tensor or vector at some moment of an iteration.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.subsets import SubsetOp
from pyopt.dialects.tensor.views import Dim
from pyopt.dialects.vector.views import Mask
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import AppliedMap, Branch, YieldingLoop, constant_integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import ShapedType
from pyopt.transforms.remarks import Refusal


class Chain(NamedTuple):
    subset_ops: list[SubsetOp]
    """Those on any version, at any depth."""
    steps: dict[Value, int]
    """The versions that lead from the iter_arg to the yield in the body itself, numbered in that order."""
    refusal: Refusal | None
    """Why no part of this iter_arg can be carried apart."""
    filler: SubsetOp | None = None
    """An insertion that overwrites all of another tensor, and so might as well overwrite the iter_arg."""


class Chains:
    """Remembers the chain of each iter_arg, for the loops around its loop. Follow it anew after changing the loop."""

    def __init__(self) -> None:
        self._followed: dict[Value, Chain] = {}

    def follow(self, loop: YieldingLoop, index: int) -> Chain:
        iter_arg, yielded = loop.iter_args[index], loop.yielded[index]
        subset_ops: list[SubsetOp] = []
        refusals: list[Refusal] = []
        versions = [iter_arg]
        steps = self._trace_back(yielded, loop.body)
        filler = None if steps[-1] is iter_arg else _filler(yielded, loop)
        if filler is not None:
            steps = [yielded, iter_arg]
            versions.append(yielded)
            subset_ops.append(filler)
        seen = set(versions)
        for version in versions:
            for user in version.uses:
                if user is loop.body.terminator and version.uses[user] == 1 and version is yielded:
                    continue
                later = self._visit(version, user, subset_ops, refusals)
                versions += [value for value in later if value not in seen]
                seen.update(later)
        if steps[-1] is not iter_arg:
            name = iter_arg.name or "the iter_arg"
            reason = f"what the loop yields for {name} is not that tensor with parts replaced"
            refusals.append(Refusal("not-yielded", reason, loop.body.terminator, "it is yielded here"))
        numbers = {version: number for number, version in enumerate(reversed(steps))}
        chain = self._followed[iter_arg] = Chain(subset_ops, numbers, refusals[0] if refusals else None, filler)
        return chain

    def _of_inner(self, loop: YieldingLoop, index: int) -> Chain:
        chain = self._followed.get(loop.iter_args[index]) or self.follow(loop, index)
        if chain.filler is None or chain.refusal is not None:
            return chain
        reason = "an inner loop replaces all of it with another tensor"
        return chain._replace(refusal=Refusal("not-yielded", reason, chain.filler.op, "this makes the other tensor"))

    def _visit(
        self, version: Value, user: Operation, subset_ops: list[SubsetOp], refusals: list[Refusal]
    ) -> list[Value]:
        """Note one use of a version, and give the versions that it makes."""
        owner = user.parent_op
        if user.definition.subset is not None and SubsetOp(user).whole is version and version.uses[user] == 1:
            subset_ops.append(subset := SubsetOp(user))
            return subset.outer.results if subset.inserts else []
        if isinstance(user, YieldingLoop):
            slots = [index for index, init in enumerate(user.inits) if init is version]
            for inner in [self._of_inner(user, index) for index in slots]:
                subset_ops += inner.subset_ops
                refusals += [inner.refusal] if inner.refusal else []
            return [user.results[index] for index in slots]
        if user.has(Trait.TERMINATOR) and isinstance(owner, Branch):
            return [result for given, result in zip(user.operands, owner.results, strict=True) if given is version]
        if not isinstance(user, Dim):
            reason = f"{user.name} uses all of {version.name or 'the tensor'}, so each update must reach it at once"
            refusals.append(Refusal("tensor-used-whole", reason, user, "this op needs the whole tensor"))
        return []

    def _trace_back(self, value: Value, block: Block) -> list[Value]:
        """`value` and the earlier versions that it is sure to come from, as far as the ops of `block` make them."""
        versions = [value]
        while value.op is not None and value.op.parent is block and (earlier := self._earlier(value.op, value)):
            versions.append(value := earlier)
        return versions

    def _earlier(self, op: Operation, value: Value) -> Value | None:
        if insertion := _insertion_that_gives(value):
            return insertion.whole
        if isinstance(op, YieldingLoop):
            return op.inits[value.index] if self._of_inner(op, value.index).refusal is None else None
        if isinstance(op, Branch):
            arms = zip(op.regions, op.alternatives(value), strict=True)
            first, *others = [self._trace_back(yielded, region.entry)[-1] for region, yielded in arms]
            return first if all(other is first for other in others) else None
        return None


def _insertion_that_gives(value: Value) -> SubsetOp | None:
    op = value.op.masked if isinstance(value.op, Mask) else value.op
    return SubsetOp(op) if op is not None and op.definition.subset is not None and SubsetOp(op).inserts else None


def _filler(yielded: Value, loop: YieldingLoop) -> SubsetOp | None:
    """The insertion that gives `yielded`, if it leaves nothing of the tensor that it inserts into."""
    insertion = _insertion_that_gives(yielded)
    if insertion is None or insertion.op.parent is not loop.body or insertion.lanes.mask is not None:
        return None
    if insertion.whole.block is loop.body and (insertion.whole.op is None or insertion.whole.op.operands):
        return None  # It may be a version of an iter_arg, whose own chain counts on this insertion.
    describe = insertion.op.definition.footprint
    access = None if describe is None else describe(insertion.op)
    if access is None or isinstance(access.offsets, AppliedMap):
        return None
    shape = yielded.type_as(ShapedType).shape
    ones = [1] * len(shape)
    box = [[*map(constant_integer, part)] for part in (access.offsets, access.sizes or ones, access.strides or ones)]
    return insertion if box == [[0] * len(shape), list(shape), ones] else None
