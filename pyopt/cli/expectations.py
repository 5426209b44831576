"""`--verify-diagnostics`: matching diagnostics against comments such as `// expected-error @+1 {{text}}`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, Note
from pyopt.ir.locations import Location, Source

_EXPECTATION = re.compile(
    r"expected-(?P<severity>error|warning|remark|note)(?P<regex>-re)?[ \t]*"
    r"(?:@(?P<place>[+-][0-9]{1,9}|above|below|unknown))?[ \t]*\{\{(?P<text>.*)\}\}[ \t\r]*$",
    re.MULTILINE,
)
_EMBEDDED_REGEX = re.compile(r"\{\{(.*?\}*)\}\}")


class _Expectation(NamedTuple):
    severity: str
    text: str
    pattern: re.Pattern[str]
    location: Location
    """Of the comment."""


class Expectations:
    """Those of one part of the input. Raises DiagnosticError if one is malformed."""

    def __init__(self, source: Source, start: int, end: int, only_expected: bool) -> None:
        self._source = source
        self._only_expected = only_expected
        self._unexpected: list[Diagnostic] = []
        self._by_line: defaultdict[int | None, list[_Expectation]] = defaultdict(list)
        self._unmet: dict[_Expectation, None] = {}
        comments = {
            source.line_and_column(found.start())[0]: found for found in _EXPECTATION.finditer(source.text, start, end)
        }
        for line, found in comments.items():
            location = Location(source, found.start())
            expectation = _Expectation(found["severity"], found["text"], _pattern(found, location), location)
            self._by_line[_target(line, found["place"], comments)].append(expectation)
            self._unmet[expectation] = None

    def report(self, diagnostic: Diagnostic) -> None:
        self._match(diagnostic.severity, diagnostic.location, diagnostic.message)
        for note in diagnostic.notes:
            self._match("note", note.location, note.message)

    def failures(self) -> Iterator[Diagnostic]:
        yield from self._unexpected
        for expectation in self._unmet:
            message = f'expected {expectation.severity} "{expectation.text}" was not produced'
            yield Diagnostic("error", expectation.location, message)

    def _match(self, severity: str, location: Location, message: str) -> None:
        line = self._source.line_and_column(location.offset)[0] if location.source is self._source else None
        alike = [expectation for expectation in self._by_line[line] if expectation.pattern.search(message)]
        met = [expectation for expectation in alike if expectation.severity == severity]
        if met:
            # One diagnostic meets one expectation, and a repeat of it is no surprise.
            self._unmet.pop(next((expectation for expectation in met if expectation in self._unmet), met[0]), None)
        elif not self._only_expected:
            notes = tuple(Note(other.location, f"this expects it as a {other.severity}") for other in alike[:1])
            self._unexpected.append(Diagnostic("error", location, f"unexpected {severity}: {message}", notes))


def _target(line: int, place: str | None, comments: dict[int, re.Match[str]]) -> int | None:
    """The line that an expectation is about. `@above` and `@below` pass over other expectations."""
    if place == "unknown":
        return None
    if place not in ("above", "below"):
        return line + int(place or 0)
    while line in comments:
        line += 1 if place == "below" else -1
    return line


def _pattern(found: re.Match[str], location: Location) -> re.Pattern[str]:
    parts = _EMBEDDED_REGEX.split(found["text"]) if found["regex"] else [found["text"]]
    if found["regex"] and "{{" in parts[-1]:
        raise DiagnosticError(location, "a regular expression in this expectation lacks its closing '}}'")
    try:
        return re.compile("".join(f"(?:{part})" if at % 2 else re.escape(part) for at, part in enumerate(parts)))
    except (re.error, OverflowError) as error:
        raise DiagnosticError(location, f"the regular expression in this expectation is not valid: {error}") from None
