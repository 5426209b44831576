"""The two ways in which `map` and `reduce` spell their body.

linalg.map { arith.addf } ins(...) outs(...)

linalg.map ins(...) outs(...)
  (%in: f32, %in_0: f32, %init: f32) { ... }
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg.bodies import set_body, yield_definition
from pyopt.dialects.linalg.formulas import default_fastmath
from pyopt.dialects.linalg.views import LinalgOp, Reduce, element_type
from pyopt.ir.attributes import EMPTY, ArrayAttr, DictAttr, StringAttr
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, did_you_mean
from pyopt.ir.dialect import opaque_definition
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.traits import Trait
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer

_PENDING: Final = "linalg.pending payload"
"""Carries the short form from the text to `finish`, as an attribute, so that the op's reading can be memoised."""


class ShortForm(Directive):
    """` { arith.addf }`"""

    rule = "linalg_payload"

    def read(self, draft: Draft, parsed: list[Any] | None) -> None:
        if parsed is not None:
            name, attributes = parsed
            draft.attributes[_PENDING] = ArrayAttr([StringAttr(name.text), attributes or EMPTY])

    def write(self, op: LinalgOp, printer: Printer) -> str:
        payload = _sole_payload(op)
        if payload is None:
            return ""
        entries = {**payload.properties.entries, **payload.attributes.entries}
        if entries.get("fastmath") is default_fastmath() and not payload.has(Trait.OPAQUE):
            del entries["fastmath"]
        return f" {{ {payload.name}{printer.dictionary(entries)} }}"


class LongForm(Directive):
    """`(%in: f32, %init: f32) { ... }`, indented on lines of its own."""

    rule = "linalg_long_form"
    holds_region = True

    def read(self, draft: Draft, parsed: list[Any] | None) -> None:
        if (parsed is None) != (_PENDING in draft.attributes):
            raise Invalid("needs either one op in braces, as in { arith.addf }, or arguments and a body")
        if parsed is not None:
            draft.regions["body"] = [parsed[-1]]

    def write(self, op: LinalgOp, printer: Printer) -> str:
        if _sole_payload(op) is not None:
            return ""
        outer = printer.indent
        printer.indent += "  "
        arguments = ", ".join([printer.argument(argument) for argument in op.body.arguments])
        text = f"\n{printer.indent}({arguments}) {printer.region(op.regions[0], arguments=False)}"
        printer.indent = outer
        return text


DIRECTIVES: Final[dict[str, type[Directive]]] = {"short_form": ShortForm, "long_form": LongForm}


def finish(op: LinalgOp) -> None:
    """Build the body that the short form stands for."""
    match op.attributes.get(_PENDING):
        case ArrayAttr([StringAttr(name), DictAttr() as written]):
            op.set_attribute(_PENDING, None)
        case _:
            return
    if not op.operands:
        raise Invalid("needs an input and an init")
    definition = _payload_definition(name)
    block = Block([element_type(operand.type) for operand in op.operands], op.location)
    inherent = {key: value for key, value in written.items() if key in definition.properties}
    payload = definition.view(
        definition,
        _payload_operands(op, block),
        [block.arguments[-1].type],
        DictAttr({**definition.defaults, **inherent}),
        written.updated(dict.fromkeys(inherent)),
        op.location,
    )
    block.append(payload)
    block.append(Operation(yield_definition(), [payload.result], (), location=op.location))
    set_body(op, block)


def _payload_definition(name: str) -> OpDef:
    dialect = STANDARD.dialect(name.partition(".")[0])
    if _may_be_opaque(name):
        return opaque_definition(name)
    if dialect is None or name not in dialect.ops:
        raise Invalid(f"names the unknown op '{name}'{did_you_mean(name, dialect.ops if dialect else ())}")
    return dialect.ops[name]


def _may_be_opaque(name: str) -> bool:
    dialect = STANDARD.dialect(name.partition(".")[0])
    return "." in name and (dialect is None or (dialect.is_open and name not in dialect.ops))


def _payload_operands(op: LinalgOp, block: Block) -> list[Value]:
    """A reduction's payload takes the init first. A map's does not take it."""
    *inputs, init = block.arguments
    return [init, *inputs] if isinstance(op, Reduce) else inputs


def _sole_payload(op: LinalgOp) -> Operation | None:
    """The one op of the body, if the short form would be read back as this body."""
    block = op.body
    payload, last = block.first, block.terminator
    if payload is None or payload.next is not last or payload.regions or last.attributes is not EMPTY:
        return None
    if len(payload.results) != 1 or last.operands != payload.results:
        return None
    if not payload.operands or payload.operands != _payload_operands(op, block):
        return None
    if payload.has(Trait.OPAQUE):
        # Without a definition, nothing would tell its properties from its attributes again.
        is_foreign = _may_be_opaque(payload.name)
        if payload.properties is not EMPTY or name_or_quoted(payload.name) != payload.name or not is_foreign:
            return None
    elif STANDARD.find(payload.name) is not payload.definition:
        return None
    return payload
