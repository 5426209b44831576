"""`python -m benchmarks.fused_speed INPUT [OTHER...]` times the code that MLIR 22 compiles from INPUT, fused and not.

It calls the first public function once, at -O3, and prints the best of seven runs, taken in turn. Each OTHER file is
timed as it is: give it what another tool makes of INPUT.
"""

import sys
from pathlib import Path

import pyopt
from tests.support import execution, upstream

TO_LOOPS = [
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map",
    *("--canonicalize", "--cse", "--canonicalize", "--scf-forall-to-for", "--buffer-loop-hoisting"),
    *("--convert-bufferization-to-memref", "--convert-linalg-to-loops", "--convert-vector-to-scf"),
]
RUNS = 7


def with_timer(source: str) -> str:
    """The module, lowered, with a function @timed that prints the seconds that one call takes."""
    call, driver = execution.calls_of(source)[0], execution.Driver(positive=True)
    values = [driver.argument(*pair, seed) for seed, pair in enumerate(zip(call.inputs, call.given, strict=True))]
    signature = f"({', '.join(call.inputs)}) -> ({', '.join(call.results)})"
    start = driver.emit("func.call @rtclock() : () -> f64")
    driver.lines.append(f"func.call @{call.name}({', '.join(values)}) {{no_inline}} : {signature}")
    stop = driver.emit("func.call @rtclock() : () -> f64")
    driver.lines.append(f"vector.print {driver.emit(f'arith.subf {stop}, {start} : f64')} : f64")
    module = upstream.opt(source, "--mlir-print-local-scope").rstrip().removesuffix("}")
    timer = "\n".join(["func.func private @rtclock() -> f64", "func.func @timed() {", *driver.lines, "return", "}"])
    return upstream.opt(f"{module}{timer}\n}}", *TO_LOOPS, *execution.TO_LLVM)


def main(paths: list[str]) -> None:
    texts = [Path(path).read_text(encoding="utf-8") for path in paths]
    fused = pyopt.parse(texts[0], paths[0])
    fused.run("fuse-consumer", explain=False)
    modules = [with_timer(text) for text in [*texts, str(fused)]]
    libraries = ",".join(map(upstream.library, ["mlir_c_runner_utils", "mlir_runner_utils"]))
    runner = [upstream.tool("mlir-runner"), "-O3", "-e", "timed", "--entry-point-result=void"]
    rounds = [[float(upstream.run([*runner, f"--shared-libs={libraries}"], m)) for m in modules] for _ in range(RUNS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip([*paths, f"{paths[0]}, fused"], best, strict=True):
        print(f"{name}: {seconds * 1000:.1f} ms, {best[0] / seconds:.2f}x the speed of the first")


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
