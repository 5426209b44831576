"""`dense_resource<name>`, and the `{-# ... #-}` section at the end of a file that holds the blobs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.dialect import Registry
from pyopt.ir.elements import DenseResourceAttr, Resource
from pyopt.ir.locations import Location
from pyopt.ir.types import ShapedType, Type
from pyopt.syntax.draft import Name
from pyopt.syntax.elements_reader import hex_digits
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.tokens import HexString

Entries = list[tuple[Name | str, Any]]

ExternalResources = Mapping[tuple[str, str], Mapping[str, bool | str | HexString]]
"""The resources that are not the builtin dialect's: the entries of each group, by its section and its name."""

SECTIONS: Final = ("dialect_resources", "external_resources")


class Resources:
    def __init__(self, lexer: Lexer, registry: Registry, named: dict[str, Resource]) -> None:
        self._registry = registry
        self._lexer = lexer
        self._named = named
        self.external: dict[tuple[str, str], dict[str, bool | str | HexString]] = {}

    def _resource(self, key: Name | str) -> Resource:
        return self._named.setdefault(_text(key), Resource(_text(key)))

    def resource_elements(self, key: Name | str, type_: Type) -> Attribute:
        if not isinstance(type_, ShapedType):
            raise Invalid(f"a dense_resource needs a type with a shape, which {type_} is not")
        return DenseResourceAttr(type_, self._resource(key))

    def untyped_resource(self, key: Name | str) -> Callable[[Type], Attribute]:
        return partial(self.resource_elements, key)

    def define_resources(self, _: None, sections: Entries) -> None:
        key: Name | str = ""
        try:
            for key, groups in sections:
                section = _text(key)
                if section not in SECTIONS:
                    raise Invalid(f"expected dialect_resources or external_resources, but found '{section}'")
                for key, entries in _group(groups):
                    if (section, _text(key)) != ("dialect_resources", "builtin"):
                        if section == "dialect_resources" and _text(key) in self._registry.modules:
                            dialect, key = key, entries[0][0] if _group(entries) else key
                            raise Invalid(f"the {_text(dialect)} dialect has no resources")
                        kept = self.external.setdefault((section, _text(key)), {})
                        kept.update({_text(name): _value(value) for name, value in _group(entries)})
                        continue
                    for key, blob in _group(entries):
                        self._resource(key).literal = blob_digits(blob)
        except Invalid as fault:
            offset = key.offset if isinstance(key, Name) else self._lexer.consumed
            raise DiagnosticError(Location(self._lexer.source, offset), fault.message) from None


def _text(key: Name | str) -> str:
    return key.text if isinstance(key, Name) else key


def _group(value: object) -> Entries:
    if not isinstance(value, list):
        raise Invalid("expected a group of resources in braces")
    return value


def blob_digits(value: object) -> str:
    if not isinstance(value, HexString) or len(value.digits) < 8:
        raise Invalid('a blob is a string such as "0x04000000...", whose first four bytes give its alignment')
    digits = hex_digits(value)
    if int.from_bytes(bytes.fromhex(digits[:8]), "little").bit_count() > 1:
        raise Invalid("the alignment in the first four bytes of a blob must be a power of two")
    return digits


def _value(written: object) -> bool | str | HexString:
    if isinstance(written, Name) and written.text in ("true", "false"):
        return written.text == "true"
    if not isinstance(written, str | HexString):
        raise Invalid("a resource is a string, true or false")
    return written
