"""Times the code that MLIR and LLVM 22 compile from the output of `pyopt -O`, beside IREE's and eager PyTorch.

Each time is the least of many calls, taken in turn, on one thread. A peer that is not installed is left out:
`pip install iree-base-compiler iree-base-runtime torch torch-mlir`. Results are compared with the unoptimized model's.
"""

import argparse
import ctypes
import functools
import importlib.util
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import pyopt
from tests.support import execution, native

Run = Callable[[], object]

OURS = {"reassociate": "reassociate=true", "-O": "reassociate=false"}
IREE_SETTINGS = (["--iree-opt-level=O2"], ["--iree-opt-level=O3", "--iree-opt-data-tiling"])
TURNS = 30
SECONDS_EACH = 2
TOLERANCE = {np.dtype(np.float16): 5e-2}


def keep_freed_pages() -> None:
    """glibc gives large blocks back at once, so each call would time page faults. A runtime's allocator does not."""
    trim_threshold, mmap_threshold, libc = -1, -3, ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 2**30)
    libc.mallopt(mmap_threshold, 2**25)


def with_iree(source: str, call: execution.Call, arrays: list[np.ndarray], settings: list[str]) -> Run | None:
    from iree import compiler, runtime

    flags = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
    flags += ["--iree-llvmcpu-target-cpu=host", "--iree-llvmcpu-stack-allocation-limit=4mib", *settings]
    try:
        binary = compiler.compile_str(source, extra_args=flags)
    except compiler.CompilerToolError:
        return None
    config = runtime.Config("local-sync")
    module = runtime.load_vm_module(runtime.VmModule.copy_buffer(config.vm_instance, binary), config)
    arguments = [runtime.asdevicearray(config.device, array) for array in arrays]

    def run() -> list[np.ndarray]:
        results = module[call.name](*arguments)
        return [result.to_host().copy() for result in (results if len(call.results) > 1 else [results])]

    return run


def with_pytorch(name: str) -> Run:
    import torch

    from benchmarks.torch_models import MODELS

    torch.set_num_threads(1)
    return functools.partial(torch.inference_mode()(MODELS[name].function), *MODELS[name].arguments())


def least_seconds(runs: list[tuple[str, Run]], restore: Run, clock: Callable[[], float]) -> dict[str, float]:
    """Runs that share a name count as one, with the time of the fastest."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(TURNS):
        for (_, run), taken in zip(runs, times, strict=True):
            for _ in range(3 if sum(taken) < SECONDS_EACH else 0):
                restore()
                start = clock()
                run()
                taken.append(clock() - start)
    slowest_first = sorted(zip(map(min, times), [name for name, _ in runs], strict=True), reverse=True)
    return {name: seconds for seconds, name in slowest_first}


def measure(source: str, pytorch: Run | None, options: argparse.Namespace) -> dict[str, float]:
    """Seconds for one call of each way to run the model, and for the two steps that compile it."""
    call = execution.calls_of(source)[0]
    arrays, pristine = native.arguments_for(call), native.arguments_for(call)

    def restore() -> None:
        for array, values in zip(arrays, pristine, strict=True):
            if not np.array_equal(array, values):
                array[...] = values

    expected = native.compile_function(source, call)(*arrays)
    runs, compiling = [("PyTorch", pytorch)] if pytorch else [], {}
    variants = [(name, setting, False) for name, setting in OURS.items()]
    for name, setting, threads in variants + [("threads", OURS["reassociate"], True)] * options.threads:
        start, module = time.process_time(), pyopt.parse(source)
        module.run(f"optimize{{{setting} target={options.target}}}", explain=False)
        text = str(module)
        compiling.setdefault("pyopt", time.process_time() - start)
        start = time.perf_counter()
        run = functools.partial(native.compile_function(text, call, threads=threads), *arrays)
        compiling.setdefault("back end", time.perf_counter() - start)
        restore()
        error = native.error(run(), expected)
        if not error <= TOLERANCE.get(arrays[0].dtype, 1e-3):
            raise SystemExit(f"{name}: the results are off by {error:.0e}")
        runs.append((name, run))
    restore()
    if importlib.util.find_spec("iree"):
        runs += [("IREE", run) for flags in IREE_SETTINGS if (run := with_iree(source, call, arrays, flags))]
    return least_seconds(runs, restore, time.perf_counter if options.threads else time.thread_time) | compiling


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.model_speed", description=__doc__)
    parser.add_argument("models", nargs="*", help=".mlir files, or names in torch_models.py; by default all of those")
    parser.add_argument("--target", default="avx2", help="the option of -O")
    parser.add_argument("--threads", action="store_true", help="also time a build with OpenMP, by the wall clock")
    options = parser.parse_args()
    keep_freed_pages()
    if not options.models or not all(name.endswith(".mlir") for name in options.models):
        from benchmarks.torch_models import MODELS
    columns, peers = [*OURS, *["threads"] * options.threads, "IREE", "PyTorch"], ["IREE", "PyTorch"]
    headings = [
        *[f"{name}, ms" for name in columns],
        *[f"speed to {peer}" for peer in peers],
        "pyopt, s",
        "back end, s",
    ]
    print(f"| model | {' | '.join(headings)} |\n{'|---' * (len(headings) + 1)}|")
    rows = []
    for name in options.models or MODELS:
        is_file = name.endswith(".mlir")
        source = Path(name).read_text(encoding="utf-8") if is_file else MODELS[name].export()
        rows.append(row := measure(source, None if is_file else with_pytorch(name), options))
        cells = [f"{row[column] * 1000:.3g}" if column in row else "-" for column in columns]
        cells += [f"{row[peer] / row['reassociate']:.2f}" if peer in row else "-" for peer in peers]
        print(f"| {Path(name).stem} | {' | '.join(cells)} | {row['pyopt']:.1f} | {row['back end']:.1f} |", flush=True)
    for ours in columns[: -len(peers)]:
        for peer in peers:
            if ratios := [row[peer] / row[ours] for row in rows if peer in row]:
                mean = statistics.geometric_mean(ratios)
                print(
                    f"{ours}: {mean:.2f} times the speed of {peer} over {len(ratios)}, and at least {min(ratios):.2f}"
                )


if __name__ == "__main__":
    main()
