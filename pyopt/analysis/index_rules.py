"""What the standard ops compute, as index expressions. The op tables name these as `index_value` and `result_size`.

An `index_value` rule takes an integer result and the reader of values. It gives an expression that equals the result
read as signed, or None. A `result_size` rule takes a result, one of its dimensions and the reader.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, prod
from typing import TypeAlias, TypeVar

from pyopt.analysis.index_expr import Expr, bounds, is_nonnegative, maximum, minimum, same
from pyopt.analysis.index_values import (
    IndexValues,
    fits,
    from_affine,
    small_ceildiv,
    small_floordiv,
    small_mod,
    small_product,
    width_of,
)
from pyopt.dialects.affine.views import Delinearize, Linearize, MapOp
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.views import Compare
from pyopt.dialects.memref.views import SubView
from pyopt.dialects.shaped.reshapes import Expansion, Regrouping
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Concat, ExtractSlice, Pad
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, INDEX, ShapedType

_O = TypeVar("_O", bound=Operation)
_Rule: TypeAlias = Callable[[Value, IndexValues], Expr | None]
_Arithmetic: TypeAlias = Callable[[Expr, Expr], Expr | None]


def _maker(result: Value, view: type[_O]) -> _O:
    assert isinstance(result.op, view)
    return result.op


def _operands(result: Value, values: IndexValues) -> list[Expr]:
    return [values.of(operand) for operand in _maker(result, Operation).operands]


def _unless_wrapped(expr: Expr | None, result: Value) -> Expr | None:
    """`expr` was computed as if nothing wrapped. Arithmetic on `index` is taken not to, unless its bounds say so."""
    if expr is None:
        return None
    if result.type is INDEX:
        is_exact = all(abs(bound) == inf or fits(int(bound), INDEX) for bound in bounds(expr))
    else:
        is_exact = fits(expr, result.type)
    return expr if is_exact else None


# arith and index


def _may_wrap(compute: _Arithmetic) -> _Rule:
    return lambda result, values: _unless_wrapped(compute(*_operands(result, values)), result)


def _picks_one(compute: _Arithmetic) -> _Rule:
    return lambda result, values: compute(*_operands(result, values))


def _if_nonnegative(compute: _Arithmetic, *, dividend: bool = True) -> _Arithmetic:
    """Signed, unsigned and rounding variants all agree on operands that are not negative."""
    return lambda a, b: compute(a, b) if (not dividend or is_nonnegative(a)) and is_nonnegative(b) else None


def _shift(compute: _Arithmetic) -> _Arithmetic:
    return lambda a, b: compute(a, 1 << b) if isinstance(b, int) and 0 <= b < 31 else None


add = _may_wrap(lambda a, b: a + b)
subtract = _may_wrap(lambda a, b: a - b)
multiply = _may_wrap(small_product)
shift_left = _may_wrap(_shift(small_product))
signed_shift_right = _may_wrap(_shift(small_floordiv))
unsigned_shift_right = _may_wrap(_if_nonnegative(_shift(small_floordiv)))
floor_division = _may_wrap(_if_nonnegative(small_floordiv, dividend=False))
signed_ceiling_division = _may_wrap(_if_nonnegative(small_ceildiv, dividend=False))
unsigned_ceiling_division = _may_wrap(_if_nonnegative(small_ceildiv))
division = _may_wrap(_if_nonnegative(small_floordiv))
remainder = _may_wrap(_if_nonnegative(small_mod))
signed_minimum = _picks_one(minimum)
signed_maximum = _picks_one(maximum)
unsigned_minimum = _picks_one(_if_nonnegative(minimum))
unsigned_maximum = _picks_one(_if_nonnegative(maximum))


def signed_cast(result: Value, values: IndexValues) -> Expr | None:
    [source] = _maker(result, Operation).operands
    expr = values.of(source)
    return expr if width_of(source.type) <= width_of(result.type) or fits(expr, result.type) else None


def select(result: Value, values: IndexValues) -> Expr | None:
    """A minimum or a maximum that is written as a comparison and a choice."""
    condition, *choices = _maker(result, Operation).operands
    test = condition.op
    if not isinstance(test, Compare) or test.definition is not arith.CMPI or test.predicate in ("eq", "ne"):
        return None
    lhs, rhs, if_true, if_false = (values.of(value) for value in (*test.operands, *choices))
    if test.predicate.startswith("u") and not (is_nonnegative(lhs) and is_nonnegative(rhs)):
        return None
    margin = rhs - lhs if "l" in test.predicate else lhs - rhs
    if same(if_false - if_true, margin):
        return minimum(if_true, if_false)
    return maximum(if_true, if_false) if same(if_true - if_false, margin) else None


# affine


def _of_map_results(combine: Callable[..., Expr]) -> _Rule:
    def rule(result: Value, values: IndexValues) -> Expr | None:
        map_, operands = _maker(result, MapOp).map, _operands(result, values)
        dims, symbols = operands[: map_.dim_count], operands[map_.dim_count :]
        known = [expr for each in map_.results if (expr := from_affine(each, dims, symbols)) is not None]
        if not known or len(known) < len(map_.results):
            return None
        return _unless_wrapped(combine(*known) if known[1:] else known[0], result)

    return rule


least_of_map = _of_map_results(minimum)
greatest_of_map = _of_map_results(maximum)


def digit(result: Value, values: IndexValues) -> Expr | None:
    op = _maker(result, Delinearize)
    basis = [values.of(bound) for bound in op.inner_basis]
    upper = small_floordiv(values.of(op.operands[0]), prod(basis[result.index :]))
    is_inner = result.index and upper is not None
    return _unless_wrapped(small_mod(upper or 0, basis[result.index - 1]) if is_inner else upper, result)


def linear_index(result: Value, values: IndexValues) -> Expr | None:
    op = _maker(result, Linearize)
    total: Expr = 0
    for part, bound in zip(op.multi_index, [0, *op.inner_basis], strict=True):
        total = total * values.of(bound) + values.of(part)
    return _unless_wrapped(total, result)


# The sizes of tensors and memrefs


def size_operand(result: Value, dim: int, values: IndexValues) -> Expr:
    """For an op that has one of its operands `dynamic_sizes` for each dynamic size."""
    sizes: Sequence[Value] = _maker(result, Operation).operand_group("dynamic_sizes")
    return values.of(sizes[result.type_as(ShapedType).shape[:dim].count(DYNAMIC)])


def size_of_source(result: Value, dim: int, values: IndexValues) -> Expr | None:
    source = _maker(result, Operation).operands[0]
    return values.size(source, dim) if isinstance(source.type, ShapedType) else None


def size_of_slice(result: Value, dim: int, values: IndexValues) -> Expr:
    op = result.op
    assert isinstance(op, ExtractSlice | SubView)
    dropped = op.dropped_dims
    return values.of([size for at, size in enumerate(op.sizes) if at not in dropped][dim])


def padded_size(result: Value, dim: int, values: IndexValues) -> Expr:
    op = _maker(result, Pad)
    return values.size(op.source, dim) + values.of(op.low[dim]) + values.of(op.high[dim])


def concatenated_size(result: Value, dim: int, values: IndexValues) -> Expr:
    op = _maker(result, Concat)
    return sum([values.size(part, dim) for part in (op.operands if dim == op.dimension else op.operands[:1])])


def expanded_size(result: Value, dim: int, values: IndexValues) -> Expr:
    return values.of(_maker(result, Expansion).output_shape[dim])


def collapsed_size(result: Value, dim: int, values: IndexValues) -> Expr:
    op = _maker(result, Regrouping)
    return prod([values.size(op.source, part) for part in op.reassociation[dim]])


def reshaped_size(result: Value, dim: int, values: IndexValues) -> Expr | None:
    shape = _maker(result, Operation).operand("shape").op
    return values.of(shape.operands[dim]) if shape is not None and shape.definition is tensor.FROM_ELEMENTS else None
