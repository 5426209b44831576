"""--canonicalize and --cse keep the results of random programs, and agree with mlir-opt where they should."""

import pyopt
from tests.random.harness import check, needs_mlir
from tests.random.untidy_programs import generate
from tests.support import upstream


def test_the_interpreter_finds_the_same_results():
    check(generate, range(80))


@needs_mlir
def test_mlir_finds_the_same_results():
    check(generate, range(80, 100), mlir=True)


@needs_mlir
def test_cse_prints_what_mlir_opt_prints():
    text = "".join(f"module {{\n{generate(seed).text}}}\n" for seed in range(80))
    module = pyopt.parse(text)
    module.run("cse")
    assert str(module).strip() == upstream.opt(text, "--cse").strip()
