"""Calls a function of a library that build.sh made, on NumPy arrays."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

_free = ctypes.CDLL(None).free
_free.argtypes = [ctypes.c_void_p]


@functools.cache
def _descriptor(rank: int) -> type[ctypes.Structure]:
    """MLIR passes a buffer as this struct."""
    pointers = [("allocated", ctypes.c_void_p), ("aligned", ctypes.c_void_p), ("offset", ctypes.c_int64)]
    shape = [("sizes", ctypes.c_int64 * rank), ("strides", ctypes.c_int64 * rank)]
    return type("Memref", (ctypes.Structure,), {"_fields_": pointers + shape})


def describe(array: np.ndarray) -> ctypes.Structure:
    if not array.flags.c_contiguous:
        raise ValueError("the compiled code reads its arguments in row-major order")
    strides = tuple(stride // array.itemsize for stride in array.strides)
    return _descriptor(array.ndim)(array.ctypes.data, array.ctypes.data, 0, array.shape, strides)


def _copy(buffer: ctypes.Structure, dtype: type) -> np.ndarray:
    shape, size = tuple(buffer.sizes), np.dtype(dtype).itemsize
    data = (ctypes.c_char * (int(np.prod(shape)) * size)).from_address((buffer.aligned or 0) + buffer.offset * size)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def load(library: str | Path, name: str, results: Sequence[tuple[int, type]]) -> Callable[..., list[np.ndarray]]:
    """`results` gives the rank and the dtype of each. The function may overwrite the arrays that it is given."""
    entry = getattr(ctypes.CDLL(str(Path(library).resolve())), f"_mlir_ciface_{name}")
    fields = [(f"result{at}", _descriptor(rank)) for at, (rank, _) in enumerate(results)]
    returned_type = type("Results", (ctypes.Structure,), {"_fields_": fields})

    def call(*arrays: np.ndarray) -> list[np.ndarray]:
        returned = returned_type()
        entry(ctypes.byref(returned), *[ctypes.byref(describe(array)) for array in arrays])
        buffers = [getattr(returned, field) for field, _ in fields]
        copies = [_copy(buffer, dtype) for buffer, (_, dtype) in zip(buffers, results, strict=True)]
        for address in {buffer.allocated for buffer in buffers} - {array.ctypes.data for array in arrays}:
            _free(address)
        return copies

    return call
