"""A function in custom form. The rule of its header is in grammar/func.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.func.views import FunctionLike
from pyopt.ir.attributes import EMPTY, ArrayAttr, DictAttr, StringAttr, TypeAttr
from pyopt.ir.core import Region
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.common_directives import KeywordAttributes, RegionAfterArguments
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft
from pyopt.syntax.printer import Printer


class FunctionHeader(Directive):
    """`private @f(%a: i32 {x.y}) -> (i32 {x.z})`"""

    rule = "func_header"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        visibility, name, parameters, results = parsed
        named = [Argument(value, type_, location) for value, type_, _, location in parameters if value]
        if named and len(named) != len(parameters):
            raise Invalid("must name all of its arguments or none of them", at=draft.locate(named[-1].name))
        draft.entry_arguments = named
        draft.attributes["sym_name"] = StringAttr(name)
        inputs = [parameter[1] for parameter in parameters]
        draft.attributes["function_type"] = TypeAttr(FunctionType(inputs, [result[0] for result in results]))
        if visibility:
            draft.attributes["sym_visibility"] = StringAttr(visibility)
        _set_attribute_list(draft, "arg_attrs", [parameter[2] for parameter in parameters])
        _set_attribute_list(draft, "res_attrs", [result[1] for result in results])

    def write(self, op: FunctionLike, printer: Printer) -> str:
        signature, visibility = op.type, op.properties.get("sym_visibility")
        if op.body.blocks and "arg_attrs" not in op.properties.entries:
            parameters = [printer.argument(value) for value in op.body.entry.arguments]
        elif op.body.blocks:
            parameters = [
                printer.argument(value, op.argument_attributes(value.index)) for value in op.body.entry.arguments
            ]
        else:
            parameters = [
                _typed(type_, op.argument_attributes(at), printer) for at, type_ in enumerate(signature.inputs)
            ]
        prefix = f"{visibility.value} " if isinstance(visibility, StringAttr) else ""
        header = f"{prefix}@{name_or_quoted(op.symbol)}({', '.join(parameters)})"
        attributes = [op.result_attributes(index) for index in range(len(signature.results))]
        if attributes.count(EMPTY) == len(attributes):
            return header + printer.arrow(signature.results)
        results = [_typed(*pair, printer) for pair in zip(signature.results, attributes, strict=True)]
        return f"{header} -> ({', '.join(results)})"


class FunctionAttributes(KeywordAttributes):
    """`attributes {...}`, which may not repeat or replace what the header says."""

    def read(self, draft: Draft, parsed: DictAttr | None) -> None:
        for name in ("sym_visibility", "sym_name", "function_type"):
            if parsed is not None and name in parsed.entries:
                raise Invalid(f"takes '{name}' from its header, as in `private @f(i32)`, and not from its attributes")
        super().read(draft, parsed)


class FunctionBody(RegionAfterArguments):
    def read(self, draft: Draft, parsed: Region) -> None:
        if not parsed.blocks:
            raise Invalid("has an empty body; end it with 'return', or leave out the braces to declare it")
        super().read(draft, parsed)


def _set_attribute_list(draft: Draft, name: str, dictionaries: Sequence[DictAttr | None]) -> None:
    if any(dictionary and dictionary.entries for dictionary in dictionaries):
        draft.attributes[name] = ArrayAttr([dictionary or EMPTY for dictionary in dictionaries])


def _typed(type_: Type, attributes: DictAttr, printer: Printer) -> str:
    return printer.show(type_) + printer.dictionary(attributes.entries)
