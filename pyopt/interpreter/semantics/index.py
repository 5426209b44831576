"""The index dialect. Its constants and casts are entered with arith's."""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.machine import Kernel, Machine, Step
from pyopt.interpreter.numbers import integers_of
from pyopt.interpreter.semantics.arith import binary_step, recording_gap
from pyopt.interpreter.semantics.arithmetic import BINARY, integer_comparison
from pyopt.interpreter.semantics.table import elementwise, enum_case, runs
from pyopt.ir.core import Operation
from pyopt.ir.types import INDEX

_AS_IN_ARITH = {f"index.{name[:-1]}": name for name in BINARY if name.endswith("i")}


@runs(*_AS_IN_ARITH, lanewise=True)
def _binary(op: Operation, machine: Machine) -> Step:
    return binary_step(op, machine, _AS_IN_ARITH[op.name])


@elementwise("index.cmp")
def _compare(op: Operation, machine: Machine) -> Kernel:
    return recording_gap(op, machine, integer_comparison(enum_case(op, "pred"), integers_of(INDEX)))


@runs("index.sizeof", lanewise=True)
def _sizeof(op: Operation, machine: Machine) -> Step:
    return lambda frame: np.int64(INDEX.width)
