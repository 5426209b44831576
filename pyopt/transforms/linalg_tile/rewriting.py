"""Carries out a plan: makes the loops, and moves the op into them."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, divide_exactly, minimum
from pyopt.dialects.scf import build
from pyopt.dialects.scf.views import For, Forall
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.transforms.linalg_tile.planning import Loop, Plan
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder


def apply_plan(plan: Plan) -> None:
    tilable = plan.tilable
    op, values = tilable.op, tilable.values
    above = TileBuilder(Builder.before(op), values)
    nest = [_forall(plan, above)] if plan.is_parallel else _for_nest(plan, above)
    for result, whole in zip(op.results, nest[0].results, strict=True):
        result.replace_uses_with(whole)
        whole.name = result.name

    variables = [values.of(variable) for loop in nest for variable in loop.induction_variables]
    spans = {loop.dim: _span(loop, start) for loop, start in zip(plan.loops, variables, strict=True)}
    work = tuple([spans.get(dim) for dim in range(len(tilable.extents()))])
    needed = tilable.operand_tiles(work)
    assert not isinstance(needed, Refusal)
    above.builder.anchor = nest[0]
    _ask_whole_sizes(op.operands, needed, above)

    for inner, loop in zip(nest[1:], plan.loops, strict=False):
        TileBuilder(Builder.before(inner), values).index(spans[loop.dim].size)  # In the loop that it changes with.

    innermost = nest[-1]
    body = TileBuilder(Builder.before(innermost.body.terminator), values)
    for span in spans.values():
        body.index(span.size)
    inits = slice(tilable.first_init, tilable.first_init + len(op.results))
    operands = list(op.operands)
    operands[inits] = innermost.iter_args
    for iter_arg, init in zip(innermost.iter_args, op.inits, strict=True):
        iter_arg.name = init.name
    tilable.become_tile(work, list(map(body.slice, operands, needed)), body)
    for part, iter_arg, tile in zip(op.results, innermost.iter_args, needed[inits], strict=True):
        if isinstance(innermost, Forall):
            body.insert_in_parallel(part, iter_arg, tile, Builder(innermost.in_parallel, None, op.location))
        else:
            innermost.set_yielded(part.index, body.insert(part, iter_arg, tile) if any(tile) else part)


def _forall(plan: Plan, above: TileBuilder) -> Forall | For:
    uppers, steps = [above.index(loop.extent) for loop in plan.loops], [loop.step for loop in plan.loops]
    outs: list[Value] = []
    for result, init in enumerate(plan.tilable.op.inits):
        # MLIR's bufferization can give one buffer to two shared outputs that have one init.
        outs.append(above.empty_like(init) if init in outs and plan.tilable.overwrites(result) else init)
    return build.forall(above.builder, [0] * len(steps), uppers, steps, outs)


def _for_nest(plan: Plan, above: TileBuilder) -> list[Forall | For]:
    """Each loop carries the whole tensors, and yields what the next one makes of them."""
    ranges = [(above.value(0), above.value(loop.extent), above.value(loop.step)) for loop in plan.loops]
    nest = [build.for_loop(above.builder, *ranges[0], plan.tilable.op.inits)]
    for bounds in ranges[1:]:
        outer = nest[-1]
        nest.append(build.for_loop(Builder.before(outer.body.terminator), *bounds, outer.iter_args))
        for result in nest[-1].results:
            outer.set_yielded(result.index, result)
    return [*nest]


def _span(loop: Loop, start: Expr) -> Range:
    is_even = divide_exactly(loop.extent, loop.step) is not None
    return Range(start, loop.step if is_even else minimum(loop.extent - start, loop.step))


def _ask_whole_sizes(operands: Sequence[Value], needed: Sequence[Tile], above: TileBuilder) -> None:
    """The sizes that the slices take whole are the same in every iteration, so compute them before the loops."""
    for operand, tile in zip(operands, needed, strict=True):
        for dim, span in enumerate(tile if any(tile) else ()):
            if span is None:
                above.index(above.values.size(operand, dim))
