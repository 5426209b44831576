"""Verifiers of the memref ops that allocate, name or access memory. Those of its views are in `view_checks`."""

from __future__ import annotations

from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.memref import layout
from pyopt.dialects.memref.view_checks import check_identity_layout, check_same_space
from pyopt.dialects.memref.views import Allocation, DmaStart, ElementAccess, GetGlobal, Global
from pyopt.dialects.shaped.sizes import (
    check_dynamic_sizes,
    check_same_element,
    check_shapes_may_match,
    check_subscripts,
)
from pyopt.ir.attributes import Attribute, IntegerAttr, OpaqueAttr, TypeAttr, UnitAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, FloatType, IntegerType, MemRefType, spell_list


def is_power_of_two(attribute: Attribute) -> bool:
    return isinstance(attribute, IntegerAttr) and attribute.value > 0 and attribute.value.bit_count() == 1


def is_locality(attribute: Attribute) -> bool:
    return isinstance(attribute, IntegerAttr) and 0 <= attribute.value <= 3


def is_static_memref(attribute: Attribute) -> bool:
    return isinstance(attribute, TypeAttr) and isinstance(attribute.value, MemRefType) and attribute.value.is_static


# Allocation


def allocation(op: Allocation) -> None:
    check_dynamic_sizes(op.result, op.dynamic_sizes)
    type_, given = op.result.type_as(MemRefType), len(op.operand_group("symbols"))
    if given != layout.symbol_count(type_) and not layout.has_foreign_layout(type_):
        raise Invalid(
            f"needs {counted(layout.symbol_count(type_), 'symbol')} for the layout of {type_}, but has {given}"
        )


def in_allocation_scope(op: Operation) -> None:
    if not any(ancestor.has(Trait.ALLOCATION_SCOPE | Trait.OPAQUE) for ancestor in op.ancestors()):
        raise Invalid("must stand in an op that ends its lifetime, such as a function or memref.alloca_scope")


def realloc(op: Operation) -> None:
    source, result = op.operands[0].type, op.result.type
    check_identity_layout(source)
    check_identity_layout(result)
    check_same_space(source, result)
    check_same_element(source, result)
    check_dynamic_sizes(op.result, op.operands[1:])


def alloca_scope(op: Operation) -> None:
    body = op.regions[0].entry
    if body.arguments:
        raise Invalid("takes no block arguments")
    given, wanted = [value.type for value in body.terminator.operands], [value.type for value in op.results]
    if given != wanted:
        raise Invalid(
            f"gives ({spell_list(wanted, str)}), but its body returns ({spell_list(given, str)})",
            Note(body.terminator.location, "the body ends here"),
        )


def distinct_objects(op: Operation) -> None:
    if not op.operands:
        raise Invalid("needs at least one memref")


# Globals


def global_(op: Global) -> None:
    value = op.initial_value
    if isinstance(value, UnitAttr | OpaqueAttr | None):
        return
    if not isinstance(value, ElementsAttr):
        raise Invalid(f"needs its initial value to be elements such as dense<0>, or uninitialized, but it is {value}")
    if value.type.shape != op.type.shape or value.type.element is not op.type.element:
        raise Invalid(f"needs an initial value with the shape and element of {op.type}, but has a {value.type}")


def get_global(op: GetGlobal, symbols: Symbols) -> None:
    target = symbols.require(op, op.reference)
    if target.has(Trait.OPAQUE):
        return
    declared = Note(target.location, "it is declared here")
    if not isinstance(target, Global):
        raise Invalid(f"refers to {op.reference}, which is not a memref.global", declared)
    # The global may be in an outer table's care and not verified yet.
    declared_type = target.properties.get("type")
    if declared_type is not TypeAttr(op.result.type):
        raise Invalid(f"uses {op.reference} as {op.result.type}, but its type is {declared_type}", declared)


# Accesses


def access(op: ElementAccess) -> None:
    check_subscripts(op.memref, op.indices)


def prefetch(op: Operation) -> None:
    check_subscripts(op.operands[0], op.operands[1:])


def copy(op: Operation) -> None:
    source, target = op.operands
    check_same_element(source.type, target.type)
    check_shapes_may_match(source.type, target.type)


def atomic_rmw(op: ElementAccess) -> None:
    access(op)
    kind, type_ = ATOMIC_KINDS[op.property_as("kind", IntegerAttr).value], op.result.type
    on_floats = kind.endswith("f")
    if kind != "assign" and isinstance(type_, IntegerType if on_floats else FloatType):
        raise Invalid(f"needs {'a float' if on_floats else 'an integer'} for '{kind}', but has {type_}")


def atomic_body(op: Operation) -> None:
    body = op.regions[0].entry
    if [argument.type for argument in body.arguments] != [op.result.type]:
        raise Invalid(f"needs its body to take one argument, of type {op.result.type}")


def atomic_body_is_pure(op: Operation) -> None:
    for member in op.regions[0].entry:
        if not any(nested.has(Trait.OPAQUE) for nested in member.walk()) and not is_effect_free(member):
            raise Invalid(f"may run its body many times, so {member.name} must have no effects", at=member.location)


def atomic_yield(op: Operation) -> None:
    owner = op.parent_op
    assert owner is not None
    if op.operands[0].type is not owner.result.type:
        raise Invalid(f"gives {op.operands[0].type}, but the element is {owner.result.type}")


def dma_start(op: DmaStart) -> None:
    types, at = [operand.type for operand in op.operands], 0
    for role, extra in (("source", 0), ("destination", 1), ("tag", 0)):
        memref = types[at] if at < len(types) else None
        if not isinstance(memref, MemRefType):
            raise Invalid(f"needs operand {at} to be its {role}, a ranked memref")
        wanted = [INDEX] * (memref.rank + extra)
        if types[at + 1 : at + 1 + len(wanted)] != wanted:
            count = " and a number of elements" if extra else ""
            raise Invalid(f"needs {counted(memref.rank, 'subscript')}{count} of type index after its {role} {memref}")
        at += 1 + len(wanted)
    if types[at:] not in ([], [INDEX, INDEX]):
        raise Invalid("needs nothing after its tag, or else a stride and a number of elements, both of type index")


def dma_wait(op: Operation) -> None:
    check_subscripts(op.operand("tag"), op.operand_group("indices"))
