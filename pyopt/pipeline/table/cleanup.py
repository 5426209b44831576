"""The passes that tidy up."""

from pyopt.pipeline.passes import Pass

PASSES = (
    Pass(
        "canonicalize",
        "Fold constants, simplify ops and erase dead ones, by a subset of mlir-opt's rewrites.",
        "pyopt.transforms.canonicalize",
        {
            "top-down": "Visit ops from the first to the last.",
            "region-simplify": "Erase unreachable blocks and dead block arguments. aggressive does as normal.",
            "max-iterations": "Sweep over the ops at most this many times; -1 is until nothing changes.",
            "max-num-rewrites": "Apply at most this many patterns in a sweep; -1 is any number.",
            "test-convergence": "Fail if the last sweep still changed something.",
            "disable-patterns": "Leave out the patterns of these names.",
            "enable-patterns": "Use only the patterns of these names.",
        },
    ),
    Pass("cse", "Reuse the results of equal ops, and erase unused ops.", "pyopt.transforms.cse"),
    Pass("symbol-dce", "Erase private symbols that nothing live refers to.", "pyopt.transforms.symbol_dce"),
)
