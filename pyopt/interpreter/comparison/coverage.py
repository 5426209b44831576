"""Finds a part of a function that no call reached. Agreement on those calls says nothing about such a part."""

from __future__ import annotations

import functools
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from pyopt.interpreter.comparison.hints import number_in, spans_of
from pyopt.interpreter.machine import Reached
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import AffineLoop, CountedLoop, Structured, constant_integer
from pyopt.ir.locations import Location
from pyopt.ir.traits import Trait
from pyopt.ir.types import ContainerType, ShapedType

_NEVER_RUN_AS_BLOCKS = {"scf.forall.in_parallel"}
_FILLS_ELEMENTS = {"tensor.pad", "tensor.generate"}
_GIVES_A_SIZE = {"tensor.dim", "memref.dim", "linalg.index"}


class Unreached(NamedTuple):
    reason: str
    location: Location
    note: str


class Coverage:
    """What could run in a function and its callees, whose ops are `ops`."""

    def __init__(self, ops: Sequence[Operation]) -> None:
        self._ops = ops

    def unentered_block(self, reached: Reached) -> Unreached | None:
        """A block that could run on some input, for all we know, and that no call entered."""
        for op in self._ops:
            is_callee = op.has(Trait.ISOLATED)
            if op.name in _NEVER_RUN_AS_BLOCKS or not op.regions or not (is_callee or op.parent in reached.blocks):
                continue
            for block in [block for region in op.regions for block in region.blocks]:
                if block not in reached.blocks and not self._is_excused(op, block, reached):
                    first = next(iter(block))
                    return Unreached(
                        f"no call entered a block of '{op.name}'", first.location, "that block starts here"
                    )
        return None

    def _is_excused(self, op: Operation, block: Block, reached: Reached) -> bool:
        """Whether the block does nothing, only stops the program, or cannot run on any input."""
        ops = list(block)
        if len(ops) == 1 and not (ops[0].operands or ops[0].successors or op.has(Trait.ISOLATED)):
            return True
        if any(inner.name == "ub.unreachable" or _is_failing_assertion(inner) for inner in ops):
            return True
        assert block.parent is not None
        if block is not block.parent.entry:
            jumps = [
                b.terminator for b in block.parent.blocks if b in reached.blocks and block in b.terminator.successors
            ]
            return all(jump.operands and self._is_constant(jump.operands[0]) for jump in jumps)
        if op.has(Trait.ISOLATED):
            # A callee runs if its call does, unless it is called through a value.
            return not any(inner.name == "func.call_indirect" and inner.parent in reached.blocks for inner in self._ops)
        if isinstance(op, Structured) or op.name in _FILLS_ELEMENTS:
            shapes = [value.type for value in [*op.operands, *op.results] if isinstance(value.type, ShapedType)]
            return all(type_.is_static for type_ in shapes) or any(0 in type_.shape for type_ in shapes)
        if op.name == "scf.reduce":
            return True
        if op.name == "scf.while":
            return self._is_constant(op.regions[0].entry.terminator.operands[0])
        return all(map(self._is_constant, _controls(op))) or self._runs_alike_on_every_input(op)

    def unrepeated_loop(self, reached: Reached, largest_input: int) -> Unreached | None:
        """A loop whose second trip needs a larger size or integer than any call had."""
        for op in self._ops:
            if (
                isinstance(op, CountedLoop | AffineLoop)
                and op.body in reached.blocks
                and op not in reached.repeated_loops
            ):
                sources = [op, *[value.op for value in _controls(op) if value.op]]
                span = max([span for source in sources for span in spans_of(source)], default=0)
                if span and span >= largest_input and not self._runs_alike_on_every_input(op):
                    reason = f"no call that fits the limits takes '{op.name}' past its first {span:,} elements"
                    return Unreached(reason, op.location, "the loop is here")
        return None

    def one_sided_select(self, reached: Reached, other: Coverage) -> Unreached | None:
        """A select that always chose the same operand, and that `other` does not have in the same form.

        Selects on sizes are left out, since passes add and fold those all the time.
        """
        for op in self._selects:
            sides = [side for side in (True, False) if (op, side) in reached.choices]
            if len(sides) == 1 and op.operands[0] not in self._from_sizes and not self._has_counterpart(op, other):
                reason = f"the condition of an 'arith.select' was {str(sides[0]).lower()} in every call"
                return Unreached(reason, op.location, "the select is here")
        return None

    def _has_counterpart(self, select: Operation, other: Coverage) -> bool:
        """Fusing and vectorizing change where a select on elements gets its operands, but keep its constants."""
        if self._formulas[select.result] in other.formulas:
            return True
        if not isinstance(select.result.type, ShapedType) and not _is_in_linalg_body(select):
            return False
        own = _constants_of(select)
        return any(own <= theirs or own >= theirs for theirs in other.constants_of_selects)

    @functools.cached_property
    def _selects(self) -> list[Operation]:
        return [op for op in self._ops if op.name == "arith.select"]

    @functools.cached_property
    def constants_of_selects(self) -> Collection[frozenset[str]]:
        return set(map(_constants_of, self._selects))

    @functools.cached_property
    def _from_sizes(self) -> set[Value]:
        """The values that are computed from sizes, loop counters and constants, and from no argument or element."""
        values: set[Value] = set()
        for op in self._ops:
            if isinstance(op, CountedLoop | AffineLoop):
                values.update(op.induction_variables)
            elif op.name in _GIVES_A_SIZE or (_only_computes(op) and values.issuperset(op.operands)):
                values.update(op.results)
        return values

    @functools.cached_property
    def _formulas(self) -> dict[Value, Hashable]:
        """A hash of the expression that computes each value, which is the same for the same code in another module."""
        formulas: dict[Value, Hashable] = {}
        for op in self._ops:
            operands = [
                formulas.get(value, value.type) for value in op.operands if not isinstance(value.type, ContainerType)
            ]
            for result in () if op.regions else op.results:
                formulas[result] = hash((op.name, op.properties, result.type, result.index, *operands))
        return formulas

    @functools.cached_property
    def formulas(self) -> Collection[Hashable]:
        return set(self._formulas.values())

    def _runs_alike_on_every_input(self, op: Operation) -> bool:
        """Whether neither the op's control operands nor those of the ops around it depend on an input."""
        for around in [op, *op.ancestors()]:
            if around.has(Trait.ISOLATED):
                return len(around.regions[0].blocks) == 1
            if around.name == "scf.while" or not all(map(self._is_fixed, _controls(around))):
                return False
        return True

    def _is_constant(self, value: Value) -> bool:
        return value in self._independent[0]

    def _is_fixed(self, value: Value) -> bool:
        return value in self._independent[1]

    @functools.cached_property
    def _independent(self) -> tuple[set[Value], set[Value]]:
        """The values computed from constants alone, and those that may also use the counters of fixed loops."""
        constant: set[Value] = set()
        fixed: set[Value] = set()
        for op in self._ops:
            operands = op.operands
            if op.name in ("tensor.dim", "memref.dim") and _is_static(operands[0]):
                operands = operands[1:]
            elif isinstance(op, CountedLoop | AffineLoop) and fixed.issuperset(_controls(op)):
                fixed.update(op.induction_variables)
            if _only_computes(op) or operands is not op.operands:
                for values in (constant, fixed):
                    if values.issuperset(operands):
                        values.update(op.results)
        return constant, fixed


def _controls(op: Operation) -> list[Value]:
    """The operands that decide which blocks of an op run, and how often."""
    if isinstance(op, AffineLoop):
        return [value for bound in [*op.lower_bounds, *op.upper_bounds] for value in bound.operands]
    if isinstance(op, CountedLoop):
        return [value for value in [*op.lower_bounds, *op.upper_bounds, *op.steps] if isinstance(value, Value)]
    return list(op.operands)


def _only_computes(op: Operation) -> bool:
    return not op.regions and op.has(Trait.PURE | Trait.ELEMENTWISE)


def _is_in_linalg_body(op: Operation) -> bool:
    return any(isinstance(around, Structured) for around in op.ancestors())


def _constants_of(select: Operation) -> frozenset[str]:
    """The numbers that a select chooses from or compares with. They are spelled out, so that NaN equals NaN."""
    condition = select.operands[0].op
    numbers = map(number_in, [*select.operands[1:], *(condition.operands if condition else ())])
    return frozenset([repr(number) for number in numbers if number is not None])


def _is_static(value: Value) -> bool:
    return isinstance(value.type, ShapedType) and value.type.is_static


def _is_failing_assertion(op: Operation) -> bool:
    return op.name == "cf.assert" and constant_integer(op.operands[0]) == 0
