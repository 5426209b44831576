"""Takes a tensor that nobody reads after a loop out of that loop, so that each iteration has only its own tile.

    for %i iter_args(%o = %c) {                       for %i {
      %r = for %k iter_args(%q = %o) {                  %tile = for %k iter_args(%t = extract_slice %c[%i]) {
        %t = extract_slice %q[%i]               =>        yield matmul outs(%t)
        yield insert_slice (matmul outs(%t)) ...        }
      }                                               }

No other iteration writes to this one's tile, so at its start the tile still holds what the init has there.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, box_within
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.loop_writes import Insertion
from pyopt.dialects.scf.views import For
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import Empty, ExtractSlice, InsertSlice, TensorSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, YieldingLoop, split_indices
from pyopt.ir.types import TensorType
from pyopt.transforms.fuse_consumer.editor import Editor
from pyopt.transforms.fuse_consumer.tiled_loop import Output, TiledLoop


class _Accesses(NamedTuple):
    slices: dict[TensorSlice, Box]
    """Each read and write, with its box."""
    sizes: list[Operation]


def stop_writing(loop: TiledLoop, index: int, output: Output, editor: Editor) -> tuple[Value, Sequence[int]] | None:
    """Leave carried value `index` unused, and give the finished tile with the unit dimensions that it lacks.

    None, with nothing changed, if an iteration may read the tile of another.
    """
    accesses = _accesses_within_tile(output, editor.values)
    if accesses is None:
        return None
    writes, init = output.writes, loop.inits[index]
    iter_arg, last = writes.versions[0], writes.last
    for dim in accesses.sizes:
        dim.set_operand(0, init)
    if isinstance(last, Insertion) and len(writes.insertions) == 1 and all(len(r.uses) == 1 for r in last.results):
        for read in accesses.slices:
            if isinstance(read, ExtractSlice):
                _read_from(init, read, editor)
        if isinstance(loop, For):
            loop.set_yielded(index, iter_arg)
        tile = last.source, last.dropped_dims
        editor.erase(last)
        return tile
    assert isinstance(loop, For)
    _carry_tile_only(loop, init, output, accesses, editor)
    finished = loop.yielded[index]
    loop.set_yielded(index, iter_arg)
    return finished, ()


def _accesses_within_tile(output: Output, values: IndexValues) -> _Accesses | None:
    writes, tile = output
    versions = set(writes.versions)
    found = _Accesses({insertion: values.box(insertion) for insertion in writes.insertions}, [])
    written = list(found.slices.values())
    if any(insertion.source in versions for insertion in writes.insertions):
        return None
    for version in writes.versions:
        for user, count in version.uses.items():
            if isinstance(user, ExtractSlice):
                box = found.slices[user] = values.box(user)
                for dim, (read, own) in enumerate(zip(box, tile, strict=True)):
                    if own is not None and not any(read.same_as(span) for span in [own, *[b[dim] for b in written]]):
                        return None
            elif asked_size(user):
                found.sizes.append(user)
            elif count > 1 or not (user in writes.insertions or _passes_on(user, version, versions)):
                return None
    return found if all(box_within(box, tile) is not None for box in found.slices.values()) else None


def _passes_on(user: Operation, version: Value, versions: set[Value]) -> bool:
    """Whether `user` is a loop or a yield that makes another version of the tensor out of this one."""
    if isinstance(user, CarryingLoop):
        return user.iter_args[user.inits.index(version)] in versions
    loop = user.parent_op
    if not isinstance(loop, YieldingLoop) or user is not loop.body.terminator:
        return False
    return loop.iter_args[user.operands.index(version)] in versions


def _read_from(init: Value, read: ExtractSlice, editor: Editor) -> None:
    if isinstance(init.op, Empty):
        element = init.type_as(TensorType).element
        editor.replace(read, build.empty(editor.before(read).builder, read.kept_sizes, element))
    else:
        read.set_operand(0, init)


def _carry_tile_only(loop: For, init: Value, output: Output, accesses: _Accesses, editor: Editor) -> None:
    """Give every version of the tensor the shape of the tile, and count each slice from the tile's corner."""
    values, tile, (iter_arg, *versions) = editor.values, output.tile, output.writes.versions
    shape, type_ = values.shape(init), init.type_as(TensorType)
    users = [owner for user in iter_arg.uses if (owner := user.ancestor_in(loop.body))]
    start = editor.before(min(users, key=lambda op: op.position))
    first = start.empty(tile, shape, type_.element) if isinstance(init.op, Empty) else start.slice(init, tile)
    iter_arg.replace_uses_with(first)
    for version in versions:
        values.forget(version)
        version.type = first.type
    extents = [extent if span is None else span.size for span, extent in zip(tile, shape, strict=True)]
    for op, box in accesses.slices.items():
        moved = box_within(box, tile)
        assert moved is not None
        is_whole = all(span.is_whole(extent) for span, extent in zip(moved, extents, strict=True))
        if is_whole and op.part.type is first.type and isinstance(op, ExtractSlice | InsertSlice):
            editor.replace(op, op.source)
        elif moved != box:
            _move_slice(op, moved, editor)


def _move_slice(op: TensorSlice, box: Box, editor: Editor) -> None:
    """Its sizes stay as they are."""
    indices = editor.before(op if op.results else op.parent_op or op)  # A forall's terminator holds only insertions.
    editor.release(op.operands)
    for name, exprs in (("offsets", [span.offset for span in box]), ("strides", [span.stride for span in box])):
        static, dynamic = split_indices([indices.index(expr) for expr in exprs])
        op.set_property(f"static_{name}", static)
        op.set_operand_group(name, dynamic)
