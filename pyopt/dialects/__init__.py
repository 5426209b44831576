"""The dialects that pyopt defines: a package for each, whose `ops.DIALECT` holds its op table."""

from typing import Final

from pyopt.ir.dialect import Registry

_CORE = (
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

_ON_DEMAND = ("complex", "gpu", "llvm", "ml_program", "tosa", "transform")
"""Each of these has a parser table of its own, which is loaded when a file first uses the dialect's syntax."""

STANDARD: Final = Registry({name: f"{__name__}.{name}.ops" for name in (*_CORE, *_ON_DEMAND)}, _CORE)
