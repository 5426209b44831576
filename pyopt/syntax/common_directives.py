"""The directives that every dialect's formats can use. `pyopt.syntax.format` lists them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.attributes import (
    EMPTY,
    FALSE,
    TRUE,
    DenseArrayAttr,
    DictAttr,
)
from pyopt.ir.core import SEGMENT_SIZES, Operation, Value
from pyopt.ir.definition import OpDef, group_sizes
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.interfaces import join_indices
from pyopt.ir.properties import Property
from pyopt.ir.property_text import PROPERTY_RULES, read_property, spell_property
from pyopt.ir.types import DYNAMIC, FunctionType, Type
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer


class _Counted(Directive):
    """A piece that matches one thing, at most one, or a list, as the group it stands for does."""

    rules: dict[str, str]

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        groups = definition.groups
        self.arity: str = groups[names[0]].arity if names[0] in groups else "many"
        self.rule = self.rules[self.arity]

    def require_one(self) -> None:
        """Inside an optional group, the group's absence is what stands for none."""
        self.rule = self.rules["some" if self.arity == "many" else "one"]

    def as_list(self, parsed: Any) -> list[Any]:
        return parsed if isinstance(parsed, list) else [] if parsed is None else [parsed]

    def is_present(self, op: Operation) -> bool:
        return bool(_values(op, self.names[0]))


class Operands(_Counted):
    rules = {"one": "VALUE", "maybe": "maybe_value", "many": "values", "some": "some_values"}  # noqa: RUF012

    def read(self, draft: Draft, parsed: Any) -> None:
        draft.operands[self.names[0]] = self.as_list(parsed)

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.values(op.operand_group(self.names[0]))


class Types(_Counted):
    rules = {"one": "TYPE", "maybe": "maybe_type", "many": "types", "some": "some_types"}  # noqa: RUF012

    def read(self, draft: Draft, parsed: Any) -> None:
        _assign_types(draft, self.names[0], self.as_list(parsed))

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.types_of(_values(op, self.names[0]))


class Signature(Directive):
    rule = "TYPE"

    def read(self, draft: Draft, parsed: Type) -> None:
        if not isinstance(parsed, FunctionType):
            raise Invalid(f"needs a function type such as (i32) -> i32 here, not {parsed}")
        _assign_types(draft, self.names[0], parsed.inputs)
        _assign_types(draft, self.names[1], parsed.results)

    def write(self, op: Operation, printer: Printer) -> str:
        inputs, results = ([value.type for value in _values(op, name)] for name in self.names)
        return printer.show(FunctionType(inputs, results))


class ArrowResults(Directive):
    rule = "arrow_types"

    def read(self, draft: Draft, parsed: list[Type]) -> None:
        _assign_types(draft, "results", parsed)

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.arrow([result.type for result in op.results], always_parenthesise="parenthesised" in self.names)


def _values(op: Operation, name: str) -> list[Value]:
    if name in op.definition.operands:
        return op.operand_group(name)
    if name in op.definition.results:
        return op.result_group(name)
    return {"operands": op.operands, "results": op.results}[name]


def _assign_types(draft: Draft, name: str, types: Sequence[Type]) -> None:
    """Give the types to the group `name`, or share them out among all "operands" or all "results"."""
    definition = draft.definition
    if name in definition.operands or name in definition.results:
        draft.types[name] = list(types)
        return
    groups = definition.operands if name == "operands" else definition.results
    if name == "operands":
        sizes = [len(draft.operands.get(group, ())) for group in groups]
    else:
        sizes = group_sizes(groups, len(types))
    if sum(sizes) != len(types):
        raise Invalid(f"has {counted(sum(sizes), name[:-1])}, but gives {counted(len(types), 'type')}")
    start = 0
    for group, size in zip(groups, sizes, strict=True):
        draft.types[group] = list(types[start : start + size])
        start += size


class MixedIndices(Directive):
    """`[%i, 0]`: operands in one group, and a static array that has DYNAMIC in their places."""

    rule = "mixed_list"

    def read(self, draft: Draft, parsed: list[Name | int]) -> None:
        dynamic, static = self.names
        names, numbers = [], []
        for item in parsed:
            if isinstance(item, int):
                numbers.append(item)
            else:
                names.append(item)
                numbers.append(DYNAMIC)
        draft.operands[dynamic], draft.attributes[static] = names, DenseArrayAttr(numbers)

    def write(self, op: Operation, printer: Printer) -> str:
        return f"[{self.write_items(op, printer)}]"

    def write_items(self, op: Operation, printer: Printer) -> str:
        dynamic, static = self.names
        return printer.indices(join_indices(op.property_as(static, DenseArrayAttr).values, op.operand_group(dynamic)))


class ParenthesisedMixedIndices(MixedIndices):
    rule = "mixed_tuple"

    def write(self, op: Operation, printer: Printer) -> str:
        return f"({self.write_items(op, printer)})"


class Attributes(Directive):
    """All that no other piece spells: discardable attributes, and properties that differ from their defaults."""

    rule = "attr_dict"
    keyword = ""
    omitted: frozenset[str] = frozenset()

    def spelled_properties(self) -> Sequence[str]:
        return ()

    def omit(self, spelled: Sequence[str]) -> None:
        """Names given as arguments are left out too, or kept in spite of all if they start with `+`."""
        self._shown: dict[DictAttr, DictAttr] = {}
        kept = {name[1:] for name in self.names if name.startswith("+")}
        segments = [SEGMENT_SIZES] if self.definition.has_segments else []
        self.omitted = frozenset({*spelled, *self.names, *segments} - kept)

    def read(self, draft: Draft, parsed: DictAttr | None) -> None:
        for name, value in parsed.items() if parsed else ():
            if draft.attributes.setdefault(name, value) is not value:
                raise Invalid(f"gives '{name}' twice")

    def write(self, op: Operation, printer: Printer) -> str:
        shown = self._shown.get(op.properties)
        if shown is None:
            kinds = self.definition.properties
            shown = self._shown[op.properties] = DictAttr(
                {
                    name: value
                    for name, value in op.properties.items()
                    if name not in self.omitted and (value is not kinds[name].default or f"+{name}" in self.names)
                }
            )
        if op.attributes is EMPTY:
            return "" if shown is EMPTY else f"{self.keyword} {printer.show(shown)}"
        entries = dict(shown.entries)
        entries.update((name, value) for name, value in op.attributes.items() if name not in self.omitted)
        return printer.dictionary(entries, self.keyword)


class KeywordAttributes(Attributes):
    rule = "keyword_attr_dict"
    keyword = " attributes"


class PropertyValue(Directive):
    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.name = names[0]
        self.kind: Property = definition.properties[self.name]
        self.rule = PROPERTY_RULES[self.kind.spelling]

    def read(self, draft: Draft, parsed: Any) -> None:
        try:
            draft.attributes[self.name] = read_property(self.name, self.kind, parsed)
        except Invalid as fault:
            if self.kind.spelling in ("keyword", "angled") and isinstance(parsed, list):
                fault.at = draft.locate(parsed[0])
            raise

    def write(self, op: Operation, printer: Printer) -> str:
        value = op.properties.get(self.name) or self.kind.default
        if value is None:
            assert self.kind.spelling == "presence", f"the format of {op.name} needs a group around ${self.name}"
            return ""
        spelled = spell_property(self.kind, value)
        return spelled if isinstance(spelled, str) else printer.show(spelled)

    def is_present(self, op: Operation) -> bool:
        return op.properties.get(self.name) not in (None, self.kind.default)


class Either(Directive):
    """`@either(isWrite, read, write)`: a boolean property, as the word for false or the word for true."""

    rule = "WORD"

    def read(self, draft: Draft, parsed: Name) -> None:
        name, no, yes = self.names
        if parsed.text not in (no, yes):
            raise Invalid(f"needs '{no}' or '{yes}' here, not '{parsed.text}'", at=draft.locate(parsed))
        draft.attributes[name] = TRUE if parsed.text == yes else FALSE

    def write(self, op: Operation, printer: Printer) -> str:
        name, no, yes = self.names
        return yes if op.properties[name] is TRUE else no


class RegionBody(Directive):
    """`$body`. As `@body(body)`, the entry block's arguments are left to the piece that named them earlier."""

    rule = "region"
    holds_region = True
    prints_arguments = True

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self.index = list(definition.regions).index(names[0])

    def read(self, draft: Draft, parsed: Any) -> None:
        draft.regions[self.names[0]] = [parsed]

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.region(op.regions[self.index], arguments=self.prints_arguments)

    def is_present(self, op: Operation) -> bool:
        return bool(op.regions[self.index].blocks)


class RegionAfterArguments(RegionBody):
    prints_arguments = False


class Successor(Directive):
    rule = "BLOCK"

    def read(self, draft: Draft, parsed: Name) -> None:
        draft.successors.append(parsed)

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.block(op.successors[self.definition.successors.index(self.names[0])])


COMMON_DIRECTIVES: dict[str, type[Directive]] = {
    "type": Types,
    "signature": Signature,
    "arrow": ArrowResults,
    "mixed": MixedIndices,
    "mixed_tuple": ParenthesisedMixedIndices,
    "attrs": Attributes,
    "keyword_attrs": KeywordAttributes,
    "either": Either,
    "body": RegionAfterArguments,
}
