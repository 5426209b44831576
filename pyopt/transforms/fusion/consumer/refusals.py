"""Why a user of a loop stays outside it, in words. docs/fusion.md lists the codes."""

from __future__ import annotations

from typing import Final

from pyopt.analysis.backward_slice import Obstacle, Tie
from pyopt.analysis.boxes import Range, Tile, same_tile
from pyopt.analysis.enumeration import FailureKind, PartitionFailure
from pyopt.analysis.index_expr import spell
from pyopt.analysis.index_values import asked_size
from pyopt.analysis.loop_writes import UnknownWrites, UnknownWritesReason, Writes
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Branch, LoopLike
from pyopt.ir.traits import Trait
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.indices import in_induction_variables

UNPROVED: Final = ("coverage-unproved", "tiling-unproved")
"""What a later consumer may still prove, by tying sizes together."""

_THE_LOOP: Final = "this is the loop"
_THE_TILE: Final = "the tile is written here"


def _name(value: Value) -> str:
    is_first_of_group = value.op is not None and any(other.name == f"{value.name}#1" for other in value.op.results[1:2])
    return f"{value.name}#0" if is_first_of_group and value.index == 0 else value.name or "its operand"


def _positions(span: Range | None) -> str:
    if span is None:
        return "all positions"
    offset, size, stride = (spell(in_induction_variables(expr)) for expr in span)
    if isinstance(span.offset, int) and isinstance(span.size, int) and span.stride == 1 and span.size > 0:
        return f"positions {span.offset} to {span.offset + span.size - 1}"
    return f"{size} positions from {offset}{'' if span.stride == 1 else f' in steps of {stride}'}"


# The kind of user


def not_a_tiled_loop(loop: Operation) -> Refusal:
    reason = f"'{loop.name}' is no scf.for or scf.forall that makes a tensor, and only those take consumers"
    return Refusal("unsupported-loop", reason, loop, _THE_LOOP, "write the loop as an scf.for")


def not_a_consumer(loop: Operation) -> Refusal:
    reason = "it uses no result of the loop, directly or through a reshape"
    return Refusal("not-a-consumer", reason, loop, _THE_LOOP, "fuse the ops between the two first")


def not_tilable(op: Operation) -> Refusal:
    if op.has(Trait.TERMINATOR):
        return Refusal("not-tilable", f"'{op.name}' passes on the whole tensor, so the loop goes on making that")
    if asked_size(op):
        return Refusal("not-tilable", f"'{op.name}' only asks for a size, so there is nothing to fuse")
    return Refusal(
        "not-tilable", f"'{op.name}' is no Linalg op on tensors, pad or concat, so it cannot run tile by tile"
    )


def idle_reshape(op: Operation) -> Refusal:
    return Refusal("no-consumer", f"'{op.name}' goes into a loop only with a consumer of it, and none could be fused")


def in_other_block(op: Operation, loop: Operation) -> Refusal:
    assert loop.parent is not None
    owner = op.ancestor_in(loop.parent)
    if owner is None:
        return Refusal("other-block", "it is in another block than the loop, and may not run", loop, _THE_LOOP)
    if isinstance(owner, Branch):
        reason = f"it runs only if '{owner.name}' takes its branch, and in the loop it would always run"
        return Refusal("other-block", reason, owner, "this is the branch", "put the loop into the same branch")
    reason = f"it is inside '{owner.name}', and only an op in the loop's own block can be fused"
    remedy = "run --fuse-loops, which merges two loops over the same range" if isinstance(owner, LoopLike) else None
    return Refusal("other-block", reason, owner, "it is inside this op", remedy)


def skipped(op: Operation) -> Refusal:
    return Refusal("skipped", f"the option 'skip' names '{op.name}'", remedy="take it off that list")


def too_deep(loop: Operation, limit: int) -> Refusal:
    reason = f"'max-depth={limit}' allows no {'further ' if limit > 0 else ''}loop"
    return Refusal("max-depth", reason, loop, _THE_LOOP, "raise 'max-depth'")


def has_effects(op: Operation) -> Refusal:
    reason = f"its body has '{op.name}', whose effects would happen at another time and in another order"
    return Refusal("body-has-effects", reason, op, "this op has effects", "move that op out of the body")


# The loop's tiles


def unreadable_bounds(loop: Operation) -> Refusal:
    reason = "the loop's step is not positive, or it compares bounds that may be negative as unsigned"
    return Refusal("tiling-unproved", reason, loop, _THE_LOOP)


def encoded_tile(insertion: Operation) -> Refusal:
    return Refusal("unsliceable-operand", "the loop's tiles have an encoding", insertion, _THE_TILE)


def not_threaded(loop: Operation, result: Value, unknown: UnknownWrites) -> Refusal:
    name = _name(result)
    match unknown.reason:
        case UnknownWritesReason.NOT_THREADED:
            reason = f"the loop does not pass on {name} as its own iter_arg with a tile inserted, so tiles may be lost"
            remedy = "insert each tile into the iter_arg, and yield that in the same position"
            return Refusal("not-threaded", reason, unknown.at, "the chain from the iter_arg breaks here", remedy)
        case UnknownWritesReason.NO_INSERTION:
            reason = (
                f"the loop updates {name} as a whole, as a reduction does, so none of it is final until the loop ends"
            )
            return Refusal("not-final", reason, loop, _THE_LOOP)
        case UnknownWritesReason.SCATTERED:
            reason = f"what one iteration writes of {name} is not one box, so no single tile is final after it"
            return Refusal("not-one-tile", reason, unknown.at, "this writes to it", "write one tile in each iteration")
    reason = f"the place or size of a tile of {name} depends on a value that cannot be worked out"
    remedy = "compute it from the induction variables with affine or integer arithmetic"
    return Refusal("tiling-unproved", reason, unknown.at, "this is that value", remedy)


def no_partition(loop: Operation, result: Value, writes: Writes, failure: PartitionFailure) -> Refusal:
    name, last = _name(result), writes.last
    element = f"element [{', '.join(map(str, failure.element or ()))}] of {name}"
    match failure.kind:
        case FailureKind.REPEATED:
            assert failure.counter is not None
            variable = _name(failure.counter.value)
            reason = f"the tile of {name} does not move with {variable}, so it is final only when that loop has ended"
            remedy = "put a reduction loop inside the loops that move the tile" if len(writes.versions) > 2 else None
            return Refusal("not-final", reason, loop, _THE_LOOP, remedy)
        case FailureKind.OVERLAP:
            reason = f"tiles overlap: more than one iteration writes {element}, so the first is not final"
            return Refusal("tiles-overlap", reason, last, _THE_TILE, "make the step equal to the tile size")
        case FailureKind.IRREGULAR:
            reason = f"the tiles of {name} follow no pattern that is known to cover it without overlap"
            remedy = "use offsets 0, T, 2T and so on, with sizes min(T, N - offset)"
            return Refusal("tiling-unproved", reason, last, _THE_TILE, remedy)

    def extent() -> str:
        size = spell(in_induction_variables(failure.extent))
        return f"dimension {failure.dim} of {name} has size {size}, and the tiles cover {_positions(failure.covered)}"

    if failure.kind is FailureKind.MAYBE_UNCOVERED:
        remedy = "take the loop's bounds from the init's sizes, or pass 'assume-full-tiling' if they always agree"
        return Refusal("coverage-unproved", lambda: f"{extent()}, which may not be all", last, _THE_TILE, remedy)
    gap = extent() if failure.covered else f"no tile holds {element}"
    reason = f"{gap}, so it would skip the part that comes from the init"
    return Refusal("not-covered", reason, last, _THE_TILE, "make the loop write the whole tensor")


# The consumer's tile


def at_loop(refusal: Refusal, loop: Operation) -> Refusal:
    return refusal if refusal.blocker else refusal._replace(blocker=loop, about_blocker="this loop makes the tiles")


def tiles_disagree(op: Operation, first: int, second: int, one: Tile, other: Tile, loop: Operation) -> Refusal:
    def reason() -> str:
        dim = next(dim for dim in range(len(one)) if not same_tile(one[dim : dim + 1], other[dim : dim + 1]))
        a, b = (f"operand {at} ({_name(value)})" for at, value in zip((first, second), operands, strict=True))
        return (
            f"no iteration has matching tiles of its operands: along its loop d{dim}, "
            f"{a} has {_positions(one[dim])} and {b} has {_positions(other[dim])}"
        )

    operands = op.operands[first], op.operands[second]
    return Refusal("tiles-disagree", reason, loop, "this loop makes the tiles", "tile both operands alike")


def writes_diagonal(result: Value, loop: Operation) -> Refusal:
    reason = f"it writes {_name(result)} along a diagonal, so its tiles would leave out the rest of that tensor"
    return Refusal("writes-diagonal", reason, loop, "this loop makes the tiles", "leave that dimension whole")


def parallel_reduction(loop: Operation, dim: int) -> Refusal:
    reason = f"it reduces along its loop d{dim}, which parallel iterations split, so they would race on one result"
    remedy = "leave that dimension whole, or tile it with scf.for"
    return Refusal("parallel-reduction", reason, loop, "this loop is parallel", remedy)


def reordered_reduction(loop: Operation, dim: int) -> Refusal:
    reason = f"it reduces along its loop d{dim}, and tile by tile the elements would be combined in another order"
    remedy = "tile only the outermost reduced dimension, upwards and with stride 1"
    return Refusal("reduction-order", reason, loop, _THE_LOOP, remedy)


def partial_result(result: Value) -> Refusal:
    reason = f"{_name(result)} is reduced along a dimension that the loop tiles, so it is partial until the loop ends"
    return Refusal("partial-result", reason, result.op, "this op accumulates it", "leave the reduced dimension whole")


def follows_refused(producer: Operation) -> Refusal:
    reason = f"it uses the result of '{producer.name}', which goes no deeper"
    return Refusal("producer-stays", reason, producer, "this op stays here")


# Making room


def needs_whole_result(loop: Operation) -> Refusal:
    reason = "it uses a result of the loop that is no tensor, and that is final only when the loop ends"
    return Refusal("depends-on-loop", reason, loop, _THE_LOOP)


def operand_is_late(value: Value, obstacle: Obstacle, loop: Operation) -> Refusal:
    name, blocker = _name(value), obstacle.op
    if obstacle.tie is Tie.EFFECT:
        reason = f"{name} is computed after the loop, and moving it up would take '{blocker.name}' across the loop"
        remedy = "compute it before the loop"
        return Refusal("effects-conflict", reason, blocker, "its effects conflict with those of the loop", remedy)
    if obstacle.tie is Tie.DISTANCE:
        reason = (
            f"{name} is computed after the loop by a long chain of ops, and too many such chains have been searched"
        )
        return Refusal("too-far", reason, blocker, "the search stopped here", "compute it before the loop")
    if obstacle.tie is Tie.GUARD:
        reason = f"{name} needs '{blocker.name}', which may trap, and an assertion or call in the loop may prevent that"
        return Refusal("guarded", reason, blocker, "this op may trap", "compute it before the loop")
    if value.op is blocker and blocker is loop:
        reason = f"besides tiles it needs {name}, which is known only when the loop has ended"
        return Refusal("depends-on-loop", reason, loop, _THE_LOOP)
    reason = f"it needs {name}, which can be computed only when the loop has ended"
    return Refusal("depends-on-loop", reason, blocker, "this op uses the loop's finished result")


def guarded(guard: Operation) -> Refusal:
    reason = f"it may trap, so it has to stay after '{guard.name}', which cannot move above the loop"
    return Refusal("guarded", reason, guard, "this op may stop the program", "move that op before the loop")


def assertion_would_pass(op: Operation) -> Refusal:
    reason = f"its body may stop the program, and that must not happen before '{op.name}' has ended"
    return Refusal("body-has-effects", reason, op, "this op has effects", "move those effects out of the way")


def needs_reordering(op: Operation) -> Refusal:
    reason = f"it needs '{op.name}', which comes after the loop, and 'reorder=false' lets no op move"
    return Refusal("needs-reorder", reason, op, "this op would have to move", "drop that option, or move the op up")
