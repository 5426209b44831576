"""Generates a Python function for each op format, which turns the values of its grammar rule into the parts of an op.

For the format ` $lhs, $rhs@attrs : @type(result)` it is, in short:

    def build(location, draft, parsed):
        value_0, value_1, value_2, value_3 = parsed
        operands_0 = (value_0,)
        operands_1 = (value_1,)
        if value_2 is not None:
            draft = draft or Draft(definition, location.source, location.offset)
            constant_0(draft, value_2)
        types_2 = (value_3,)
        written = (len(operands_0), len(operands_1), types_0, types_1, types_2, *(draft.attributes.items() ...))
        return [*operands_0, *operands_1], signatures[written], draft

The source is put together from fixed text and numbers alone. Every name and every directive reaches it as a constant,
so nothing from an input or a plugin is ever compiled, and formats of one shape share their code.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from types import CodeType, FunctionType
from typing import Any, Final, NamedTuple

from pyopt.ir.attributes import EMPTY, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.core import SEGMENT_SIZES
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.locations import Location
from pyopt.ir.signature import infer_types
from pyopt.ir.types import I32, Type
from pyopt.syntax.common_directives import Attributes, Either, Operands, PropertyValue, Types
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name
from pyopt.syntax.format import OptionalGroup, Run, all_directives, format_of

_MOST_SIGNATURES: Final = 4096

_NEW_DRAFT: Final = "Draft(definition, location.source, location.offset)"
_SETS_ONLY_ATTRIBUTES: Final = (Attributes.read, PropertyValue.read, Either.read)

Signature = tuple[Sequence[Type], Sequence[Type], DictAttr, DictAttr]
"""An op's operand types, result types, properties and discardable attributes."""


class Builders(NamedTuple):
    head: Callable[[Location, Sequence[Any]], Draft] | None
    """Reads what precedes the first region, if the format has one."""
    rest: Callable[[Location, Draft | None, Sequence[Any]], tuple[list[Name], Signature, Draft | None]]
    """Takes the head's draft. Gives the operands, the signature, and the draft if a directive needed one."""


@functools.cache
def builders_of(definition: OpDef) -> Builders:
    """Both functions raise Invalid for text that the grammar allows and the op does not."""
    whole = format_of(definition)
    if not whole.tail.pieces:
        return Builders(None, _Generator(definition, _needs_draft(definition, whole.head)).rest(whole.head))
    return Builders(_Generator(definition, True).head(whole.head), _Generator(definition, True).rest(whole.tail))


def _is_inlined(definition: OpDef, directive: Directive) -> bool:
    return type(directive) in (Operands, Types) and directive.names[0] in definition.groups


def _needs_draft(definition: OpDef, run: Run) -> bool:
    """Whether some directive may look at the operands and types so far, which must then be kept in a draft."""
    return not all(
        isinstance(directive, OptionalGroup)
        or _is_inlined(definition, directive)
        or type(directive).read in _SETS_ONLY_ATTRIBUTES
        for directive in all_directives(run)
    )


class _Generator:
    """Writes one function. Without a draft, the names and types of the nth group are `operands_n` and `types_n`."""

    def __init__(self, definition: OpDef, has_draft: bool) -> None:
        self._definition = definition
        self._has_draft = has_draft
        self._groups = list(definition.groups)
        self._globals: dict[str, Any] = {"Draft": Draft, "definition": definition}
        self._numbers = count()

    def head(self, run: Run) -> Any:
        return self._function("location, parsed", [f"draft = {_NEW_DRAFT}", *self._run(run, "parsed"), "return draft"])

    def rest(self, run: Run) -> Any:
        operands = [f"operands_{number}" for number in range(len(self._definition.operands))]
        types = [f"types_{number}" for number in range(len(self._groups))]
        if self._has_draft:
            lines = [f"draft = draft or {_NEW_DRAFT}", *self._run(run, "parsed")]
            groups = [self._constant(group) for group in self._groups]
            lines += [
                f"{name} = draft.operands.get({group}, ())" for name, group in zip(operands, groups, strict=False)
            ]
            lines += [
                f"{name} = tuple(draft.types[{group}]) if {group} in draft.types else None"
                for name, group in zip(types, groups, strict=True)
            ]
        else:
            lines = [*(f"{name} = ()" for name in operands), *(f"{name} = None" for name in types)]
            lines += self._run(run, "parsed")
        self._globals["signatures"] = _Signatures(self._definition)
        written = [*(f"len({name})" for name in operands), *types, "tuple(draft.attributes.items()) if draft else ()"]
        names = ", ".join([f"*{name}" for name in operands])
        return self._function(
            "location, draft, parsed", [*lines, f"return [{names}], signatures[{', '.join(written)},], draft"]
        )

    def _run(self, run: Run, parsed: str) -> Iterator[str]:
        values = [f"value_{next(self._numbers)}" if directive.rule else "None" for directive in run.directives]
        yield f"[{', '.join([value for value in values if value != 'None'])}] = {parsed}"
        for directive, value in zip(run.directives, values, strict=True):
            if isinstance(directive, OptionalGroup):
                yield from _if_present(value, self._run(directive.run, value))
            elif _is_inlined(self._definition, directive):
                yield self._assignment(directive, value)
            elif type(directive).read is Attributes.read:
                yield from _if_present(value, self._call(directive, value))
            else:
                yield from self._call(directive, value)

    def _assignment(self, directive: Directive, value: str) -> str:
        field, group = "operands" if isinstance(directive, Operands) else "types", directive.names[0]
        opening, closing = ("[", "]") if self._has_draft else ("(", ",)")
        if directive.rule.isupper():
            items = f"{opening}{value}{closing}"
        elif directive.rule.startswith("maybe"):
            items = f"{opening}{closing[-1]} if {value} is None else {opening}{value}{closing}"
        else:
            items = value if self._has_draft else f"tuple({value})"
        if self._has_draft:
            return f"draft.{field}[{self._constant(group)}] = {items}"
        return f"{field}_{self._groups.index(group)} = {items}"

    def _call(self, directive: Directive, value: str) -> Iterator[str]:
        if not self._has_draft:
            yield f"draft = draft or {_NEW_DRAFT}"
        yield f"{self._constant(directive.read)}(draft, {value})"

    def _constant(self, value: object) -> str:
        name = f"constant_{next(self._numbers)}"
        self._globals[name] = value
        return name

    def _function(self, parameters: str, lines: list[str]) -> FunctionType:
        return FunctionType(_compiled("\n    ".join([f"def build({parameters}):", *lines])), self._globals)


def _if_present(value: str, lines: Iterator[str]) -> list[str]:
    return [f"if {value} is not None:", *(f"    {line}" for line in lines)]


@functools.cache
def _compiled(source: str) -> CodeType:
    module = compile(source, "<generated builder>", "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


class _Signatures(dict[tuple[Any, ...], Signature]):
    """Completes what an op's text says by its definition, once for all ops that say the same.

    A key holds the size of each group of operands, the types of each group or None, and the attributes.
    """

    def __init__(self, definition: OpDef) -> None:
        super().__init__()
        self._definition = definition

    def __missing__(self, written: tuple[Any, ...]) -> Signature:
        definition = self._definition
        counts = dict(zip(definition.operands, written, strict=False))
        given = zip(definition.groups, written[len(counts) :], strict=False)
        types = {group: list(members) for group, members in given if members is not None}
        properties = dict(definition.defaults)
        attributes: dict[str, Attribute] = {}
        for name, value in written[-1]:
            (properties if name in definition.properties else attributes)[name] = value
        if definition.has_segments:
            properties[SEGMENT_SIZES] = DenseArrayAttr(counts.values(), I32)
        infer_types(definition, types, counts, properties)
        operand_types: list[Type] = []
        for group, size in counts.items():
            if size != len(types[group]):
                raise Invalid(f"has {counted(size, 'value')} as '{group}', but {counted(len(types[group]), 'type')}")
            operand_types += types[group]
        result_types = [type_ for group in definition.results for type_ in types[group]]
        if len(self) >= _MOST_SIGNATURES:
            self.clear()
        dictionaries = DictAttr(properties) if properties else EMPTY, DictAttr(attributes) if attributes else EMPTY
        signature = self[written] = operand_types, result_types, *dictionaries
        return signature
