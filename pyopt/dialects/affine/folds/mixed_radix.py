"""affine.delinearize_index and affine.linearize_index."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.affine.ops import DELINEARIZE_INDEX, LINEARIZE_INDEX
from pyopt.dialects.affine.views import Delinearize, Linearize, MixedRadix
from pyopt.dialects.arith.build import index_constant
from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index, constant_integer, split_indices
from pyopt.ir.types import INDEX

RULES = Rules()


def _numbers(indices: Sequence[Index]) -> list[int] | None:
    numbers = [number for index in indices if (number := constant_integer(index)) is not None]
    return numbers if len(numbers) == len(indices) else None


def _bounds(op: MixedRadix) -> list[Index | None]:
    """One for each digit. The first may have none."""
    return [None] * (len(op.multi_index) - len(op.basis)) + [*op.basis]


def _relinearize(op: Linearize, digits: list[Value], bounds: Sequence[Index | None], rewriter: Rewriter) -> bool:
    if not digits:
        return rewriter.replace(op, index_constant(rewriter.before(op), 0))
    static, dynamic = split_indices([bound for bound in bounds if bound is not None])
    disjoint = op.properties.get("disjoint")
    return rewriter.replace_with_new(
        op, LINEARIZE_INDEX, multi_index=digits, static_basis=static, dynamic_basis=dynamic, disjoint=disjoint
    )


@RULES.pattern(DELINEARIZE_INDEX, LINEARIZE_INDEX)
def constant_basis(op: MixedRadix, rewriter: Rewriter) -> bool:
    basis = [number if (number := constant_integer(size) or 0) > 0 else size for size in op.basis]
    if basis == op.basis:
        return False
    static, dynamic = split_indices(basis)
    op.set_property("static_basis", static)
    op.set_operand_group("dynamic_basis", dynamic)
    return rewriter.changed(op)


@RULES.folder(DELINEARIZE_INDEX)
def known_digits(op: Delinearize) -> Folded:
    linear = op.operands[0]
    if len(op.results) == 1:
        return linear
    inner = linear.op
    if isinstance(inner, Linearize) and inner.is_disjoint and inner.inner_basis == op.inner_basis:
        return inner.multi_index
    number, basis = constant_integer(linear), _numbers(op.inner_basis)
    if number is None or not basis or min(basis) <= 0:
        return None
    digits = []
    for size in reversed(basis):
        number, digit = divmod(number, size)
        digits.append(digit)
    return [IntegerAttr(digit, INDEX) for digit in (number, *reversed(digits))]


@RULES.folder(LINEARIZE_INDEX)
def known_linear_index(op: Linearize) -> Folded:
    digits = op.multi_index
    if len(digits) <= 1:
        return digits[0] if digits else IntegerAttr(0, INDEX)
    inner = digits[0].op
    if isinstance(inner, Delinearize) and inner.results == digits and inner.inner_basis == op.inner_basis:
        return inner.operands[0]
    numbers, basis = _numbers(digits), _numbers(op.inner_basis)
    if numbers is None or basis is None:
        return None
    total = 0
    for digit, size in zip(numbers, [0, *basis], strict=True):
        total = total * size + digit
    return IntegerAttr(total, INDEX)


@RULES.pattern(DELINEARIZE_INDEX)
def digits_of_unit_basis(op: Delinearize, rewriter: Rewriter) -> bool:
    """A digit of basis 1 is zero, but for the first, which is negative if the index is."""
    bounds = _bounds(op)
    kept = [at for at, bound in enumerate(bounds) if bound != 1 or at == 0]
    if len(kept) == len(bounds):
        return False
    builder = rewriter.before(op)
    digits = [index_constant(builder, 0)] * len(bounds)
    static, dynamic = split_indices([bound for at in kept if (bound := bounds[at]) is not None])
    shorter = builder.build(
        DELINEARIZE_INDEX, [INDEX] * len(kept), linear_index=op.operands[0], static_basis=static, dynamic_basis=dynamic
    )
    for at, digit in zip(kept, shorter.results, strict=True):
        digits[at] = digit
    return rewriter.replace(op, digits)


@RULES.pattern(LINEARIZE_INDEX)
def digits_that_add_nothing(op: Linearize, rewriter: Rewriter) -> bool:
    """A leading zero, or a digit of basis 1 that must be zero. `disjoint` lets the first digit be negative."""
    pairs = list(zip(op.multi_index, _bounds(op), strict=True))
    kept = [
        (digit, bound)
        for at, (digit, bound) in enumerate(pairs)
        if bound != 1 or not (constant_integer(digit) == 0 or (op.is_disjoint and at > 0))
    ]
    if len(kept) == len(pairs) and pairs and constant_integer(pairs[0][0]) == 0:
        del kept[0]
    if len(kept) == len(pairs):
        return False
    return _relinearize(op, [digit for digit, _ in kept], [bound for _, bound in kept], rewriter)
