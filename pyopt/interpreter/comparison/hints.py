"""What the code of a function and of its callees suggests trying: thresholds, tile sizes, and kinds of call."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from pyopt.dialects.cf.views import Switch
from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.budget import MAX_STEPS, Budget
from pyopt.interpreter.constants import constant_value
from pyopt.interpreter.errors import Stop
from pyopt.interpreter.semantics.table import enum_case, integer_list
from pyopt.ir.affine_expr import CEILDIV, FLOORDIV, MOD, MUL, AffineExpr, Binary, Constant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import FloatAttr, IntegerAttr, SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import AffineLoop, CountedLoop, Structured, constant_integer, constant_of
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import INDEX, element_of

_COMPARISONS = ("arith.cmp", "index.cmp")
_DECIDING = (*_COMPARISONS, "arith.max", "arith.min", "index.max", "index.min", "math.clampf")
_DIVIDING = tuple(
    f"{dialect}.{name}" for dialect in ("arith", "index") for name in ("div", "ceildiv", "floordiv", "rem")
)
_FUSED = {"math.fma", "vector.fma", "vector.outerproduct"}


class Hints(NamedTuple):
    thresholds: tuple[float, ...] = ()
    """The integer and float constants that the code compares with, or clamps to."""
    spans: tuple[int, ...] = ()
    """Loop steps and divisors. Code behaves differently on sizes beyond each, as when a second tile begins."""
    globals: tuple[Global, ...] = ()
    fused_ops: int = 0
    has_comparisons: bool = False
    has_linalg_ops: bool = False
    has_linalg_ops_on_buffers: bool = False
    reads_addresses: bool = False
    multiplies_indices: bool = False
    """Whether two `index` values that are not constants are multiplied, which overflows soon."""
    has_fastmath: bool = False
    assumes_finite: bool = False
    """Whether a fastmath flag promises that some value is not NaN or infinite."""

    @property
    def has_state(self) -> bool:
        return any(not definition.is_constant for definition in self.globals)


def reachable_ops(function: Function, symbols: Symbols) -> list[Operation]:
    """The ops of a function, and of every function that it refers to, directly or not."""
    functions, seen, ops = [function], {function}, []
    for current in functions:
        for op in current.walk():
            ops.append(op)
            if op.name in ("func.call", "func.constant"):
                callee = _referred_to(op, symbols)
                if isinstance(callee, Function) and callee not in seen:
                    seen.add(callee)
                    functions.append(callee)
    return ops


def _referred_to(op: Operation, symbols: Symbols) -> Operation | None:
    references = [value for value in op.properties.entries.values() if isinstance(value, SymbolRefAttr)]
    return symbols.lookup(op, references[0]) if references else None


def hints_in(ops: list[Operation], symbols: Symbols) -> Hints:
    names, structured = [op.name for op in ops], [op for op in ops if isinstance(op, Structured)]
    used = [_referred_to(op, symbols) for op in ops if op.name == "memref.get_global"]
    flags = ",".join({enum_case(op, "fastmath") for op in ops})
    # 6 and 6.0 are equal, but each is a threshold for arguments of its own kind.
    thresholds = {repr(number): number for op in ops for number in _thresholds(op) if math.isfinite(number)}
    return Hints(
        thresholds=tuple(thresholds.values()),
        spans=tuple({span for op in ops for span in spans_of(op)}),
        globals=tuple(dict.fromkeys([op for op in used if isinstance(op, Global)])),
        fused_ops=sum([name in _FUSED for name in names]),
        has_comparisons=any(name.startswith(_COMPARISONS) for name in names),
        has_linalg_ops=bool(structured),
        has_linalg_ops_on_buffers=any(not op.results for op in structured),
        reads_addresses="memref.extract_aligned_pointer_as_index" in names,
        multiplies_indices=any(map(_multiplies_indices, ops)),
        has_fastmath=any(flag not in ("", "none") for flag in flags.split(",")),
        assumes_finite=any(flag in flags for flag in ("nnan", "ninf", "fast")),
    )


def _multiplies_indices(op: Operation) -> bool:
    if op.name in ("arith.muli", "arith.shli", "index.mul", "index.shl", "affine.linearize_index"):
        return sum([element_of(value.type) is INDEX and constant_of(value) is None for value in op.operands]) > 1
    products = [part for part in _affine_parts(op) if isinstance(part, Binary) and part.kind == MUL]
    return any(not isinstance(product.rhs, Constant) for product in products)


def _thresholds(op: Operation) -> Iterator[float]:
    if op.name.startswith(_DECIDING):
        yield from [number for number in map(number_in, op.operands) if number is not None]
    elif op.name in ("affine.if", "affine.min", "affine.max"):
        yield from [abs(part.value) for part in _affine_parts(op) if isinstance(part, Constant)]
    else:
        yield from op.case_values if isinstance(op, Switch) else integer_list(op, "cases")


def number_in(value: Value) -> float | None:
    """The value of a constant that is a scalar or a splat."""
    constant = constant_of(value)
    if isinstance(constant, IntegerAttr | FloatAttr) or (isinstance(constant, DenseElementsAttr) and constant.is_splat):
        try:
            numbers = constant_value(constant, Budget(MAX_STEPS, int)).flat[:1].tolist()
        except Stop:
            return None
        return numbers[0] if numbers else None
    return None


def spans_of(op: Operation) -> list[int]:
    """The constant steps of a loop whose bounds are not constant, or the constant divisors of any other op."""
    found: list[int | None] = []
    if isinstance(op, CountedLoop):
        bounds = zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True)
        found = [constant_integer(step) for *ends, step in bounds if None in map(constant_integer, ends)]
    elif isinstance(op, AffineLoop):
        found = list(op.steps) if any(bound.operands for bound in [*op.lower_bounds, *op.upper_bounds]) else []
    elif op.name.startswith(_DIVIDING):
        found = [constant_integer(op.operands[1])]
    for part in _affine_parts(op):
        if isinstance(part, Binary) and part.kind in (CEILDIV, FLOORDIV, MOD) and isinstance(part.rhs, Constant):
            found.append(part.rhs.value)
    return [span for span in found if span is not None and span > 1]


def _affine_parts(op: Operation) -> Iterator[AffineExpr]:
    for value in op.properties.entries.values():
        if isinstance(value, AffineMap):
            yield from [part for result in value.results for part in result.walk()]
        elif isinstance(value, IntegerSet):
            yield from [part for side, _ in value.constraints for part in side.walk()]
