"""Why a producer stays outside a loop, in words. docs/producer-fusion.md lists the codes."""

from __future__ import annotations

from typing import Final

from pyopt.analysis.enumeration import FailureKind, PartitionFailure
from pyopt.analysis.loop_writes import UnknownWrites, UnknownWritesReason
from pyopt.ir.core import Operation, Value
from pyopt.transforms.remarks import Refusal

_THE_LOOP: Final = "this is the loop"
_RECOMPUTE: Final = "set 'recompute' to allow that"


def _name(result: Value) -> str:
    return result.name or "its result"


# The producer


def not_tilable(op: Operation) -> Refusal:
    return Refusal(
        "not-tilable", f"'{op.name}' is no Linalg op on tensors, pad or concat, so it cannot run tile by tile"
    )


def not_a_producer(loop: Operation) -> Refusal:
    return Refusal("not-sliced", "the loop neither takes a slice of its result nor starts from it", loop, _THE_LOOP)


def has_effects(op: Operation) -> Refusal:
    reason = f"its body has '{op.name}', whose effects would happen at another time, or not at all"
    return Refusal("body-has-effects", reason, op, "this op has effects", "move that op out of the body")


def would_skip_checks(loop: Operation) -> Refusal:
    reason = "its body may stop the program, and the loop is not proved to compute each element before any other use"
    return Refusal("body-has-effects", reason, loop, _THE_LOOP, "let the loop's tiles cover its result")


def assertion_would_pass(op: Operation) -> Refusal:
    reason = f"its body may stop the program, and that has to happen before '{op.name}' runs"
    return Refusal("body-has-effects", reason, op, "this op has effects or may trap", "move that op before it")


def post_op(loop: Operation) -> Refusal:
    reason = "it is a post-op of an earlier tiled loop, and is left to go into that one"
    return Refusal("post-op", reason, loop, "it follows this loop", "run --fuse-consumer, or set 'post-ops'")


def cuts_reduction(result: Value, loop: int) -> Refusal:
    reason = f"a slice of {_name(result)} cuts its loop d{loop}, along which it accumulates another result"
    return Refusal("cuts-reduction", reason, remedy=f"leave loop d{loop} whole")


def no_tile(result: Value, dim: int) -> Refusal:
    reason = f"no part of its work makes just the slice of {_name(result)} that is wanted along dimension {dim}"
    return Refusal("no-tile", reason, remedy=f"leave dimension {dim} whole")


# The cost


def repeats(loop: Operation, result: Value) -> Refusal:
    reason = (
        f"the iterations of the {loop.name} may need the same elements of {_name(result)}, and each would compute them"
    )
    return Refusal("recomputes", reason, loop, _THE_LOOP, _RECOMPUTE)


def needed_whole(user: Operation) -> Refusal:
    reason = (
        f"'{user.name}' needs its result outside the loop, so a copy for the ops that were fused would save nothing"
    )
    return Refusal("other-users", reason, user, "this op uses it", _RECOMPUTE)


def costly_copy(user: Operation) -> Refusal:
    reason = "it is a reduction whose result is needed in several places, and each would compute it"
    return Refusal("other-users", reason, user, "it is needed here too", _RECOMPUTE)


def too_many_copies(limit: int) -> Refusal:
    return Refusal("too-many-copies", f"the ops that were fused need more than {limit} different slices of it")


# The place


def in_other_block(user: Operation) -> Refusal:
    reason = "the loop is in another block, which may run any number of times"
    return Refusal("other-block", reason, user, "it is used here", "move it into the block of the loop")


def not_sliced(user: Operation) -> Refusal:
    reason = f"'{user.name}' in the loop reads all of its result, so each iteration would compute all of it"
    return Refusal("not-sliced", reason, user, "this op reads it", "tile that op along a dimension of this operand")


def in_other_op(owner: Operation) -> Refusal:
    reason = f"the loop is inside '{owner.name}', which decides where and how often it runs"
    return Refusal("other-block", reason, owner, "the loop is inside this op", "move it into the block of the loop")


def out_of_bounds(read: Operation) -> Refusal:
    return Refusal("out-of-bounds", "a slice of it reaches outside the tensor", read, "this is the slice")


# A loop that starts from the result


def _accumulator(loop: Operation, init: Value) -> Refusal:
    reason = (
        f"{_name(init)} starts an accumulator that each iteration of the {loop.name} updates, "
        "and inside the loop it would be reset every time"
    )
    return Refusal("accumulator", reason, loop, _THE_LOOP, "put the loops that move the tile outside this one")


def not_threaded(loop: Operation, init: Value, unknown: UnknownWrites) -> Refusal:
    if unknown.reason is UnknownWritesReason.NO_INSERTION:
        return _accumulator(loop, init)
    reason = f"the {loop.name} starts from {_name(init)}, and does not simply insert one tile into it in each iteration"
    return Refusal("not-tiled", reason, unknown.at, "this op is in the way")


def no_partition(loop: Operation, init: Value, failure: PartitionFailure) -> Refusal:
    if failure.kind in (FailureKind.REPEATED, FailureKind.OVERLAP):
        return _accumulator(loop, init)
    if failure.kind is FailureKind.IRREGULAR:
        reason = f"the tiles that the {loop.name} inserts into {_name(init)} could not be proved to partition it"
        return Refusal("tiling-unproved", reason, loop, _THE_LOOP)
    verb = "do not" if failure.kind is FailureKind.UNCOVERED else "may not"
    reason = f"the tiles of the {loop.name} {verb} cover {_name(init)}, and the rest has to come from it"
    return Refusal("partial-cover", reason, loop, _THE_LOOP, "let the loop run to the size of that tensor")


def reads_other_tiles(loop: Operation, init: Value) -> Refusal:
    reason = f"an iteration may read more of {_name(init)} than its own tile, and that would not be computed yet"
    return Refusal("reads-other-tiles", reason, loop, _THE_LOOP)


def reshaped_init(loop: Operation, init: Value) -> Refusal:
    reason = f"the {loop.name} starts from {_name(init)}, which is a reshape, a cast or a slice of its result"
    return Refusal("reshaped-init", reason, loop, _THE_LOOP, "compute the init in the shape that the loop has")


def never_read(loop: Operation, init: Value) -> Refusal:
    reason = f"the {loop.name} overwrites {_name(init)} without reading it, so there is nothing to compute"
    return Refusal("never-read", reason, loop, _THE_LOOP, "start the loop from a tensor.empty")
