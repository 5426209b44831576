"""Typed views of the ops whose region is the code of a kernel."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.func.views import FunctionLike
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.symbols import symbol_name

WORKGROUP_COUNT: Final = "workgroup_attributions"
KERNEL: Final = "gpu.kernel"
"""MLIR keeps these two, and the name of a gpu.func, among the discardable attributes."""

GRID, BLOCK, CLUSTER = ([f"{level}Size{axis}" for axis in "XYZ"] for level in ("grid", "block", "cluster"))
"""The operands of a launch that give its sizes."""


class Kernel(Operation):
    """The last arguments of its entry block are buffers, its attributions: first the workgroup's, then private ones."""

    __slots__ = ()

    @property
    def first_attribution(self) -> int:
        raise NotImplementedError

    @property
    def workgroup_count(self) -> int:
        count = self.attributes.get(WORKGROUP_COUNT)
        return count.value if isinstance(count, IntegerAttr) else 0

    @property
    def attributions(self) -> dict[str, list[Value]]:
        buffers = self.regions[0].entry.arguments[self.first_attribution :]
        return {"workgroup": buffers[: self.workgroup_count], "private": buffers[self.workgroup_count :]}


class Launch(Kernel):
    """Its first arguments come in threes: block and thread ids, their sizes, and perhaps cluster ids and sizes."""

    __slots__ = ()

    @property
    def first_attribution(self) -> int:
        return 18 if self.operand_group(CLUSTER[0]) else 12


class DeviceFunction(FunctionLike, Kernel):
    __slots__ = ()

    @property
    def symbol(self) -> str:
        return symbol_name(self) or ""

    @property
    def parameters(self) -> list[Value]:
        return self.body.entry.arguments[: self.first_attribution]

    @property
    def first_attribution(self) -> int:
        return len(self.type.inputs)
