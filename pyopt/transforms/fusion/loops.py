"""The loops that ops are fused into."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from pyopt.analysis.boxes import Tile
from pyopt.analysis.index_expr import Counter, atoms_in
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.loop_writes import Insertion, accessed_box
from pyopt.analysis.progress import Progress
from pyopt.analysis.size_ties import SizeTies
from pyopt.dialects.rewriting import Listener
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor import build
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import TensorType
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.emit import TileBuilder

TiledLoop: TypeAlias = For | Forall


class Fused(NamedTuple):
    ops: list[Operation]
    """The ops that now compute tiles inside the loop."""
    loop: Operation
    """The loop afterwards. It is changed in place, so this is the one that was given."""


def as_tiled_loop(op: Operation | None) -> TiledLoop | None:
    """The op, if it is a loop that could be making a tensor tile by tile."""
    return op if isinstance(op, TiledLoop) and any(isinstance(r.type, TensorType) for r in op.results) else None


def tiling_loops(nest: Operation, values: IndexValues) -> set[Operation | None]:
    """The loops in `nest`, itself included, whose induction variables move an inserted slice."""
    spans = [span for op in nest.walk() if isinstance(op, Insertion) for span in accessed_box(op, values) or ()]
    blocks = {atom.value.block for span in spans for atom in atoms_in(span.offset) if isinstance(atom, Counter)}
    return {block.parent_op for block in blocks if block is not None and nest.encloses(block.parent_op or nest)}


def write_tile(loop: TiledLoop, part: Value, iter_arg: Value, tile: Tile, body: TileBuilder) -> None:
    """Make each iteration put `part` into a carried tensor that it has not written so far."""
    if isinstance(loop, Forall):
        body.insert_in_parallel(part, iter_arg, tile, Builder(loop.in_parallel, None, part.location))
    elif any(tile):
        loop.set_yielded(iter_arg.index - 1, body.insert(part, iter_arg, tile))
    else:
        loop.set_yielded(iter_arg.index - 1, build.cast(body.builder, part, iter_arg.type))


def size_ties_around(op: Operation, context: Context) -> SizeTies:
    """The sizes that must be equal in the block of `op`."""
    assert op.parent is not None
    return context.analysis(_SizeTiesByBlock).of(op.parent, context.values)


class _SizeTiesByBlock(Listener):
    """An edit that keeps the program's meaning keeps its ties true, so each block is read only once."""

    def __init__(self) -> None:
        self._progress = Progress()
        self._ties: dict[Block, SizeTies] = {}

    def of(self, block: Block, values: IndexValues) -> SizeTies:
        if block not in self._ties:
            owner = block.parent_op
            outer = None if owner is None or owner.has(Trait.ISOLATED) else owner.parent
            around = None if outer is None else self.of(outer, values)
            self._ties[block] = SizeTies(block, values, self._progress, around)
        return self._ties[block]
