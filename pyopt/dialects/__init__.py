"""The dialects that pyopt defines: a package for each, whose `ops.DIALECT` holds its op table."""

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

STANDARD: Final = Registry({name: f"{__name__}.{name}.ops" for name in _NAMES})
