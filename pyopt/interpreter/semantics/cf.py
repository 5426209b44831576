"""The cf dialect, and ub.unreachable."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects.cf.views import Jump, Switch
from pyopt.interpreter.errors import Abort
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.numbers import integers_of
from pyopt.interpreter.semantics.table import computes, runs
from pyopt.interpreter.values import Datum
from pyopt.ir.core import Block, Operation


def _branch(op: Jump, choose: Callable[[Frame], int]) -> Step:
    """The step of a terminator with successors gives the next block and its arguments."""
    targets = list(zip(op.successors, op.passed, strict=True))

    def branch(frame: Frame) -> tuple[Block, Sequence[Datum]]:
        block, passed = targets[choose(frame)]
        return block, [frame[value] for value in passed]

    return branch


@runs("cf.switch")
def _switch(op: Switch, machine: Machine) -> Step:
    flag = op.operands[0]
    cases = [int(integers_of(flag.type).of(value)) for value in op.case_values]
    return _branch(op, lambda frame: cases.index(value) + 1 if (value := int(frame[flag])) in cases else 0)


runs("cf.br")(lambda op, machine: _branch(op, lambda frame: 0))
runs("cf.cond_br")(lambda op, machine: _branch(op, lambda frame: 0 if frame[op.operands[0]] else 1))


@computes("cf.assert")
def _assert(op: Operation, machine: Machine) -> Kernel:
    def check(condition: Datum) -> None:
        if not condition:
            raise Abort(f"fails: {op.properties['msg']}")

    return check


@computes("ub.unreachable")
def _unreachable(op: Operation, machine: Machine) -> Kernel:
    raise Abort("is reached")
