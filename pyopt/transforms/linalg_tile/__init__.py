"""--linalg-tile: tiles each op that its options pick, by the primitives in `scheduling`."""

from __future__ import annotations

from typing import Final

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, counted
from pyopt.transforms.linalg_tile.options import Options as Options
from pyopt.transforms.remarks import Refusal, Remarks, Text
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile import apply_tiling
from pyopt.transforms.scheduling.tile_plan import plan_tiling
from pyopt.transforms.scheduling.tile_reduction import NO_REDUCTION_CUT, apply_split, plan_split

_NO_TILED_LOOP: Final = "no-tiled-loop"
"""The one refusal that is just what the user asked for."""


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context, changed = Context(remarks, noalias_args=options.noalias_args), False
    selected = [op for op in root.walk() if options.selects(op)]
    if not selected:
        remarks.missed("tiled", root, Refusal("no-op-selected", options.describe_absence))
    for op in selected:
        outcome = _tile(context, op, options)
        if not isinstance(outcome, Refusal):
            remarks.applied("tiled", op, outcome)
            changed = True
        elif remarks.enabled:
            remarks.missed("tiled", op, outcome)
        elif outcome.code != _NO_TILED_LOOP and (op.results or options.ops or options.where):
            _warn(op, outcome, remarks)
    return changed


def _tile(context: Context, op: Operation, options: Options) -> Text | Refusal:
    """Gives the words for what was done."""
    if options.split_reduction:
        split = plan_split(context, op, options.sizes, loop=options.loop, interchange=options.interchange)
        if not isinstance(split, Refusal):
            words = split.describe()
            apply_split(context, split)
            return words
        if split.code != NO_REDUCTION_CUT:
            return split
    plan = plan_tiling(context, op, options.sizes, loop=options.loop, interchange=options.interchange)
    if isinstance(plan, Refusal):
        return plan
    if not plan.cuts:
        return Refusal(_NO_TILED_LOOP, f"'sizes' cuts none of its {counted(len(plan.tilable.extents()), 'loop')}")
    apply_tiling(context, plan)
    return plan.describe


def _warn(op: Operation, refusal: Refusal, remarks: Remarks) -> None:
    """The user asked for these loops, and should hear that there are none even without `--explain`."""
    spoken = Remarks(enabled=True)
    spoken.missed("tiled", op, refusal)
    remark = spoken.collected[0]
    remarks.warnings.append(Diagnostic("warning", remark.location, remark.message, remark.notes))
