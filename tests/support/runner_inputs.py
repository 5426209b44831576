"""Runs the interpreter on the very inputs that `execution` gives compiled code, and compares the two."""

import math

import numpy as np

from pyopt import api
from tests.support import execution

_FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "bf16": np.float32}


def _noise(shape, element, seed, positive):
    """What `Driver.noise` computes, for every element at once."""
    state = first = np.full(shape or [1], seed * 7919 + 17, np.uint64)
    for addend in [*np.indices(shape, np.uint64), first]:
        state = (state + addend) * np.uint64(6364136223846793005)
        state = state ^ state >> np.uint64(29)
    state = state.reshape(shape)
    if element in _FLOATS:
        return np.array((state % 128 + (0.5 if positive else -63.5)) / 64, _FLOATS[element])
    return np.array(state % 2 == 0) if element == "i1" else np.array(state % 5 + 1, np.int64)


def _argument(kind, given, seed, positive):
    if kind == "i1":
        return given not in ("0", "false")
    if kind in _FLOATS:
        return 0.75 + seed / 8 if given == "_" else float(given)
    if execution.SCALAR.match(kind):
        return 3 if given == "_" else int(given)
    dims = execution.SHAPED.match(kind if given == "_" else given)[2].replace("?", str(execution.DEFAULT_EXTENT))
    return _noise([int(size) for size in dims.split("x")[:-1]], execution.SHAPED.match(kind)[3], seed, positive)


def _interpreted(module, call, positive):
    """Pairs of a label and a number, in the order that the driver prints them. None stands for an undefined one."""
    pairs = enumerate(zip(call.inputs, call.given, strict=True))
    arguments = [_argument(kind, given, seed, positive) for seed, (kind, given) in pairs]
    results = module.execute(call.name, *arguments)
    buffers = [value for value, kind in zip(arguments, call.inputs, strict=True) if kind.startswith("memref")]
    for number, value in enumerate([*results, *buffers]):
        label = f"@{call.name}({', '.join(call.given)}) output {number}"
        yield from [(f"{label}, shape", size) for size in value.shape]
        yield from [(f"{label}, element {at}", item) for at, item in enumerate(np.ma.ravel(value).tolist())]


def _agree(ours, printed, tolerance):
    theirs = execution.number(printed)
    if isinstance(theirs, str):
        return int(ours) % 2**64 == int(theirs) % 2**64
    if math.isnan(ours) or math.isnan(theirs):
        return math.isnan(ours) and math.isnan(theirs)
    if not tolerance:
        return ours == theirs and math.copysign(1, ours) == math.copysign(1, theirs)
    return math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=tolerance)


def disagreements(source, *variants, tolerance=0.0, positive=False):
    """Where the interpreter, on `source` or on a variant with the same functions, differs from compiled `source`."""
    calls = execution.calls_of(source)
    theirs = [line for line in execution.execute(source, calls, positive) if not line.startswith("@")]
    found = []
    for module in map(api.parse, [source, *variants]):
        ours = [pair for call in calls for pair in _interpreted(module, call, positive)]
        assert any(value is not None and "element" in label for label, value in ours), "nothing was compared"
        found += [
            f"{label}: {value}, but MLIR gives {execution.number(line)}"
            for (label, value), line in zip(ours, theirs, strict=False)
            if value is not None and not _agree(value, line, tolerance)
        ]
        if len(ours) != len(theirs):
            found.append(f"{len(ours)} numbers, but MLIR prints {len(theirs)}")
    return found
