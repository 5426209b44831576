"""When integer arithmetic can trap. The arith, index and math dialects share these.

Overflow, a shift that is too wide and a broken `exact` promise give poison, which is harmless until it is used.
"""

from __future__ import annotations

from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import constant_of
from pyopt.ir.types import I1, element_of


def unsigned_division(op: Operation) -> bool:
    divisors = _signed_constants(op.operands[1])
    return divisors is None or 0 in divisors


def signed_division(op: Operation) -> bool:
    """Dividing the smallest integer by -1 overflows, and so does taking the remainder."""
    divisors = _signed_constants(op.operands[1])
    return divisors is None or 0 in divisors or -1 in divisors


def integer_power(op: Operation) -> bool:
    """Zero to a negative power divides by zero."""
    bases, exponents = _signed_constants(op.operands[0]), _signed_constants(op.operands[1])
    return (bases is None or 0 in bases) and (exponents is None or min(exponents, default=0) < 0)


def _signed_constants(value: Value) -> list[int] | None:
    """The numbers that a constant scalar, vector or tensor holds."""
    match constant_of(value):
        case IntegerAttr(number):
            numbers = [number]
        case DenseElementsAttr() as elements:
            numbers = elements.stored_numbers()
        case _:
            return None
    # `true` is stored as 1, but as a signed number it is -1.
    return [-number for number in numbers] if element_of(value.type) is I1 else numbers
