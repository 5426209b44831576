"""Writes index expressions as ops, reusing the values that the program already has."""

from __future__ import annotations

import functools
from math import prod

from pyopt.analysis.index_expr import (
    FLOORDIV,
    MAX,
    MIN,
    Atom,
    Compound,
    Counter,
    Expr,
    Sum,
    Unknown,
    divide_exactly,
    floordiv,
    from_terms,
    of_atom,
    terms_of,
)
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import index_constant
from pyopt.dialects.memref import build as memref_build
from pyopt.dialects.tensor import build as tensor_build
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import Index
from pyopt.ir.types import INDEX


class IndexBuilder:
    """Builds at one place, where the values that an expression is made of must be available."""

    def __init__(self, builder: Builder, values: IndexValues) -> None:
        self.builder = builder
        self.values = values
        self._made: dict[Expr, Value] = {}

    def index(self, expr: Expr) -> Index:
        return expr if isinstance(expr, int) else self.value(expr)

    def value(self, expr: Expr) -> Value:
        made = self._made.get(expr)
        if made is None:
            if isinstance(expr, int):
                made = index_constant(self.builder, expr)
            elif (made := next(filter(self.is_available, self.values.spellings(expr)), None)) is None:
                made = self._compute(expr)
                self.values.of(made)  # So that it is among the spellings from now on.
            self._made[expr] = made
        return made

    def is_available(self, value: Value) -> bool:
        """Whether it is defined earlier in the builder's block, or in one around that."""
        block: Block | None = self.builder.block
        anchor, home = self.builder.anchor, value.block
        while block is not None and block is not home:
            anchor = block.parent_op
            block = None if anchor is None else anchor.parent
        return block is not None and (value.op is None or anchor is None or value.op.is_before(anchor))

    def _compute(self, expr: Sum) -> Value:
        operands: dict[Value, int] = {}
        match list(expr.terms.items()):
            case [((Compound() as atom,), 1)] if atom.kind in (MIN, MAX):
                results = [self._as_affine(operand, operands) for operand in atom.operands]
                build = affine_build.minimum if atom.kind == MIN else affine_build.maximum
                return build(self.builder, AffineMap(len(operands), 0, results), list(operands))
            case [((Unknown() as atom,), 1)]:
                if atom.dim is None:
                    return self._as_index(atom.value)
                ask = memref_build.dim if is_buffer(atom.value) else tensor_build.dim
                return ask(self.builder, atom.value, self.value(atom.dim))
        result = self._as_affine(expr, operands)
        if isinstance(result, Dim):
            return list(operands)[result.position]
        return affine_build.apply(self.builder, AffineMap(len(operands), 0, [result]), list(operands))

    def _as_index(self, value: Value) -> Value:
        if value.type is INDEX:
            return value
        return self.builder.build(arith.INDEX_CAST, [INDEX], **{"in": value}).result

    def _as_affine(self, expr: Expr, operands: dict[Value, int]) -> AffineExpr:
        """Every operand is a dimension, since any index is valid as one. So products are left to arith."""
        total: AffineExpr = Constant(0)
        for product, factor in terms_of(in_induction_variables(expr)).items():
            atom = product[0] if len(product) == 1 else None
            if not product:
                total += factor
            elif isinstance(atom, Compound) and atom.kind not in (MIN, MAX) and isinstance(atom.operands[1], int):
                dividend, divisor = self._as_affine(atom.operands[0], operands), atom.operands[1]
                total += (dividend // divisor if atom.kind == FLOORDIV else dividend % divisor) * factor
            else:
                value = functools.reduce(self._multiply, map(self._atom, product))
                total += Dim(operands.setdefault(value, len(operands))) * factor
        return total

    def _atom(self, atom: Atom) -> Value:
        if not isinstance(atom, Compound) or atom.kind in (MIN, MAX) or isinstance(atom.operands[1], int):
            return self.value(of_atom(atom))
        dividend, divisor = map(self.value, atom.operands)
        quotient = self.builder.build(arith.FLOORDIVSI, lhs=dividend, rhs=divisor).result
        if atom.kind == FLOORDIV:
            return quotient
        return self.builder.build(arith.SUBI, lhs=dividend, rhs=self._multiply(quotient, divisor)).result

    def _multiply(self, lhs: Value, rhs: Value) -> Value:
        return self.builder.build(arith.MULI, lhs=lhs, rhs=rhs).result


def in_induction_variables(expr: Expr) -> Expr:
    """The IR has no counters. Outside compounds, put what each is in terms of its induction variable."""
    counters = {atom: None for product in terms_of(expr) for atom in product if isinstance(atom, Counter)}
    for counter in counters:
        advance = of_atom(counter.variable) - counter.start
        count = floordiv(advance, counter.step)
        total: Expr = 0
        direct = {product: factor for product, factor in terms_of(expr).items() if product.count(counter) == 1}
        scale = from_terms({tuple(a for a in product if a is not counter): f for product, f in direct.items()})
        if (steps := divide_exactly(scale, counter.step)) is not None:
            expr = expr - from_terms(direct) + steps * advance
        for product, factor in terms_of(expr).items():
            total += factor * prod([count if atom is counter else of_atom(atom) for atom in product])
        expr = total
    # A loop may start where an outer loop has got to.
    return in_induction_variables(expr) if counters else expr
