"""What each op does, one module for each dialect. Importing a module enters its ops in the tables."""

from pyopt.interpreter.semantics import (  # noqa: F401
    affine,
    arith,
    bufferization,
    cf,
    func,
    index,
    linalg,
    math,
    memref,
    scf,
    tensor,
    vector,
    vector_memory,
    winograd,
)
from pyopt.interpreter.semantics.table import BRANCHES, SEMANTICS

__all__ = ["BRANCHES", "SEMANTICS"]
