"""The ops that move producers and consumers into loops."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from pyopt.dialects.scf.views import Forall
from pyopt.dialects.shaped.reshapes import Regrouping
from pyopt.dialects.tensor.views import Cast, ExtractSlice
from pyopt.dialects.transform.properties import integer_of, is_set
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Note
from pyopt.ir.interfaces import CarryingLoop, Slice, YieldingLoop
from pyopt.transforms.fusion import Fused, fuse_consumer, fuse_producer
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.sink import sink
from pyopt.transforms.scheduling.tile_plan import LoopKind
from pyopt.transforms.transform_interpreter.ops.tiling import handles_of_loops, tile_as_asked
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs


@runs("structured.fuse", "fused", consumes="target")
def _fuse(step: Step) -> Results:
    """Tiles the op, and then fuses each producer that can be, and their producers in turn."""

    def apply(op: Operation) -> Results:
        order = [position for position in step.sizes("tile_interchange", op) if isinstance(position, int)]
        kind: LoopKind = "forall" if is_set(step.op, "use_forall") else "for"
        tiled = tile_as_asked(step, op, step.sizes("tile_sizes", op), kind, order)
        pending, refused = deque([tiled.op] if tiled.loops else []), set()
        while pending:
            for producer in _sliced_producers(pending.popleft(), tiled.loops[0], is_set(step.op, "apply_cleanup")):
                if producer not in refused:
                    fused = step.attempt(producer, _recomputing(step, producer, tiled.loops[0]))
                    if isinstance(fused, Refusal):
                        refused.add(producer)
                    else:
                        pending.extend(fused.ops)
        return handles_of_loops(step, tiled)

    return step.each(apply)


def _recomputing(step: Step, producer: Operation, loop: Operation) -> Callable[[], Fused | Refusal]:
    """The script has asked for the fusion, so it is made even where elements are then computed more than once."""
    return lambda: fuse_producer(step.context, producer, loop, recompute=True)


def _sliced_producers(op: Operation, loop: Operation, looks_further: bool) -> Iterator[Operation]:
    """The ops outside the loop of whose results `op` takes a tile. Each is looked for after the last was fused."""
    for at in range(len(op.operands)):
        value, is_sliced = op.operands[at], False
        while True:
            owner = value.argument_of and value.argument_of.parent_op
            is_inside = value.is_defined_inside(loop)
            if isinstance(value.op, ExtractSlice | Cast | Regrouping) and (is_inside or looks_further):
                value, is_sliced = value.op.operands[0], is_sliced or is_inside
            elif is_inside and isinstance(owner, CarryingLoop) and value in owner.iter_args:
                value, is_sliced = owner.inits[owner.iter_args.index(value)], True
            else:
                break
        if is_sliced and not is_inside and value.op is not None and value.op.definition.tiling is not None:
            yield value.op


@runs("structured.fuse_into_containing_op", "fused", consumes="target", allows_repeats=True)
def _fuse_into_containing_op(step: Step) -> Results:
    """A producer that only other producers use inside the container is fused after those."""
    container, waiting, made = step.one_op("container"), list(dict.fromkeys(step.ops())), list[Operation]()
    while waiting:
        producer = next((op for op in waiting if _users_in(op, container)), None)
        if producer is None:
            around = Note(container.location, "this is the containing op")
            raise step.failure(
                f"finds no use of '{waiting[0].name}' in '{container.name}'", step.note(waiting[0]), around
            )
        waiting.remove(producer)
        made += step.apply(producer, lambda: _fuse_or_sink(step, producer, container))  # noqa: B023
    return [made, [container]]


def _users_in(producer: Operation, container: Operation) -> list[Operation]:
    return [user for result in producer.results for user in result.uses if container.encloses(user)]


def _fuse_or_sink(step: Step, producer: Operation, container: Operation) -> list[Operation] | Refusal:
    """Tiles of the op take the place of its slices, and a whole copy serves any other use."""
    made: list[Operation] = []
    users = _users_in(producer, container)
    if producer.definition.tiling and any(user is container or isinstance(user, ExtractSlice) for user in users):
        fused = fuse_producer(step.context, producer, container, recompute=True, yield_shared=True)
        if isinstance(fused, Refusal):
            return fused
        made += fused.ops
    if any(user is not container for user in _users_in(producer, container)) or not made:
        copies = sink(step.context, producer, container)
        if isinstance(copies, Refusal):
            return made or copies
        made += copies.ops
    return made


@runs("test.fuse_consumer", "fused", consumes="target loops")
def _fuse_consumer(step: Step) -> Results:
    loops = _nest(step)
    if len(step.op.results) != 1 + len(loops):
        raise step.error("needs a result for the fused op, and one for each loop")
    return [_fused_consumer(step, step.one_op(), loops), *[[loop] for loop in loops]]


@runs("test.fuse_consumer_using_slice", "fused", consumes="targets loops")
def _fuse_consumer_using_slice(step: Step) -> Results:
    """The consumers are those of the loop's results that the slices write to. Each moves, so both results hold it."""
    loops, made = _nest(step), []
    results = [_result_written_by(step, insertion, loops) for insertion in step.one_op_each("targets")]
    for _ in range(integer_of(step.op, "num_consumer_to_fuse")):
        users = [user for result in results[:1] for user in result.uses if user.parent is loops[0].parent]
        consumers = [user for user in users if user.definition.tiling is not None]
        if not consumers:
            raise step.failure("finds no consumer of that slice that could be fused", step.note(loops[0]))
        made += _fused_consumer(step, min(consumers, key=lambda user: user.position), loops)
    return [made, made]


def _nest(step: Step) -> list[Operation]:
    loops = step.one_op_each("loops")
    if not loops or any(inner.parent_op is not outer for outer, inner in pairwise(loops)):
        raise step.failure("needs a nest of loops, outermost first", *map(step.note, loops[:1]))
    return loops


def _fused_consumer(step: Step, consumer: Operation, loops: Sequence[Operation]) -> list[Operation]:
    return list(
        step.apply(consumer, lambda: fuse_consumer(step.context, consumer, loops[0], depth=len(loops))).ops[-1:]
    )


def _result_written_by(step: Step, insertion: Operation, loops: Sequence[Operation]) -> Value:
    is_insertion = isinstance(insertion, Slice) and not isinstance(insertion, ExtractSlice)
    value = (insertion.results or insertion.operands[1:])[0] if is_insertion else None
    for loop in reversed(loops):
        passed = loop.yielded if isinstance(loop, YieldingLoop) else loop.iter_args if isinstance(loop, Forall) else []
        if value is None or value not in passed:
            raise step.failure("needs an insertion of a slice that makes a result of the loops", step.note(insertion))
        value = loop.results[passed.index(value)]
    assert value is not None
    return value
