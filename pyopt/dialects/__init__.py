"""The dialects that pyopt defines: a module or package for each, whose `DIALECT` holds its op table."""

from importlib.util import find_spec
from typing import Final

from pyopt.ir.dialect import Registry

_NAMES = (
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "func",
    "index",
    "linalg",
    "math",
    "memref",
    "scf",
    "tensor",
    "ub",
    "vector",
)

STANDARD: Final = Registry({name: f"{__name__}.{name}" for name in _NAMES if find_spec(f"{__name__}.{name}")})
