"""Finds the semantics of an op. Importing the module of a dialect enters its ops in the table."""

from __future__ import annotations

from pyopt.interpreter.machine import Semantics
from pyopt.interpreter.semantics import (  # noqa: F401
    affine,
    arith,
    bufferization,
    cf,
    complex,
    func,
    index,
    linalg,
    math,
    memref,
    plugin,
    scf,
    tensor,
    vector,
    vector_memory,
    vector_reductions,
    winograd,
)
from pyopt.interpreter.semantics.table import SEMANTICS
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Structured


def semantics_of(op: Operation) -> Semantics | None:
    """An op without an entry can still run by the `evaluate` of its definition, or by its maps and body."""
    found = SEMANTICS.get(op.name) or plugin.semantics_of(op)
    return SEMANTICS["linalg.generic"] if found is None and isinstance(op, Structured) else found
