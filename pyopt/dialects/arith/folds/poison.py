"""Whether the arithmetic that gives a value can make it poison."""

from __future__ import annotations

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.numbers import uniform_number, width_of
from pyopt.dialects.ub import ops as ub
from pyopt.ir.attributes import EnumAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait

_MOST_OPS_TRACED = 32
_SHIFTS = {f"arith.{name}" for name in ("shli", "shrsi", "shrui")} | {f"index.{n}" for n in ("shl", "shrs", "shru")}
_POISON_OUT_OF_RANGE = ("vector.extract", "vector.insert", "vector.shuffle", "vector.scalable", "affine.linearize")
"""How the names begin of the ops that give poison, and do not trap, for a position that is out of range."""


def may_be_poison(value: Value) -> bool:
    """Induction variables, memory, and the arguments and results of functions are taken to be well defined."""
    pending = [value]
    for _ in range(_MOST_OPS_TRACED):
        if not pending:
            return False
        value = pending.pop()
        if value.op is not None:
            if _can_make_poison(value.op):
                return True
            pending += value.op.operands
        elif _is_passed_within_function(value):
            return True
    return True


def _is_passed_within_function(argument: Value) -> bool:
    block = argument.argument_of
    assert block is not None and block.parent is not None
    owner = block.parent_op
    if isinstance(owner, LoopLike):
        return argument not in owner.induction_variables
    return block is not block.parent.entry or not (owner and owner.has(Trait.ISOLATED))


def _can_make_poison(op: Operation) -> bool:
    if op.name in _SHIFTS:
        amount = uniform_number(op.operands[1])
        if amount is None or amount >= width_of(op.result):
            return True
    promises = [op.properties.get(name) for name in ("overflowFlags", "fastmath")]
    if "isExact" in op.properties or any(isinstance(flags, EnumAttr) and flags.value != "none" for flags in promises):
        return True
    if op.regions or op.name.startswith(_POISON_OUT_OF_RANGE):
        return True
    return op.definition in (ub.POISON, arith.FPTOSI, arith.FPTOUI)
