"""--affine-scalrep: removes needless loads, then needless stores, and then the local buffers that nothing reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pyopt.analysis.progress import Progress
from pyopt.analysis.subsets import SubsetOp
from pyopt.dialects.func.views import Function
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.views import Allocation
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.types import INDEX
from pyopt.transforms.affine_symbols import repair_applies
from pyopt.transforms.dead_ops import is_masked
from pyopt.transforms.overlap import name_of
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scalar_replacement.redundancy import Redundancy
from pyopt.transforms.scheduling.context import Context


class Options(NamedTuple):
    noalias_args: bool = False


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context, changed = Context(remarks, noalias_args=options.noalias_args), False
    for function in [op for op in root.walk() if isinstance(op, Function)]:
        if any(op.definition.subset is not None and is_buffer(SubsetOp(op).whole) for op in function.walk()):
            changed |= forward_loads(context, function)
            changed |= _remove_dead_stores(context, function)
            for allocation in [op for op in function.walk() if isinstance(op, Allocation)]:
                changed |= remove_if_unread(context, allocation)
    return changed


def forward_loads(context: Context, root: Operation, is_wanted: Callable[[Value], bool] = lambda buffer: True) -> bool:
    """Replace the loads in `root` whose value is at hand. `is_wanted` picks the buffers."""
    with room_to_recurse():
        found = Redundancy(root, context.aliasing, context.analysis(Progress), is_wanted).loads()
    loads = dict(_reported(context, found, "{}: its value is that of the {} at line {}"))
    has_indices = any(load.result.type is INDEX for load in loads)
    for load, source in loads.items():
        context.rewriter.replace(load, SubsetOp(source).part)
    if has_indices:
        repair_applies([root], context.rewriter)
    context.finish_edit()
    return bool(loads)


def _remove_dead_stores(context: Context, root: Operation) -> bool:
    with room_to_recurse():
        found = Redundancy(root, context.aliasing, context.analysis(Progress), lambda buffer: True).stores()
    stores = dict(_reported(context, found, "{}: the {} at line {} overwrites it before anything reads it"))
    for store in stores:
        context.rewriter.erase(store)
    context.finish_edit()
    return bool(stores)


def _reported(
    context: Context, found: dict[Operation, Operation | Refusal], wording: str
) -> Iterator[tuple[Operation, Operation]]:
    """Makes a remark for each decision, and gives the ops that are to go, each with the op that makes it needless."""
    for op, outcome in found.items():
        if isinstance(outcome, Refusal):
            context.remarks.missed("removed", op, outcome)
        else:
            context.remarks.applied("removed", op, wording.format(op.name, outcome.name, outcome.location.line))
            yield op, outcome


def remove_if_unread(context: Context, allocation: Allocation) -> bool:
    """Erase a buffer that is only stored to and freed, with those ops."""
    buffer = allocation.result
    stores = [user for user in buffer.uses if user.definition is not memref.DEALLOC]
    if not stores or not all(_only_stores_to(buffer, user) for user in stores):
        return False
    context.remarks.applied("removed", allocation, f"{name_of(buffer)} and the stores to it, as nothing reads it")
    for op in [*buffer.uses, allocation]:
        context.rewriter.erase(op)
    context.finish_edit()
    return True


def _only_stores_to(buffer: Value, op: Operation) -> bool:
    return op.definition.subset is not None and not op.results and SubsetOp(op).whole is buffer and not is_masked(op)
