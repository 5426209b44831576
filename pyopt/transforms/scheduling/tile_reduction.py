"""Splits a reduction into partial results, which do not depend on each other, and a merge.

                                   %zeros = fill 0 : tensor<4>
                                   %parts = for %k = 0 to 100 step 4 iter_args(%p = %zeros) {
    %sum = reduce(+) %x, %init  =>   yield %p + extract_slice %x[%k][4]
                                   }
                                   %sum = reduce(+) %parts, %init

With scf.for there is a partial result for each position in a tile, as here, which suits vectors. With scf.forall there
is one for each tile, which suits threads. The terms are combined in another order, so floats may round differently.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, ceildiv, minimum, spell
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.attributes import MEMOIZED_MAPS
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor import build as tensor_build
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr
from pyopt.ir.builder import Builder, Field
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import Index, Structured
from pyopt.ir.types import FloatType, IndexType, IntegerType, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile import enter_loops, make_loops, write_back
from pyopt.transforms.scheduling.tile_plan import (
    Cut,
    LoopKind,
    TilePlan,
    cuts_of,
    sliceable,
    unfit_for_tiles,
    unfit_mapping,
)
from pyopt.transforms.tiling.combiners import COMBINERS
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.reductions import commutes

NO_REDUCTION_CUT: Final = "no-reduction-cut"
"""The refusal for an op that plain tiling would serve."""


class TiledReduction(NamedTuple):
    inits: list[Operation]
    """For each result, the linalg.fill that starts its partial results."""
    op: Operation
    """What updates them in the loops. With scf.for that is a new linalg.generic."""
    merges: list[Operation]
    """For each result, the linalg.reduce that combines them with the init."""
    loops: list[For | Forall]


class SplitPlan(NamedTuple):
    tiling: TilePlan
    split: list[Cut]
    """The cuts of reduced loops. Each adds a last dimension to the partial results."""

    @property
    def partial_sizes(self) -> list[Expr]:
        if self.tiling.loop == "forall":
            return [cut.upper_bound for cut in self.split]
        return [minimum(cut.size, cut.extent) if isinstance(cut.extent, int) else cut.size for cut in self.split]

    def describe(self) -> str:
        rounds = any(COMBINERS[op.definition].rounds for op in _combiners(self.tiling.tilable.op))
        count = " x ".join(map(spell, self.partial_sizes))
        outcome = "so rounding may change" if rounds else "which is exact"
        return f"{self.tiling.describe()}; its reduction is split into {count} partial results and a merge, {outcome}"


def tile_reduction(
    context: Context,
    op: Operation,
    sizes: Sequence[Index] = (),
    *,
    loop: LoopKind = "for",
    interchange: Sequence[int] = (),
    num_threads: Sequence[Index] = (),
    mapping: ArrayAttr | None = None,
) -> TiledReduction | Refusal:
    """The arguments are those of `tile`. Each reduced loop that they cut is split, and any other is just tiled."""
    plan = plan_split(context, op, sizes, loop=loop, interchange=interchange, num_threads=num_threads, mapping=mapping)
    return plan if isinstance(plan, Refusal) else apply_split(context, plan)


def plan_split(
    context: Context,
    op: Operation,
    sizes: Sequence[Index] = (),
    *,
    loop: LoopKind = "for",
    interchange: Sequence[int] = (),
    num_threads: Sequence[Index] = (),
    mapping: ArrayAttr | None = None,
) -> SplitPlan | Refusal:
    tilable = sliceable(op, context.values)
    if isinstance(tilable, Refusal):
        return tilable
    cuts = cuts_of(tilable, sizes, num_threads, interchange)
    if isinstance(cuts, Refusal):
        return cuts
    reduced = tilable.accumulating_loops()
    if not isinstance(op, Structured) or not any(cut.dim in reduced for cut in cuts):
        return Refusal(NO_REDUCTION_CUT, "no loop that it reduces has a tile size")
    if loop == "forall":
        # The induction variable then counts tiles, and so says which partial result is meant.
        cuts = [
            cut._replace(tiles=ceildiv(cut.extent, cut.size)) if cut.dim in reduced and cut.tiles is None else cut
            for cut in cuts
        ]
    split = sorted([cut for cut in cuts if cut.dim in reduced], key=lambda cut: cut.dim)
    refusal = _cannot_split(op, split) or unfit_mapping(mapping, loop, cuts) or unfit_for_tiles(tilable, cuts)
    return refusal or SplitPlan(TilePlan(tilable, cuts, loop, mapping, False), split)


def _cannot_split(op: Structured, split: Sequence[Cut]) -> Refusal | None:
    if not op.results:
        return Refusal("on-buffers", "partial results are made only of tensors", remedy="split before bufferizing")
    if not commutes(op):
        reason = (
            "its body is no plain sum, product, minimum, maximum or bitwise reduction, so it has no partial results"
        )
        return Refusal("reduction-order", reason)
    for init, indexing in zip(op.inits, op.indexing_maps[len(op.inputs) :], strict=True):
        if not indexing.is_projected_permutation or any(Dim(cut.dim) in indexing.results for cut in split):
            return Refusal(
                "compound-subscript", f"its result is subscripted by {indexing}, which is no plain reduction"
            )
        element = init.type_as(TensorType).element
        is_float = isinstance(element, FloatType) and element.width >= 16  # Narrower ones may lack -0, NaN or infinity.
        if not (is_float or isinstance(element, IndexType) or (isinstance(element, IntegerType) and element.width)):
            return Refusal("no-neutral-element", f"no neutral element of type {element} is known to start from")
    return None


def _combiners(op: Operation) -> list[Operation]:
    assert isinstance(op, Structured)
    return [value.op for value in op.body.terminator.operands if value.op is not None]


def apply_split(context: Context, plan: SplitPlan) -> TiledReduction:
    tilable, op = plan.tiling.tilable, plan.tiling.tilable.op
    assert isinstance(op, Structured)
    above, inits, combiners = context.tiles_before(op), op.inits, _combiners(op)
    for combiner in combiners:
        # A promise that there are no infinities or NaNs would not hold for the neutral element.
        if "fastmath" in combiner.properties and not COMBINERS[combiner.definition].rounds:
            combiner.set_property("fastmath", combiner.definition.defaults.get("fastmath"))
    fills = [_neutral_start(init, each, plan.partial_sizes, above) for init, each in zip(inits, combiners, strict=True)]
    nest = make_loops(context, plan.tiling, [fill.result for fill in fills], above)
    merges = [
        _merge(context.rewriter.before(op), partial, init, combiner)
        for partial, init, combiner in zip(nest[0].results, inits, combiners, strict=True)
    ]
    for result, merge in zip(op.results, merges, strict=True):
        context.rewriter.replace_uses(result, merge.result)

    work, needed, body = enter_loops(context, plan.tiling, nest, above)
    inputs = list(map(body.slice, op.inputs, needed))
    places = _places_of_partials(plan, work, nest, context)
    written = [(*part, *places) for part in needed[len(inputs) :]]
    starts = list(map(body.slice, nest[-1].iter_args, written))
    if plan.tiling.loop == "forall":
        added = [range(len(part) - len(places), len(part)) for part in written]
        results = tilable.become_tile(work, [*inputs, *map(body.without_dims, starts, added)], body)
        parts = list(map(body.with_dims, results, added))
    else:
        tilable.become_tile(work, [*inputs, *map(body.slice, inits, needed[len(inputs) :])], body)
        op = _keep_apart(context, op, starts, [cut.dim for cut in plan.split])
        parts = list(op.results)
    write_back(context, nest[-1], parts, written, body)
    context.finish_edit()
    return TiledReduction(fills, op, merges, nest)


def _neutral_start(init: Value, combiner: Operation, added: Sequence[Expr], above: TileBuilder) -> Operation:
    shape, element = [*above.values.shape(init), *added], init.type_as(TensorType).element
    neutral = arith_build.constant(above.builder, COMBINERS[combiner.definition].neutral(element))
    return above.builder.build(linalg.FILL, inputs=[neutral], inits=[above.empty((None,) * len(shape), shape, element)])


def _merge(builder: Builder, partial: Value, init: Value, combiner: Operation) -> Operation:
    type_ = init.type_as(TensorType)
    body = Block([type_.element] * 2, builder.location)
    inside = Builder(body, None, builder.location)
    merged = inside.insert(combiner.clone())
    merged.set_operands(body.arguments)
    linalg_build.yield_op(inside, merged.results)
    added = range(type_.rank, partial.type_as(TensorType).rank)
    shape = partial.type_as(TensorType).shape[type_.rank :]
    source = tensor_build.cast(builder, partial, type_.with_shape([*type_.shape, *shape]))
    fields: dict[str, Field] = {"inputs": [source], "inits": [init], "dimensions": DenseArrayAttr(added)}
    return builder.build(linalg.DIALECT["reduce"], None, [Region([body])], **fields)


def _places_of_partials(plan: SplitPlan, work: Tile, nest: Sequence[For | Forall], context: Context) -> Tile:
    """What one iteration updates along the added dimensions."""
    if plan.tiling.loop == "forall":
        variables = {cut.dim: iv for cut, iv in zip(plan.tiling.cuts, nest[0].induction_variables, strict=True)}
        return tuple([Range(context.values.of(variables[cut.dim]), 1) for cut in plan.split])
    sizes = [span.size for cut in plan.split if (span := work[cut.dim]) is not None]
    return tuple(
        [None if size == all_ else Range(0, size) for size, all_ in zip(sizes, plan.partial_sizes, strict=True)]
    )


def _keep_apart(context: Context, op: Structured, inits: Sequence[Value], loops: Sequence[int]) -> Structured:
    """Replace a tile of a reduction by one that does not reduce along `loops`, but has a dimension for each."""
    maps, count = list(op.indexing_maps), len(op.inputs)
    maps[count:] = [AffineMap(each.dim_count, 0, [*each.results, *map(Dim, loops)]) for each in maps[count:]]
    reduces = [flag and loop not in loops for loop, flag in enumerate(op.reduces)]
    copy = op.clone()
    body, copy.regions = copy.regions[0], ()
    copy.erase()
    generic = linalg_build.generic(context.rewriter.before(op), op.inputs, inits, maps, reduces, body)
    generic.attributes = op.attributes.updated({MEMOIZED_MAPS: None})
    context.rewriter.hand_over(op, generic)
    context.rewriter.erase(op)
    return generic
