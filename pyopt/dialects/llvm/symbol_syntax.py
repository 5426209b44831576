"""The irregular syntax of llvm's functions, calls and globals. Its rules are in grammar/llvm.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.func.syntax import read_signature, set_attribute_list, spell_declared, spell_signature
from pyopt.dialects.llvm.attributes import VSCALE_RANGE
from pyopt.dialects.llvm.types import ARRAY_TYPE, function_type, without_ellipsis
from pyopt.dialects.llvm.views import LLVMFunction
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, counted, did_you_mean
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.parametric import ParametricAttr
from pyopt.ir.property_text import read_case
from pyopt.ir.types import I8, I32, FunctionType, Type
from pyopt.syntax.common_directives import PropertyValue
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name
from pyopt.syntax.printer import Printer


class Keywords(Directive):
    """`internal hidden fastcc `: a word for each named property that is not at its default, or that has a `+`."""

    rule = "llvm_keywords"

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *[name.removeprefix("+") for name in names])
        self.meanings: dict[str, tuple[str, Attribute]] = {}
        self.words: dict[tuple[str, Attribute | None], str] = {}
        for name in self.names:
            kind = definition.properties[name]
            cases = kind.enum.cases if kind.enum else kind.cases
            values = {case: read_case(name, kind, case) for case in cases} or {name.rstrip("_"): UNIT}
            self.meanings |= {word: (name, value) for word, value in values.items()}
            shown = [
                (word, value) for word, value in values.items() if value is not kind.default or f"+{name}" in names
            ]
            self.words |= {(name, value): f"{word} " for word, value in shown}

    def read(self, draft: Draft, parsed: list[Name]) -> None:
        for word in parsed:
            if word.text not in self.meanings:
                hint = did_you_mean(word.text, self.meanings)
                raise Invalid(f"has no keyword '{word.text}'{hint}", at=draft.locate(word))
            name, value = self.meanings[word.text]
            if name in draft.attributes:
                raise Invalid(f"gives '{name}' twice", at=draft.locate(word))
            draft.attributes[name] = value
        if "unnamed_addr" in self.names:  # Custom form always gives it, though generic form need not.
            draft.attributes.setdefault("unnamed_addr", IntegerAttr(0))

    def write(self, op: Operation, printer: Printer) -> str:
        return "".join([self.words.get((name, op.properties.get(name)), "") for name in self.names])


class FunctionHeader(Directive):
    """`@f(%a: i32, ...) -> i32`"""

    rule = "llvm_func_header"

    def spelled_properties(self) -> Sequence[str]:
        return ("sym_name", "function_type", "arg_attrs", "res_attrs")

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        parameters, is_variadic = without_ellipsis(parsed[1])
        signature = read_signature(draft, parameters, parsed[2])
        draft.attributes["sym_name"] = StringAttr(parsed[0])
        draft.attributes["function_type"] = TypeAttr(function_type(signature, is_variadic))

    def write(self, op: LLVMFunction, printer: Printer) -> str:
        return f"@{name_or_quoted(op.symbol)}{spell_signature(op, printer, ['...'] * op.is_variadic)}"


class VScaleRange(Directive):
    """`vscale_range(1, 16)`"""

    rule = "llvm_vscale_range"

    def read(self, draft: Draft, parsed: list[int]) -> None:
        least, most = (IntegerAttr(number, I32) for number in parsed)
        draft.attributes[self.names[0]] = VSCALE_RANGE(minRange=least, maxRange=most)

    def write(self, op: Operation, printer: Printer) -> str:
        bounds = op.property_as(self.names[0], ParametricAttr).parameters
        least, most = (str(bounds[name]).removesuffix(" : i32") for name in ("minRange", "maxRange"))
        return f"vscale_range({least}, {most})"

    def is_present(self, op: Operation) -> bool:
        return self.names[0] in op.properties


def string_type(text: StringAttr) -> Type:
    return ARRAY_TYPE(length=IntegerAttr(len(text.value.encode("utf-8", "surrogateescape"))), element=TypeAttr(I8))


class StringType(Directive):
    """Nothing: it gives a global that holds a string the type that it then need not spell."""

    rule = ""

    def read(self, draft: Draft, parsed: None) -> None:
        if isinstance(value := draft.attributes.get("value"), StringAttr):
            draft.attributes["global_type"] = TypeAttr(string_type(value))

    def write(self, op: Operation, printer: Printer) -> str:
        return ""


class GlobalType(PropertyValue):
    def is_present(self, op: Operation) -> bool:
        return not isinstance(op.properties.get("value"), StringAttr)


class Callee(Directive):
    """`@f(%a, %b)`, or `%pointer(%a, %b)`, where the pointer is the first operand."""

    rule = "llvm_callee"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        callee, arguments = parsed
        if isinstance(callee, Name):
            draft.operands["callee_operands"] = [callee, *arguments]
        else:
            draft.operands["callee_operands"], draft.attributes["callee"] = arguments, SymbolRefAttr(callee)

    def write(self, op: Operation, printer: Printer) -> str:
        operands = op.operand_group("callee_operands")
        if "callee" in op.properties:
            return f"{op.properties['callee']}({printer.values(operands)})"
        return f"{printer.value(operands[0])}({printer.values(operands[1:])})"


class Bundles(Directive):
    """` ["align"(%p, %n : !llvm.ptr, i32), "cold"()]`"""

    rule = "llvm_bundles"

    def read(self, draft: Draft, parsed: list[list[Any]]) -> None:
        for tag, names, types in parsed:
            if len(names or ()) != len(types or ()):
                raise Invalid(f"has {counted(len(names), 'value')} in the bundle '{tag}', but not as many types")
        draft.operands["op_bundle_operands"] = [name for _, names, _ in parsed for name in names or ()]
        draft.types["op_bundle_operands"] = [type_ for _, _, types in parsed for type_ in types or ()]
        draft.attributes["op_bundle_sizes"] = DenseArrayAttr([len(names or ()) for _, names, _ in parsed], I32)
        if parsed:
            draft.attributes["op_bundle_tags"] = ArrayAttr([StringAttr(tag) for tag, _, _ in parsed])

    def write(self, op: Operation, printer: Printer) -> str:
        sizes, rest = op.property_as("op_bundle_sizes", DenseArrayAttr).values, op.operand_group("op_bundle_operands")
        if not sizes:
            return ""
        bundles = []
        for tag, size in zip(op.property_as("op_bundle_tags", ArrayAttr).items, sizes, strict=True):
            values, rest = rest[:size], rest[size:]
            bundles.append(f"{tag}({printer.values(values)} : {printer.types_of(values)})" if values else f"{tag}()")
        return f" [{', '.join(bundles)}]"


class CallTypes(Directive):
    """`(i32 {llvm.signext}) -> i32`, after the type of the pointer if the call is through one."""

    rule = "llvm_call_types"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        pointer, inputs, results = parsed
        draft.types["callee_operands"] = ([pointer] if pointer else []) + [type_ for _, type_, _, _ in inputs]
        draft.types["result"] = [type_ for type_, _ in results]
        set_attribute_list(draft, "arg_attrs", [attributes for _, _, attributes, _ in inputs])
        set_attribute_list(draft, "res_attrs", [attributes for _, attributes in results])

    def write(self, op: Operation, printer: Printer) -> str:
        inputs = [value.type for value in op.operand_group("callee_operands")]
        pointer = "" if "callee" in op.properties else f"{printer.show(inputs.pop(0))}, "
        text = spell_declared(op, FunctionType(inputs, [result.type for result in op.results]), printer)
        return pointer + text + ("" if op.results else " -> ()")
