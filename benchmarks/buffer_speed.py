"""Times kernels on buffers, such as PolyBench's: unchanged, after mlir-opt's matching passes, and after `pyopt -O`.

A kernel is a function whose name ends in `_kernel`. Its integer arguments and the sizes of its buffers all get one
value, which grows until a call takes some milliseconds. All three versions must leave the same in their buffers.
"""

import argparse
import ctypes
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import pyopt
from benchmarks.model_speed import least_seconds
from examples.library.call import describe
from tests.support import native, upstream

UPSTREAM = ("--affine-loop-fusion", "--affine-scalrep", "--affine-loop-invariant-code-motion")
SIZES = (30, 60, 110, 210, 420, 830, 1500)
ENOUGH_SECONDS = 0.003
KERNEL = re.compile(r"func\.func @(\w+_kernel)\((.*)\) \{")


class Arguments:
    def __init__(self, types: list[str], size: int) -> None:
        random = np.random.default_rng(0)
        self.buffers: list[np.ndarray] = []
        self.passed: list[object] = []
        for type_ in types:
            if type_.startswith("memref"):
                *dims, element = type_[len("memref<") : -1].split("x")
                shape = [size if dim == "?" else int(dim) for dim in dims]
                values = random.uniform(0.5, 1, shape) / size if element[0] == "f" else random.integers(0, 4, shape)
                if len(shape) == 2:
                    np.fill_diagonal(values, 1)  # Solvers divide by it.
                self.buffers.append(native.aligned(values.astype(native.DTYPES[element])))
                self.passed.append(ctypes.byref(describe(self.buffers[-1])))
            else:
                self.passed.append(ctypes.c_double(1.5) if type_ == "f64" else ctypes.c_int32(size))
        self._initial = [buffer.copy() for buffer in self.buffers]

    def restore(self) -> None:
        for buffer, initial in zip(self.buffers, self._initial, strict=True):
            buffer[...] = initial


def compiled(source: str, name: str) -> Callable[..., object]:
    with tempfile.TemporaryDirectory() as folder:
        return getattr(ctypes.CDLL(str(native.build(source, Path(folder)))), f"_mlir_ciface_{name}")


def measure(source: str, name: str, types: list[str], pipeline: str) -> tuple[int, dict[str, float]]:
    module = pyopt.parse(source)
    module.run(pipeline)
    texts = {"unchanged": source, "mlir-opt": upstream.opt(source, *UPSTREAM), "pyopt": str(module)}
    kernels = {key: compiled(text, name) for key, text in texts.items()}
    for size in SIZES:
        arguments = Arguments(types, size)
        start = time.process_time()
        kernels["unchanged"](*arguments.passed)
        if time.process_time() - start > ENOUGH_SECONDS:
            break
    expected = [buffer.copy() for buffer in arguments.buffers]
    for key, kernel in kernels.items():
        arguments.restore()
        kernel(*arguments.passed)
        if not all(np.allclose(*pair, equal_nan=True) for pair in zip(arguments.buffers, expected, strict=True)):
            print(f"{name}: the results after {key} differ")
    runs = [(key, lambda kernel=kernel: kernel(*arguments.passed)) for key, kernel in kernels.items()]
    return size, least_seconds(runs, arguments.restore, time.process_time)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="modules, split by `// -----`")
    parser.add_argument("--pipeline", default="optimize")
    options = parser.parse_args()
    print("| Kernel | Size | Unchanged, ms | Speed to unchanged | Speed to mlir-opt's |\n|---|---:|---:|---:|---:|")
    ratios = []
    for chunk in options.file.read_text().split("// -----"):
        source = str(pyopt.parse(chunk))
        for name, signature in KERNEL.findall(source):
            size, seconds = measure(source, name, re.findall(r": ([^,]+)", signature), options.pipeline)
            ratios.append([seconds[peer] / seconds["pyopt"] for peer in ("unchanged", "mlir-opt")])
            figures = " | ".join(f"{figure:.2f}" for figure in (seconds["unchanged"] * 1000, *ratios[-1]))
            print(f"| {name.removesuffix('_kernel')} | {size} | {figures} |", flush=True)
    means = " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))
    print(f"| Geometric mean | | | {means} |")


if __name__ == "__main__":
    main()
