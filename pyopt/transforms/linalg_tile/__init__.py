"""--linalg-tile: tiles each Linalg op that its options pick, by the primitive in `scheduling.tile`."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, counted
from pyopt.transforms.linalg_tile.options import Options as Options
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile import apply_tiling
from pyopt.transforms.scheduling.tile_plan import plan_tiling


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context, changed = Context(remarks), False
    for op in [op for op in root.walk() if options.selects(op)]:
        plan = plan_tiling(context.values, op, options.sizes, loop=options.loop, interchange=options.interchange)
        if isinstance(plan, Refusal):
            remarks.missed("tiled", op, plan)
            if not remarks.enabled and (op.results or options.ops):
                _warn(op, plan, remarks)
        elif not plan.cuts:
            loops = counted(len(plan.tilable.extents()), "loop")
            remarks.missed("tiled", op, Refusal("no-tiled-loop", f"'sizes' cuts none of its {loops}"))
        else:
            apply_tiling(context, plan)
            remarks.applied("tiled", op, plan.describe)
            changed = True
    return changed


def _warn(op: Operation, refusal: Refusal, remarks: Remarks) -> None:
    """The user asked for these loops, and should hear that there are none even without `--explain`."""
    spoken = Remarks(enabled=True)
    spoken.missed("tiled", op, refusal)
    remark = spoken.collected[0]
    remarks.warnings.append(Diagnostic("warning", remark.location, remark.message, remark.notes))
