"""--canonicalize and --cse keep the results of random programs, and agree with mlir-opt where they should."""

import pyopt
from tests.random import integer_widths
from tests.random.harness import check, needs_mlir
from tests.random.untidy_programs import generate
from tests.support import upstream


def test_the_interpreter_finds_the_same_results():
    check(generate, range(80))


@needs_mlir
def test_mlir_finds_the_same_results():
    check(generate, range(80, 100), mlir=True)


def test_integers_fold_rightly_at_every_width():
    assert not check(integer_widths.generate, range(64)).verdicts["unknown"]


@needs_mlir
def test_mlir_agrees_on_integers_of_awkward_widths():
    seeds = [width - 1 for width in (1, 2, 8, 31, 33, 63, 64)]
    assert check(integer_widths.generate, seeds, mlir=True).verdicts == {"same": len(seeds)}


@needs_mlir
def test_cse_prints_what_mlir_opt_prints():
    text = "".join(f"module {{\n{generate(seed).text}}}\n" for seed in range(80))
    module = pyopt.parse(text)
    module.run("cse")
    assert str(module).strip() == upstream.opt(text, "--cse").strip()
