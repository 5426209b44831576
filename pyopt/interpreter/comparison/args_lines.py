"""Reads the lines such as `// ARGS: @f(tensor<7x5xf32>, _, 3)`, each of which fixes one call."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.comparison.calls import Argument, Call, can_share_memory, default_argument
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.diagnostics import DiagnosticError, counted, did_you_mean
from pyopt.ir.interning import quoted
from pyopt.ir.locations import Location, Source
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import (
    I1,
    ContainerType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    Type,
    shapes_may_match,
)

_MARK = re.compile(r"//[ \t]*ARGS:[ \t]*(.*)")
_CALL = re.compile(r'(@[\w$.-]+|@"[^"]*")\s*\((.*)\)\s*(?://.*)?\s*')
_ITEM = re.compile(
    r"(?P<value>.*?)(?:\s*=\s*(?:%(?P<argument>\d{1,9})(?P<shift>\s*[-+]\s*\d{1,9})?|@(?P<symbol>[\w$.-]+)))?"
)
_SHAPED = re.compile(r"(\w+)<((?:\d{1,18}x)*)([^,?]+?)\s*(?:,.*)?>")
_BRACKET_OR_COMMA = re.compile(r"->|[<(\[{>)\]},]")


def fixed_calls(
    functions: Sequence[Function], source: Source, start: int, end: int | None
) -> dict[Function, list[Call]]:
    """Raises DiagnosticError for a line that does not fit one of the public `functions`."""
    by_name: dict[str, list[Function]] = {}
    for function in functions:
        by_name.setdefault(str(SymbolRefAttr(function.symbol)), []).append(function)
    calls: dict[Function, list[Call]] = {}
    text = source.text
    for mark in _MARK.finditer(text, start, len(text) if end is None else end):
        before = text[text.rfind("\n", 0, mark.start()) + 1 : mark.start()]
        if "//" in before or before.count('"') % 2:
            continue  # Prose about ARGS lines, or a string.
        here, written = Location(source, mark.start(1)), _CALL.fullmatch(text, mark.start(1), mark.end(1))
        if written is None:
            raise DiagnosticError(here, "an ARGS line holds one call, such as @f(tensor<7x5xf32>, _, 3)")
        if written[1] not in by_name:
            name = quoted(written[1])[1:-1]
            raise DiagnosticError(
                here, f"ARGS names {name}, which is not a public function{did_you_mean(name, by_name)}"
            )
        items = [(item, Location(source, offset)) for item, offset in _split(text, *written.span(2))]
        for function in by_name[written[1]]:
            if len(items) != len(function.type.inputs):
                expected = counted(len(function.type.inputs), "argument")
                raise DiagnosticError(
                    here, f"ARGS gives {counted(len(items), 'item')}, but the function takes {expected}"
                )
            calls.setdefault(function, []).append(_call(function, items))
    return calls


def _split(text: str, start: int, end: int) -> list[tuple[str, int]]:
    """The items between the commas that stand outside all brackets, with their offsets."""
    cuts, depth = [start - 1], 0
    for mark in _BRACKET_OR_COMMA.finditer(text, start, end):
        depth += (mark[0] in "<([{") - (mark[0] in ">)]}")
        if mark[0] == "," and not depth:
            cuts.append(mark.start())
    spans = zip(cuts, [*cuts[1:], end], strict=True)
    items = [(text[cut + 1 : stop].strip(), stop - len(text[cut + 1 : stop].lstrip())) for cut, stop in spans]
    return items if text[start:end].strip() else []


def _call(function: Function, items: Sequence[tuple[str, Location]]) -> Call:
    arguments: list[Argument] = []
    shared: dict[int, int | SymbolRefAttr] = {}
    shifts: dict[int, int] = {}
    for number, (type_, (text, here)) in enumerate(zip(function.type.inputs, items, strict=True)):
        item = _ITEM.fullmatch(text)
        assert item is not None
        try:
            arguments.append(_argument(type_, item["value"]))
            if item["argument"] or item["symbol"]:
                target = int(item["argument"]) if item["argument"] else SymbolRefAttr(item["symbol"])
                _check_sharing(function, number, target)
                shared[number] = shared.get(target, target) if isinstance(target, int) else target
                if isinstance(target, int) and (
                    shift := shifts.get(target, 0) + int("".join((item["shift"] or "0").split()))
                ):
                    if not isinstance(shared[number], int):
                        raise ValueError("a memref that shares the memory of a global starts where the global does")
                    shifts[number] = shift
        except ValueError as problem:
            raise DiagnosticError(
                here, f"ARGS gives {quoted(text)} for an argument of type {type_}: {problem}"
            ) from None
    return Call(tuple(arguments), shared=shared, shifts=shifts)


def _argument(type_: Type, text: str) -> Argument:
    if text == "_":
        return default_argument(type_)
    if isinstance(type_, ContainerType):
        shaped = _SHAPED.fullmatch(text)
        if shaped is None or shaped[1] != str(type_).partition("<")[0] or shaped[3] != str(type_.element):
            raise ValueError("expected _, or that type with a number for every size")
        shape = tuple(map(int, shaped[2].split("x")[:-1]))
        if isinstance(type_, ShapedType) and not shapes_may_match(shape, type_.shape):
            raise ValueError("the shapes do not match")
        return shape
    if isinstance(type_, FloatType):
        if not re.fullmatch(r"[-+]?(inf|nan|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)", text, re.IGNORECASE):
            raise ValueError("expected _ or a number")
        return float(text)
    if not isinstance(type_, IntegerType | IndexType):
        raise ValueError("expected _")
    if type_ is I1 and text in ("true", "false"):
        return int(text == "true")
    if not re.fullmatch(r"[-+]?(\d{1,99}|0x[\da-fA-F]{1,99})", text):
        raise ValueError("expected _ or an integer")
    number = int(text, 16 if "x" in text else 10)
    if (number if number >= 0 else 2 * ~number).bit_length() > type_.width:
        raise ValueError("the number does not fit")
    return number


def _check_sharing(function: Function, number: int, target: int | SymbolRefAttr) -> None:
    if isinstance(target, int):
        other = function.type.inputs[target] if target < number else None
    else:
        definition = Symbols().lookup(function, target)
        other = definition.type if isinstance(definition, Global) else None
    if not can_share_memory(function.type.inputs[number], other):
        raise ValueError(
            "a memref can share memory only with an earlier one, or a global, of its element type and space"
        )
