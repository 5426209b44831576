"""Verifiers of the transform dialect. They check structure and types; what a script does is checked as it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.transform.handles import HANDLE, kind_of
from pyopt.dialects.transform.properties import (
    integer_of,
    integers_of,
    is_set,
    items_of,
    parameter_index,
    string_of,
)
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import Check
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import DYNAMIC, Type, spell_list

COPY_BACK_OPS = ("bufferization.materialize_in_destination", "linalg.copy", "none")

# Handles that pass into and out of regions and named sequences


def _types(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]


def _require_fit(given: Sequence[Type], wanted: Sequence[Type], giver: str, taker: str, *notes: Note) -> None:
    """The types may differ, as `!transform.any_op` and `!transform.op<"scf.for">` do, but not what they hold."""
    if [kind_of(type_) for type_ in given] != [kind_of(type_) for type_ in wanted]:
        raise Invalid(f"{giver} ({spell_list(given, str)}), but {taker} ({spell_list(wanted, str)})", *notes)


def named_sequence(op: FunctionLike) -> None:
    function_checks.function(op)
    if op.parent_op is not None and "transform.with_named_sequence" not in op.parent_op.attributes:
        raise Invalid("must stand in a `module attributes {transform.with_named_sequence}`")
    for type_ in (*op.type.inputs, *op.type.results):
        if not HANDLE.accepts(type_):
            raise Invalid(f"needs each argument and result to be {HANDLE.summary}, but one is {type_}")


def named_sequence_ending(op: FunctionLike) -> None:
    for block in op.body.blocks:
        if block.terminator.name != "transform.yield":
            raise Invalid(f"needs its block to end with transform.yield, not with {block.terminator.name}")
        _require_fit(_types(block.terminator.operands), op.type.results, "yields", "it is declared to give")


def passes_handles_through(op: Operation) -> None:
    body = op.regions[0].entry
    if op.operands:
        _require_fit(_types(op.operands), _types(body.arguments), "has the operands", "its block takes")
    _require_fit(_types(body.terminator.operands), _types(op.results), "yields", "its results are")


def sequence(op: Operation) -> None:
    arguments = op.regions[0].entry.arguments
    if not arguments or not all(HANDLE.accepts(argument.type) for argument in arguments):
        raise Invalid("needs its block to take a handle to its root, as in ^bb0(%root: !transform.any_op)")
    passes_handles_through(op)


def _callee(op: Operation, reference: Attribute, symbols: Symbols) -> tuple[FunctionLike, Note]:
    assert isinstance(reference, SymbolRefAttr)
    callee = symbols.require(op, reference)
    declared = Note(callee.location, "it is declared here")
    if callee.name != "transform.named_sequence" or not isinstance(callee, FunctionLike):
        raise Invalid(f"refers to {reference}, which is not a transform.named_sequence", declared)
    return callee, declared


def _require_call(op: Operation, reference: Attribute, symbols: Symbols) -> None:
    callee, declared = _callee(op, reference, symbols)
    _require_fit(_types(op.operands), callee.type.inputs, "passes", f"{reference} takes", declared)
    _require_fit(_types(op.results), callee.type.results, "has the results", f"{reference} gives", declared)


def include(op: Operation, symbols: Symbols) -> None:
    _require_call(op, op.properties["target"], symbols)


def collect_matching(op: Operation, symbols: Symbols) -> None:
    _require_call(op, op.properties["matcher"], symbols)


def cases(op: Operation) -> None:
    matchers, actions = len(items_of(op, "matchers")), len(items_of(op, "actions"))
    if matchers != actions or not matchers:
        raise Invalid(f"needs pairs of a matcher and an action, but has {counted(matchers, 'matcher')} for {actions}")


def foreach_match(op: Operation, symbols: Symbols) -> None:
    for first, second in zip(items_of(op, "matchers"), items_of(op, "actions"), strict=True):
        (matcher, at_matcher), (action, at_action) = _callee(op, first, symbols), _callee(op, second, symbols)
        _require_fit(_types(op.operands), matcher.type.inputs, "passes", f"{first} takes", at_matcher)
        _require_fit(matcher.type.results, action.type.inputs, f"gets from {first}", f"{second} takes", at_action)
        _require_fit(_types(op.results[1:]), action.type.results, "forwards", f"{second} gives", at_action)


def split_handle(op: Operation) -> None:
    _require_fit(_types(op.operands) * len(op.results), _types(op.results), "makes", "its results are")
    if "overflow_result" in op.properties and not 0 <= integer_of(op, "overflow_result") < len(op.results):
        raise Invalid(f"needs 'overflow_result' to be the index of one of its {counted(len(op.results), 'result')}")


# Options


def _parameter_indices(options: Iterable[Attribute]) -> Iterator[int]:
    for option in options:
        if isinstance(option, ArrayAttr):
            yield from _parameter_indices(option.items)
        elif (index := parameter_index(option)) is not None:
            yield index


def pass_options(op: Operation) -> None:
    used = _parameter_indices(op.property_as("options", DictAttr).entries.values())
    if sorted(used) != list(range(len(op.operands) - 1)):
        raise Invalid("needs its options to refer to each of its parameters once")


def sizes(names: Sequence[str], then: Check | None, op: Operation) -> None:
    for name in names:
        places, handles = integers_of(op, f"static_{name}").count(DYNAMIC), len(op.operand_group(name))
        if places != handles:
            raise Invalid(f"has {counted(handles, 'handle')} for {counted(places, 'dynamic size')} in '{name}'")
    if then is not None:
        then(op)


def _require_permutation(op: Operation, name: str) -> None:
    order = integers_of(op, name)
    known = [position for position in order if position != DYNAMIC]
    if len(set(known)) < len(known) or not all(0 <= position < len(order) for position in known):
        raise Invalid(f"needs '{name.removeprefix('static_')}' to be a permutation, but it is {list(order)}")


def _require_loops(op: Operation, count: int) -> None:
    if len(op.results) != count + 1:
        wanted = f"{counted(count + 1, 'result')}: the tiled op and {counted(count, 'loop')}"
        raise Invalid(f"needs {wanted}, but has {len(op.results)}")


def tile_using_for(op: Operation) -> None:
    _require_loops(op, sum(map(bool, integers_of(op, "static_sizes"))))


def fuse(op: Operation) -> None:
    _require_permutation(op, "static_tile_interchange")
    _require_loops(op, 1 if is_set(op, "use_forall") else sum(map(bool, integers_of(op, "static_tile_sizes"))))


def tile_using_forall(op: Operation) -> None:
    names = ("num_threads", "tile_sizes")
    if not any(integers_of(op, f"static_{name}") or op.operand_group(f"packed_{name}") for name in names):
        raise Invalid("needs 'num_threads' or 'tile_sizes'")


def interchange(op: Operation) -> None:
    _require_permutation(op, "iterator_interchange")


def pad(op: Operation) -> None:
    loops, multiples = integers_of(op, "padding_dimensions"), integers_of(op, "static_pad_to_multiple_of")
    if multiples and len(multiples) != len(loops):
        raise Invalid(f"has {counted(len(multiples), 'multiple')} for {counted(len(loops), 'padding dimension')}")
    if min(loops, default=0) < 0:
        raise Invalid(f"needs 'padding_dimensions' to name loops, but it is {list(loops)}")
    if not {*integers_of(op, "nofold_flags")} <= {0, 1}:
        raise Invalid("needs each of 'nofold_flags' to be 0 or 1")
    if string_of(op, "copy_back_op") not in COPY_BACK_OPS:
        raise Invalid(f"needs 'copy_back_op' to be one of {', '.join(COPY_BACK_OPS)}")
