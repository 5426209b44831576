"""Typed views of functions and calls."""

from __future__ import annotations

from pyopt.ir.attributes import EMPTY, ArrayAttr, DictAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation, Region
from pyopt.ir.types import FunctionType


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

    def argument_attributes(self, index: int) -> DictAttr:
        return self._attributes_of("arg_attrs", index)

    def result_attributes(self, index: int) -> DictAttr:
        return self._attributes_of("res_attrs", index)

    def _attributes_of(self, name: str, index: int) -> DictAttr:
        listed = self.properties.get(name)
        found = listed.items[index] if isinstance(listed, ArrayAttr) else EMPTY
        assert isinstance(found, DictAttr)
        return found


class Function(FunctionLike):
    """func.func, the only one that func.call calls."""

    __slots__ = ()


class Call(Operation):
    __slots__ = ()

    @property
    def callee(self) -> SymbolRefAttr:
        return self.property_as("callee", SymbolRefAttr)
