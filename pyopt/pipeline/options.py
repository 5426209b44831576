"""A pass's options as text, such as `sizes=4,8 loop=forall`, read into the pass's own NamedTuple and written back."""

from __future__ import annotations

import re
import types
import typing
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pyopt.ir.diagnostics import did_you_mean
from pyopt.pipeline.passes import Pass, PipelineError

BOOLEANS = {
    **dict.fromkeys(("true", "True", "TRUE", "1"), True),
    **dict.fromkeys(("false", "False", "FALSE", "0"), False),
}
"""The spellings that mlir-opt accepts."""

_CLOSERS = {'"': '"', "'": "'", "{": "}"}
_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_NEEDS_QUOTES = re.compile(r"[\s,{}()']|^$")


class Option(NamedTuple):
    name: str
    """`max-depth` for the field `max_depth`."""
    field: str
    type: Any
    """Without its `| None`."""
    default: Any
    is_required: bool

    @property
    def placeholder(self) -> str:
        return _placeholder(self.type)


def options_of(definition: Pass) -> dict[str, Option]:
    options_type = definition.options_type()
    hints, defaults = typing.get_type_hints(options_type), options_type._field_defaults
    found = [
        Option(field.replace("_", "-"), field, _without_none(hints[field]), defaults.get(field), field not in defaults)
        for field in options_type._fields
    ]
    return {option.name: option for option in found}


def parse_options(definition: Pass, text: str) -> Any:
    known = options_of(definition)
    values: dict[str, Any] = {}
    for item in _split(text, " \t\r\n"):
        name, has_value, value = item.partition("=")
        if name not in known:
            hint = did_you_mean(name, known) or f"; it takes {', '.join(known) or 'none'}"
            raise PipelineError(f"pass '{definition.name}' has no option '{name}'{hint}")
        option, subject = known[name], f"option '{name}' of pass '{definition.name}'"
        if not has_value and option.type is not bool:
            raise PipelineError(f"{subject} needs a value, as in {name}={option.placeholder}")
        parsed = _parse_value(option.type, value if has_value else "true", subject)
        # A list that is given twice is joined, as in mlir-opt.
        values[option.field] = values.get(option.field, ()) + parsed if isinstance(parsed, tuple) else parsed
    for option in known.values():
        if option.is_required and option.field not in values:
            raise PipelineError(f"pass '{definition.name}' needs the option {option.name}={option.placeholder}")
    options = definition.options_type()(**values)
    # What types cannot say, such as that a size is positive, the options say in a method `fault() -> str | None`.
    if callable(find_fault := getattr(options, "fault", None)) and (fault := find_fault()):
        raise PipelineError(f"pass '{definition.name}': {fault}")
    return options


def spell_options(options: Any) -> str:
    """Those that are not at their default."""
    defaults = options._field_defaults
    changed = {key: value for key, value in options._asdict().items() if key not in defaults or value != defaults[key]}
    return " ".join(f"{key.replace('_', '-')}={spell_value(value)}" for key, value in changed.items())


def spell_value(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case tuple():
            return ",".join(spell_value(member) for member in value)
        case str() if _NEEDS_QUOTES.search(value):
            return f'"{value}"'
    return str(value)


def end_of_group(text: str, start: int) -> int:
    """The offset just after the quote or brace that closes the one at `start`."""
    awaited: list[str] = []
    for at in range(start, len(text)):
        if awaited and text[at] == awaited[-1]:
            awaited.pop()
            if not awaited:
                return at + 1
        elif text[at] in _CLOSERS and (not awaited or awaited[-1] == "}"):
            awaited.append(_CLOSERS[text[at]])
    raise PipelineError(f"a closing {awaited[-1]} is missing after {text[start:]}")


def _split(text: str, separators: str) -> Iterator[str]:
    """The non-empty parts between those separators that stand outside quotes and braces."""
    start = at = 0
    while at <= len(text):
        if at == len(text) or text[at] in separators:
            if at > start:
                yield text[start:at]
            start = at = at + 1
        else:
            at = end_of_group(text, at) if text[at] in _CLOSERS else at + 1


def _parse_value(kind: Any, text: str, subject: str) -> Any:
    if text[:1] in _CLOSERS and end_of_group(text, 0) == len(text):
        text = text[1:-1]
    if typing.get_origin(kind) is tuple:
        return tuple(_parse_value(typing.get_args(kind)[0], item.strip(), subject) for item in _split(text, ","))
    if typing.get_origin(kind) is Literal:
        choices = {spell_value(choice): choice for choice in typing.get_args(kind)}
        if text in choices:
            return choices[text]
        raise PipelineError(f"{subject} is one of {', '.join(choices)}, not '{text}'{did_you_mean(text, choices)}")
    if kind is bool:
        if text in BOOLEANS:
            return BOOLEANS[text]
        raise PipelineError(f"{subject} is true or false, not '{text}'")
    if kind is int:
        if _INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63:
            return int(text)
        raise PipelineError(f"{subject} takes a 64-bit integer, not '{text}'")
    if kind is float:
        try:
            return float(text)
        except ValueError:
            raise PipelineError(f"{subject} takes a number, not '{text}'") from None
    if kind is str:
        return text
    raise PipelineError(f"{subject} has the type {kind}, which cannot be given as text")


def _without_none(kind: Any) -> Any:
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        members = [member for member in typing.get_args(kind) if member is not types.NoneType]
        return members[0] if len(members) == 1 else kind
    return kind


def _placeholder(kind: Any) -> str:
    if typing.get_origin(kind) is tuple:
        return f"{_placeholder(typing.get_args(kind)[0])},..."
    if typing.get_origin(kind) is Literal:
        return "|".join(spell_value(choice) for choice in typing.get_args(kind))
    return {bool: "BOOL", int: "N", float: "NUMBER"}.get(kind, "TEXT")
