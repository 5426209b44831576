"""Typed views of scf's loops and branches."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.control_flow import CarriesLast, Conditional, SequentialLoop
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import Branch, CountedLoop, Index, LoopLike, constant_integer, join_indices

PARALLEL_INSERT = "tensor.parallel_insert_slice"
"""The one op of our dialects that may stand in scf.forall.in_parallel. Its second operand is what it writes to."""


class For(SequentialLoop, CountedLoop):
    __slots__ = ()
    INITS = "initArgs"

    @property
    def lower_bounds(self) -> Sequence[Value]:
        return self.operands[:1]

    @property
    def upper_bounds(self) -> Sequence[Value]:
        return self.operands[1:2]

    @property
    def steps(self) -> Sequence[Value]:
        return self.operands[2:3]

    @property
    def compares_unsigned(self) -> bool:
        return "unsignedCmp" in self.properties


class Forall(CarriesLast, CountedLoop):
    """Its carried values are the shared outputs, which change only by the inserts in `in_parallel`."""

    __slots__ = ()
    INITS = "outputs"

    @property
    def is_parallel(self) -> bool:
        return True

    @property
    def rank(self) -> int:
        return len(self.property_as("staticLowerBound", DenseArrayAttr).values)

    @property
    def lower_bounds(self) -> list[Index]:
        return self._indices("LowerBound")

    @property
    def upper_bounds(self) -> list[Index]:
        return self._indices("UpperBound")

    @property
    def steps(self) -> list[Index]:
        return self._indices("Step")

    @property
    def is_normalized(self) -> bool:
        """Whether every induction variable starts at 0 and goes up by 1."""
        starts_at_zero = all(constant_integer(lower) == 0 for lower in self.lower_bounds)
        return starts_at_zero and all(constant_integer(step) == 1 for step in self.steps)

    @property
    def in_parallel(self) -> Block:
        return self.body.terminator.regions[0].entry

    @property
    def mapping(self) -> ArrayAttr | None:
        return self.property_as("mapping", ArrayAttr) if "mapping" in self.properties else None

    def _indices(self, name: str) -> list[Index]:
        static = self.property_as(f"static{name}", DenseArrayAttr)
        return join_indices(static.values, self.operand_group(f"dynamic{name}"))

    def _stop_updating(self, indices: set[int]) -> None:
        iter_args = self.iter_args
        for output in [iter_args[index] for index in indices]:
            for user in output.users:
                if user.name == PARALLEL_INSERT and user.operands[1] is output:
                    user.erase()


class Parallel(CountedLoop):
    """Result k is inits[k] and each iteration's operand k of scf.reduce, combined by that op's region k."""

    __slots__ = ()

    @property
    def is_parallel(self) -> bool:
        return True

    @property
    def induction_variables(self) -> list[Value]:
        return list(self.body.arguments)

    @property
    def inits(self) -> list[Value]:
        return self.operand_group("initVals")

    @property
    def iter_args(self) -> list[Value]:
        return []

    @property
    def lower_bounds(self) -> list[Value]:
        return self.operand_group("lowerBound")[: len(self.steps)]

    @property
    def upper_bounds(self) -> list[Value]:
        return self.operand_group("upperBound")[: len(self.steps)]

    @property
    def steps(self) -> list[Value]:
        return self.operand_group("step")

    @property
    def has_spare_bounds(self) -> bool:
        """MLIR lets generic form give more bounds than steps, and ignores them."""
        return len(self.operands) > 3 * len(self.steps) + len(self.results)


class While(LoopLike):
    """`before` runs at least once. Its scf.condition passes values on to `after`, or makes them the results.

    So, unlike in other loops, result k has nothing to do with iter_arg k.
    """

    __slots__ = ()

    @property
    def before(self) -> Block:
        return self.regions[0].entry

    @property
    def after(self) -> Block:
        return self.regions[1].entry

    @property
    def induction_variables(self) -> list[Value]:
        return []

    @property
    def inits(self) -> list[Value]:
        return list(self.operands)

    @property
    def iter_args(self) -> list[Value]:
        return list(self.before.arguments)


class If(Conditional):
    __slots__ = ()

    @property
    def condition(self) -> Value:
        return self.operands[0]


class IndexSwitch(Branch):
    __slots__ = ()

    @property
    def cases(self) -> Sequence[int]:
        return self.property_as("cases", DenseArrayAttr).values

    @property
    def default_region(self) -> Region:
        return self.regions[0]

    @property
    def case_regions(self) -> Sequence[Region]:
        return self.regions[1:]


def may_not_advance(loop: CountedLoop) -> bool:
    """Whether a step could be zero or negative, so that the loop might not end."""
    return any((constant_integer(step) or 0) <= 0 for step in loop.steps)


def may_cycle(op: Operation) -> bool:
    """Whether the blocks of its region could branch in a circle."""
    blocks = op.regions[0].blocks
    place = {block: number for number, block in enumerate(blocks)}
    return any(place[successor] <= place[block] for block in blocks for successor in block.successors)
