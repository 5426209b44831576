"""An op's operand types, result types and properties against its definition: inferring them, and checking them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt.ir.attributes import Attribute, DenseArrayAttr
from pyopt.ir.constraints import TypeConstraint
from pyopt.ir.core import SEGMENT_SIZES, Operation, Value
from pyopt.ir.definition import Derived, OpDef, group_sizes
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import (
    I1,
    ShapedType,
    TensorType,
    Type,
    UnrankedTensorType,
    VectorType,
    shapes_may_match,
    with_element,
)

GroupTypes = dict[str, list[Type]]
"""The types of each named group of operands or results."""


def infer_types(
    definition: OpDef, known: GroupTypes, operand_counts: Mapping[str, int], properties: Mapping[str, Attribute]
) -> None:
    """Add the missing groups to `known`. A group of results that nothing determines is empty."""
    groups = definition.groups
    for name, group in groups.items():
        if group.fixed is not None and name not in known and (name in definition.operands or group.arity == "one"):
            known[name] = [group.fixed] * (operand_counts.get(name, 0) if name in definition.operands else 1)
    if definition.same_type:
        _spread_same_type(definition, known, operand_counts)
    for name, rule in definition.derived.items():
        if name in known or (name in definition.operands and not operand_counts.get(name)):
            continue
        for source in rule.sources:
            if source in definition.properties:
                _check_property(definition, source, properties.get(source))
            else:
                _check_group(definition, source, known.setdefault(source, []))
        derived = _derive(definition, rule, known, properties)
        count = operand_counts[name] if name in definition.operands else 1
        known[name] = [derived] * count if isinstance(derived, Type) else list(derived)
        if definition.same_type:
            _spread_same_type(definition, known, operand_counts)
    if len(known) < len(groups):
        for name in groups:
            known.setdefault(name, [])


def _spread_same_type(definition: OpDef, known: GroupTypes, operand_counts: Mapping[str, int]) -> None:
    shared = [type_ for name in definition.same_type for type_ in known.get(name, ())]
    for name in definition.same_type if shared else ():
        if name not in known:
            known[name] = shared[:1] * (operand_counts.get(name, 0) if name in definition.operands else 1)


def _derive(
    definition: OpDef, rule: Derived, known: GroupTypes, properties: Mapping[str, Attribute]
) -> Type | Sequence[Type]:
    arguments: list[object] = []
    for source in rule.sources:
        if source in definition.properties:
            arguments.append(properties.get(source, definition.defaults.get(source)))
        else:
            arguments.append(known[source][0] if definition.groups[source].arity == "one" else known[source])
    return rule.compute(*arguments)


def check_signature(op: Operation) -> None:
    """Raise Invalid unless the op's counts, types and properties are as its definition says."""
    definition = op.definition
    properties = op.properties.entries
    for name in definition.properties:
        _check_property(definition, name, properties.get(name))
    known = _divide(op.operands, definition.operands, _operand_sizes(op), "operand")
    known |= _divide(op.results, definition.results, group_sizes(definition.results, len(op.results)), "result")
    for name, types in known.items():
        if types or definition.groups[name].arity == "one":
            _check_group(definition, name, types)
    if definition.same_type:
        _check_same_type(definition, known)
    for name, rule in definition.derived.items():
        if known[name] or definition.groups[name].arity == "many":
            derived = _derive(definition, rule, known, op.properties.entries)
            wanted = [derived] * len(known[name]) if isinstance(derived, Type) else list(derived)
            if wanted != known[name]:
                raise Invalid(
                    f"needs {_label(definition, name)} to be {_spell(wanted)}, to match "
                    f"{' and '.join(map(repr, rule.sources))}, but it is {_spell(known[name])}"
                )
    if definition.traits & Trait.ELEMENTWISE:
        _check_elementwise(op)


def _label(definition: OpDef, name: str) -> str:
    if name in definition.operands:
        return f"operand '{name}'"
    return "its result" if name == "result" else f"result '{name}'"


def _spell(types: Sequence[Type]) -> str:
    return str(types[0]) if len(types) == 1 else f"({', '.join(map(str, types))})"


def _operand_sizes(op: Operation) -> Sequence[int]:
    groups = op.definition.operands
    if not op.definition.has_segments:
        return group_sizes(groups, len(op.operands))
    sizes = op.property_as(SEGMENT_SIZES, DenseArrayAttr).values
    if len(sizes) != len(groups) or min(sizes) < 0 or sum(sizes) != len(op.operands):
        raise Invalid(
            f"needs {SEGMENT_SIZES} to give one size for each of {', '.join(groups)}, adding up to its "
            f"{counted(len(op.operands), 'operand')}"
        )
    return sizes


def _divide(values: list[Value], groups: Mapping[str, TypeConstraint], sizes: Sequence[int], noun: str) -> GroupTypes:
    if sum(sizes) != len(values):
        fixed = sum(group.arity == "one" for group in groups.values())
        if fixed < len(groups) and fixed <= len(values):
            raise Invalid(f"has {counted(len(values), noun)}, which do not divide evenly among {', '.join(groups)}")
        raise Invalid(
            f"needs {'at least ' if fixed < len(groups) else ''}{counted(fixed, noun)}, but has {len(values)}"
        )
    divided: GroupTypes = {}
    start, types = 0, [value.type for value in values]
    for name, size in zip(groups, sizes, strict=True):
        divided[name] = types[start : start + size]
        start += size
    return divided


def _check_group(definition: OpDef, name: str, types: list[Type]) -> None:
    group = definition.groups[name]
    if group.arity != "many" and len(types) != 1 and (types or group.arity == "one"):
        most = "one value" if group.arity == "one" else "at most one value"
        raise Invalid(f"takes {most} as {_label(definition, name)}, but has {len(types)}")
    for type_ in types:
        if not group.accepts(type_):
            raise Invalid(f"needs {_label(definition, name)} to be {group.summary}, but it is {type_}")


def _check_property(definition: OpDef, name: str, value: Attribute | None) -> None:
    kind = definition.properties[name]
    if value is None:
        if kind.required and kind.default is None:
            raise Invalid(f"needs the property '{name}', which must be {kind.summary}")
    elif not kind.accepts(value):
        raise Invalid(f"needs '{name}' to be {kind.summary}, but it is {value}")


def _check_same_type(definition: OpDef, known: GroupTypes) -> None:
    members = [(name, type_) for name in definition.same_type for type_ in known[name]]
    for name, type_ in members[1:]:
        if type_ is not members[0][1]:
            raise Invalid(
                f"needs {_label(definition, members[0][0])} and {_label(definition, name)} to have one type, "
                f"but they are {members[0][1]} and {type_}"
            )


def _check_elementwise(op: Operation) -> None:
    kinds = (VectorType, TensorType, UnrankedTensorType)
    operands = [value.type for value in op.operands if isinstance(value.type, kinds)]
    results = [value.type for value in op.results if isinstance(value.type, kinds)]
    if results and not operands:
        raise Invalid(f"cannot make {results[0]} from scalar operands")
    if operands and len(results) != len(op.results):
        raise Invalid(f"cannot make a scalar from {operands[0]}")
    for other in [*operands[1:], *results]:
        if not _same_extent(operands[0], other):
            raise Invalid(f"acts element by element, but {operands[0]} and {other} differ in kind or shape")


def _same_extent(first: Type, second: Type) -> bool:
    if isinstance(first, VectorType) or isinstance(second, VectorType):
        return with_element(first, I1) is with_element(second, I1)
    if isinstance(first, ShapedType) and isinstance(second, ShapedType):
        return shapes_may_match(first.shape, second.shape)
    return type(first) is type(second)
