"""Names that start with `#` or `!`: aliases, our dialects' attributes, and the opaque text of other dialects."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from pyopt.ir.attributes import Attribute, OpaqueAttr
from pyopt.ir.diagnostics import DiagnosticError, Invalid, Note, did_you_mean
from pyopt.ir.dialect import Dialect, Registry
from pyopt.ir.interning import Interned, quoted
from pyopt.ir.limits import MAX_ALIAS_GROWTH, MAX_NESTING, MAX_TOTAL_ALIAS_GROWTH
from pyopt.ir.locations import Location, LocationAttr
from pyopt.ir.types import OpaqueType, Type
from pyopt.syntax.draft import Name
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.tokens import SPACE, SUFFIX, body_end, next_character, pattern, without_comments

if TYPE_CHECKING:
    from pyopt.ir.parametric import ParametricDef

_USE = rf"[#!]{SUFFIX}(?!<)"
_IN_BODY = rf'"(?:[^"\\]++|\\.)*+"|{_USE}|\b(?:distinct\[|dense_resource<)'
_MNEMONIC = rf"[#!]\w+(?:\.|(<){SPACE})([\w.$]*)"
_OWN_ATTRIBUTE = r"#\w+(?:\.(\w+)(?:<(.*)>)?|<\s*(\w+)\s*(?:<(.*)>|(.*?))\s*>)"


class _Alias(NamedTuple):
    value: Interned
    offset: int
    length: int
    """Of its text, with the aliases in it spelled out."""
    depth: int


class Aliases:
    def __init__(self, lexer: Lexer, registry: Registry, allow_unknown: bool) -> None:
        self._lexer = lexer
        self._registry = registry
        self._allow_unknown = allow_unknown
        self._defined: dict[str, _Alias] = {}

    def _error(self, offset: int, message: str, *notes: Note) -> DiagnosticError:
        return DiagnosticError(Location(self._lexer.source, offset), message, *notes)

    def define_alias(self, _: None, name: Name, value: Interned) -> None:
        lexer = self._lexer
        if name.text in self._defined:
            first = Note(Location(lexer.source, self._defined[name.text].offset), "it was first defined here")
            raise self._error(name.offset, f"alias '{name.text}' is defined twice", first)
        if "." in name.text:
            raise self._error(name.offset, "the name of an alias cannot have a '.', which marks a dialect's prefix")
        inner = self._uses(name.offset + 1, lexer.consumed)
        growth = sum(alias.length for alias in inner)
        depth = max(lexer.deepest - 1, 0) + max([alias.depth for alias in inner], default=0)
        lexer.deepest = 0
        if depth > MAX_NESTING:
            raise self._error(name.offset, f"aliases may be nested {MAX_NESTING} deep at most")
        if growth > MAX_ALIAS_GROWTH + len(lexer.text):
            limit = f"{MAX_ALIAS_GROWTH >> 20} MB"
            raise self._error(name.offset, f"spelled out, '{name.text}' would be over {limit} longer than the input")
        self._defined[name.text] = _Alias(value, name.offset, lexer.consumed - name.offset + growth, depth)

    def _uses(self, start: int, end: int) -> list[_Alias]:
        """Goes by the text, since the parser does not see an alias inside an attribute that it remembers."""
        text = self._lexer.text
        if text.find("#", start, end) < 0 and text.find("!", start, end) < 0:
            return []
        return [self._defined[name] for name in pattern(_USE).findall(text, start, end) if name in self._defined]

    def check_total_growth(self, start: int) -> None:
        """Refuse a long alias that is used so often that the output would not fit in memory."""
        lexer = self._lexer
        # Locations are printed as aliases again, so they do not grow.
        kept = [alias for alias in self._defined.values() if not isinstance(alias.value, LocationAttr)]
        longest = max(kept, key=lambda alias: alias.length, default=None)
        allowed = MAX_TOTAL_ALIAS_GROWTH + 16 * (lexer.end - start)
        if longest is None or longest.length * (lexer.end - start) <= allowed:
            return
        uses = lexer.text.count("#", start, lexer.end) + lexer.text.count("!", start, lexer.end)
        if longest.length * uses <= allowed:
            return
        if sum(use.length for use in self._uses(start, lexer.end) if not isinstance(use.value, LocationAttr)) > allowed:
            limit = f"{MAX_TOTAL_ALIAS_GROWTH >> 20} MB"
            raise self._error(longest.offset, f"spelled out at each use, the aliases would add over {limit} of text")

    def aliased(self, name: Name) -> Interned:
        if name.text not in self._defined:
            hint = did_you_mean(name.text, self._defined)
            raise self._error(name.offset, f"alias '{name.text}' is not defined{hint}")
        return self._defined[name.text].value

    def aliased_location(self, name: Name) -> LocationAttr:
        found = self.aliased(name)
        if not isinstance(found, LocationAttr):
            raise self._error(name.offset, f"'{name.text}' is not a location")
        return found

    def dialect_type(self, written: Name) -> Type:
        dialect = self._own_dialect(written)
        if dialect is not None and (defined := dialect.types.get(_mnemonic(written))):
            return defined(**self._parameters(defined, written))
        if dialect is not None and self._is_closed(dialect):
            raise Invalid(f"the {dialect.name} dialect has no types")
        return OpaqueType(self._pieces(written))

    def dialect_attribute(self, written: Name, type_: Type | None) -> Attribute:
        dialect = self._own_dialect(written)
        if dialect is not None and (defined := dialect.attributes.get(_mnemonic(written))):
            return defined(type_, **self._parameters(defined, written))
        if dialect is not None:
            found = re.fullmatch(_OWN_ATTRIBUTE, without_comments(written.text), re.DOTALL)
            mnemonic, case = (found[1] or found[3], found[2] or found[4] or found[5] or "") if found else ("", "")
            if mnemonic in dialect.constants and not case:
                return dialect.constants[mnemonic]
            if mnemonic in dialect.enums:
                try:
                    return dialect.enums[mnemonic][re.sub(r'"(\w+)"', r"\1", case).strip()]
                except KeyError as unknown:
                    cases = ", ".join(dialect.enums[mnemonic].cases)
                    raise Invalid(f"#{dialect.name}.{mnemonic} has no case {unknown}; it is one of {cases}") from None
            if self._is_closed(dialect):
                hint = did_you_mean(mnemonic, [*dialect.enums, *dialect.constants])
                raise Invalid(f"the {dialect.name} dialect has no attribute '{mnemonic}'{hint}")
        return OpaqueAttr(self._pieces(written), type_)

    def _parameters(self, definition: ParametricDef[Any], written: Name) -> dict[str, Attribute]:
        """Read what follows the name by the definition's format."""
        lexer, name = self._lexer, pattern(_MNEMONIC).match(written.text)
        assert name is not None
        at, end = written.offset + name.end(), written.offset + len(written.text) - bool(name[1])
        parameters: dict[str, Attribute] = {}
        if written.text.count("<") > MAX_NESTING and _depth(written.text) > MAX_NESTING:
            raise Invalid(f"types and attributes may be nested {MAX_NESTING} deep at most")
        if definition.syntax:
            lexer.rows.link(definition.dialect.name)
            parsed, at = lexer.parse_until(definition.name, at, end)
            definition.format.read(parameters, parsed)
        if without_comments(lexer.text[at:end]).strip():
            raise self._error(
                next_character(lexer.source, at, end)[1] - 1, f"{definition.name} takes nothing more here"
            )
        return parameters

    def _is_closed(self, dialect: Dialect) -> bool:
        """Whether it has only the types and attributes that it defines. A plugin's others are kept as text."""
        return not dialect.is_open and dialect not in self._registry.added and not self._allow_unknown

    def _own_dialect(self, written: Name) -> Dialect | None:
        prefix = written.text[1:100].partition("<")[0].partition(".")[0]
        if not re.fullmatch(r"[A-Za-z_][\w$]*", prefix):
            raise Invalid(f"'{prefix}' cannot be the name of a dialect")
        return self._registry.dialect(prefix)

    def _pieces(self, written: Name) -> list[str | Interned]:
        """The text, cut at whatever a printer renames: aliases, distinct attributes and resources."""
        text, end = self._lexer.text, written.offset + len(written.text)
        pieces: list[str | Interned] = []
        kept, at = written.offset, written.offset + 1
        while found := pattern(_IN_BODY).search(text, at, end):
            at = found.end()
            if found[0] in self._defined:
                value = self._defined[found[0]].value
            elif found[0].startswith("d"):
                value, at = self._lexer.whole("$ATTRIBUTE", found.start())
            else:
                continue
            pieces += [_plain(text[kept : found.start()]), value]
            kept = at
        pieces.append(_plain(text[kept:end]))
        if self._has_short_form(written):
            pieces[0] = str(pieces[0]).replace("<", ".", 1)
            pieces[-1] = str(pieces[-1]).removesuffix(">")
        return pieces

    def _has_short_form(self, written: Name) -> bool:
        """MLIR prints `#dialect<name>` as `#dialect.name`, and `#dialect<name<...>>` as `#dialect.name<...>`."""
        found, end = pattern(r"[#!]\w+<[A-Za-z][\w.]*([<>])").match(written.text), written.offset + len(written.text)
        if found is None or found[1] == ">":
            return found is not None and found.end() == len(written.text)
        return body_end(self._lexer.source, written.offset + found.start(1), end) == end - 1


def _depth(text: str) -> int:
    """How deep its angle brackets nest. A dialect's own rules may recurse without the lexer counting that."""
    return max(accumulate([1 if mark == "<" else -1 for mark in re.findall("<|(?<!-)>", text)]))


def _mnemonic(written: Name) -> str:
    found = pattern(_MNEMONIC).match(written.text)
    return found[2] if found else ""


def _plain(text: str) -> str:
    """The same however the file ends its lines, and with the printer's own marks escaped in strings."""
    return re.sub("[\0\1]", lambda found: quoted(found[0])[1:-1], text.replace("\r\n", "\n"))
