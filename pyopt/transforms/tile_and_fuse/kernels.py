"""Tiles a reduction, its init and the elementwise op after it down to the size of the vector registers.

    forall n by 64                       a block of columns
      %panel = transpose of the weights  [K, 64]; it stays in the cache while all rows use it
      for m by 6, for n by 16            one register tile
        fill, matmul over all of K, and the elementwise op

The reduction loops are never cut, so each element's terms keep their order.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Final, NamedTuple

from pyopt.dialects.linalg.views import Generic, LinalgOp
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_effect_free
from pyopt.transforms.normalize.constants import why_not_relaid
from pyopt.transforms.normalize.generalize import generalize
from pyopt.transforms.normalize.reshaping import can_merge, merge_loops
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.structured import is_elementwise, only_moves
from pyopt.transforms.tile_and_fuse import packing
from pyopt.transforms.tile_and_fuse.scheduler import Scheduler, bytes_of, loops_across
from pyopt.transforms.vectorize.body import runs_lane_by_lane
from pyopt.transforms.vectorize.nest import Access, Nest, read_nest
from pyopt.transforms.vectorize.register_tile import RegisterTile, choose_register_tile, is_contraction, likely_extent

_WIDEST_PANEL: Final = 4
"""In register tiles."""
_FEWEST_PANELS: Final = 4
"""So that threads have several to share."""


class Kernel(NamedTuple):
    root: Nest
    """The reduction."""
    last: Nest
    """The elementwise op that reads it, or else the reduction again."""
    loops: dict[int, int]
    """For each parallel loop of the root, that of the last op."""


def find_kernel(scheduler: Scheduler, last: Nest) -> Kernel | None:
    if last.accumulating:
        return Kernel(last, last, {loop: loop for loop in last.parallel})
    if not is_elementwise(last.op) or not last.may_mask or any(map(runs_lane_by_lane, last.op.body)):
        return None
    found = []
    for read in last.reads:
        value = last.op.operands[read.position]
        root = scheduler.nest_of(value, last.op) if read.indexing.is_permutation else None
        if root and root.accumulating and sum(sum(result.uses.values()) for result in root.op.results) == 1:
            loops = {theirs: ours for ours, theirs in loops_across(last, read, root, value.index).items()}
            if len(loops) == len(last.parallel) and is_effect_free(root.op):
                found.append(Kernel(root, last, loops))
    return max(found, key=lambda kernel: kernel.root.op.position, default=None)


def schedule_kernel(scheduler: Scheduler, last: Nest, is_outermost: bool) -> list[Operation]:
    """Gives the ops that it has made and left outside its loops."""
    kernel = find_kernel(scheduler, last)
    if kernel is None:
        if is_outermost:
            _schedule_elementwise(scheduler, last)
        return []
    context = scheduler.context
    root = generalize(context, kernel.root.op)
    assert isinstance(root, Generic)
    scheduler.has_changed |= root is not kernel.root.op
    last_op = root if kernel.last is kernel.root else last.op
    kernel = _merge_loops(scheduler, last_op)
    conversions = packing.convert_operands(context, root, kernel.root) if is_contraction(kernel.root) else []
    scheduler.has_changed |= bool(conversions)
    _tile_kernel(scheduler, _read_again(scheduler, last_op) if conversions else kernel, conversions, is_outermost)
    return [*conversions]


def _read_again(scheduler: Scheduler, last: Operation) -> Kernel:
    nest = read_nest(scheduler.context, last)
    assert isinstance(nest, Nest)
    return find_kernel(scheduler, nest) or Kernel(nest, nest, {loop: loop for loop in nest.parallel})


def _merge_loops(scheduler: Scheduler, last: Operation) -> Kernel:
    """One long loop leaves fewer partial tiles than two short ones."""
    while True:
        kernel = root, tail, loops = _read_again(scheduler, last)
        neighbours = [*pairwise(root.parallel), *pairwise(root.accumulating)]
        for outer, inner in neighbours:
            merges = {root.op: (outer, inner)}
            if outer in loops:
                merges[tail.op] = (loops[outer], loops[inner])
            if all(isinstance(op, Generic) and can_merge(op, *pair) for op, pair in merges.items()):
                for op, pair in merges.items():
                    assert isinstance(op, Generic)
                    merge_loops(scheduler.context, op, *pair)
                scheduler.has_changed = True
                break
        else:
            return kernel


def _tile_kernel(scheduler: Scheduler, kernel: Kernel, conversions: list[Generic], is_outermost: bool) -> None:
    context, (root, last, loops) = scheduler.context, kernel
    constants = [read for read in root.reads if why_not_relaid(root.op.operands[read.position]) is None]
    registers = choose_register_tile(root, scheduler.target, scheduler.reassociate, True, constants)
    outer, inner = _split_loops(scheduler, root, registers)
    packed, lanes, op = registers.packed, registers.lanes, root.op
    context.remarks.applied("scheduled", op, lambda: _describe(kernel, registers, outer, packed in constants))

    group: list[LinalgOp] = [] if last is root else [op]
    group += _producers_of_inits(scheduler, root)
    panel: list[LinalgOp] = []
    is_prepacked = False
    if packed and lanes is not None and isinstance(op, Generic):
        extent, converted = root.extents[lanes], op.operands[packed.position].op
        panel = [conversion for conversion in conversions if conversion is converted]
        is_cut = root.most(lanes) > outer[lanes]
        is_prepacked = packed in constants and is_cut and isinstance(extent, int) and extent % outer[lanes] == 0
        is_in_rows = packed.step_in_memory(lanes) == 1
        if not is_prepacked and not (is_in_rows and (panel or not is_cut)):
            scheduler.has_changed = True
            copy = packing.copy_for_lanes(context, op, root, packed, lanes)
            panel = [] if packed in constants else [copy, *panel]

    sizes = {loops[loop]: size for loop, size in outer.items()}
    outer_loops, placed = scheduler.tile_group(last, [*group, *panel], sizes, "forall" if is_outermost else "for")
    group = placed[: len(group)]
    op = op if last is root else group[0]
    if is_prepacked and packed and lanes is not None and outer_loops and outer_loops[0].encloses(op):
        assert isinstance(op, Generic)
        packing.read_from_panels(context, op, root, packed, lanes, outer_loops[0])
    tile_of_last = read_nest(context, last.op)
    assert isinstance(tile_of_last, Nest)
    group = [member for member in group if member.parent is last.op.parent]
    inner_loops, _ = scheduler.tile_group(
        tile_of_last, group, {loops[loop]: size for loop, size in inner.items()}, "for"
    )
    scheduler.peel_nest([*outer_loops, *inner_loops])


def _producers_of_inits(scheduler: Scheduler, root: Nest) -> list[LinalgOp]:
    """A fill, or a bias that is broadcast."""
    found = [init.op for init in root.op.inits if len(init.uses) == 1 and scheduler.nest_of(init, root.op)]
    return [op for op in dict.fromkeys(found) if is_elementwise(op) and len(op.results) == 1 and is_effect_free(op)]


def _split_loops(scheduler: Scheduler, root: Nest, registers: RegisterTile) -> tuple[dict[int, int], dict[int, int]]:
    """The steps of the outer loops and of the inner ones, each outermost first.

    The outer loops walk the packed operand, or else the largest, so that the inner ones use each part of it up.
    """
    sizes = {loop: registers.sizes.get(loop, 1) for loop in root.parallel if root.most(loop) > 1}
    largest = registers.packed or max(root.reads, key=lambda read: bytes_of(root, read), default=root.writes[0])
    own = [loop for loop in sizes if loop in largest.strides]
    others = [loop for loop in sizes if loop not in own]
    outer = {loop: 1 for loop in own if loop not in registers.sizes}
    lanes = registers.lanes
    if registers.packed and lanes is not None:
        outer[lanes] = _panel_width(scheduler, root, registers.packed, lanes, sizes[lanes])
        order = [*others, *own]
    else:
        order = [*own, *others]
        outer = outer or {loop: sizes[loop] for loop in order[:1]}
    return outer, {loop: sizes[loop] for loop in order if outer.get(loop) != sizes[loop]}


def _panel_width(scheduler: Scheduler, root: Nest, packed: Access, lanes: int, width: int) -> int:
    """A wider panel means fewer passes over the other operand, as long as the panel stays in the cache."""
    extent, target = root.extents[lanes], scheduler.target
    column = bytes_of(root, packed, without=root.parallel)
    batch = [loop for loop in root.parallel if loop in packed.strides and loop != lanes]
    streamed = sum(bytes_of(root, access, batch) for access in (*root.reads, *root.writes) if access is not packed)
    if not isinstance(extent, int) or streamed <= target.l2_bytes // 2:
        return width
    tiles = extent // width
    most = min(
        _WIDEST_PANEL,
        target.l2_bytes // 2 // (column * width),
        tiles // (1 if batch else _FEWEST_PANELS),
    )
    return width * next((count for count in range(most, 1, -1) if tiles % count == 0), 1)


def _describe(kernel: Kernel, registers: RegisterTile, outer: dict[int, int], is_constant: bool) -> str:
    root, steps = kernel.root, ", ".join([f"d{loop} by {size}" for loop, size in outer.items()])
    text = "as a kernel" if kernel.last is root else f"as a kernel with the elementwise op at {kernel.last.op.location}"
    text += (
        f": a register tile of {registers.describe()}, which needs the fewest cycles of those that fit the registers"
    )
    if registers.lanes in root.accumulating:
        text += "; its lanes each take a share of the reduction"
    if registers.packed:
        name = root.op.operands[registers.packed.position].name or f"operand {registers.packed.position}"
        text += f"; {name} is packed {'at compile time' if is_constant else 'one panel at a time'}"
    return f"{text}; the outer loops step {steps}" if steps else text


def _schedule_elementwise(scheduler: Scheduler, nest: Nest) -> None:
    """The vectorizer makes its inner loops. It only needs an outer one that threads can share."""
    context, target = scheduler.context, scheduler.target
    if only_moves(nest.op) and why_not_relaid(nest.op.operands[0]) is None:
        return
    while len(nest.parallel) > 1 and likely_extent(nest, nest.parallel[-1]) % (
        2 * target.lanes(nest.writes[0].element)
    ):
        if not isinstance(nest.op, Generic) or not can_merge(nest.op, *nest.parallel[-2:]):
            break
        merge_loops(context, nest.op, *nest.parallel[-2:])
        nest, scheduler.has_changed = _read_again(scheduler, nest.op).last, True
    size, loops = bytes_of(nest, nest.writes[0]), [loop for loop in nest.parallel if nest.most(loop) > 1]
    if size <= target.l1_bytes or not loops:
        reason = "it has no reduction to share a loop with, and is too small to be worth a loop of its own"
        context.remarks.missed("scheduled", nest.op, Refusal("too-small", reason))
        return
    step = choose_register_tile(nest, target, False).sizes.get(loops[0], 1)
    if len(loops) == 1:
        step *= max(likely_extent(nest, loops[0]) * target.l1_bytes // size // step, 1)
    context.remarks.applied(
        "scheduled", nest.op, f"alone, d{loops[0]} by {step}: it has no reduction to share a loop with"
    )
    scheduler.peel_nest(scheduler.tile_group(nest, [], {loops[0]: step}, "forall")[0])
