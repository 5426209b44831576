"""Runs the body of a structured op on all the lanes of a tile at once."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.families import FASTMATH
from pyopt.dialects.cf import ops as cf
from pyopt.dialects.linalg.views import IndexOp, LinalgOp
from pyopt.dialects.math import ops as math
from pyopt.dialects.rewriting import has_one_use, producer
from pyopt.dialects.tensor.views import Extract
from pyopt.dialects.vector import build
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, VectorType
from pyopt.transforms.vectorize import pairs
from pyopt.transforms.vectorize.vectors import Vectors

_FPOWI: Final = math.DIALECT["fpowi"]
_HIGHEST_EXPANDED_POWER: Final = 16


def runs_lane_by_lane(op: Operation) -> bool:
    """Whether the op has no form on vectors, so that it is repeated for each lane."""
    if op.definition is _FPOWI:  # LLVM takes only one exponent for all the lanes.
        return not 0 < (constant_integer(op.operands[1]) or 0) <= _HIGHEST_EXPANDED_POWER
    is_handled = op.has(Trait.ELEMENTWISE | Trait.TERMINATOR | Trait.CONSTANT) or op.definition is cf.ASSERT
    return not is_handled and not isinstance(op, IndexOp)


def run_body(op: LinalgOp, arguments: dict[Value, Value], vectors: Vectors) -> list[Value]:
    """`arguments` has the tile's value for each block argument that is used. Gives what the body yields."""
    body = _Body(arguments, vectors)
    for nested in op.body:
        if nested is not op.body.terminator:
            body.values.update(zip(nested.results, body.run(nested), strict=True))
    for accumulator, yielded in zip(op.body.arguments[op.input_count :], op.body.terminator.operands, strict=True):
        if any(op.reduces):
            _allow_fused_multiply_add(accumulator, yielded, body.values)
    return [body.values.get(value, value) for value in op.body.terminator.operands]


def _allow_fused_multiply_add(accumulator: Value, yielded: Value, values: dict[Value, Value]) -> None:
    total = producer(yielded, arith.ADDF)
    if total is None or accumulator not in total.operands:
        return
    for term in total.operands:
        if producer(term, arith.MULF) and term in values and has_one_use(term):
            for made in (values[term].op, values[yielded].op):
                if made and made.properties.get("fastmath") is FASTMATH["none"]:
                    made.set_property("fastmath", FASTMATH["contract"])


class _Body:
    def __init__(self, arguments: dict[Value, Value], vectors: Vectors) -> None:
        self.values = dict(arguments)
        self.vectors = vectors
        self.builder = vectors.builder
        self._broadcasts: dict[Value, Value] = {}
        self._first_lanes: dict[Value, Value] = {}
        """For a value that goes up by one from lane to lane: what it is in the first."""

    def run(self, op: Operation) -> Sequence[Value]:
        if isinstance(op, IndexOp):
            if self.vectors.loops == [op.dim]:
                self._first_lanes[op.result] = self.vectors.constants.index(self.vectors.spans[op.dim].start)
            return [self.vectors.index(op.dim)]
        operands = [self.values.get(operand, operand) for operand in op.operands]
        if not any(map(_varies, operands)):
            return self._copy(op, operands).results
        if op.definition is cf.ASSERT:
            lanes = build.shape_cast(self.builder, operands[0], [prod(self.vectors.shape)])
            return self._copy(op, [build.reduction(self.builder, "and", lanes)]).results
        if isinstance(op, Extract) and (row := self._row_read_by(op, operands)):
            return [row]
        if runs_lane_by_lane(op):
            return self._lane_by_lane(op, operands)
        if op.definition is _FPOWI:
            return [self._power(operands[0], constant_integer(op.operands[1]) or 1)]
        if words := pairs.multiplied_words(op):
            first, second = [self._full(self.values.get(word, word)) for word in words]
            return [pairs.multiply_vectors(self.builder, first, second)]
        self._follow_first_lane(op, operands)
        copy = self._copy(op, [self._full(operand) for operand in operands])
        for result in copy.results:
            result.type = VectorType(self.vectors.shape, result.type)
        return copy.results

    def _copy(self, op: Operation, operands: Sequence[Value]) -> Operation:
        types = [result.type for result in op.results]
        copy = op.definition.view(op.definition, list(operands), types, op.properties, op.attributes, op.location)
        return self.builder.insert(copy)

    def _full(self, value: Value) -> Value:
        if value not in self._broadcasts:
            self._broadcasts[value] = self.vectors.full(value)
        return self._broadcasts[value]

    def _follow_first_lane(self, op: Operation, operands: Sequence[Value]) -> None:
        firsts = [self._first_lanes.get(old, new) for old, new in zip(op.operands, operands, strict=True)]
        if op.definition is arith.ADDI and sum(map(_varies, operands)) == 1 and not any(map(_varies, firsts)):
            self._first_lanes[op.result] = self._copy(op, firsts).result

    def _row_read_by(self, op: Extract, operands: Sequence[Value]) -> Value | None:
        """One read, where only the last subscript varies and the lanes lie side by side, as in an embedding."""
        first = self._first_lanes.get(op.indices[-1])
        width = getattr(op.result.type, "width", 0)
        if first is None or any(map(_varies, operands[:-1])) or op.result.type is I1 or width not in (8, 16, 32, 64):
            return None
        return self.vectors.gather(operands[0], [*operands[1:-1], first])

    def _lane_by_lane(self, op: Operation, operands: Sequence[Value]) -> list[Value]:
        copies = []
        for point in self.vectors.points(self.vectors.loops):
            lane = list(point.values())
            scalars = [build.extract(self.builder, value, lane) if _varies(value) else value for value in operands]
            copies.append(self._copy(op, scalars).results)
        return [build.from_elements(self.builder, lanes, self.vectors.shape) for lanes in zip(*copies, strict=True)]

    def _power(self, base: Value, exponent: int) -> Value:
        if exponent == 1:
            return base
        if exponent % 2:
            return self.builder.build(arith.MULF, lhs=base, rhs=self._power(base, exponent - 1)).result
        return self._power(self.builder.build(arith.MULF, lhs=base, rhs=base).result, exponent // 2)


def _varies(value: Value) -> bool:
    return isinstance(value.type, VectorType)
