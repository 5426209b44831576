"""The irregular syntax of tosa. Its rules are in grammar/tosa.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictAttr, EnumAttr, TypeAttr, type_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.parametric import Parameters, ParameterSyntax, Text
from pyopt.ir.property_text import read_case
from pyopt.ir.types import DYNAMIC, INDEX, FunctionType, TensorType, Type, spell_results
from pyopt.syntax.common_directives import RegionBody
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft, Name
from pyopt.syntax.printer import Printer


class CaseList(ParameterSyntax):
    """`[pro_int, pro_fp]`: an array of the cases of one enum."""

    rule = "tosa_cases"

    def read(self, parameters: Parameters, parsed: list[Name]) -> None:
        [name] = self.names
        parameters[name] = ArrayAttr([read_case(name, self.definition.parameters[name], word.text) for word in parsed])

    def write(self, parameters: DictAttr) -> Text:
        cases = parameters[self.names[0]]
        assert isinstance(cases, ArrayAttr)
        yield f"[{', '.join([case.value for case in cases.items if isinstance(case, EnumAttr)])}]"


class AttributesWithCases(Directive):
    """A dictionary in which the op's own enums stand bare: ` {axis = 1 : i32, nan_mode = IGNORE}`."""

    rule = "tosa_attributes"

    def read(self, draft: Draft, parsed: list[tuple[Name | str, Attribute | str | None]] | None) -> None:
        for written, value in parsed or ():
            name = written if isinstance(written, str) else written.text
            kind = self.definition.properties.get(name)
            if not name or name in draft.attributes:
                raise Invalid(f"gives '{name}' twice" if name else "has an attribute without a name")
            if not isinstance(value, str):
                draft.attributes[name] = value or UNIT
            elif kind is not None and kind.enum is not None:
                draft.attributes[name] = read_case(name, kind, value)
            else:
                raise Invalid(f"needs an attribute as '{name}', not the bare word {value}")

    def write(self, op: Operation, printer: Printer) -> str:
        kinds = self.definition.properties
        entries = [
            f"{name_or_quoted(name)} = "
            + (value.value if name in kinds and isinstance(value, EnumAttr) else printer.show(value))
            for name, value in op.attributes.updated(op.properties.entries).items()
            if name not in kinds or value is not kinds[name].default
        ]
        return f" {{{', '.join(entries)}}}" if entries else ""


class VariableContents(Directive):
    """`: tensor<2xf32>` or `= dense<1.0> : tensor<2xf32>`. The op keeps the shape and the element type apart."""

    rule = "tosa_variable_contents"

    def read(self, draft: Draft, parsed: Type | Attribute) -> None:
        type_ = parsed if isinstance(parsed, Type) else type_of(parsed)
        if not isinstance(type_, TensorType):
            raise Invalid(f"needs a ranked tensor, not {parsed}")
        if isinstance(parsed, Attribute):
            draft.attributes["initial_value"] = parsed
        sizes = [-1 if size == DYNAMIC else size for size in type_.shape]
        draft.attributes["var_shape"] = DenseElementsAttr.of_bits(TensorType([type_.rank], INDEX), sizes)
        draft.attributes["type"] = TypeAttr(type_.element)

    def write(self, op: Operation, printer: Printer) -> str:
        value = op.properties.get("initial_value")
        return f": {printer.show(variable_type(op))}" if value is None else f"= {printer.show(value)}"


def variable_type(op: Operation) -> TensorType:
    sizes = op.property_as("var_shape", DenseElementsAttr).integers()
    return TensorType([DYNAMIC if size < 0 else size for size in sizes], op.property_as("type", TypeAttr).value)


class IfHeader(Directive):
    """`%c (%a = %x) : tensor<i1> (tensor<f32>) -> tensor<f32>`. Each region names its arguments again."""

    rule = "tosa_if_header"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        condition, *assignments, condition_type, types = parsed
        draft.operands["condition"], draft.types["condition"] = [condition], [condition_type]
        if assignments:
            _read_inputs(draft, assignments[0], types)
        else:
            draft.types["output_list"] = types

    def write(self, op: Operation, printer: Printer) -> str:
        condition, *inputs = op.operands
        head = f"{printer.value(condition)}{_assignments(op, inputs, printer)} : {printer.show(condition.type)}"
        types = f" ({printer.types_of(inputs)})" if inputs else ""
        return f"{head}{types} -> {spell_results([result.type for result in op.results], printer.show)}"


class WhileHeader(Directive):
    """` (%a = %x) : (tensor<f32>) -> tensor<f32>`, which names the arguments of the first region."""

    rule = "scf_while_header"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        assignments, signature = parsed
        draft.entry_arguments = _read_inputs(draft, assignments or [], signature)

    def write(self, op: Operation, printer: Printer) -> str:
        signature = FunctionType([value.type for value in op.operands], [value.type for value in op.results])
        return f"{_assignments(op, op.operands, printer)} : {printer.show(signature)}"


def _read_inputs(draft: Draft, assignments: list[list[Any]], signature: Type) -> list[Argument]:
    if not isinstance(signature, FunctionType) or len(signature.inputs) != len(assignments):
        raise Invalid(f"needs a function type with one input for each value that it assigns, not {signature}")
    draft.operands["input_list"] = [value for _, _, value in assignments]
    draft.types["input_list"], draft.types["output_list"] = list(signature.inputs), list(signature.results)
    typed = zip(assignments, signature.inputs, strict=True)
    return [Argument(name, type_, location) for (name, location, _), type_ in typed]


def _assignments(op: Operation, inputs: Sequence[Value], printer: Printer) -> str:
    pairs = zip(op.regions[0].entry.arguments, inputs, strict=True)
    text = ", ".join([f"{printer.value(argument)} = {printer.value(value)}" for argument, value in pairs])
    return f" ({text})" if text else ""


class Graph(RegionBody):
    """A region that shows its terminator even where that yields nothing. `@graph(name, named)` hides its label."""

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.region(op.regions[self.index], arguments="named" not in self.names, terminator=True)
