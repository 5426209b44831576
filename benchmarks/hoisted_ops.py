"""`python benchmarks/hoisted_ops.py FILE [WORD]` counts, for each function, the ops that pyopt and mlir-opt hoist.

FILE may hold several modules, split by `// -----`. WORD selects the functions whose name has it. An op counts as
hoisted if it ends inside fewer loops than it began in, or if an iter_arg has taken its place. The table is Markdown,
and needs `mlir-opt-22` on PATH.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pyopt
from pyopt.dialects.func.views import Function
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import LoopLike
from pyopt.transforms.versioning import VERSIONED

UPSTREAM = ("mlir-opt-22", "--affine-loop-invariant-code-motion", "--loop-invariant-code-motion")
MARK = "benchmark.id"

Tool = Callable[[pyopt.Module], pyopt.Module]


def with_mlir_opt(module: pyopt.Module) -> pyopt.Module:
    return pyopt.parse(
        subprocess.run(UPSTREAM, input=str(module), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def with_pyopt(pipeline: str) -> Tool:
    def run(module: pyopt.Module) -> pyopt.Module:
        copy = module.clone()
        copy.run(pipeline, explain=False)
        return copy

    return run


TOOLS = {
    "mlir-opt": with_mlir_opt,
    "`--licm`": with_pyopt("licm"),
    "`--licm=version`": with_pyopt("licm{version=true}"),
    "`--licm=noalias-args`": with_pyopt("licm{noalias-args=true}"),
}


def is_in_fallback(op: pyopt.Operation) -> bool:
    """Whether `op` is in the copy of a versioned nest that runs when the buffers overlap."""
    return any(VERSIONED in outer.attributes and op.ancestor_in(outer.regions[1].entry) for outer in op.ancestors())


def loop_depths(module: pyopt.Module) -> dict[pyopt.Attribute, int]:
    marked = [op for op in module.walk() if MARK in op.attributes and not is_in_fallback(op)]
    return {op.attributes[MARK]: sum(isinstance(outer, LoopLike) for outer in op.ancestors()) for op in marked}


def count_hoisted(module: pyopt.Module, word: str) -> dict[str, Counter[tuple[str, str]]]:
    """For each function, by tool and then "ops" or "accesses"."""
    functions = [op for op in module.walk() if isinstance(op, Function) and word in op.symbol]
    ops = [
        (function.symbol, op)
        for function in functions
        for op in function.walk()
        if not op.regions and not op.has(pyopt.Trait.TERMINATOR)
    ]
    for number, (_, op) in enumerate(ops):
        op.set_attribute(MARK, pyopt.IntegerAttr(number))
    counts: dict[str, Counter[tuple[str, str]]] = {function.symbol: Counter() for function in functions}
    before = loop_depths(module)
    for name, tool in TOOLS.items():
        after = loop_depths(tool(module))
        for symbol, op in ops:
            if after.get(op.attributes[MARK], 0) < before[op.attributes[MARK]]:
                counts[symbol][name, "ops"] += 1
                counts[symbol][name, "accesses"] += not is_effect_free(op)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("word", nargs="?", default="")
    arguments = parser.parse_args()
    rows: list[tuple[str, Counter[tuple[str, str]]]] = []
    for text in re.split(r"^// -----$", arguments.file.read_text("utf-8-sig"), flags=re.MULTILINE):
        rows += count_hoisted(pyopt.parse(text, str(arguments.file)), arguments.word).items()
    rows.append(("Total", sum([counts for _, counts in rows], Counter())))
    print(f"| Function | {' | '.join(TOOLS)} |\n|---|{'---:|' * len(TOOLS)}")
    for title, counts in rows:
        cells = [f"{counts[name, 'ops']} ({counts[name, 'accesses']})" for name in TOOLS]
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
