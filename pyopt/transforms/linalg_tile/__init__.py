"""--linalg-tile: puts loops around a Linalg op, and makes the op compute one tile in each iteration.

                                         %r = for %i = 0 to 10 step 4 iter_args(%o = %c) {
                                           %n = min(4, 10 - %i)
    %r = matmul ins(%a, %b) outs(%c)  =>   %t = matmul ins(extract_slice %a[%i][%n], %b) outs(extract_slice %o[%i][%n])
                                           yield insert_slice %t into %o[%i][%n]
                                         }

`planning` decides, reading only, and `rewriting` makes the loops. What a tile of the op is comes from `tiling`.
"""

from __future__ import annotations

from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.transforms.linalg_tile.options import Options as Options
from pyopt.transforms.linalg_tile.planning import NOTHING_TO_TILE, plan_tiling
from pyopt.transforms.linalg_tile.rewriting import apply_plan
from pyopt.transforms.remarks import Refusal, Remarks


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    values, changed = IndexValues(), False
    for op in [op for op in root.walk() if options.selects(op)]:
        plan = plan_tiling(op, options, values)
        if isinstance(plan, Refusal):
            remarks.missed("tiled", op, plan)
            if not remarks.enabled and plan.code != NOTHING_TO_TILE and (op.results or options.ops):
                _warn(op, plan, remarks)
        else:
            apply_plan(plan)
            remarks.applied("tiled", op, plan.describe)
            changed = True
    return changed


def _warn(op: Operation, refusal: Refusal, remarks: Remarks) -> None:
    """The user asked for these loops, and should hear that there are none even without `--explain`."""
    spoken = Remarks(enabled=True)
    spoken.missed("tiled", op, refusal)
    remark = spoken.collected[0]
    remarks.warnings.append(Diagnostic("warning", remark.location, remark.message, remark.notes))
