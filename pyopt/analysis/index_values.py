"""Reads integer values and sizes as canonical expressions, by the rules in the definitions of the ops that make them.

An expression is the value of an integer read as signed, so `true` is -1. Arithmetic on `index` is taken not to
overflow, unless its bounds say that it may. Every other type wraps, `i64` too, so an op on it is looked through only
where the bounds of the result show that it fits.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.index_expr import (
    MAX,
    MIN,
    Counter,
    Expr,
    Sum,
    Unknown,
    alternatives,
    atoms_in,
    bounds,
    ceildiv,
    floordiv,
    is_nonnegative,
    mod,
    of_atom,
    values_in,
)
from pyopt.dialects.shaped.sizes import DimOf
from pyopt.ir import affine_expr
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import (
    Branch,
    CarryingLoop,
    CountedLoop,
    DestinationStyle,
    Index,
    Slice,
    YieldingLoop,
    constant_integer,
)
from pyopt.ir.types import DYNAMIC, I1, INDEX, IndexType, IntegerType, ShapedType, TensorType, Type

_MAX_DEPTH: Final = 100
"""How many ops one question may look through, not counting those that merely pass a shape on."""
_MAX_PARTS: Final = 40
"""An expression with more atoms or terms than this, or with a longer product, is taken as an unknown."""
_SPELLINGS_KEPT: Final = 4


class IndexValues:
    """Remembers its answers. They stay true while ops move, but a value that changes or goes must be forgotten."""

    def __init__(self) -> None:
        self._exprs: dict[Value, Expr] = {}
        self._sizes: dict[tuple[Value, int], Expr] = {}
        self._spellings: dict[Sum, list[Value]] = {}
        self._counters: dict[Operation, list[Counter] | None] = {}
        self._keeps_shape: dict[Value, bool] = {}
        self._dependents: dict[Value, list[Value]] = {}
        """For a value, those whose expression, sizes or loop bounds are written in terms of it."""
        self._atom_count = 0
        self._depth = 0

    def of(self, index: Index) -> Expr:
        if isinstance(index, int):
            return index
        expr = self._exprs.get(index)
        if expr is None:
            expr = constant_integer(index)
            if expr is None:
                asked = None if index.op is None else asked_size(index.op)
                expr = self._computed(index) if asked is None else self.size(*asked)
            elif index.type is I1:
                expr = -expr
            self.remember(index, expr)
        return expr

    def _computed(self, value: Value) -> Expr:
        expr = None
        if self._depth < _MAX_DEPTH:
            self._depth += 1
            expr = self._look_through(value)
            self._depth -= 1
        if expr is not None and _is_small(expr):
            return expr
        return self._exprs[value] if value in self._exprs else of_atom(Unknown(self._next_order(), value))

    def remember(self, value: Value, expr: Expr) -> None:
        self._exprs[value] = expr
        self._note_dependence(value, expr)
        if isinstance(expr, Sum) and value.type is INDEX:
            spellings = self._spellings.setdefault(expr, [])
            spellings[_SPELLINGS_KEPT - 1 :] = [value]

    def _note_dependence(self, value: Value, expr: Expr) -> None:
        for source in values_in(expr):
            self._dependents.setdefault(source, []).append(value)

    def forget(self, value: Value) -> None:
        """Drop what is known of a value, and every answer that is written in terms of it."""
        pending = [value]
        while pending:
            value = pending.pop()
            pending += self._dependents.pop(value, ())
            self._exprs.pop(value, None)
            self._keeps_shape.pop(value, None)
            for dim in range(value.type.rank if isinstance(value.type, ShapedType) else 0):
                self._sizes.pop((value, dim), None)
            loop = value.argument_of and value.argument_of.parent_op
            if isinstance(loop, CountedLoop) and value in loop.induction_variables and loop in self._counters:
                del self._counters[loop]
                pending += loop.induction_variables

    def spellings(self, expr: Sum) -> Sequence[Value]:
        """Some of the values seen so far that are equal to `expr`. They may have been erased since."""
        return self._spellings.get(expr, ())

    def box(self, op: Slice) -> Box:
        of = self.of
        return tuple([Range(of(a), of(b), of(c)) for a, b, c in zip(op.offsets, op.sizes, op.strides, strict=True)])

    def counters(self, loop: CountedLoop) -> list[Counter] | None:
        """One for each induction variable that may take several values. None if the bounds cannot be read."""
        if loop not in self._counters:
            self._counters[loop] = None
            self._counters[loop] = self._count(loop)
        return self._counters[loop]

    def ranges(self, loop: CountedLoop) -> list[tuple[Expr, Expr, Expr]] | None:
        """The start, stop and step of each induction variable. None unless they count like Python's `range`.

        They may not if the loop compares them as unsigned, or if the last step of a narrow integer wraps around.
        """
        found = []
        parts = zip(loop.induction_variables, loop.lower_bounds, loop.upper_bounds, loop.steps, strict=True)
        for variable, lower, upper, stride in parts:
            start, stop, step = self.of(lower), self.of(upper), self.of(stride)
            if bounds(step)[1] <= 0:
                return None
            if loop.compares_unsigned:
                # Two numbers that are not negative cannot add up to more than the unsigned type holds.
                if not all(map(is_nonnegative, (start, stop, step))):
                    return None
            elif variable.type is not INDEX and _last_step_may_wrap(start, stop, step, variable.type):
                return None
            found.append((start, stop, step))
        return found

    def _count(self, loop: CountedLoop) -> list[Counter] | None:
        if (ranges := self.ranges(loop)) is None:
            return None
        counters = []
        for variable, (start, stop, step) in zip(loop.induction_variables, ranges, strict=True):
            for bound in (start, stop, step):
                self._note_dependence(variable, bound)
            trips = ceildiv(stop - start, step)
            if trips == 1:
                self.remember(variable, start)
            else:
                counters.append(Counter(self._next_order(), variable, start, step, trips, stop - start))
                self.remember(variable, start + step * of_atom(counters[-1]))
        return counters

    def _next_order(self) -> int:
        self._atom_count += 1
        return self._atom_count

    # Integers

    def _look_through(self, value: Value) -> Expr | None:
        op = value.op
        if op is None:
            loop = value.argument_of and value.argument_of.parent_op
            return self._exprs.get(value) if isinstance(loop, CountedLoop) and self.counters(loop) is not None else None
        rule = op.definition.index_value
        return None if rule is None else rule(value, self)

    # Sizes

    def shape(self, value: Value) -> Sequence[Expr]:
        shape = value.type_as(ShapedType).shape
        return [self.size(value, dim) for dim in range(len(shape))] if DYNAMIC in shape else shape

    def size(self, value: Value, dim: int) -> Expr:
        """The size of one dimension of a ranked tensor or memref."""
        passed: dict[Value, None] = {}
        while (size := self._known_size(value, dim)) is None:
            passed[value] = None
            source = self._same_shape_as(value)
            if source is None or source in passed:
                size = self._new_size(value, dim)
                break
            value = source
        for each in passed:
            self._sizes[each, dim] = size
            self._note_dependence(each, size)
        return size

    def _known_size(self, value: Value, dim: int) -> Expr | None:
        static = value.type_as(ShapedType).shape[dim]
        return self._sizes.get((value, dim)) if static == DYNAMIC else static

    def _same_shape_as(self, value: Value) -> Value | None:
        op = value.op or (value.argument_of and value.argument_of.parent_op)
        if isinstance(op, CarryingLoop):
            index = value.index if value.op else value.index - len(op.induction_variables)
            return op.inits[index] if self._keeps_its_shape(op, index) else None
        if value.op is None:
            return None
        if isinstance(op, DestinationStyle):
            return op.inits[value.index] if len(op.inits) == len(op.results) else None
        subset = value.op.definition.subset
        return value.op.operand(subset.whole) if subset is not None and subset.inserted is not None else None

    def _keeps_its_shape(self, loop: CarryingLoop, index: int) -> bool:
        """Whether carried value `index` has its init's shape in every iteration."""
        if not isinstance(loop, YieldingLoop):
            return True
        iter_arg = loop.iter_args[index]
        if iter_arg not in self._keeps_shape:
            self._keeps_shape[iter_arg] = False
            value: Value | None = loop.yielded[index]
            passed = set()
            while value is not None and value is not iter_arg and value.block is loop.body and value not in passed:
                passed.add(value)
                value = self._same_shape_as(value) if value.op else None
            self._keeps_shape[iter_arg] = value is iter_arg
        return self._keeps_shape[iter_arg]

    def _new_size(self, value: Value, dim: int) -> Expr:
        size = None
        if value.op is not None and self._depth < _MAX_DEPTH:
            self._depth += 1
            size = self._size_made_by(value.op, value, dim)
            self._depth -= 1
        return of_atom(Unknown(self._next_order(), value, dim)) if size is None else size

    def _size_made_by(self, op: Operation, value: Value, dim: int) -> Expr | None:
        if (rule := op.definition.result_size) is not None:
            size: Expr | None = rule(value, dim, self)
            return size
        if isinstance(op, Branch):
            first, *others = [self.size(option, dim) for option in op.alternatives(value)]
            return first if others and all(other == first for other in others) else None
        return None


class LocalValues(IndexValues):
    """Reads one loop, and takes each minimum or maximum from outside it as an unknown.

    The tile of an outer loop is just a size to an inner one. Looking into it can blur the inner loop's own pattern.
    """

    def __init__(self, loop: CarryingLoop) -> None:
        super().__init__()
        self._loop = loop
        self._unknowns: dict[Expr, Expr] = {}
        for init in loop.inits:
            for size in self.shape(init) if isinstance(init.type, TensorType) else ():
                for atom in atoms_in(size):
                    if isinstance(atom, Unknown) and size == of_atom(atom):
                        atom.low = 0  # Whatever it is made of, it is the size of a tensor that exists.

    def _computed(self, value: Value) -> Expr:
        expr = super()._computed(value)
        is_extreme = len(alternatives(expr, MIN)) > 1 or len(alternatives(expr, MAX)) > 1
        if not is_extreme or value.is_defined_inside(self._loop):
            return expr
        if expr not in self._unknowns:
            unknown = Unknown(self._next_order(), value)
            if is_nonnegative(expr):
                unknown.low = 0
            self._unknowns[expr] = of_atom(unknown)
        return self._unknowns[expr]


def asked_size(op: Operation) -> tuple[Value, int] | None:
    """The tensor or memref and the dimension, if `op` asks for the size of a constant dimension of a ranked one."""
    return (op.source, dim) if isinstance(op, DimOf) and (dim := op.dimension) is not None else None


def from_affine(expr: AffineExpr, dims: Sequence[Expr], symbols: Sequence[Expr] = ()) -> Expr | None:
    """None if it divides by a number that is not positive."""
    if isinstance(expr, affine_expr.Binary):
        lhs, rhs = from_affine(expr.lhs, dims, symbols), from_affine(expr.rhs, dims, symbols)
        return None if lhs is None or rhs is None else _AFFINE_RULES[expr.kind](lhs, rhs)
    if isinstance(expr, affine_expr.Constant):
        return expr.value
    assert isinstance(expr, (affine_expr.Dim, affine_expr.Symbol))
    return (dims if isinstance(expr, affine_expr.Dim) else symbols)[expr.position]


def _is_small(expr: Expr) -> bool:
    if isinstance(expr, int):
        return abs(expr) <= 2**63
    largest = max(len(expr.terms), len(atoms_in(expr)), *map(len, expr.terms))
    return largest <= _MAX_PARTS and all(abs(factor) < 2**63 for factor in expr.terms.values())


def width_of(type_: Type) -> int:
    return type_.width if isinstance(type_, IntegerType | IndexType) else 0


def fits(expr: Expr, type_: Type) -> bool:
    """Whether every value of `expr` is evidently one of the type's signed values."""
    low, high = bounds(expr)
    limit = 1 << width_of(type_) >> 1
    return -limit <= low and high < limit


def _last_step_may_wrap(start: Expr, stop: Expr, step: Expr, type_: Type) -> bool:
    """Whether adding the step may carry the induction variable past its type's largest value, back below `stop`."""
    if step == 1:
        return False
    limit = 1 << width_of(type_) >> 1
    ends = stop - 1 + step, start + step * ceildiv(stop - start, step)
    return all(bounds(end)[1] >= limit for end in ends)


_Arithmetic = Callable[[Expr, Expr], Expr | None]


def _by_positive(divide: Callable[[Expr, Expr], Expr]) -> _Arithmetic:
    return lambda a, b: divide(a, b) if bounds(b)[1] > 0 and _is_small(a) else None


def small_product(a: Expr, b: Expr) -> Expr | None:
    """This and the divisions below give None for operands so large that the work on them could explode."""
    return a * b if _is_small(a) and _is_small(b) else None


small_floordiv, small_ceildiv, small_mod = _by_positive(floordiv), _by_positive(ceildiv), _by_positive(mod)

_AFFINE_RULES: Final[dict[str, _Arithmetic]] = {
    affine_expr.ADD: lambda a, b: a + b,
    affine_expr.MUL: small_product,
    affine_expr.FLOORDIV: small_floordiv,
    affine_expr.CEILDIV: small_ceildiv,
    affine_expr.MOD: small_mod,
}
