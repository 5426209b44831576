"""`python benchmarks/run.py [--runs N] [WORD...]` prints pyopt's CPU time and peak memory as ratios to its peers.

Each figure is of a whole process, and is the least of N runs in which the two sides take turns. Words select the rows
whose title has one of them. Rows whose peer (`mlir-opt-22`, `xdsl-opt`) is not on PATH are skipped,
and so is that of exported models without torch-mlir.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PYOPT = (sys.executable, "-m", "pyopt")
MLIR_OPT = ("mlir-opt-22", "--mlir-disable-threading")
XDSL_OPT = ("xdsl-opt", "--print-op-generic", "--allow-unregistered-dialect")
GENERIC = "--mlir-print-op-generic"
MAIN_JOB = ("--fuse-consumer", "--affine-licm")
WORKLOAD = Path(__file__).with_name("workload.py")


class Job(NamedTuple):
    command: tuple[str, ...]
    workload: str
    """As workload.py takes it, and then "generic" for that form. Or "models", for those of torch_models.py."""


class Row(NamedTuple):
    title: str
    ours: Job
    peer: Job
    time_ceiling: float
    memory_ceiling: float | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def against_mlir(workload: str, time_ceiling: float, memory_ceiling: float | None = None) -> Row:
    flags = (GENERIC,) if workload.endswith("generic") else ("--split-input-file",) if workload == "models" else ()
    ours, peer = Job((*PYOPT, *flags), workload), Job((*MLIR_OPT, *flags), workload)
    return Row(f"{workload}, to mlir-opt", ours, peer, time_ceiling, memory_ceiling)


def ten_times(kind: str, count: int) -> Row:
    large, small = (Job((*PYOPT, *MAIN_JOB), f"{kind} {size}") for size in (10 * count, count))
    return Row(f"{large.workload}, both passes, to {small.workload}", large, small, 11, 11)


ROWS = [
    against_mlir("models", 4),
    against_mlir("kernels 1", 3.5),
    against_mlir("kernels 1000", 5.5, 2),
    against_mlir("kernels 1000 generic", 5.5, 2),
    Row(
        "kernels 1000 generic, to xdsl-opt",
        Job((*PYOPT, GENERIC), "kernels 1000 generic"),
        Job(XDSL_OPT, "kernels 1000 generic"),
        1 / 12,
    ),
    Row(
        "kernels 1000, both passes, to no pass",
        Job((*PYOPT, *MAIN_JOB), "kernels 1000"),
        Job(PYOPT, "kernels 1000"),
        2.5,
    ),
    ten_times("kernels", 1000),
    ten_times("chain", 300),
    ten_times("body", 400),
    ten_times("block", 10_000),
    against_mlir("weights 200", 2, 2),
    against_mlir("resources 200", 2, 2),
]


def input_file(workload: str, folder: Path) -> Path:
    path = folder / f"{workload.replace(' ', '-')}.mlir"
    if not path.exists():
        if workload.endswith(" generic"):
            command = [*PYOPT, GENERIC, str(input_file(workload.removesuffix(" generic"), folder))]
        elif workload == "models":
            command = [sys.executable, str(WORKLOAD.with_name("torch_models.py")), "-"]
        else:
            command = [sys.executable, str(WORKLOAD), *workload.split()]
        with path.open("wb") as file:
            subprocess.run(command, stdout=file, check=True)
    return path


def measure(job: Job, folder: Path) -> Cost:
    # An installed package has its bytecode compiled, so a checkout must be allowed to keep its own.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [*job.command, str(input_file(job.workload, folder))]
    with (folder / "output").open("wb") as output:
        process = subprocess.Popen(command, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def report(row: Row, runs: int, folder: Path) -> bool:
    """Print the row, and say whether it is under its ceilings."""
    # Short jobs are noisy, and cheap to repeat.
    repeats = 10 * runs if row.ours.workload in ("kernels 1", "models") else runs
    samples = [(measure(row.ours, folder), measure(row.peer, folder)) for _ in range(repeats)]
    ours, peer = (Cost(*map(min, zip(*side, strict=True))) for side in zip(*samples, strict=True))
    time, memory = ours.seconds / peer.seconds, ours.megabytes / peer.megabytes
    holds = time <= row.time_ceiling and (row.memory_ceiling is None or memory <= row.memory_ceiling)
    print(
        f"| {row.title} | {ours.seconds:.2f} s / {peer.seconds:.2f} s | {time:.3g} | {row.time_ceiling:.2g} "
        f"| {ours.megabytes:.0f} MB / {peer.megabytes:.0f} MB | {memory:.2f} | {row.memory_ceiling or ''} |"
        f"{'' if holds else ' OVER'}",
        flush=True,
    )
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Work | CPU time | Ratio | Ceiling | Peak memory | Ratio | Ceiling |\n|---|---|---|---|---|---|---|")
    all_hold = True
    with tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            if options.words and not any(word in row.title for word in options.words):
                continue
            if row.ours.workload == "models" and not importlib.util.find_spec("torch_mlir"):
                print(f"skipped, since torch-mlir is not installed: {row.title}", file=sys.stderr)
            elif shutil.which(row.peer.command[0]):
                all_hold &= report(row, options.runs, Path(folder))
            else:
                print(f"skipped, since {row.peer.command[0]} is not installed: {row.title}", file=sys.stderr)
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
