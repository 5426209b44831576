"""--canonicalize: apply the dialects' folders and patterns, and erase dead ops, until nothing changes.

    %c2 = arith.constant 2 : index                      %c6 = arith.constant 6 : index
    %c4 = arith.constant 4 : index                      %b = arith.addi %x, %c6 : index
    %a = arith.addi %c2, %x : index             =>
    %b = arith.addi %a, %c4 : index

The rules are in each dialect's `folds` module. This package owns the order in which they are tried, which follows
mlir-opt's, because the order of the constants in the output depends on it.
"""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from pyopt.dialects.rewriting import Listener
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.limits import room_to_recurse
from pyopt.transforms.canonicalize.rulebook import Rulebook
from pyopt.transforms.canonicalize.sweep import Sweep
from pyopt.transforms.remarks import Remarks

_REWRITES_PER_OP: Final = 200
"""Far more than any program needs. It ends the pass even if some rules should undo each other."""
_MOST_SWEEPS: Final = 10
_MOST_VISITS: Final = 20_000
"""By default, a large program gets as many sweeps as in mlir-opt, and a small one as many as come to these visits."""


class Options(NamedTuple):
    top_down: bool = True
    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal"
    max_iterations: int = -1
    max_num_rewrites: int = -1
    test_convergence: bool = False
    disable_patterns: tuple[str, ...] = ()
    enable_patterns: tuple[str, ...] = ()


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    return canonicalize(root, options, Listener())


def canonicalize(root: Operation, options: Options, follower: Listener) -> bool:
    """`follower` hears of each op and value that is replaced or erased."""
    dialects = {dialect for op in root.walk() if (dialect := op.definition.dialect)}
    rulebook = Rulebook(dialects, options.enable_patterns, options.disable_patterns)
    size = sum(1 + len(op.operands) for op in root.walk())
    budget = _REWRITES_PER_OP * size
    most_sweeps = options.max_iterations if options.max_iterations >= 0 else max(_MOST_SWEEPS, _MOST_VISITS // size)
    changed = False
    with room_to_recurse():
        for _ in range(most_sweeps):
            if budget <= 0:
                break
            sweep = Sweep(root, rulebook, follower)
            sweep.start(options.top_down)
            sweep.rewrite(budget, options.max_num_rewrites)
            if options.region_simplify != "disabled":
                sweep.simplify_regions()
            changed = changed or sweep.moved_constants or sweep.rewrites > 0
            if not sweep.rewrites:
                return changed
            budget -= sweep.rewrites
    if options.test_convergence:
        raise DiagnosticError(root.location, "canonicalize stopped at its limit while ops were still changing")
    return changed
