"""Verifiers of the llvm dialect."""

from __future__ import annotations

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.llvm.symbol_syntax import string_type
from pyopt.dialects.llvm.syntax import DYNAMIC_INDEX, is_atomic
from pyopt.dialects.llvm.types import POINTER
from pyopt.dialects.llvm.views import LLVMFunction
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import FunctionType, IntegerType, element_of


def widening(op: Operation) -> None:
    source, target = element_of(op.operands[0].type), element_of(op.result.type)
    if isinstance(source, IntegerType) and isinstance(target, IntegerType) and source.width >= target.width:
        raise Invalid(f"needs {target} to be wider than {source}")


def element_pointer(op: Operation) -> None:
    places = op.property_as("rawConstantIndices", DenseArrayAttr).values.count(DYNAMIC_INDEX)
    if places != len(op.operands) - 1:
        raise Invalid(f"has {counted(places, 'place')} for {counted(len(op.operands) - 1, 'dynamic index value')}")


def access(op: Operation) -> None:
    if "syncscope" in op.properties and not is_atomic(op):
        raise Invalid("has a syncscope, but is not atomic")


def global_(op: Operation) -> None:
    value, type_ = op.properties.get("value"), op.property_as("global_type", TypeAttr).value
    if isinstance(value, StringAttr) and type_ is not string_type(value):
        raise Invalid(f"holds a string, so its type must be {string_type(value)}")
    if op.regions[0].blocks:
        if value is not None:
            raise Invalid("cannot have both a value and a region that computes one")
        if [result.type for result in op.regions[0].entry.terminator.operands] != [type_]:
            raise Invalid(f"needs its region to return {type_}")


def address(op: Operation, symbols: Symbols) -> None:
    symbols.require(op, op.property_as("global_name", SymbolRefAttr))


def return_(op: Operation) -> None:
    if isinstance(op.parent_op, LLVMFunction):
        function_checks.return_(op)


def call(op: Operation) -> None:
    operands = op.operand_group("callee_operands")
    if "callee" not in op.properties and not (operands and POINTER.is_instance(operands[0].type)):
        raise Invalid("needs the name of a function, or a pointer to one as its first operand")
    sizes, tags = op.property_as("op_bundle_sizes", DenseArrayAttr).values, op.properties.get("op_bundle_tags")
    tag_count = len(tags.items) if isinstance(tags, ArrayAttr) else 0
    if tag_count != len(sizes) or min(sizes, default=0) < 0 or sum(sizes) != len(op.operands) - len(operands):
        raise Invalid("needs a tag and a size for each bundle, and sizes that add up to the operands of all bundles")


def callee(op: Operation, symbols: Symbols) -> None:
    reference = op.properties.get("callee")
    if not isinstance(reference, SymbolRefAttr):
        return
    target = symbols.require(op, reference)
    declared = Note(target.location, "it is declared here")
    if target.definition.dialect is None:
        return
    if not isinstance(target, LLVMFunction):
        raise Invalid(f"calls {reference}, which is not an llvm.func", declared)
    given, results = [value.type for value in op.operand_group("callee_operands")], [value.type for value in op.results]
    fixed = given[: len(target.type.inputs)] if target.is_variadic else given
    if FunctionType(fixed, results) is not target.type:
        wanted = target.properties["function_type"]
        raise Invalid(f"uses {reference} as {FunctionType(given, results)}, but its type is {wanted}", declared)
