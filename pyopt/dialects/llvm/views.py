"""The typed view of llvm.func."""

from __future__ import annotations

from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.llvm.types import is_variadic, signature_of
from pyopt.ir.attributes import TypeAttr
from pyopt.ir.types import FunctionType


class LLVMFunction(FunctionLike):
    __slots__ = ()

    @property
    def type(self) -> FunctionType:
        return signature_of(self.property_as("function_type", TypeAttr).value)

    @property
    def is_variadic(self) -> bool:
        return is_variadic(self.property_as("function_type", TypeAttr).value)
