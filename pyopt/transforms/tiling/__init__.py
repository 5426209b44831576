"""The tile of an op: which parts of its operands a part of its work needs, and how to write that part as IR.

The passes that tile or fuse share this. It makes no loops, and does not decide where a tile may go.

    tilable = as_tilable(op, values)
    loops = tilable.loops_for(operand, tile)    # from a tile of an input, or of an init for a tile of its result
    needed = tilable.operand_tiles(loops)
    slices = [tiles.slice(value, tile) for value, tile in zip(op.operands, needed)]    # `tiles` is a TileBuilder
    parts = tilable.become_tile(loops, slices, tiles)
"""

from __future__ import annotations

from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Operation
from pyopt.transforms.tiling.tilable import Tilable


def as_tilable(op: Operation, values: IndexValues) -> Tilable | None:
    """None for an op whose definition has no tiling, and for one that works on buffers."""
    tiling = op.definition.tiling
    return tiling(op, values) if tiling is not None and op.results else None
