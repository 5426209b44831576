"""IR to text, byte for byte as mlir-opt prints it.

Every method returns a string. Aliases are numbered as they are first asked for, so a directive must ask for its parts
in the order in which they stand.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence

from pyopt.ir.attributes import EMPTY, Attribute, DictAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dialect import UPSTREAM_DIALECTS
from pyopt.ir.interfaces import Index
from pyopt.ir.interning import Interned, quoted
from pyopt.ir.locations import Location
from pyopt.ir.types import FunctionType, Type, spell_results
from pyopt.syntax.format import format_of
from pyopt.syntax.naming import Names
from pyopt.syntax.resources import ExternalResources
from pyopt.syntax.spelling import PrintOptions as PrintOptions
from pyopt.syntax.spelling import Speller

_HOLE = "\x00"
_quoted_name = functools.cache(quoted)


def print_chunks(
    root: Operation, options: PrintOptions, external_resources: ExternalResources | None = None
) -> list[str]:
    """The text of `root` with its aliases and resources, in pieces, so that large weights are never copied."""
    names = Names(root, options)
    printer = Printer(options, names)
    body = printer.top_level(root)
    if corrected := printer.speller.corrected_names():
        printer = Printer(options, names, corrected)
        body = printer.top_level(root)
    speller = printer.speller
    speller.spell_late_ones()
    resources = "" if options.local_scope else speller.resource_section(external_resources or {})
    text = f"{speller.definitions(early=True)}{body}\n{speller.definitions(early=False)}{resources}"
    return speller.with_blobs(text)


def print_text(
    root: Operation, options: PrintOptions | None = None, external_resources: ExternalResources | None = None
) -> str:
    return "".join(print_chunks(root, options or PrintOptions(), external_resources))


class Printer:
    def __init__(self, options: PrintOptions, names: Names, alias_names: dict[Interned, str] | None = None) -> None:
        self.options = options
        self.speller = Speller(options, alias_names)
        self.show = self.speller.show
        """The text of a type or an attribute."""
        self.indent = ""
        """The indentation of the op being printed, for syntax that takes several lines."""
        self._names = names
        self._value_names = names.values
        self._default_dialect = "builtin"
        self._templates: dict[tuple[object, ...], str] = {}

    # For directives

    def value(self, value: Value) -> str:
        return self._value_names[value]

    def values(self, values: Iterable[Value]) -> str:
        names = self._value_names
        return ", ".join([names[value] for value in values])

    def indices(self, indices: Iterable[Index]) -> str:
        names = self._value_names
        return ", ".join([str(index) if isinstance(index, int) else names[index] for index in indices])

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join([self.show(type_) for type_ in types])

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([self.show(value.type) for value in values])

    def arrow(self, types: Sequence[Type], always_parenthesise: bool = False) -> str:
        """` -> i32`, ` -> (i32, i32)`, or nothing for no types."""
        if not types:
            return ""
        return f" -> ({self.types(types)})" if always_parenthesise else f" -> {spell_results(types, self.show)}"

    def dictionary(self, entries: Mapping[str, Attribute], keyword: str = "") -> str:
        """` {a = 1}` after the keyword, or nothing for no entries."""
        return f"{keyword} {self.show(DictAttr(entries))}" if entries else ""

    def block(self, block: Block) -> str:
        return self._names.blocks[block]

    def argument(self, argument: Value, attributes: DictAttr = EMPTY) -> str:
        """`%arg0: i32`, with its attributes and, if locations are printed, its own."""
        text = f"{self._value_names[argument]}: {self.speller[argument.type]}"
        if attributes.entries:
            text += f" {self.speller.without_new_aliases(attributes)}"
        if not self.options.debug_info:
            return text
        return f"{text} {self.speller.argument_location(argument.location.as_attribute())}"

    def region(self, region: Region, *, arguments: bool = True, terminator: bool | None = None) -> str:
        """`{ ... }`. Without `arguments` the entry block has no label.

        A terminator that the op's definition implies is left out, unless `terminator` says otherwise.
        """
        return self._region(region, arguments, terminator, False)

    def operation(self, op: Operation) -> str:
        """One op without indentation or results, for syntax that shows a nested op on its own line."""
        if self._is_generic(op):
            return self._generic(op)
        prefix, _, mnemonic = (name := op.definition.name).partition(".")
        if prefix == self._default_dialect and "." not in mnemonic:
            name = mnemonic
        return name + format_of(op.definition).whole.write(op, self)

    # The walk

    def top_level(self, root: Operation) -> str:
        lines: list[str] = []
        self._add_ops(root, root.next, lines)
        return lines[0]

    def _region(self, region: Region, arguments: bool, terminator: bool | None, label_empty_entry: bool) -> str:
        owner, outer_indent, outer_dialect = region.parent, self.indent, self._default_dialect
        assert owner is not None
        self._default_dialect = owner.definition.default_dialect
        predecessors = _predecessors(region) if len(region.blocks) > 1 else None
        lines = ["{"]
        for block in region.blocks:
            is_entry = block is region.blocks[0]
            if not is_entry or (arguments and block.arguments) or (label_empty_entry and block.first is None):
                lines.append(outer_indent + self._label(block, [] if predecessors is None else predecessors[block]))
            shows_terminator = not _has_implied_terminator(owner, block) if terminator is None else terminator
            self.indent = outer_indent + "  "
            self._add_ops(block.first, None if shows_terminator or not is_entry else block.last, lines)
        self.indent, self._default_dialect = outer_indent, outer_dialect
        lines.append(outer_indent + "}")
        return "\n".join(lines)

    def _label(self, block: Block, predecessors: list[Block]) -> str:
        arguments = ", ".join([self.argument(argument) for argument in block.arguments])
        label = f"{self.block(block)}({arguments}):" if arguments else f"{self.block(block)}:"
        if not predecessors:
            return label if block.parent is None or block is block.parent.entry else f"{label}  // no predecessors"
        names = [self.block(predecessor) for predecessor in predecessors]
        return f"{label}  // {'pred' if len(names) == 1 else f'{len(names)} preds'}: {', '.join(names)}"

    def _add_ops(self, op: Operation | None, stop: Operation | None, lines: list[str]) -> None:
        """Ops without regions that agree in all but their operands share one template."""
        names, templates, indent, debug_info = self._value_names, self._templates, self.indent, self.options.debug_info
        dialect, is_custom = self._default_dialect, not self.options.generic
        while op is not stop and op is not None:
            location = self._location(op.location) if debug_info else ""
            definition, results = op.definition, op.results
            # Generic form is also for ops that failed to verify, which `needs_generic_form` must not be asked about.
            is_special = is_custom and definition.needs_generic_form and definition.needs_generic_form(op)
            if op.regions or op.successors or is_special:
                text = self.operation(op)
            else:
                key: list[object] = [definition, op.properties, op.attributes, dialect, len(results)]
                operand_names = []
                for value in op.operands:
                    key.append(value.type)
                    operand_names.append(names[value])
                for value in results:
                    key.append(value.type)
                template = templates.get(tuple(key))
                if template is None:
                    template = templates[tuple(key)] = self._template(op)
                text = template.format(*operand_names)
            if not results:
                lines.append(f"{indent}{text}{location}")
            elif len(results) == 1:
                lines.append(f"{indent}{names[results[0]]} = {text}{location}")
            else:
                lines.append(f"{indent}{self._names.result_lists[op]} = {text}{location}")
            op = op.next

    def _template(self, op: Operation) -> str:
        """Print the op with a numbered stand-in for each operand. The input's own braces are escaped."""
        operands, names = op.operands, self._value_names
        op.operands = [Value(operand.type, operand.op, operand.argument_of, operand.index) for operand in operands]
        self._value_names = {value: f"{_HOLE}{index}{_HOLE}" for index, value in enumerate(op.operands)}
        try:
            parts = self.operation(op).replace("{", "{{").replace("}", "}}").split(_HOLE)
        finally:
            op.operands, self._value_names = operands, names
        parts[1::2] = [f"{{{index}}}" for index in parts[1::2]]
        return "".join(parts)

    def _location(self, location: Location) -> str:
        return f" {self.speller.trailing_location(location.as_attribute())}"

    def _is_generic(self, op: Operation) -> bool:
        definition = op.definition
        if self.options.generic or definition.syntax is None:
            return True
        return definition.needs_generic_form is not None and definition.needs_generic_form(op)

    def _generic(self, op: Operation) -> str:
        # Not in the order of the text: mlir-opt numbers aliases in regions first, then types, then attributes.
        regions = ", ".join([self._region(region, True, True, True) for region in op.regions])
        signature = self.show(FunctionType([value.type for value in op.operands], [value.type for value in op.results]))
        shown = op.attributes if op.definition.generic_attributes is None else op.definition.generic_attributes(op)
        # mlir-opt makes aliases for the maps in the properties of an op only where it knows the op.
        is_registered = op.definition.dialect is not None or op.name.partition(".")[0] in UPSTREAM_DIALECTS
        if shown.entries and op.properties.entries and is_registered:
            self.show(shown.updated(op.properties.entries))
        successors = f"[{', '.join([self.block(block) for block in op.successors])}]" if op.successors else ""
        show_properties = self.show if is_registered else self.speller.without_new_aliases
        properties = f" <{show_properties(op.properties)}>" if op.properties.entries else ""
        attributes = f" {self.show(shown)}" if shown.entries else ""
        head = f"{_quoted_name(op.definition.name)}({self.values(op.operands)}){successors}{properties}"
        return f"{head} ({regions}){attributes} : {signature}" if regions else f"{head}{attributes} : {signature}"


def _has_implied_terminator(owner: Operation, block: Block) -> bool:
    last = block.last
    return (
        owner.definition.terminator is not None
        and last is not None
        and not (last.operands or last.regions or last.attributes.entries)
    )


def _predecessors(region: Region) -> dict[Block, list[Block]]:
    found: dict[Block, list[Block]] = {block: [] for block in region.blocks}
    for block in region.blocks:
        for successor in block.successors:
            found[successor].append(block)
    return found
