"""What the primitives that pad tensors share: making the pad, and proving that the added points change no result."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from pyopt.analysis.index_expr import Expr
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.func import ops as func
from pyopt.dialects.linalg.views import IndexOp, LinalgOp
from pyopt.dialects.rewriting import arith_constant
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.ub import ops as ub
from pyopt.ir.affine_expr import Dim
from pyopt.ir.attributes import UNIT, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.builder import Builder, make_op
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import constant_of, split_indices
from pyopt.ir.types import DYNAMIC, INDEX, FloatType, IndexType, IntegerType, TensorType, Type
from pyopt.transforms import canonicalize
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.tiling.combiners import COMBINERS
from pyopt.transforms.tiling.emit import TileBuilder


def static_shape(sizes: Sequence[Expr]) -> list[int]:
    return [size if isinstance(size, int) else DYNAMIC for size in sizes]


def zero(element: Type) -> Attribute:
    """Poison for a type that arith.constant cannot make."""
    if isinstance(element, FloatType):
        return FloatAttr.of(0.0, element)
    if isinstance(element, IndexType) or (isinstance(element, IntegerType) and not element.signedness):
        return IntegerAttr(0, element)
    return ub.DIALECT.constants["poison"]


def zero_of(builder: Builder, element: Type) -> Value:
    return arith_constant(builder, zero(element), element)


def pad_to(tiles: TileBuilder, source: Value, sizes: Sequence[Expr], filler: Value, *, nofold: bool = False) -> Value:
    """A tensor.pad that adds elements at the end of each dimension."""
    builder, type_ = tiles.builder, source.type_as(TensorType)
    added = [tiles.index(size - extent) for size, extent in zip(sizes, tiles.values.shape(source), strict=True)]
    body = Block([INDEX] * type_.rank, builder.location)
    Builder(body, None, builder.location).build(tensor.YIELD, value=filler)
    static_high, high = split_indices(added)
    return builder.build(
        tensor.PAD,
        [type_.with_shape(static_shape(sizes))],
        [Region([body])],
        source=source,
        static_low=split_indices([0] * type_.rank)[0],
        static_high=static_high,
        high=high,
        nofold=UNIT if nofold else None,
    ).result


def harm_of_padding(op: LinalgOp, loops: Collection[int], fillers: Mapping[int, Attribute]) -> Refusal | None:
    """Why those loops cannot run past their ends, where each input that they subscript holds its filler.

    The added points must be safe to run, and must leave alone every element of a result that is kept.
    """
    for nested in list(op.walk())[1:] if loops else ():
        if nested.definition.may_trap(nested) or not is_effect_free(nested):
            reason = f"its body would also run on the padding, where '{nested.name}' could trap or have an effect"
            return Refusal("padding-may-trap", reason, nested, "this op would run more often", "peel instead")
    for loop in loops:
        is_subscripted = [Dim(loop) in indexing.results for indexing in op.indexing_maps]
        reduced = [at for at in range(len(op.inits)) if not is_subscripted[op.input_count + at]]
        known = {at: filler for at, filler in fillers.items() if at < op.input_count and is_subscripted[at]}
        if reduced and not _keeps_accumulators(op, reduced, known):
            return Refusal(
                "padding-not-neutral",
                f"it reduces along d{loop}, and the padding is not shown to leave the result as it is",
                remedy=f"pad with a value that the reduction ignores, or leave d{loop} unpadded",
            )
    return None


def _keeps_accumulators(op: LinalgOp, results: Sequence[int], known: Mapping[int, Attribute]) -> bool:
    """Folds a copy of the body in which some inputs are constants, to see what it then yields."""
    scratch = Block()
    builder = Builder(scratch)

    def stand_in(value: Value, constant: Attribute | None) -> Value:
        return scratch.add_argument(value.type) if constant is None else arith_constant(builder, constant, value.type)

    copies = {value: stand_in(value, constant_of(value)) for value in op.captured_values()}
    copies |= {argument: stand_in(argument, known.get(argument.index)) for argument in op.body.arguments}
    for nested in op.body:
        if isinstance(nested, IndexOp):
            copies[nested.result] = stand_in(nested.result, None)
        elif nested is not op.body.terminator:
            builder.insert(nested.clone(copies))
    end = builder.build(func.RETURN, operands=[copies[op.body.terminator.operands[at]] for at in results])
    canonicalize.run(make_op(func.FUNC, {}, (), [Region([scratch])]), canonicalize.Options(), Remarks())
    accumulators = [copies[op.body.arguments[op.input_count + at]] for at in results]
    return all(map(_equals_accumulator, end.operands, accumulators))


def _equals_accumulator(yielded: Value, accumulator: Value) -> bool:
    combiner = yielded.op
    if combiner is None or combiner.definition not in COMBINERS or accumulator not in combiner.operands:
        return yielded is accumulator
    term = constant_of(combiner.operands[1 - combiner.operands.index(accumulator)])
    # Adding 0.0 turns a sum of -0.0 into 0.0, which compares equal. Every padded matmul relies on that.
    is_zero_sum = combiner.definition is arith.ADDF and term is zero(yielded.type)
    return is_zero_sum or (term is not None and term is COMBINERS[combiner.definition].neutral(yielded.type))
