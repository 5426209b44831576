"""What the dialect's ops do to memory, and when they can run where they would not have."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.views import LinalgOp, Transform, loop_shape
from pyopt.ir.affine_expr import AffineExpr, Binary, Constant, Dim
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind, is_buffer
from pyopt.ir.types import DYNAMIC, TensorType

Size = int | tuple[Value, int]
"""A static size, or a dimension of a value."""


def structured(op: Operation) -> Sequence[Effect]:
    """On memrefs, it writes its inits and reads each operand whose element the body uses."""
    if op.results:
        return ()
    assert isinstance(op, LinalgOp)
    used = [operand for operand, argument in zip(op.operands, op.body.arguments, strict=True) if argument.uses]
    reads = [Effect(EffectKind.READ, operand) for operand in used if is_buffer(operand)]
    return reads + [Effect(EffectKind.WRITE, init) for init in op.inits if is_buffer(init)]


def structured_may_trap(op: LinalgOp) -> bool:
    """Unless every subscript is evidently in bounds. The ops in the body speak for themselves."""
    if not op.results:
        return True
    subscripts: list[tuple[AffineExpr, Size]] = [
        (expr, (operand, dim) if size == DYNAMIC else size)
        for operand, indexing in zip(op.operands, op.indexing_maps, strict=True)
        for dim, (expr, size) in enumerate(zip(indexing.results, loop_shape(operand.type), strict=True))
    ]
    loops: dict[int, Size] = {}
    for expr, size in subscripts:
        if isinstance(expr, Dim) and loops.setdefault(expr.position, size) != size:
            return True
    for expr, size in subscripts:
        if not isinstance(expr, Dim):
            highest = _highest(expr, loops)
            if highest is None or not isinstance(size, int) or highest >= size:
                return True
    return False


def _highest(expr: AffineExpr, loops: dict[int, Size]) -> int | None:
    """A bound on an expression that is evidently never negative."""
    match expr:
        case Constant(value) if value >= 0:
            return value
        case Dim(position):
            size = loops[position]
            return max(size - 1, 0) if isinstance(size, int) else None
        case Binary("+" | "*" as kind, lhs, rhs):
            left, right = _highest(lhs, loops), _highest(rhs, loops)
            return None if left is None or right is None else left + right if kind == "+" else left * right
        case Binary("mod", _, Constant(modulus)) if modulus > 0:
            return modulus - 1
        case Binary("floordiv", lhs, Constant(divisor)) if divisor > 0:
            left = _highest(lhs, loops)
            return None if left is None else left // divisor
    return None


def transform_may_trap(op: Transform) -> bool:
    """The verifier can compare the shapes of the source and the destination only where they are static."""
    return not all(isinstance(value.type, TensorType) and value.type.is_static for value in (op.source, op.dest))
