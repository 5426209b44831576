"""Typed views of functions and calls."""

from __future__ import annotations

from pyopt.ir.attributes import EMPTY, ArrayAttr, DictAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.types import FunctionType


def listed_attributes(op: Operation, name: str, index: int) -> DictAttr:
    """One item of a property such as `arg_attrs`, which holds a dictionary for each argument."""
    listed = op.properties.get(name)
    found = listed.items[index] if isinstance(listed, ArrayAttr) and index < len(listed.items) else EMPTY
    assert isinstance(found, DictAttr)
    return found


class FunctionLike(Operation):
    """A function of any dialect."""

    __slots__ = ()

    @property
    def symbol(self) -> str:
        return self.property_as("sym_name", StringAttr).value

    @property
    def type(self) -> FunctionType:
        found = self.property_as("function_type", TypeAttr).value
        assert isinstance(found, FunctionType)
        return found

    @property
    def body(self) -> Region:
        """Without blocks for a declaration."""
        return self.regions[0]

    @property
    def parameters(self) -> list[Value]:
        """The arguments of its entry block that stand for its inputs."""
        return self.body.entry.arguments

    def argument_attributes(self, index: int) -> DictAttr:
        return listed_attributes(self, "arg_attrs", index)

    def result_attributes(self, index: int) -> DictAttr:
        return listed_attributes(self, "res_attrs", index)


class Function(FunctionLike):
    """func.func, the only one that func.call calls."""

    __slots__ = ()


class Call(Operation):
    __slots__ = ()

    @property
    def callee(self) -> SymbolRefAttr:
        return self.property_as("callee", SymbolRefAttr)
