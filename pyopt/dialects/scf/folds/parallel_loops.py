"""scf.forall and scf.parallel: constant bounds, dimensions of zero or one iteration, and needless outputs."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith.build import as_value
from pyopt.dialects.rewriting import Rewriter, Rules
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.folds.trips import trip_count
from pyopt.dialects.scf.views import Forall, Parallel
from pyopt.dialects.shaped.folding import Box, shape_of
from pyopt.dialects.tensor import build as tensor_build
from pyopt.dialects.tensor.folds.casts import retype, sharper_source
from pyopt.dialects.tensor.views import ParallelInsertSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CountedLoop, Index, constant_integer, split_indices
from pyopt.ir.types import DYNAMIC

RULES = Rules()

Range = tuple[Index, Index, Index]


def _ranges(op: CountedLoop) -> list[Range]:
    return list(zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True))


def _set_ranges(op: Forall, ranges: Sequence[Sequence[Index]]) -> None:
    for at, name in enumerate(("LowerBound", "UpperBound", "Step")):
        static, dynamic = split_indices([range_[at] for range_ in ranges])
        op.set_property(f"static{name}", static)
        op.set_operand_group(f"dynamic{name}", dynamic)


def _is_write_to(user: Operation, output: Value) -> bool:
    return isinstance(user, ParallelInsertSlice) and user.dest is output


def _has_only_known_writes(op: Forall) -> bool:
    """An op of another dialect may write to an output too."""
    return all(isinstance(write, ParallelInsertSlice) for write in op.in_parallel)


def _read_from(output: Value, value: Value, rewriter: Rewriter) -> bool:
    """Give `value` to all users of a shared output but the inserts, where it is the destination."""
    changed = rewriter.replace_uses(output, value, lambda user: not _is_write_to(user, output))
    for write in output.users:
        if write.operands[0] is output:
            changed = rewriter.set_operand(write, 0, value)
    return changed


def _substitute_single_values(op: CountedLoop, trips: list[int | None], rewriter: Rewriter) -> bool:
    changed = False
    for variable, lower, count in zip(op.induction_variables, op.lower_bounds, trips, strict=True):
        if count == 1 and variable.uses:
            changed |= rewriter.replace_uses(variable, as_value(rewriter.before(op), lower))
    return changed


@RULES.pattern(scf.FORALL)
def output_through_cast(op: Forall, rewriter: Rewriter) -> bool:
    if not any(map(sharper_source, op.inits)) or not _has_only_known_writes(op):
        return False
    changed = False
    for position, (init, output) in enumerate(zip(op.inits, op.iter_args, strict=True)):
        if (source := sharper_source(init)) is None:
            continue
        writes = [user for user in output.uses if isinstance(user, ParallelInsertSlice) and user.dest is output]
        if any(Box.of(write).leaves(shape_of(source)) for write in writes):
            continue
        for value in (output, op.results[position]):
            retype(value, source.type, rewriter)
        for write in writes:
            rewriter.set_operand(write, 1, output)
        changed = rewriter.set_operand(op, len(op.operands) - len(op.results) + position, source)
    return changed


@RULES.pattern(scf.FORALL)
def constant_bounds(op: Forall, rewriter: Rewriter) -> bool:
    old = [list(range_) for range_ in _ranges(op)]
    new = [[index if (n := constant_integer(index)) in (None, DYNAMIC) else n for index in row] for row in old]
    if new == old:
        return False
    released = list(op.operands)
    _set_ranges(op, new)
    rewriter.release(released)
    return rewriter.changed(op)


@RULES.pattern(scf.FORALL)
def needless_outputs(op: Forall, rewriter: Rewriter) -> bool:
    """Those whose result is unused, or that no iteration writes."""
    dropped = []
    for position, (output, result) in enumerate(zip(op.iter_args, op.results, strict=True)):
        if not result.uses or not any(_is_write_to(user, output) for user in output.uses):
            dropped.append(position)
    if not dropped or not _has_only_known_writes(op):
        return False
    inits, outputs = op.inits, op.iter_args
    for position in dropped:
        _read_from(outputs[position], inits[position], rewriter)
        rewriter.replace_uses(op.results[position], inits[position])
        for write in outputs[position].users:
            rewriter.erase(write)
    op.remove_carried(dropped)
    rewriter.release(inits)
    return rewriter.changed(op)


@RULES.pattern(scf.FORALL)
def trivial_forall_dimensions(op: Forall, rewriter: Rewriter) -> bool:
    ranges = _ranges(op)
    trips = [trip_count(*range_) for range_ in ranges]
    # With a mapping, each dimension stands for a part of the hardware, so it stays.
    if op.mapping is not None and op.mapping.items:
        return _substitute_single_values(op, trips, rewriter)
    if 0 in trips:
        return rewriter.replace(op, op.inits)
    kept = [range_ for range_, count in zip(ranges, trips, strict=True) if count != 1]
    if not kept:
        return _has_only_known_writes(op) and _inline_forall(op, trips, rewriter)
    if len(kept) == len(ranges):
        return False
    _substitute_single_values(op, trips, rewriter)
    op.body.erase_arguments([at for at, count in enumerate(trips) if count == 1])
    _set_ranges(op, kept)
    return rewriter.changed(op)


def _inline_forall(op: Forall, trips: list[int | None], rewriter: Rewriter) -> bool:
    _substitute_single_values(op, trips, rewriter)
    results = dict(zip(op.iter_args, op.inits, strict=True))
    for output, init in results.items():
        _read_from(output, init, rewriter)
    terminator = op.body.terminator
    builder = rewriter.before(terminator)
    for write in op.in_parallel:
        assert isinstance(write, ParallelInsertSlice)
        box = write.offsets, write.sizes, write.strides
        results[write.dest] = tensor_build.insert_slice(builder, write.source, results[write.dest], *box)
    rewriter.erase(terminator)
    assert op.parent is not None
    rewriter.move_ops(op.body, op.parent, op)
    return rewriter.replace(op, list(results.values()))


def _set_parallel_ranges(op: Parallel, ranges: Sequence[Range]) -> None:
    for at, name in enumerate(("lowerBound", "upperBound", "step")):
        op.set_operand_group(name, [index for range_ in ranges if isinstance(index := range_[at], Value)])


@RULES.pattern(scf.PARALLEL)
def trivial_parallel_dimensions(op: Parallel, rewriter: Rewriter) -> bool:
    ranges = _ranges(op)
    trips = [trip_count(*range_) for range_ in ranges]
    if 0 in trips:
        return rewriter.replace(op, op.inits)
    if 1 not in trips:
        return False
    _substitute_single_values(op, trips, rewriter)
    if kept := [range_ for range_, count in zip(ranges, trips, strict=True) if count != 1]:
        op.body.erase_arguments([at for at, count in enumerate(trips) if count == 1])
        _set_parallel_ranges(op, kept)
        return rewriter.changed(op)
    reduce = op.body.terminator
    reductions = zip(reduce.regions, op.inits, reduce.operands, strict=True)
    results = [rewriter.inline(region.entry, reduce, [init, value])[0] for region, init, value in reductions]
    rewriter.inline(op.body, op, op.lower_bounds)
    return rewriter.replace(op, results)


@RULES.pattern(scf.PARALLEL)
def merge_nested_parallel_loops(op: Parallel, rewriter: Rewriter) -> bool:
    body, inner = op.body, op.body.first
    if not isinstance(inner, Parallel) or inner.next is not body.last or op.results or inner.results:
        return False
    if any(operand.argument_of is body for operand in inner.operands):
        return False
    _set_parallel_ranges(op, _ranges(op) + _ranges(inner))
    variables = [body.add_argument(variable.type, variable.location) for variable in inner.induction_variables]
    rewriter.inline(inner.body, inner, variables)
    rewriter.erase(inner)
    return rewriter.changed(op)
