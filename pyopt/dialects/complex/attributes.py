"""`#complex.number`, a complex constant. The rule of its parts is in grammar/complex.lark."""

from __future__ import annotations

from typing import Any

from pyopt.ir.attributes import DictAttr, FloatAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.parametric import Parameters, ParameterSyntax, Text
from pyopt.ir.types import F64, ComplexType, FloatType, Type
from pyopt.syntax.tokens import HexInteger


class Parts(ParameterSyntax):
    """`:f32 1.0, 2.0`"""

    rule = "complex_parts"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        element, *numbers = parsed
        if not isinstance(element, FloatType):
            raise Invalid(f"the parts of a complex number must be floats, not {element}")
        for name, number in zip(self.names, numbers, strict=True):
            if isinstance(number, HexInteger) and 0 <= number < 2**64:
                number = F64.format.decode(number)
            if not isinstance(number, float):
                raise Invalid(f"the parts of a complex number need a decimal point, which {number} lacks")
            parameters[name] = FloatAttr.of(number, element)

    def write(self, parameters: DictAttr) -> Text:
        real, imaginary = (_part(parameters, name) for name in self.names)
        spell = real.type.format.spell
        yield f":{real.type} {spell(real.bits)}, {spell(imaginary.bits)}"


def number_type(parameters: DictAttr) -> Type:
    return ComplexType(_part(parameters, "real").type)


def _part(parameters: DictAttr, name: str) -> FloatAttr:
    part = parameters[name]
    assert isinstance(part, FloatAttr)
    return part
