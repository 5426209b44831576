"""A function in custom form. The rule of its header is in grammar/func.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.func.views import FunctionLike, listed_attributes
from pyopt.ir.attributes import EMPTY, ArrayAttr, DictAttr, StringAttr, TypeAttr
from pyopt.ir.core import Operation, Region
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
        draft.attributes["sym_name"] = StringAttr(name)
        draft.attributes["function_type"] = TypeAttr(read_signature(draft, parameters, results))
        if visibility:
            draft.attributes["sym_visibility"] = StringAttr(visibility)

    def write(self, op: FunctionLike, printer: Printer) -> str:
        visibility = op.properties.get("sym_visibility")
        prefix = f"{visibility.value} " if isinstance(visibility, StringAttr) else ""
        return f"{prefix}@{name_or_quoted(op.symbol)}{spell_signature(op, printer)}"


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


def read_signature(draft: Draft, parameters: list[Any], results: list[Any]) -> FunctionType:
    """Takes the values of func_parameters and func_results, and gives the draft their names and attributes."""
    named = [Argument(value, type_, location) for value, type_, _, location in parameters if value]
    if named and len(named) != len(parameters):
        raise Invalid("must name all of its arguments or none of them", at=draft.locate(named[-1].name))
    draft.entry_arguments = named
    set_attribute_list(draft, "arg_attrs", [parameter[2] for parameter in parameters])
    set_attribute_list(draft, "res_attrs", [result[1] for result in results])
    return FunctionType([parameter[1] for parameter in parameters], [result[0] for result in results])


def set_attribute_list(draft: Draft, name: str, dictionaries: Sequence[DictAttr | None]) -> None:
    if any(dictionary and dictionary.entries for dictionary in dictionaries):
        draft.attributes[name] = ArrayAttr([dictionary or EMPTY for dictionary in dictionaries])


def spell_signature(op: FunctionLike, printer: Printer, more: Sequence[str] = ()) -> str:
    """`(%a: i32 {x.y}) -> i32`, with `more` after the last argument."""
    if not op.body.blocks:
        return spell_declared(op, op.type, printer, more)
    if "arg_attrs" in op.properties.entries:
        parameters = [printer.argument(value, op.argument_attributes(value.index)) for value in op.parameters]
    else:
        parameters = [printer.argument(value) for value in op.parameters]
    return f"({', '.join([*parameters, *more])}){_spell_results(op, op.type.results, printer)}"


def spell_declared(op: Operation, signature: FunctionType, printer: Printer, more: Sequence[str] = ()) -> str:
    """A signature without names, for a declaration or a call."""
    inputs = [
        _typed(type_, listed_attributes(op, "arg_attrs", at), printer) for at, type_ in enumerate(signature.inputs)
    ]
    return f"({', '.join([*inputs, *more])}){_spell_results(op, signature.results, printer)}"


def _spell_results(op: Operation, types: Sequence[Type], printer: Printer) -> str:
    attributes = [listed_attributes(op, "res_attrs", index) for index in range(len(types))]
    if attributes.count(EMPTY) == len(attributes):
        return printer.arrow(types)
    return f" -> ({', '.join([_typed(*pair, printer) for pair in zip(types, attributes, strict=True)])})"


def _typed(type_: Type, attributes: DictAttr, printer: Printer) -> str:
    return printer.show(type_) + printer.dictionary(attributes.entries)
