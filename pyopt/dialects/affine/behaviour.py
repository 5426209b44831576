"""When affine ops may trap, and what memory they touch."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from pyopt.dialects.affine.views import Delinearize, Dma, DmaStart, If, Load, MapOp, Store
from pyopt.ir.affine_expr import ADD, MUL, AffineExpr, Binary, Constant, Symbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind
from pyopt.ir.interfaces import AffineLoop, Index, constant_integer


def map_may_trap(op: MapOp) -> bool:
    return _may_divide_badly(op.map, op.operands)


def condition_may_trap(op: If) -> bool:
    return _may_divide_badly(op.condition, op.operands)


def loop_may_trap(loop: AffineLoop) -> bool:
    bounds = [*loop.lower_bounds, *loop.upper_bounds]
    return any(step <= 0 for step in loop.steps) or any(_may_divide_badly(*bound) for bound in bounds)


def delinearize_may_trap(op: Delinearize) -> bool:
    return not all(map(_is_positive, op.inner_basis))


def _may_divide_badly(function: AffineMap | IntegerSet, operands: Sequence[Value]) -> bool:
    """floordiv, ceildiv and mod are undefined unless the divisor is positive."""
    return any(
        not (isinstance(divisor, Symbol) and _is_positive(operands[function.dim_count + divisor.position]))
        for divisor in _doubtful_divisors(function)
    )


@functools.cache
def _doubtful_divisors(function: AffineMap | IntegerSet) -> list[AffineExpr]:
    exprs = function.results if isinstance(function, AffineMap) else [expr for expr, _ in function.constraints]
    parts = [part for expr in exprs for part in expr.walk()]
    divisors = [part.rhs for part in parts if isinstance(part, Binary) and part.kind not in (ADD, MUL)]
    return [divisor for divisor in divisors if not (isinstance(divisor, Constant) and divisor.value > 0)]


def _is_positive(index: Index) -> bool:
    return (constant_integer(index) or 0) > 0


def load_effects(op: Operation) -> Sequence[Effect]:
    return (Effect(EffectKind.READ, op.operands[Load.MEMREF_AT]),)


def store_effects(op: Operation) -> Sequence[Effect]:
    return (Effect(EffectKind.WRITE, op.operands[Store.MEMREF_AT]),)


def dma_start_effects(op: Operation) -> Sequence[Effect]:
    assert isinstance(op, DmaStart)
    source, destination, tag = [element.memref for element in op.elements]
    return [Effect(EffectKind.READ, source), Effect(EffectKind.WRITE, destination), *_signalling(tag)]


def dma_wait_effects(op: Operation) -> Sequence[Effect]:
    """A transfer runs until its wait, so the wait touches the transfer's buffers too, though it names only the tag."""
    tag = op.operands[0]
    effects = _signalling(tag)
    for user in tag.uses:
        if isinstance(user, DmaStart):
            effects += dma_start_effects(user)
    if not _has_one_name(tag):
        effects += [Effect(EffectKind.READ), Effect(EffectKind.WRITE)]
    return list(dict.fromkeys(effects))


def _signalling(tag: Value) -> list[Effect]:
    return [Effect(EffectKind.READ, tag), Effect(EffectKind.WRITE, tag), Effect(EffectKind.OBSERVABLE)]


def _has_one_name(tag: Value) -> bool:
    """Whether every transfer that signals this tag is among its users."""
    if tag.op is None or tag.op.name not in ("memref.alloc", "memref.alloca"):
        return False
    return all(isinstance(user, Dma) or user.name == "memref.dealloc" for user in tag.uses)
