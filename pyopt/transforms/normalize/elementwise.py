"""--linalg-fuse-elementwise-ops: computes an elementwise producer inside the body of the linalg.generic that reads it.

    %t = transpose ins(%w)
    %a = add ins(%x, %t)             =>    %r = generic ins(%x, %w) { exp(x + w) }    // %w has a transposed map
    %r = exp ins(%a)

Transpositions and broadcasts become part of the reader's indexing maps, and fills and splats become scalars. Other
work moves only where it is then done no more often than before, or costs next to nothing.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg.views import Generic, IndexOp
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import TensorType
from pyopt.transforms import NoOptions
from pyopt.transforms.normalize.generics import (
    generics_in,
    new_operand,
    operands_of,
    set_operands,
    sizes_every_loop,
    writes_into_place,
)
from pyopt.transforms.normalize.tidy import drop_inputs, tidy
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import is_elementwise, only_moves, read_operands, reads_each_once, work_of
from pyopt.transforms.unused import erase_unused

_WIDENINGS: Final = (arith.EXTF, arith.EXTSI, arith.EXTUI)
_QUICK: Final = (*_WIDENINGS, arith.INDEX_CAST, arith.ADDI, arith.SUBI, arith.CMPI, arith.SELECT, arith.ANDI, arith.ORI)
_MOST_QUICK_OPS: Final = 8
_MOST_INPUTS: Final = 24
"""An op with more would run out of address registers, and fusing into it again and again would take quadratic time."""


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    context = Context(remarks)
    changed = _slice_before_moving(context, root)
    ops = generics_in(root)
    for op in ops:
        changed |= tidy(op, context.rewriter) | _absorb(context, op, only_free=True)
    # From the last op up, so that each body is copied once.
    for op in reversed(ops):
        if op.parent is not None and op.is_unused and is_effect_free(op):
            changed = context.rewriter.erase(op)
        elif op.parent is not None:
            changed |= tidy(op, context.rewriter) | _absorb(context, op, only_free=False)
        context.finish_edit()
    if changed:
        erase_unused(root)
    return changed


def _absorb(context: Context, consumer: Generic, only_free: bool) -> bool:
    changed = False
    while True:
        refused: dict[Operation, Refusal] = {}
        for at, _ in read_operands(consumer):
            producer = consumer.operands[at].op
            if is_elementwise(producer) and isinstance(producer, Generic):
                refusal = _obstacle(producer, consumer, at)
                if refusal:
                    refused[producer] = refusal
                elif not only_free or _is_free(producer):
                    context.remarks.applied("merged", producer, f"into the body of the '{consumer.name}' that reads it")
                    _fuse(producer, consumer, at, context.rewriter)
                    changed = True
                    break
        else:
            for producer, refusal in () if only_free else refused.items():
                context.remarks.missed(
                    "merged", producer, refusal._replace(blocker=consumer, about_blocker="its reader")
                )
            return changed


def _is_free(producer: Generic) -> bool:
    """Whether doing its work again is cheaper than storing and loading its result."""
    work = work_of(producer)
    if next(read_operands(producer), None) is None:
        return len(work) <= _MOST_QUICK_OPS and all(op.definition in _QUICK for op in work)
    return not work or (len(work) == 1 and work[0].definition in _WIDENINGS)


def _obstacle(producer: Generic, consumer: Generic, at: int) -> Refusal | None:
    value, indexing = consumer.operands[at], consumer.indexing_maps[at]
    if producer.parent is not consumer.parent:
        return Refusal("other-block", "its reader stands in another block, which may run more often")
    if not is_effect_free(producer):
        return Refusal("body-has-effects", "its body has effects, which would happen at another time")
    if not all(isinstance(subscript, Dim | Constant) for subscript in indexing.results):
        return Refusal("compound-subscript", "its reader slides a window over it, and would compute elements again")
    is_repeated = not reads_each_once(consumer, at)
    if not _is_free(producer):
        if is_repeated:
            return Refusal("repeats-work", "its reader uses each element several times, and would compute it each time")
        if sum(sum(result.uses.values()) for result in producer.results) > 1:
            return Refusal("other-users", "it has other users, so it would be computed twice")
    elif is_repeated and any(consumer.reduces) and not only_moves(producer) and not any(read_operands(producer)):
        return Refusal("repeats-work", "its reader uses each element several times, and would compute it each time")
    if consumer.input_count + producer.input_count > _MOST_INPUTS:
        return Refusal("too-many-inputs", f"its reader would have more than {_MOST_INPUTS} inputs")
    loops = _producer_loops(producer, value, indexing)
    others = [each for position, each in enumerate(consumer.indexing_maps) if position != at]
    added = [_composed(each, loops, indexing) for each in producer.indexing_maps[: producer.input_count]]
    if not sizes_every_loop([*others, *added]):
        return Refusal("gives-extent", "only its result gives one of its reader's loops an extent")
    return None


def _producer_loops(producer: Generic, result: Value, indexing: AffineMap) -> list[AffineExpr]:
    """Each loop of the producer, in terms of the loops of an op that reads `result` through `indexing`."""
    written = producer.indexing_maps[producer.input_count + result.index].results
    return [indexing.results[written.index(Dim(loop))] for loop in range(len(written))]


def _composed(own: AffineMap, loops: list[AffineExpr], indexing: AffineMap) -> AffineMap:
    return AffineMap(indexing.dim_count, 0, [subscript.replace(loops) for subscript in own.results])


def _fuse(producer: Generic, consumer: Generic, at: int, rewriter: Rewriter) -> None:
    inputs, inits = operands_of(consumer)
    result, indexing, argument = inputs[at]
    loops = _producer_loops(producer, result, indexing)
    added = [
        new_operand(consumer, value, _composed(own, loops, indexing), element)
        for value, own, element in operands_of(producer)[0]
    ]
    mapping = {old: new.argument for old, new in zip(producer.body.arguments, added, strict=False)}
    builder = Builder(consumer.body, consumer.body.first, producer.location)
    for op in producer.body:
        if isinstance(op, IndexOp):
            mapping[op.result] = _index(builder, loops[op.dim])
        elif op is not producer.body.terminator:
            builder.insert(op.clone(mapping))
    yielded = producer.body.terminator.operands[result.index]
    argument.replace_uses_with(mapping.get(yielded, yielded))
    set_operands(consumer, [*inputs[:at], *added, *inputs[at + 1 :]], inits, rewriter)
    if producer.is_unused:
        rewriter.erase(producer)
    drop_inputs(consumer, rewriter)


def _index(builder: Builder, subscript: AffineExpr) -> Value:
    if isinstance(subscript, Dim):
        return linalg_build.index(builder, subscript.position)
    return arith_build.index_constant(builder, subscript.evaluate([]))


def _slice_before_moving(context: Context, root: Operation) -> bool:
    """A slice of a transposition becomes a transposition of a slice, which its readers can then fold away."""
    changed = False
    for op in [op for op in root.walk() if isinstance(op, ExtractSlice)]:
        mover = op.source.op if op.parent is not None else None
        if not isinstance(mover, Generic) or not only_moves(mover) or mover.parent is not op.parent:
            continue
        loops = mover.indexing_maps[0].selected_dims()
        is_only_read = not any(op.result in getattr(user, "inits", ()) for user in op.result.uses)
        if (
            mover.input_count != 1
            or loops is None
            or op.dropped_dims
            or writes_into_place(mover.inits[0])
            or not is_only_read
        ):
            continue
        builder, written = context.rewriter.before(op), mover.indexing_maps[-1].results
        dims = [written.index(Dim(loop)) for loop in loops]
        box = [[indices[dim] for dim in dims] for indices in (op.offsets, op.sizes, op.strides)]
        part = build.extract_slice(builder, mover.operands[0], box[0], box[1], box[2])
        empty = build.empty(builder, op.sizes, op.result.type_as(TensorType).element)
        copy = builder.insert(mover.clone())
        copy.set_operands([part, empty])
        copy.result.type = op.result.type
        changed = context.rewriter.replace(op, copy.result)
    return changed
