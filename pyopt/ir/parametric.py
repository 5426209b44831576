"""The types and attributes that a dialect defines, each with named parameters and a format.

A format is the text that follows the name, exactly as it is printed, in the language of op formats:

    $name            a parameter, spelled as its Property says
    { ... }          an optional group, printed if its first parameter is present and not at its default
    @keyed(a, b)     `a = 1, b = 2`, in any order, and without those that are absent
    @other(a, b)     a ParameterSyntax of the dialect

A format that starts with a space gives the long form, `#dialect<name ...>`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pyopt.ir.attributes import Attribute, DictAttr, OpaqueAttr
from pyopt.ir.constraints import TypeConstraint
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.format_text import FormatCall, FormatItem, literal_symbols, parse_format
from pyopt.ir.interning import Interned, intern
from pyopt.ir.properties import Property
from pyopt.ir.property_text import PROPERTY_RULES, read_property, spell_property
from pyopt.ir.types import NoneType, OpaqueType, Type

if TYPE_CHECKING:
    from pyopt.ir.dialect import Dialect

Parameters = dict[str, Attribute]
Text = Iterator[str | Interned]
"""Types and attributes stand in it whole, so that a printer can give them aliases."""
DefineRule = Callable[[str, bool], str]
"""Adds a grammar rule with this body, which keeps its literals if the flag is set, and gives the rule's name."""


class ParametricType(OpaqueType):
    """Made by calling its TypeDef. Outside its own dialect it is as opaque as any other dialect's type."""

    __slots__ = __match_args__ = ("definition", "parameters")
    definition: TypeDef
    parameters: DictAttr

    def __new__(cls, definition: TypeDef, parameters: DictAttr) -> Self:
        made = intern(cls, definition, parameters)
        made.pieces = definition.text(parameters)
        return made


class ParametricAttr(OpaqueAttr):
    """Made by calling its AttributeDef."""

    __slots__ = ("definition", "parameters")
    __match_args__ = ("definition", "parameters", "type")
    definition: AttributeDef
    parameters: DictAttr

    def __new__(cls, definition: AttributeDef, parameters: DictAttr, type_: Type | None = None) -> Self:
        made = intern(cls, definition, parameters, None if isinstance(type_, NoneType) else type_)
        made.pieces = definition.text(parameters)
        return made

    @property
    def alias(self) -> str:
        return self.definition.alias


_Made = TypeVar("_Made", ParametricType, ParametricAttr)


class ParametricDef(Generic[_Made]):
    sigil: str

    def __init__(
        self,
        dialect: Dialect,
        mnemonic: str,
        syntax: str = "",
        *,
        parameters: Mapping[str, Property] | None = None,
        check: Callable[[_Made], None] | None = None,
    ) -> None:
        self.dialect: Dialect = dialect
        self.mnemonic: str = mnemonic
        self.name = f"{self.sigil}{dialect.name}.{mnemonic}"
        self.syntax = syntax
        self.parameters = parameters or {}
        self.check: Callable[[_Made], None] | None = check
        """Raises Invalid. It runs once each parameter is known to be of its kind."""

    @functools.cached_property
    def format(self) -> Series:
        return Series(self, parse_format(self.syntax))

    def text(self, parameters: DictAttr) -> tuple[str | Interned, ...]:
        if self.syntax.startswith(" "):
            return (f"{self.sigil}{self.dialect.name}<{self.mnemonic}", *self.format.write(parameters), ">")
        return (self.name, *self.format.write(parameters))

    def is_instance(self, subject: object) -> bool:
        return isinstance(subject, ParametricType | ParametricAttr) and subject.definition is self

    def _complete(self, given: Mapping[str, Attribute]) -> DictAttr:
        for name in sorted(given.keys() - self.parameters.keys()):
            raise Invalid(f"{self.name} has no parameter '{name}'")
        complete = {}
        for name, kind in self.parameters.items():
            value = given.get(name, kind.default)
            if value is None and kind.required:
                raise Invalid(f"{self.name} needs the parameter '{name}', which must be {kind.summary}")
            if value is not None and not kind.accepts(value):
                raise Invalid(f"{self.name} needs '{name}' to be {kind.summary}, but it is {value}")
            if value is not None:
                complete[name] = value
        return DictAttr(complete)

    def _checked(self, made: _Made) -> _Made:
        if self.check is not None:
            self.check(made)
        return made


class TypeDef(ParametricDef[ParametricType]):
    sigil = "!"

    def __call__(self, /, **parameters: Attribute) -> ParametricType:
        """The type with these parameters. Raises Invalid if they do not fit."""
        return self._checked(ParametricType(self, self._complete(parameters)))

    @property
    def constraint(self) -> TypeConstraint:
        """For an operand or result of this type. One without parameters need not be spelled in an op's format."""
        return TypeConstraint(f"a {self.name}", self.is_instance, None if self.parameters else self())


class AttributeDef(ParametricDef[ParametricAttr]):
    sigil = "#"

    def __init__(
        self, *arguments: Any, implied_type: Callable[[DictAttr], Type] | None = None, alias: str = "", **fields: Any
    ) -> None:
        super().__init__(*arguments, **fields)
        self.implied_type = implied_type
        """Gives its type, where that follows from the parameters."""
        self.alias = alias
        """The stem of the alias by which it is printed, such as `extern` for `#extern1`."""

    def __call__(self, type_: Type | None = None, /, **parameters: Attribute) -> ParametricAttr:
        """The attribute with these parameters, and the type that follows its `:`, if any."""
        complete = self._complete(parameters)
        implied = type_ if self.implied_type is None else self.implied_type(complete)
        if type_ not in (None, implied):
            raise Invalid(f"this {self.name} has the type {implied}, not {type_}")
        return self._checked(ParametricAttr(self, complete, implied))

    @property
    def property(self) -> Property:
        """For a property or parameter that holds this attribute."""
        return Property(f"a {self.name}", self.is_instance)


class ParameterSyntax:
    """One piece of a format. A dialect adds irregular syntax as a subclass in its `directives`, as it does for ops."""

    rule = ""
    """The one grammar symbol that matches it."""

    def __init__(self, definition: ParametricDef[Any], *names: str) -> None:
        self.definition = definition
        self.names = names

    def symbol(self, define: DefineRule) -> str:
        return self.rule

    def read(self, parameters: Parameters, parsed: Any) -> None:
        """Add to `parameters`, or raise Invalid."""
        raise NotImplementedError

    def write(self, parameters: DictAttr) -> Text:
        raise NotImplementedError

    def is_present(self, parameters: DictAttr) -> bool:
        kinds = self.definition.parameters
        return any(parameters.get(name) not in (None, kinds[name].default) for name in self.names)


class _Parameter(ParameterSyntax):
    def __init__(self, definition: ParametricDef[Any], name: str) -> None:
        super().__init__(definition, name)
        if name not in definition.parameters:
            raise ValueError(f"the format of {definition.name} names ${name}, which is not one of its parameters")
        self.name, self.kind = name, definition.parameters[name]
        self.rule = PROPERTY_RULES[self.kind.spelling]

    def read(self, parameters: Parameters, parsed: Any) -> None:
        try:
            parameters[self.name] = read_property(self.name, self.kind, parsed)
        except Invalid as fault:
            raise Invalid(f"{self.definition.name} {fault.message}") from None

    def write(self, parameters: DictAttr) -> Text:
        yield spell_property(self.kind, parameters[self.name])


class _Keyed(ParameterSyntax):
    def __init__(self, definition: ParametricDef[Any], *names: str) -> None:
        super().__init__(definition, *names)
        self.values = {name: _Parameter(definition, name) for name in names}

    def symbol(self, define: DefineRule) -> str:
        entry = define(" | ".join([f'"{name}" "=" {value.rule}' for name, value in self.values.items()]), True)
        return define(f'| {entry} ("," {entry})*', False)

    def read(self, parameters: Parameters, parsed: list[list[Any]]) -> None:
        for name, _, *value in parsed:
            if name in parameters:
                raise Invalid(f"{self.definition.name} gives '{name}' twice")
            self.values[name].read(parameters, value[0] if value else None)

    def write(self, parameters: DictAttr) -> Text:
        present = [value for value in self.values.values() if value.is_present(parameters)]
        for value in present:
            yield f"{'' if value is present[0] else ', '}{value.name} = "
            yield from value.write(parameters)


class Series(ParameterSyntax):
    """Pieces that follow one another. The value of its rule has one item for each that has a symbol."""

    def __init__(self, definition: ParametricDef[Any], items: Sequence[FormatItem]) -> None:
        super().__init__(definition)
        self.pieces = [item if isinstance(item, str) else _piece(definition, item) for item in items]
        self.fields = [piece for piece in self.pieces if isinstance(piece, ParameterSyntax)]

    def symbols(self, define: DefineRule) -> str:
        groups = [literal_symbols(piece) if isinstance(piece, str) else [piece.symbol(define)] for piece in self.pieces]
        return " ".join([symbol for group in groups for symbol in group])

    def read(self, parameters: Parameters, parsed: list[Any] | None) -> None:
        values = iter(parsed or ())
        for field in self.fields if parsed is not None else ():
            field.read(parameters, None if isinstance(field, _Parameter) and not field.rule else next(values))

    def write(self, parameters: DictAttr) -> Text:
        for piece in self.pieces:
            yield from [piece] if isinstance(piece, str) else piece.write(parameters)


class _OptionalGroup(Series):
    def symbol(self, define: DefineRule) -> str:
        return define(f"{self.symbols(define)} | -> nothing", False)

    def write(self, parameters: DictAttr) -> Text:
        if self.is_present(parameters):
            yield from super().write(parameters)

    def is_present(self, parameters: DictAttr) -> bool:
        return self.fields[0].is_present(parameters)


def _piece(definition: ParametricDef[Any], item: FormatCall | list[FormatItem]) -> ParameterSyntax:
    if isinstance(item, list):
        return _OptionalGroup(definition, item)
    if not item.directive:
        return _Parameter(definition, *item.names)
    found = _Keyed if item.directive == "keyed" else definition.dialect.directives.get(item.directive)
    if found is None:
        raise ValueError(f"the format of {definition.name} calls @{item.directive}, which is not a directive")
    return found(definition, *item.names)
