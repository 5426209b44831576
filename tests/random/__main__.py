"""Runs any number of random programs.

python -m tests.random loop_nests 0:500           # judged by the interpreter
python -m tests.random loop_nests 0:500 --mlir    # compiled and run by real MLIR
python -m tests.random loop_nests 17 --show       # print one program
"""

import argparse
import importlib

from tests.random import harness
from tests.support import native


def seed_range(text):
    first, _, stop = text.partition(":")
    return range(int(first), int(stop or int(first) + 1))


def main():
    parser = argparse.ArgumentParser(
        "python -m tests.random", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("generator", help="a module in tests/random, such as linalg_chains or fusion.generator")
    parser.add_argument("seeds", type=seed_range, help="one seed, or FIRST:STOP")
    parser.add_argument("--mlir", action="store_true", help="let real MLIR judge, not the interpreter")
    parser.add_argument("--native", action="store_true", help="the same, built as examples/library builds it")
    parser.add_argument("--pipeline", help="run these passes, not those that each program names")
    parser.add_argument("--any-sizes", action="store_true", help="ignore ARGS lines, and try empty and unequal sizes")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    options = parser.parse_args()
    generate = importlib.import_module(f"tests.random.{options.generator}").generate
    if options.show:
        print("// -----\n".join(f"// PIPELINE: {each.pipeline}\n{each.text}" for each in map(generate, options.seeds)))
        return 0
    judge = native.difference if options.native else options.mlir
    choices = {"mlir": judge, "pipeline": options.pipeline, "any_sizes": options.any_sizes}
    tally = harness.run(generate, options.seeds, **choices)
    print(tally)
    return 0 if tally.holds else 1


if __name__ == "__main__":
    raise SystemExit(main())
