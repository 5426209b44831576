"""Verifiers of the func dialect."""

from __future__ import annotations

from pyopt.dialects.builtin.ops import require_dialect_prefixes
from pyopt.dialects.func.views import Call, Function, FunctionLike
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.symbols import Symbols, visibility
from pyopt.ir.types import FunctionType, spell_list


def is_function_type(attribute: Attribute) -> bool:
    return isinstance(attribute, TypeAttr) and isinstance(attribute.value, FunctionType)


def function(op: FunctionLike) -> None:
    signature(op)
    if not op.body.blocks and visibility(op) == "public":
        raise Invalid("has no body, so it must be declared private")


def signature(op: FunctionLike) -> None:
    type_ = op.type
    _check_attribute_list(op, "arg_attrs", len(type_.inputs), "argument")
    _check_attribute_list(op, "res_attrs", len(type_.results), "result")
    if "arg_attrs" in op.properties:
        _check_bufferization_hints(op)
    if op.body.blocks and (arguments := tuple([argument.type for argument in op.parameters])) != type_.inputs:
        raise Invalid(f"has the type {type_}, but its entry block takes ({spell_list(arguments, str)})")


def _check_attribute_list(op: FunctionLike, name: str, count: int, noun: str) -> None:
    listed = op.properties.get(name)
    if not isinstance(listed, ArrayAttr):
        return
    if len(listed.items) != count:
        raise Invalid(f"has {counted(count, noun)}, but '{name}' has {counted(len(listed.items), 'item')}")
    names = [key for item in listed.items if isinstance(item, DictAttr) for key in item.entries]
    require_dialect_prefixes(names, f"its {noun}s")


def _check_bufferization_hints(op: FunctionLike) -> None:
    for index in range(len(op.type.inputs)):
        for name, value in op.argument_attributes(index).items():
            if name.startswith("bufferization."):
                from pyopt.dialects.bufferization.hints import check_argument_hint  # Few files need that dialect.

                check_argument_hint(name, value, has_body=bool(op.body.blocks))


def return_(op: Operation) -> None:
    owner = op.parent_op
    assert isinstance(owner, FunctionLike)
    given, wanted = tuple([operand.type for operand in op.operands]), owner.type.results
    if given != wanted:
        raise Invalid(
            f"gives ({spell_list(given, str)}), but @{owner.symbol} returns ({spell_list(wanted, str)})",
            Note(owner.location, "the function is declared here"),
        )


def call(op: Call, symbols: Symbols) -> None:
    used_as = FunctionType([operand.type for operand in op.operands], [result.type for result in op.results])
    _check_reference(op, op.callee, used_as, symbols)


def constant(op: Operation, symbols: Symbols) -> None:
    _check_reference(op, op.property_as("value", SymbolRefAttr), op.result.type, symbols)


def _check_reference(op: Operation, reference: SymbolRefAttr, used_as: object, symbols: Symbols) -> None:
    target = symbols.require(op, reference)
    declared = Note(target.location, "it is declared here")
    if target.definition.dialect is None:
        return
    if not isinstance(target, Function):
        raise Invalid(f"refers to {reference}, which is not a function", declared)
    # The callee may be in an outer table's care and not verified yet.
    declared_type = target.properties.get("function_type")
    if isinstance(declared_type, TypeAttr) and declared_type.value is not used_as:
        raise Invalid(f"uses {reference} as {used_as}, but its type is {declared_type}", declared)
