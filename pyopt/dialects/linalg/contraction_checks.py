"""Verifiers of the sums of products: which maps the matmuls and `contract` may have, and which bodies."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.linalg.views import Contract, LinalgOp, Matmul
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.effects import no_effects
from pyopt.ir.traits import Trait

_SUM_OF: Final = {
    "arith.mulf": "arith.addf",
    "arith.muli": "arith.addi",
    "arith.andi": "arith.ori",
    "complex.mul": "complex.add",
}

# The loops are m, n, k, after b if there is a batch.
_BATCHED_LHS: Final = ("bmk", "bkm", "bk", "mk", "k")
_BATCHED_RHS: Final = ("bkn", "bnk", "bk", "kn", "k")
_ALLOWED_SUBSCRIPTS: Final = {
    "linalg.matmul": ("mnk", ("mk", "km", "k"), ("kn", "nk", "k"), None),
    "linalg.batch_matmul": ("bmnk", _BATCHED_LHS, _BATCHED_RHS, ("bmn",)),
    "linalg.batch_reduce_matmul": ("bmnk", _BATCHED_LHS, _BATCHED_RHS, ("mn",)),
}


def matmul(op: Matmul) -> None:
    """Its own maps may transpose an input, or leave some of its dimensions out."""
    loops, *allowed = _ALLOWED_SUBSCRIPTS[op.name]
    for number, (subscripts, options) in enumerate(zip(_selected_loops(op), allowed, strict=True)):
        if options is not None and "".join([loops[loop] for loop in subscripts]) not in options:
            spelled = [f"({', '.join([f'd{loops.index(letter)}' for letter in option])})" for option in options]
            raise Invalid(
                f"needs its indexing map {number} to give {' or '.join(spelled)}, but it is {op.indexing_maps[number]}"
            )


def contract(op: Contract) -> None:
    lhs, rhs, init = _selected_loops(op)
    for loop in range(len(op.reduces)):
        if loop not in init and not (loop in lhs and loop in rhs):
            raise Invalid(f"sums over loop d{loop}, so it must subscript both inputs")
    if not any(op.reduces):
        raise Invalid("sums over no loop: one must subscript both inputs and not the init")


def _selected_loops(op: LinalgOp) -> list[list[int]]:
    for number, indexing in enumerate(op.indexing_maps):
        if not indexing.is_projected_permutation:
            raise Invalid(f"needs distinct plain loops as subscripts, but its indexing map {number} is {indexing}")
    return [indexing.selected_dims() or [] for indexing in op.indexing_maps]


def body(op: LinalgOp) -> None:
    """It adds the product of the inputs to the init. Conversions may stand anywhere between."""
    block = op.body
    lhs, rhs, init = block.arguments
    total = _unconverted(block.terminator.operands[0]).op
    addends = [] if total is None else [_unconverted(operand) for operand in total.operands]
    if total is not None and len(addends) == 2 and init in addends:
        product = addends[addends[0] is init].op
        factors = [] if product is None else [_unconverted(operand) for operand in product.operands]
        if product is not None and factors in ([lhs, rhs], [rhs, lhs]) and _SUM_OF.get(product.name) == total.name:
            return
    raise Invalid("needs a body that adds the product of its inputs to its init")


def _unconverted(value: Value) -> Value:
    seen = set()  # Dominance is verified later, so the ops may still form a cycle.
    while value.op is not None and _may_convert(value.op) and value not in seen:
        seen.add(value)
        value = value.op.operands[0]
    return value


def _may_convert(op: Operation) -> bool:
    return len(op.operands) == 1 and (op.definition.effects is no_effects or op.has(Trait.OPAQUE))
