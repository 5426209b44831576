"""Decides whether an op can be tiled as asked. Nothing here changes the IR. docs/tiling.md lists the refusals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.analysis.boxes import Range
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.cf import ops as cf
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.ir.effects import EffectKind
from pyopt.ir.interfaces import Structured
from pyopt.transforms.linalg_tile.options import Options
from pyopt.transforms.linalg_tile.reductions import commutes, keeps_order
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.tilable import Tilable

NOTHING_TO_TILE: Final = "no-tiled-loop"
"""The one refusal that is just what the user asked for."""


class Loop(NamedTuple):
    dim: int
    """Which of the op's loops it steps along."""
    extent: Expr
    step: int


class Plan(NamedTuple):
    tilable: Tilable
    loops: list[Loop]
    """Outermost first."""
    is_parallel: bool
    reorders_reduction: bool

    def describe(self) -> str:
        steps = ", ".join([f"d{loop.dim} by {loop.step}" for loop in self.loops])
        order = "; its reduction now combines the elements in another order" if self.reorders_reduction else ""
        return f"'{self.tilable.op.name}' with {'scf.forall' if self.is_parallel else 'scf.for'}: {steps}{order}"


def plan_tiling(op: Operation, options: Options, values: IndexValues) -> Plan | Refusal:
    tilable = as_tilable(op, values)
    if tilable is None:
        if op.results:
            return Refusal("not-tilable", f"pyopt does not know the tiles of '{op.name}'")
        return Refusal(
            "on-buffers", "it works on buffers, and only ops on tensors are tiled", remedy="tile before bufferizing"
        )
    if refusal := tilable.unsliceable():
        return refusal
    extents = _extents(tilable)
    loops = [Loop(dim, extents[dim], size) for dim, size in options.tile_sizes(len(extents)).items()]
    if not loops:
        return Refusal(NOTHING_TO_TILE, f"'sizes' cuts none of its {counted(len(extents), 'loop')}")
    is_parallel = options.loop == "forall"
    if refusal := _effects(op) or (_races(tilable, loops) if is_parallel else None):
        return refusal
    # Whether a tile of the loops gives slices depends only on which loops are cut, so the first tile can answer.
    cut = {loop.dim: loop.step for loop in loops}
    sliced = tilable.operand_tiles(tuple([Range(0, 1) if dim in cut else None for dim in range(len(extents))]))
    if isinstance(sliced, Refusal):
        return sliced
    reorders = not keeps_order(tilable.accumulating_loops(), extents, cut)
    if reorders and not commutes(op):
        return Refusal(
            "reduction-order",
            "the tiles would combine its elements in another order, and its body is no plain sum, product, minimum, "
            "maximum or bitwise reduction",
            remedy="tile only the outermost reduced dimension",
        )
    return Plan(tilable, loops, is_parallel, reorders)


def _extents(tilable: Tilable) -> Sequence[Expr]:
    """Loops run to the sizes of the inits. An input's size is equal, but would not show that the tiles cover them."""
    op, extents = tilable.op, list(tilable.extents())
    if isinstance(op, Structured):
        for init, indexing in reversed(list(zip(op.inits, op.indexing_maps[tilable.first_init :], strict=True))):
            for subscript, size in zip(indexing.results, tilable.values.shape(init), strict=True):
                if isinstance(subscript, Dim):
                    extents[subscript.position] = size
    return extents


def _effects(op: Operation) -> Refusal | None:
    """Reads see the same memory in any order, and the same assertions are made."""
    for nested in op.walk():
        effects = nested.definition.effects(nested)
        if nested.definition is not cf.ASSERT and any(effect.kind is not EffectKind.READ for effect in effects):
            reason = f"its body has '{nested.name}', whose effects would happen in another order"
            return Refusal("body-has-effects", reason, nested, "this op has effects", "move that op out of the body")
    return None


def _races(tilable: Tilable, loops: list[Loop]) -> Refusal | None:
    op, accumulating = tilable.op, tilable.accumulating_loops()
    for loop in loops:
        if loop.dim in accumulating or (isinstance(op, Structured) and op.reduces[loop.dim]):
            reason = f"its loop d{loop.dim} is a reduction, and the iterations of scf.forall would race on one result"
            return Refusal("parallel-reduction", reason, remedy=f"give d{loop.dim} the size 0, or use loop=for")
    return None
