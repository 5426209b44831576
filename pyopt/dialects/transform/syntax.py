"""The dialect's irregular syntax. Its rules are in grammar/transform.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects.func.syntax import FunctionAttributes, FunctionBody, FunctionHeader
from pyopt.dialects.transform.handles import PARAM_OPERAND
from pyopt.dialects.transform.properties import (
    FAILURE_MODES,
    integers_of,
    items_of,
    parameter_index,
    sizes_of,
)
from pyopt.ir.attributes import (
    EMPTY,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
)
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.dialect import opaque_definition
from pyopt.ir.interning import quoted
from pyopt.ir.types import DYNAMIC, I1, FunctionType, Type
from pyopt.syntax.common_directives import PropertyValue, RegionBody, Signature
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name
from pyopt.syntax.printer import Printer


class String(PropertyValue):
    """A string that, unlike an attribute, does not take the `: type` after it for its own."""

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.rule = "STRING"

    def read(self, draft: Draft, parsed: str) -> None:
        super().read(draft, StringAttr(parsed))


class Braced(PropertyValue):
    """`{["a"]}` or `{LinalgOp}`: an attribute or an enum's case, in braces."""

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.rule = f"transform_braced_{self.kind.spelling}"

    def write(self, op: Operation, printer: Printer) -> str:
        return f"{{{super().write(op, printer)}}}"


class Failures(Directive):
    """`failures(propagate)`"""

    rule = "transform_failures"

    def read(self, draft: Draft, parsed: Name) -> None:
        if parsed.text not in FAILURE_MODES:
            raise Invalid(f"needs 'propagate' or 'suppress' here, not '{parsed.text}'", at=draft.locate(parsed))
        draft.attributes[self.names[0]] = FAILURE_MODES[parsed.text]

    def write(self, op: Operation, printer: Printer) -> str:
        [word] = [word for word, mode in FAILURE_MODES.items() if mode is op.properties[self.names[0]]]
        return f"failures({word})"

    def is_present(self, op: Operation) -> bool:
        return self.names[0] in op.properties


class Sizes(Directive):
    """`[%n, 4, [8]]`, where `[8]` is a multiple of the vector scale; or `*(%all)`, one handle that holds each size.

    `@sizes(x)` spells the operands `x` and `packed_x`, and the properties `static_x` and `scalable_sizes`.
    """

    rule = "transform_sizes"

    def __init__(self, definition: OpDef, name: str) -> None:
        super().__init__(definition, name, f"static_{name}", "scalable_sizes")
        self.packed = f"packed_{name}" if f"packed_{name}" in definition.operands else None

    def read(self, draft: Draft, parsed: Name | list[Any]) -> None:
        dynamic, static, scalable = self.names
        if isinstance(parsed, Name):
            if self.packed is None:
                raise Invalid("needs a list of sizes here, such as [4, 8]", at=draft.locate(parsed))
            draft.operands[self.packed], parsed = [parsed], []
        are_scalable = [isinstance(item, list) for item in parsed]
        if scalable in self.definition.properties:
            draft.attributes[scalable] = DenseArrayAttr(map(int, are_scalable), I1)
        elif any(are_scalable):
            raise Invalid("takes no scalable size such as [4]")
        sizes = [item[0] if isinstance(item, list) else item for item in parsed]
        draft.operands[dynamic] = [size for size in sizes if isinstance(size, Name)]
        draft.attributes[static] = DenseArrayAttr([DYNAMIC if isinstance(size, Name) else size for size in sizes])

    def write(self, op: Operation, printer: Printer) -> str:
        if self.packed and op.operand_group(self.packed):
            return f"*({printer.value(op.operand(self.packed))})"
        texts = [printer.indices([size]) for size in sizes_of(op, self.names[0])]
        for at, is_scalable in enumerate(integers_of(op, "scalable_sizes")[: len(texts)]):
            texts[at] = f"[{texts[at]}]" if is_scalable else texts[at]
        return f"[{', '.join(texts)}]"

    def is_present(self, op: Operation) -> bool:
        return bool(integers_of(op, self.names[1]) or (self.packed and op.operand_group(self.packed)))


class Clauses(Directive):
    """Optional parts that each start with a keyword, and may be written in any order."""

    parts: dict[str, Directive]

    def spelled_properties(self) -> Sequence[str]:
        return [name for part in self.parts.values() for name in part.spelled_properties()]

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        unread = dict(self.parts)
        for keyword, *rest in parsed:
            if keyword not in unread:
                raise Invalid(f"gives '{keyword}' twice" if keyword in self.parts else f"takes no '{keyword}'")
            unread.pop(keyword).read(draft, rest[-1] if rest else None)


class SizeClauses(Clauses):
    """` tile_sizes [4] interchange [0]`. The arguments are pairs of a keyword and the name of its sizes."""

    rule = "transform_size_clauses"

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.parts = {keyword: Sizes(definition, name) for keyword, name in zip(names[::2], names[1::2], strict=True)}

    def write(self, op: Operation, printer: Printer) -> str:
        return "".join([f" {key} {part.write(op, printer)}" for key, part in self.parts.items() if part.is_present(op)])


class Options(Clauses):
    """` full_unroll = true restrict_root`: properties by name, where they differ from their defaults."""

    rule = "transform_options"

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.parts = {name: PropertyValue(definition, name) for name in names}

    def write(self, op: Operation, printer: Printer) -> str:
        texts = {name: part.write(op, printer) for name, part in self.parts.items() if part.is_present(op)}
        return "".join([f" {name} = {text}" if text else f" {name}" for name, text in texts.items()])


class NumberOrHandle(PropertyValue):
    """`4` for a property, or `%n` for an operand in its place."""

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.rule = "mixed_item"

    def read(self, draft: Draft, parsed: Name | int) -> None:
        if isinstance(parsed, Name):
            draft.operands[self.names[1]] = [parsed]
        else:
            draft.attributes[self.name] = IntegerAttr(parsed, self.kind.number_type)

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.values(op.operand_group(self.names[1])) or super().write(op, printer)

    def is_present(self, op: Operation) -> bool:
        return bool(op.operand_group(self.names[1])) or super().is_present(op)


class Positions(Directive):
    """`all`, `0, -1` or `except(0, -1)`"""

    rule = "transform_positions"

    def spelled_properties(self) -> Sequence[str]:
        return [self.names[0], "is_all", "is_inverted"]

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        draft.attributes[self.names[0]] = DenseArrayAttr(next((part for part in parsed if isinstance(part, list)), []))
        if parsed[0] in ("all", "except"):
            draft.attributes["is_all" if parsed[0] == "all" else "is_inverted"] = UNIT

    def write(self, op: Operation, printer: Printer) -> str:
        listed = printer.indices(integers_of(op, self.names[0]))
        return "all" if "is_all" in op.properties else f"except({listed})" if "is_inverted" in op.properties else listed


class Placement(Directive):
    """`before`, or `after` for a flag that is set."""

    rule = "transform_placement"

    def read(self, draft: Draft, parsed: str) -> None:
        if parsed == "after":
            draft.attributes[self.names[0]] = UNIT

    def write(self, op: Operation, printer: Printer) -> str:
        return "after" if self.names[0] in op.properties else "before"


class TargetSignature(Signature):
    """A function type, or only the operand's type for an op without results."""

    def __init__(self, definition: OpDef) -> None:
        super().__init__(definition, "operands", "results")

    def read(self, draft: Draft, parsed: Type) -> None:
        super().read(draft, parsed if isinstance(parsed, FunctionType) else FunctionType([parsed], []))

    def write(self, op: Operation, printer: Printer) -> str:
        return super().write(op, printer) if op.results else printer.types_of(op.operands)


class Bindings(Directive):
    """Nothing, `%root : type`, or `%root, %more : (type, type)`"""

    rule = "transform_bindings"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        values, types = parsed or ([], [])
        if len(values) != len(types):
            raise Invalid(f"has {counted(len(values), 'operand')}, but gives {counted(len(types), 'type')}")
        for name, part in zip(self.names, (slice(1), slice(1, None)), strict=True):
            draft.operands[name], draft.types[name] = values[part], types[part]

    def write(self, op: Operation, printer: Printer) -> str:
        values, types = printer.values(op.operands), printer.types_of(op.operands)
        return f"{values} : ({types})" if len(op.operands) > 1 else values and f"{values} : {types}"


class Cases(Directive):
    """`@matcher -> @action`, one pair on a line."""

    rule = "transform_cases"

    def read(self, draft: Draft, parsed: list[str]) -> None:
        for name, symbols in zip(self.names, (parsed[::2], parsed[1::2]), strict=True):
            draft.attributes[name] = ArrayAttr(map(SymbolRefAttr, symbols))

    def write(self, op: Operation, printer: Printer) -> str:
        pairs = zip(*[items_of(op, name) for name in self.names], strict=True)
        return ", ".join([f"\n{printer.indent}    {matcher} -> {action}" for matcher, action in pairs])


class PassOptions(Directive):
    """`{"top-down" = false, "sizes" = [%n, 4]}`"""

    rule = "transform_pass_options"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        operands: list[Name] = []

        def attribute(option: Name | Attribute | list[Any]) -> Attribute:
            if isinstance(option, Name):
                operands.append(option)
                return PARAM_OPERAND(index=IntegerAttr(len(operands) - 1))
            return ArrayAttr(map(attribute, option)) if isinstance(option, list) else option

        keys = [key.text if isinstance(key, Name) else key for key in parsed[::2]]
        if len(set(keys)) < len(keys):
            raise Invalid(f"gives the option '{max(keys, key=keys.count)}' twice")
        draft.attributes[self.names[0]] = DictAttr(dict(zip(keys, map(attribute, parsed[1::2]), strict=True)))
        draft.operands[self.names[1]] = operands

    def write(self, op: Operation, printer: Printer) -> str:
        def spell(option: Attribute) -> str:
            if isinstance(option, ArrayAttr):
                return f"[{', '.join(map(spell, option.items))}]"
            index = parameter_index(option)
            return printer.show(option) if index is None else printer.value(op.operand_group(self.names[1])[index])

        options = op.property_as(self.names[0], DictAttr)
        return f"{{{', '.join([f'{quoted(key)} = {spell(option)}' for key, option in options.items()])}}}"

    def is_present(self, op: Operation) -> bool:
        return op.properties[self.names[0]] is not EMPTY


class OpList(RegionBody):
    """A region that has a block even where it is written as `{}`."""

    def read(self, draft: Draft, parsed: Region) -> None:
        if not parsed.blocks:
            parsed.append(Block())
        super().read(draft, parsed)


class ForeignBody(OpList):
    """A block whose terminator, which may be left out, is an op of a dialect that pyopt does not define."""

    def read(self, draft: Draft, parsed: Region) -> None:
        super().read(draft, parsed)
        block, name = parsed.blocks[-1], self.definition.terminator or ""
        if block.last is None or block.last.name != name:
            block.append(Operation(opaque_definition(name), [], ()))


class Regions(RegionBody):
    """`{ ... }, { ... }`"""

    rule = "some_regions"

    def read(self, draft: Draft, parsed: list[Region]) -> None:
        draft.regions[self.names[0]] = parsed

    def write(self, op: Operation, printer: Printer) -> str:
        return ", ".join([printer.region(region) for region in op.regions[self.index :]])

    def is_present(self, op: Operation) -> bool:
        return len(op.regions) > self.index


DIRECTIVES: Final[dict[str, type[Directive]]] = {
    "header": FunctionHeader,
    "function_attrs": FunctionAttributes,
    "function_body": FunctionBody,
    "string": String,
    "braced": Braced,
    "failures": Failures,
    "sizes": Sizes,
    "size_clauses": SizeClauses,
    "options": Options,
    "number_or_handle": NumberOrHandle,
    "positions": Positions,
    "placement": Placement,
    "target_signature": TargetSignature,
    "bindings": Bindings,
    "cases": Cases,
    "pass_options": PassOptions,
    "op_list": OpList,
    "foreign_body": ForeignBody,
    "regions": Regions,
}
