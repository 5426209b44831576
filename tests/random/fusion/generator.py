"""A seeded generator of tiled loops, legal and not, with random consumers, and the checks that fusion must pass.

python -m tests.random.fusion.generator 0 500           # judged by the interpreter
python -m tests.random.fusion.generator 0 500 --mlir    # judged by real MLIR
python -m tests.random.fusion.generator 17 --show       # print one program
"""

import argparse
from collections import Counter
from functools import partial
from typing import NamedTuple

import pyopt
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules
from tests.random.fusion import consumers
from tests.random.fusion.nests import Nest
from tests.random.fusion.program import Program
from tests.support import execution

OPTIONS = ["", "", "", "", "", "{reorder=false}", "{max-depth=1}"]


class Case(NamedTuple):
    text: str
    pipeline: str
    depth: int
    """How many loops the marked consumer must enter at least."""


def generate(seed):
    program = Program(seed)
    random = program.random
    rank = random.choice([1, 2, 2, 2, 3])
    sizes = [random.choice([1, 2, 4, 4, 5, 6, 6, 7, 8, 8, 9, 12][: 12 if rank < 3 else 8]) for _ in range(rank)]
    has_dynamic = program.chance(0.35)
    nest = Nest(program, sizes, [has_dynamic and program.chance(0.6) for _ in sizes])
    pool, depth = [nest.result], 0
    if program.chance(0.5):
        pool, depth = pool + consumers.marked(program, nest.result), nest.depth
    for _ in range(random.randint(1, 7)):
        tensor = pool[-1] if program.chance(0.7) else random.choice(pool)
        pool += random.choice(consumers.USERS)(program, pool, tensor)
    results = [tensor for tensor in pool[:-1] if program.chance(0.25)] + pool[-1:]
    options = random.choice(OPTIONS)
    return Case(program.text(results), f"fuse-consumer{options}", 0 if options else depth)


def fused(case):
    """The module after the pass, and its remarks. Asserts all that can be seen without running it."""
    module = pyopt.parse(case.text)
    original = str(module)
    remarks = module.run(case.pipeline)
    once = str(module)
    assert any(remark.applied for remark in remarks) or once == original, "a refusal changed the IR"
    for op in module.walk("linalg.generic"):
        if "marked" in op.attributes:
            depth = sum(isinstance(around, LoopLike) for around in op.ancestors())
            assert depth >= case.depth, f"the marked consumer is {depth} loops deep, and {case.depth} are legal"
    module.run(case.pipeline)
    assert str(module) == once, "a second run changed the IR"
    return module, remarks


def judge_by_interpreter(case, module, any_sizes=False):
    """Gives "same", or "unknown" where the input itself cannot be run."""
    source = None if any_sizes else Source("<random>", case.text)
    outcome = compare_modules(pyopt.parse(case.text).op, module.op, source)
    assert outcome.verdict != "different", "\n".join(map(str, outcome.diagnostics))
    return outcome.verdict


def judge_by_mlir(case, module):
    try:
        difference = execution.difference(case.text, str(module))
    except execution.CannotRun:
        return "unknown"
    assert difference is None, difference
    return "same"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("stop", type=int, nargs="?")
    parser.add_argument("--mlir", action="store_true")
    parser.add_argument("--any-sizes", action="store_true", help="try empty and unequal sizes too, which is slower")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    tally = Counter()
    for seed in range(options.first, options.stop or options.first + 1):
        case = generate(seed)
        if options.show:
            print(f"// {case.pipeline}\n{case.text}")
            continue
        try:
            module, remarks = fused(case)
            tally.update(remark.code for remark in remarks)
            judge = judge_by_mlir if options.mlir else partial(judge_by_interpreter, any_sizes=options.any_sizes)
            tally[judge(case, module).upper()] += 1
        except Exception as error:  # One bad seed should not hide the others.
            tally["FAILED"] += 1
            print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
    if tally:
        print(", ".join(f"{count} {name}" for name, count in sorted(tally.items())))
    return bool(tally["FAILED"])


if __name__ == "__main__":
    raise SystemExit(main())
