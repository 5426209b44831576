"""Verifiers of the ml_program dialect."""

from __future__ import annotations

from pyopt.ir.attributes import SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note
from pyopt.ir.symbols import Symbols


def global_(op: Operation) -> None:
    if "is_mutable" not in op.properties and "value" not in op.properties:
        raise Invalid("needs an initial value, since it is not mutable")


def access(op: Operation, symbols: Symbols) -> None:
    """For each op that loads or stores a global."""
    reference = op.property_as("global", SymbolRefAttr)
    # Unlike a function, a global is also looked for in the symbol tables further out.
    found = (symbols.lookup(user, reference) for user in (op, *op.ancestors()))
    target = next(filter(None, found), None) or symbols.require(op, reference)
    declared = Note(target.location, "it is declared here")
    if target.name != "ml_program.global":
        raise Invalid(f"refers to {reference}, which is not an ml_program.global", declared)
    is_store, is_mutable = "value" in op.definition.operands, "is_mutable" in target.properties
    if is_store and not is_mutable:
        raise Invalid(f"stores to {reference}, which is not mutable", declared)
    if op.name == "ml_program.global_load_const" and is_mutable:
        raise Invalid(f"takes {reference} for a constant, but it is mutable", declared)
    used_as, type_ = (op.operands if is_store else op.results)[0].type, target.properties.get("type")
    if isinstance(type_, TypeAttr) and type_.value is not used_as:
        raise Invalid(f"uses {reference} as {used_as}, but its type is {type_}", declared)
