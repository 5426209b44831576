"""--tile-and-fuse: groups the structured ops of a block, and tiles each group by a model of the target.

There are two kinds of group. A kernel (`kernels`) is a reduction with the elementwise op after it, tiled down to the
size of the registers. A row group (`row_groups`) is a chain such as a softmax or a whole attention, computed for a
block of rows at a time so that its intermediate tensors stay in the cache; its ops then form kernels in turn.

A block is read from its last op up. The last op of a group is tiled, and the others are fused into its loops.
"""

from __future__ import annotations

from pyopt.dialects.tensor.views import Empty
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import fill_value, is_elementwise, linalg_ops, on_tensors
from pyopt.transforms.target import TargetOptions
from pyopt.transforms.tile_and_fuse.kernels import schedule_kernel
from pyopt.transforms.tile_and_fuse.row_groups import Level, find_row_group, schedule_row_group
from pyopt.transforms.tile_and_fuse.scheduler import Scheduler
from pyopt.transforms.unused import erase_unused
from pyopt.transforms.vectorize.nest import read_nest


def run(root: Operation, options: TargetOptions, remarks: Remarks) -> bool:
    scheduler = Scheduler(Context(remarks), options.processor(), options.reassociate)
    for block in {op.parent: None for op in linalg_ops(root.walk())}:
        if block is not None and defines_before_use(block):
            _unshare_inits(scheduler, block)
            _schedule_block(scheduler, block, Level.TOP)
    if scheduler.has_changed:
        erase_unused(root)
    return scheduler.has_changed


def _unshare_inits(scheduler: Scheduler, block: Block) -> None:
    """An export starts many ops from one fill or one tensor.empty. Each group needs its own to compute in place."""
    rewriter = scheduler.context.rewriter
    for op in filter(on_tensors, block):
        for at in range(op.input_count, len(op.operands)):
            user: Operation = op
            init = op.operands[at]
            if len(init.uses) > 1 and is_elementwise(init.op) and len(init.op.results) == 1 and fill_value(init):
                user = rewriter.before(op).insert(init.op.clone())
                scheduler.has_changed = rewriter.set_operand(op, at, user.result)
                init, at = user.operands[-1], len(user.operands) - 1
            if len(init.uses) > 1 and isinstance(init.op, Empty):
                fresh = rewriter.before(user).insert(init.op.clone())
                scheduler.has_changed = rewriter.set_operand(user, at, fresh.result)


def _schedule_block(scheduler: Scheduler, block: Block, level: Level) -> None:
    context = scheduler.context
    pending = linalg_ops(block)
    while pending:
        op = pending.pop()
        if op.parent is not block or (op.results and op.is_unused):
            continue
        nest = read_nest(context, op) if op.results else _ON_BUFFERS
        if isinstance(nest, Refusal):
            context.remarks.missed("scheduled", op, nest)
        elif group := find_row_group(scheduler, nest, level):
            body, made = schedule_row_group(scheduler, group, level)
            if group.has_contractions:
                _schedule_block(scheduler, body, Level.IN_GROUP)
            pending += made
        else:
            pending += schedule_kernel(scheduler, nest, is_outermost=level is Level.TOP)


_ON_BUFFERS = Refusal("on-buffers", "it works on buffers, and only ops on tensors are grouped")
