"""The irregular syntax of the structured ops. Its rules are in grammar/linalg.lark."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects.linalg.attributes import ITERATOR_TYPE, MEMOIZED_MAPS
from pyopt.dialects.linalg.views import Elementwise, Generic, LinalgOp, Matmul
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, EnumAttr, StringAttr
from pyopt.ir.core import SEGMENT_SIZES, Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.syntax.common_directives import Attributes
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer


class InsAndOuts(Directive):
    """` ins(%a, %b : t, t) outs(%c : t)`. A list that is empty is left out."""

    rule = "linalg_operands"

    def __init__(self, definition: OpDef, *names: str) -> None:
        super().__init__(definition, *names)
        self._inputs, self._inits = definition.operands

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        inputs = self._read_group(draft, self._inputs, "ins", parsed[0])
        inits = self._read_group(draft, self._inits, "outs", parsed[1])
        if inputs != inits and "equally_many" in self.names:
            raise Invalid(f"has {counted(inputs, 'input')}, but {counted(inits, 'init')}")

    def _read_group(self, draft: Draft, group: str, keyword: str, written: list[Any] | None) -> int:
        """Gives the number of its operands."""
        names, types = draft.operands[group], draft.types[group] = written or ([], [])
        count = len(names)
        if count != len(types):
            raise Invalid(f"has {counted(count, 'value')} in {keyword}, but {counted(len(types), 'type')}")
        if count != 1 and self.definition.operands[group].arity == "one":
            raise Invalid(f"takes one value in {keyword}, but has {count}")
        return count

    def write(self, op: LinalgOp, printer: Printer) -> str:
        inputs, inits = op.inputs, op.inits
        ins = f" ins({printer.values(inputs)} : {printer.types_of(inputs)})" if inputs else ""
        return f"{ins} outs({printer.values(inits)} : {printer.types_of(inits)})" if inits else ins


class NamedAttributes(Attributes):
    """The dictionary before `ins`. Properties may also be read as `<{...}>`."""

    rule = "linalg_attributes"

    def omit(self, spelled: Sequence[str]) -> None:
        super().omit([*spelled, MEMOIZED_MAPS])

    def read(self, draft: Draft, parsed: Any) -> None:
        for dictionary in parsed:
            super().read(draft, dictionary)


class StrayAttributes(Attributes):
    """A second place where a dictionary is read. Nothing is printed there."""

    def write(self, op: Operation, printer: Printer) -> str:
        return ""


class UserMaps(Directive):
    """` indexing_maps = [...]`, unless they are the op's default."""

    rule = "linalg_user_maps"

    def read(self, draft: Draft, parsed: Attribute | None) -> None:
        if parsed is not None:
            draft.attributes["indexing_maps"] = parsed

    def write(self, op: Matmul | Elementwise, printer: Printer) -> str:
        if op.indexing_maps == op.default_maps:
            return ""
        return f" indexing_maps = {printer.show(op.properties['indexing_maps'])}"


class GenericTraits(Directive):
    """The dictionary that opens `linalg.generic`. Its iterator types are strings, and the property's are enums."""

    rule = "ATTRIBUTE"

    def spelled_properties(self) -> Sequence[str]:
        return list(self.definition.properties)

    def read(self, draft: Draft, parsed: Attribute) -> None:
        draft.attributes.update(_read_traits(parsed).entries)

    def write(self, op: Generic, printer: Printer) -> str:
        return printer.show(_written_traits(op.properties))


@functools.cache
def _read_traits(written: Attribute) -> DictAttr:
    if not isinstance(written, DictAttr):
        raise Invalid(f"starts with a dictionary that holds indexing_maps and iterator_types, not with {written}")
    iterators = written.get("iterator_types")
    if not isinstance(iterators, ArrayAttr):
        raise Invalid("needs an array 'iterator_types' in its first dictionary")
    return written.updated({"iterator_types": ArrayAttr(map(_iterator_type, iterators.items))})


def _iterator_type(written: Attribute) -> Attribute:
    if isinstance(written, StringAttr) and written.value in ITERATOR_TYPE.cases:
        return ITERATOR_TYPE[written.value]
    if isinstance(written, EnumAttr):
        return written
    raise Invalid(f'has no iterator type {written}; it is "parallel" or "reduction"')


@functools.cache
def _written_traits(properties: DictAttr) -> DictAttr:
    iterators = properties["iterator_types"]
    assert isinstance(iterators, ArrayAttr)
    strings = [StringAttr(item.value) for item in iterators.items if isinstance(item, EnumAttr)]
    return properties.updated({"iterator_types": ArrayAttr(strings), SEGMENT_SIZES: None})


class GenericAttributes(Attributes):
    """` attrs =  {...}`"""

    rule = "linalg_extra_attributes"

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.dictionary(op.attributes.entries, " attrs = ")


DIRECTIVES: Final[dict[str, type[Directive]]] = {
    "ins_outs": InsAndOuts,
    "named_attrs": NamedAttributes,
    "stray_attrs": StrayAttributes,
    "user_maps": UserMaps,
    "traits": GenericTraits,
    "generic_attrs": GenericAttributes,
}
