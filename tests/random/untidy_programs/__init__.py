"""Seeded random functions with much for the clean-up passes to do, and random options for those passes.

Each is defined on its ARGS lines: divisors are positive or guarded, and the generator knows the size of every tensor.
What it wants to hide from the passes is an argument of the function.
"""

from pyopt.dialects import STANDARD
from pyopt.transforms.canonicalize.rulebook import rules_of
from tests.random.harness import Program
from tests.random.untidy_programs import affine, control, linalg, memrefs, scalars, tensors, vectors
from tests.random.untidy_programs.function import Function

FAMILIES = [
    scalars.STATEMENTS,
    [*control.STATEMENTS, scalars.integer, scalars.comparison],
    affine.STATEMENTS,
    [*tensors.STATEMENTS, *linalg.STATEMENTS],
    [*tensors.STATEMENTS, *linalg.STATEMENTS * 3],
    memrefs.STATEMENTS,
    vectors.STATEMENTS,
]
DIALECTS = ["arith", "affine", "scf", "cf", "tensor", "linalg", "memref", "vector"]
PRIVATE_FUNCTIONS = """func.func private @unused(%x: i32) -> i32 { return %x : i32 }
func.func private @bump(%m: memref<64xi32>) {
  %old = affine.load %m[1] : memref<64xi32>
  %new = arith.addi %old, %old : i32
  affine.store %new, %m[1] : memref<64xi32>
  return
}
"""


def pattern_names():
    tables = [rules_of(STANDARD.dialect(name)).patterns for name in DIALECTS]
    return sorted({pattern.__name__ for table in tables for patterns in table.values() for pattern in patterns})


def generate(seed):
    function = Function(seed, FAMILIES[seed % len(FAMILIES)])
    text, random = PRIVATE_FUNCTIONS + function.text(), function.random
    options = f"top-down={function.chance(0.7)} region-simplify={random.choice(['normal', 'disabled', 'aggressive'])}"
    before = random.choice(["", "", "cse,", "symbol-dce,cse,"])
    if function.chance(0.7):
        canonicalize = f"canonicalize{{{options} test-convergence}}"
        return Program(text, before + canonicalize, settled=canonicalize)
    # A rule must be right by itself, whichever others have run.
    limit = random.choice(
        [
            "max-iterations=1",
            f"max-iterations={random.randint(1, 2)} max-num-rewrites={random.randint(1, 5)}",
            f"disable-patterns={','.join(random.sample(pattern_names(), 30))}",
            f"enable-patterns={','.join(random.sample(pattern_names(), 50))}",
        ]
    )
    return Program(text, f"{before}canonicalize{{{options} {limit}}},cse,symbol-dce")
