"""Branches that are taken exactly when a loop runs, so that an op in one may trap or write as it did in the loop.

affine.for %i = 0 to %n {            affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%n] {
  ...                          =>      affine.for %i = 0 to %n { ... }
}                                    }
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Final

from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.control_flow import Conditional
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.scf import build as scf_build
from pyopt.dialects.tensor import build as tensor_build
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim, Symbol
from pyopt.ir.affine_map import IntegerSet
from pyopt.ir.attributes import FALSE, TRUE, FloatAttr, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import AffineLoop, AppliedMap, CountedLoop, YieldingLoop, constant_integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, FloatType, IndexType, IntegerType, TensorType, Type, VectorType
from pyopt.transforms.affine_symbols import may_serve_as_symbol

Guardable = AffineLoop | CountedLoop

_MAX_NESTED_TESTS: Final = 2
"""An op that needs more loops tested gets one branch on a flag, in place of a branch for each loop."""


def can_wrap(loop: Operation) -> bool:
    """Whether its bounds tell if it runs, and its inits are its results if it does not."""
    if not isinstance(loop, Guardable) or len(loop.inits) != len(loop.results):
        return False
    # MLIR takes the result of a pure loop on symbols as a symbol, but below the top level never that of an scf.if.
    owner = loop.parent_op
    if isinstance(loop, AffineLoop) or owner is None or owner.has(Trait.AFFINE_SCOPE):
        return True
    return not (may_serve_as_symbol(loop.results) and is_effect_free(loop))


def has_placeholder(type_: Type) -> bool:
    """Whether `put_under_test` can make a value of this type for the case that its op does not run."""
    if isinstance(type_, TensorType):
        return type_.is_static and type_.encoding is None
    element = type_.element if isinstance(type_, VectorType) else type_
    return isinstance(element, FloatType | IndexType) or (isinstance(element, IntegerType) and not element.signedness)


def bound_operands(loop: Guardable) -> list[Value]:
    """The values that the test of whether `loop` runs needs."""
    bounds = [*loop.lower_bounds, *loop.upper_bounds]
    inputs = [bound.operands if isinstance(bound, AppliedMap) else [bound] for bound in bounds]
    return [value for group in inputs for value in group if isinstance(value, Value)]


def outermost_idle_loop(loop: Operation) -> Guardable:
    """The outermost of the loops, from `loop` outward, that do nothing at all if `loop` is empty."""
    assert isinstance(loop, Guardable)
    if isinstance(loop, AffineLoop) and loop.definition.may_trap(loop):
        return loop
    blocks, inner = {value.block for value in bound_operands(loop)}, loop
    while isinstance(outer := inner.parent_op, Guardable) and outer.body not in blocks and _only_runs(outer, inner):
        inner = outer
    return inner


def _only_runs(outer: Guardable, inner: Guardable) -> bool:
    """Whether `outer` would give back its inits, and have no effect, if `inner` did."""
    if not isinstance(outer, YieldingLoop) or may_serve_as_symbol(outer.results):
        return False
    inits = dict(zip(inner.results, inner.inits, strict=True))
    if [inits.get(value, value) for value in outer.yielded] != outer.iter_args:
        return False
    return all(op is inner or (not op.regions and is_effect_free(op)) for op in outer.body)


class Guards:
    """Makes the guards and tests of one plan, and shares them among its ops."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._guards: dict[Operation, Conditional] = {}
        self._all_run: dict[tuple[Block | None, Operation], Value] = {}
        """For a block and a loop nested in it, whether that loop and the loops on the way to it all run."""

    def wrap(self, loop: Operation, nest: Guardable | None = None) -> None:
        """Put `loop`, or a `nest` around it that is idle without it, in a branch that is taken if `loop` runs."""
        if loop not in self._guards:
            assert isinstance(loop, Guardable)
            wrapped = nest or loop
            self._guards[loop] = self._enclose(wrapped, loop, wrapped.inits)

    def outside(self, loop: Operation) -> Operation:
        """The guard around `loop`, or else `loop` itself."""
        return self._guards.get(loop, loop)

    def put_under_test(self, op: Operation, loops: Iterator[Operation]) -> Operation:
        """Let `op` run only if all `loops`, given innermost first, do. Its results are made up where they do not.

        Gives the branch that now has its results.
        """
        nearest = list(islice(loops, _MAX_NESTED_TESTS + 1))
        tests: Sequence[Operation | Value] = nearest
        if len(nearest) > _MAX_NESTED_TESTS:
            tests = [self._flag(op, chain(nearest, loops))]
        for test in tests:
            op = self._enclose(op, test, [_placeholder(self._rewriter.before(op), each.type) for each in op.results])
        return op

    def _flag(self, op: Operation, loops: Iterator[Operation]) -> Value:
        """One condition for many loops. It builds on that of the outer ones, which keeps a deep nest linear."""
        flag, untested = None, []
        for loop in loops:
            if (flag := self._all_run.get((op.parent, loop))) is not None:
                break
            untested.append(loop)
        builder = self._rewriter.before(op)
        for loop in reversed(untested):
            runs = _nonempty_test(builder, loop)
            if flag is not None:
                # The bounds of a loop that is never reached may be poison, which `arith.andi` would pass on.
                runs = builder.build(arith.SELECT, condition=flag, true_value=runs, false_value=flag).result
            flag = self._all_run[op.parent, loop] = runs
        assert flag is not None
        return flag

    def _enclose(self, op: Operation, test: Operation | Value, otherwise: Sequence[Value]) -> Conditional:
        """Put `op` in a branch on a condition, or on whether a loop runs."""
        rewriter, types = self._rewriter, [result.type for result in op.results]
        builder = rewriter.before(op)
        builder.location = test.location
        branch: Conditional
        if isinstance(test, AffineLoop):
            branch, finish = affine_build.if_op(builder, *_nonempty_set(test), types), affine_build.yield_op
        else:
            condition = test if isinstance(test, Value) else _nonempty_test(builder, test)
            branch, finish = scf_build.if_op(builder, condition, types), scf_build.yield_op
        for old, new in zip(op.results, branch.results, strict=True):
            rewriter.replace_uses(old, new)
            new.name = old.name
        if branch.else_block is not None:
            finish(rewriter.at_end(branch.then_block, test.location), op.results)
            finish(rewriter.at_end(branch.else_block, test.location), otherwise)
        rewriter.move_before(op, branch.then_block.terminator)
        return branch


def _nonempty_set(loop: AffineLoop) -> tuple[IntegerSet, list[Value]]:
    """Each upper bound exceeds each lower bound."""
    dims: dict[Value, AffineExpr] = {}
    symbols: dict[Value, AffineExpr] = {}

    def results(bound: AppliedMap) -> list[AffineExpr]:
        split = bound.map.dim_count
        new_dims = [dims.setdefault(value, Dim(len(dims))) for value in bound.operands[:split]]
        new_symbols = [symbols.setdefault(value, Symbol(len(symbols))) for value in bound.operands[split:]]
        return [result.replace(new_dims, new_symbols) for result in bound.map.results]

    sides = [
        (results(lower), results(upper)) for lower, upper in zip(loop.lower_bounds, loop.upper_bounds, strict=True)
    ]
    margins = {upper - lower - 1: None for lowers, uppers in sides for upper in uppers for lower in lowers}
    doubtful = [(margin, False) for margin in margins if not (isinstance(margin, Constant) and margin.value >= 0)]
    return IntegerSet(len(dims), len(symbols), doubtful), [*dims, *symbols]


def _nonempty_test(builder: Builder, loop: Operation) -> Value:
    if isinstance(loop, AffineLoop):
        branch = affine_build.if_op(builder, *_nonempty_set(loop), [I1])
        for region, answer in zip(branch.regions, (TRUE, FALSE), strict=True):
            arm = Builder(region.entry, None, builder.location)
            affine_build.yield_op(arm, [arith_build.constant(arm, answer)])
        return branch.result
    assert isinstance(loop, CountedLoop)
    pairs = list(zip(loop.lower_bounds, loop.upper_bounds, strict=True))
    numbers = [(constant_integer(lower), constant_integer(upper)) for lower, upper in pairs]
    doubtful = [pair for pair, (a, b) in zip(pairs, numbers, strict=True) if a is None or b is None or not 0 <= a < b]
    predicate = "ult" if loop.compares_unsigned else "slt"
    tests = [
        arith_build.compare(builder, predicate, *[arith_build.as_value(builder, bound) for bound in pair])
        for pair in doubtful or pairs
    ]
    return functools.reduce(lambda lhs, rhs: builder.build(arith.ANDI, lhs=lhs, rhs=rhs).result, tests)


def _placeholder(builder: Builder, type_: Type) -> Value:
    if isinstance(type_, TensorType):
        return tensor_build.empty(builder, type_.shape, type_.element)
    element = type_.element if isinstance(type_, VectorType) else type_
    zero = (
        FloatAttr(0, element)
        if isinstance(element, FloatType)
        else IntegerAttr(0, element if isinstance(element, IntegerType) else INDEX)
    )
    return arith_build.constant(
        builder, DenseElementsAttr.splat(type_, zero) if isinstance(type_, VectorType) else zero
    )
