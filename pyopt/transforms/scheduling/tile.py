"""Puts loops around an op, and makes the op compute one tile in each iteration.

                                         %r = for %i = 0 to 10 step 4 iter_args(%o = %c) {
                                           %n = min(4, 10 - %i)
    %r = matmul ins(%a, %b) outs(%c)  =>   %t = matmul ins(extract_slice %a[%i][%n], %b) outs(extract_slice %o[%i][%n])
                                           yield insert_slice %t into %o[%i][%n]
                                         }

`tile_plan` decides, reading only. What a tile of the op is comes from the `tiling` of its definition.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Tile
from pyopt.dialects.scf import build
from pyopt.dialects.scf.views import For, Forall
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile_plan import LoopKind, TilePlan, plan_tiling
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.shared_outputs import unshared_init
from pyopt.transforms.tiling.tilable import Tilable


class Tiled(NamedTuple):
    op: Operation
    """The op that was given. It has moved into the loops, and computes one tile."""
    loops: list[For | Forall]
    """Outermost first: an scf.for for each size that is not 0, or one scf.forall for them all."""


def tile(
    context: Context,
    op: Operation | Tilable,
    sizes: Sequence[Index] = (),
    *,
    loop: LoopKind = "for",
    interchange: Sequence[int] = (),
    num_threads: Sequence[Index] = (),
    mapping: ArrayAttr | None = None,
) -> Tiled | Refusal:
    """Cut each loop of the op into tiles of its size in `sizes`, or else into as many as `num_threads` says.

    0, or no entry, leaves a loop whole. A number that is a value must be positive whenever the op runs. `interchange`
    lists the op's loops in the order of the new ones, and `mapping` goes on the scf.forall. Pass a Tilable to tile
    along other loops than those of the op's own tiling.
    """
    plan = plan_tiling(context, op, sizes, loop=loop, interchange=interchange, num_threads=num_threads, mapping=mapping)
    return plan if isinstance(plan, Refusal) else apply_tiling(context, plan)


def apply_tiling(context: Context, plan: TilePlan) -> Tiled:
    tilable, op = plan.tilable, plan.tilable.op
    if not plan.cuts:
        return Tiled(op, [])
    above = context.tiles_before(op)
    nest = make_loops(context, plan, _starting_tensors(plan, above), above)
    for result, whole in zip(op.results, nest[0].results, strict=True):
        context.rewriter.replace_uses(result, whole)
        whole.name = result.name

    work, needed, body = enter_loops(context, plan, nest, above)
    written, operands = tilable.result_tiles(work), list(op.operands)
    for at, (iter_arg, init) in enumerate(zip(nest[-1].iter_args, tilable.inits, strict=False), tilable.first_init):
        operands[at], iter_arg.name = iter_arg, init.name
    parts = tilable.become_tile(work, list(map(body.slice, operands, needed)), body)
    write_back(context, nest[-1], parts, written, body)
    context.finish_edit()
    return Tiled(op, nest)


def _starting_tensors(plan: TilePlan, above: TileBuilder) -> list[Value]:
    tilable = plan.tilable
    if not tilable.inits or not tilable.op.results:
        return [above.empty_like(result) for result in tilable.op.results]
    outs: list[Value] = []
    for result, init in enumerate(tilable.inits):
        may_be_renewed = plan.loop == "forall" and tilable.overwrites(result)
        outs.append(unshared_init(init, outs, above) if may_be_renewed else init)
    return outs


def make_loops(context: Context, plan: TilePlan, carried: Sequence[Value], above: TileBuilder) -> list[For | Forall]:
    """Empty loops for the cuts. Each carries the whole tensors, and yields what the next one makes of them."""
    if plan.loop == "forall":
        uppers = [above.index(cut.upper_bound) for cut in plan.cuts]
        steps = [above.index(cut.step) for cut in plan.cuts]
        return [build.forall(above.builder, [0] * len(steps), uppers, steps, carried, plan.mapping)]
    ranges = [(above.value(0), above.value(cut.upper_bound), above.value(cut.step)) for cut in plan.cuts]
    nest = [build.for_loop(above.builder, *ranges[0], carried)]
    for bounds in ranges[1:]:
        outer = nest[-1]
        nest.append(build.for_loop(context.rewriter.before(outer.body.terminator), *bounds, outer.iter_args))
        for result in nest[-1].results:
            outer.set_yielded(result.index, result)
    return [*nest]


def enter_loops(
    context: Context, plan: TilePlan, nest: Sequence[For | Forall], above: TileBuilder
) -> tuple[Tile, list[Tile], TileBuilder]:
    """The work of one iteration, what it needs of each operand, and a builder for the innermost body.

    Each size is computed in the outermost place where it is known.
    """
    values = context.values
    work = plan.work([values.of(variable) for loop in nest for variable in loop.induction_variables])
    needed = plan.tilable.operand_tiles(work)
    assert not isinstance(needed, Refusal)
    above.builder.anchor = nest[0]
    for cut in plan.cuts:
        above.index(cut.size)
    for operand, part in zip(plan.tilable.op.operands, needed, strict=True):
        for dim, span in enumerate(part if any(part) else ()):
            if span is None:
                above.index(values.size(operand, dim))
    sizes = [span.size for cut in plan.cuts if (span := work[cut.dim]) is not None]
    for inner, size in zip(nest[1:], sizes, strict=False):
        context.tiles_before(inner).index(size)
    body = context.tiles_before(nest[-1].body.terminator)
    for size in sizes:
        body.index(size)
    return work, needed, body


def write_back(
    context: Context, loop: For | Forall, parts: Sequence[Value], tiles: Sequence[Tile], body: TileBuilder
) -> None:
    """Make the loop pass on each carried tensor with one tile replaced."""
    for index, (part, iter_arg, where) in enumerate(zip(parts, loop.iter_args, tiles, strict=False)):
        if isinstance(loop, Forall):
            body.insert_in_parallel(part, iter_arg, where, context.rewriter.at_end(loop.in_parallel, loop.location))
        else:
            is_whole = not any(where) and part.type is iter_arg.type
            loop.set_yielded(index, part if is_whole else body.insert(part, iter_arg, where))
