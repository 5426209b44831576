"""Compile a module on tensors to machine code as examples/library does, and call it on NumPy arrays.

Unlike `execution`, this bufferizes in place and lets LLVM optimize, as a user's build would.
"""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from examples.library.call import load
from tests.support import execution, upstream
from tests.support.command import ROOT

INSTALLED = upstream.INSTALLED and all(map(shutil.which, ("mlir-translate-22", "opt-22", "llc-22", "cc")))
DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i1": np.bool_}
DTYPES |= {"i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64}
_ALIGNMENT = 64
_DYNAMIC_SIZE = 19

Function = Callable[..., list[np.ndarray]]


def compile_function(source: str, call: execution.Call, *, threads: bool = False) -> Function:
    return _compile(source, [call], threads)[0]


def difference(before: str, after: str) -> str | None:
    """How `after` behaves unlike `before`, or None if every result agrees apart from rounding."""
    try:
        calls = execution.calls_of(before)
        originals = _compile(before, calls)
    except upstream.Failed as failure:
        raise execution.CannotRun(str(failure)) from None
    try:
        changed = _compile(after, calls)
    except upstream.Failed as failure:
        return f"the second module fails: {failure}"
    for call, original, function in zip(calls, originals, changed, strict=True):
        expected = original(*arguments_for(call))
        if not all(np.isfinite(result).all() for result in expected):
            raise execution.CannotRun("a result is NaN or infinite")
        results = function(*arguments_for(call))
        is_exact = all(np.issubdtype(result.dtype, np.integer) for result in results)
        if not (off := error(results, expected)) <= (0 if is_exact else 1e-4):
            return f"@{call.name} is off by {off:.0e} of its largest element"
    return None


def build(source: str, folder: Path, threads: bool = False) -> Path:
    library = folder / "model.so"
    command = [str(ROOT / "examples/library/build.sh"), "-", str(library), *["--threads"] * threads]
    upstream.run(command, execution.decomposed(source), timeout=600)
    return library


def _compile(source: str, calls: list[execution.Call], threads: bool = False) -> list[Function]:
    with tempfile.TemporaryDirectory() as folder:
        library = build(source, Path(folder), threads)
        return [
            load(library, call.name, [(len(shape), dtype) for shape, dtype in map(_shape_of, call.results)])
            for call in calls
        ]


def _shape_of(type_: str) -> tuple[list[int], type]:
    _, dims, element, _ = execution.SHAPED.match(type_).groups()
    return [-1 if size == "?" else int(size) for size in dims.split("x")[:-1]], DTYPES[element]


def aligned(values: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, as a runtime's buffers do."""
    raw = np.zeros(values.nbytes + _ALIGNMENT, np.uint8)
    start = -raw.ctypes.data % _ALIGNMENT
    copy = raw[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def arguments_for(call: execution.Call) -> list[np.ndarray]:
    """Seeded values at the scale of trained weights. Vectors are positive, since some are variances."""
    random, arrays = np.random.default_rng(0), []
    for type_, given in zip(call.inputs, call.given, strict=True):
        shape, dtype = _shape_of(type_ if given == "_" else given)
        shape = [_DYNAMIC_SIZE if size < 0 else size for size in shape]
        if not np.issubdtype(dtype, np.floating):
            # An i64 may be an index into a table.
            values = random.integers(*{np.bool_: (0, 2), np.int64: (0, 5)}.get(dtype, (-128, 128)), shape)
        elif len(shape) <= 1:
            values = random.uniform(0.5, 1.0, shape)
        else:
            values = random.standard_normal(shape) / (np.sqrt(np.prod(shape[1:])) if arrays else 1)
        arrays.append(aligned(np.asarray(values).astype(dtype)))
    return arrays


def error(results: list[np.ndarray], expected: list[np.ndarray]) -> float:
    """The largest difference, as a share of the largest element of its result. NaN if one is not a number."""
    errors = [0.0]
    for got, want in zip(results, expected, strict=True):
        if got.shape != want.shape:
            return np.inf
        scale = np.abs(want.astype(float)).max(initial=0) or 1
        errors.append(np.abs(got.astype(float) - want).max(initial=0) / scale)
    return float(np.max(errors))
