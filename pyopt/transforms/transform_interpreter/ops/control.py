"""The ops that run other ops of the script, and those that only rearrange handles."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.transform.properties import FAILURE_MODES, integer_of, is_set, items_of
from pyopt.ir.attributes import Attribute, IntegerAttr, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.ir.parametric import ParametricType
from pyopt.ir.types import I64, IntegerType
from pyopt.transforms.transform_interpreter.handles import Item, described, fits, post_order
from pyopt.transforms.transform_interpreter.step import Results, Silenceable, Step
from pyopt.transforms.transform_interpreter.table import runs


def _operands(step: Step) -> Results:
    return [step.held_by(handle) for handle in step.op.operands]


def _suppresses(step: Step) -> bool:
    return step.op.properties["failure_propagation_mode"] is FAILURE_MODES["suppress"]


def _callee(step: Step, reference: Attribute) -> FunctionLike:
    return step.interpreter.script.callee(step.op, reference)


def _join(joined: Sequence[list[Item]], more: Results) -> None:
    for items, added in zip(joined, more, strict=True):
        items.extend(added)


@runs("sequence")
def _sequence(step: Step) -> Results:
    body, arguments = step.op.regions[0].entry, _operands(step) or [[step.interpreter.payload]]
    if len(arguments) != len(body.arguments):
        raise step.error(f"has nothing to bind its {counted(len(body.arguments), 'argument')} to")
    return step.interpreter.run_block(body, arguments, suppress=_suppresses(step))


@runs("include")
def _include(step: Step) -> Results:
    callee = _callee(step, step.op.properties["target"])
    for at, handle in enumerate(step.op.operands):
        if "transform.consumed" in callee.argument_attributes(at):
            step.interpreter.handles.consume(handle, step.op)
    return step.interpreter.run_block(callee.body.entry, _operands(step), suppress=_suppresses(step))


@runs("foreach")
def _foreach(step: Step) -> Results:
    lists, interpreter = _operands(step), step.interpreter
    if len({len(items) for items in lists}) > 1 and not is_set(step.op, "with_zip_shortest"):
        lengths = " and ".join([str(len(items)) for items in lists])
        raise step.failure(f"needs handles of one length, or with_zip_shortest, but they hold {lengths} items")
    joined: list[list[Item]] = [[] for _ in step.op.results]
    for items in zip(*lists, strict=False):
        arguments = [interpreter.handles.current([item]) for item in items]
        _join(joined, interpreter.run_block(step.op.regions[0].entry, arguments))
    return joined


def _matched(step: Step, reference: Attribute, op: Operation, more: Results = ()) -> Results | None:
    try:
        return step.interpreter.run_block(_callee(step, reference).body.entry, [[op], *more])
    except Silenceable:
        return None


@runs("collect_matching")
def _collect_matching(step: Step) -> Results:
    joined: list[list[Item]] = [[] for _ in step.op.results]
    for op in [op for root in step.ops() for op in post_order(root)]:
        found = _matched(step, step.op.properties["matcher"], op)
        for items in found or ():
            if len(items) != 1:
                raise step.failure(f"needs each result of a match to hold one item, not {len(items)}", step.note(op))
        if found is not None:
            _join(joined, found)
    return joined


@runs("foreach_match", consumes="target")
def _foreach_match(step: Step) -> Results:
    """Applies to each op the action of the first matcher that accepts it, and goes on after an action has failed."""
    interpreter, roots = step.interpreter, step.ops()
    cases = list(zip(items_of(step.op, "matchers"), items_of(step.op, "actions"), strict=True))
    last = None if is_set(step.op, "restrict_root") else -1
    joined: list[list[Item]] = [[] for _ in step.op.results[1:]]
    failures = []
    for op in [op for root in roots for op in post_order(root)[:last]]:
        for matcher, action in cases if interpreter.handles.current([op]) == [op] else ():
            inputs = [interpreter.handles.current(items) for items in _operands(step)[1:]]
            if (found := _matched(step, matcher, op, inputs)) is None:
                continue
            try:
                made = interpreter.run_block(_callee(step, action).body.entry, found)
            except Silenceable as failure:
                failures.append(failure)
                break
            if any(len(items) != 1 for items in made) and not is_set(step.op, "flatten_results"):
                raise step.error(f"needs each result of {action} to hold one item, or flatten_results", step.note(op))
            _join(joined, made)
            break
    if failures:
        failures[0].results = [roots, *joined]
        raise failures[0]
    return [roots, *joined]


@runs("cast")
def _cast(step: Step) -> Results:
    def checked(op: Operation) -> Results:
        if not fits(op, step.op.result.type):
            raise step.failure(f"cannot make a {step.op.result.type} of {described(op)}", step.note(op))
        return [[op]]

    return step.each(checked)


@runs("split_handle")
def _split_handle(step: Step) -> Results:
    op, items, count = step.op, step.items(), len(step.op.results)
    may_be_short = not is_set(op, "fail_on_payload_too_small") or (
        not items and is_set(op, "pass_through_empty_handle")
    )
    if (len(items) < count and not may_be_short) or (len(items) > count and "overflow_result" not in op.properties):
        raise step.failure(f"has {counted(count, 'result')}, but {op.operands[0].name} holds {len(items)}")
    parts = [items[at : at + 1] for at in range(count)]
    if len(items) > count:
        parts[integer_of(op, "overflow_result")] += items[count:]
    return parts


@runs("merge_handles")
def _merge_handles(step: Step) -> Results:
    items = step.items("handles")
    return [list(dict.fromkeys(items)) if is_set(step.op, "deduplicate") else items]


@runs("replicate")
def _replicate(step: Step) -> Results:
    return [[*items] * len(step.items()) for items in _operands(step)[1:]]


@runs("param.constant")
def _constant(step: Step) -> Results:
    return [[step.op.properties["value"]]]


@runs("num_associations")
def _num_associations(step: Step) -> Results:
    handle_type = step.op.result.type
    given = handle_type.parameters.get("type") if isinstance(handle_type, ParametricType) else None
    type_ = given.value if isinstance(given, TypeAttr) and isinstance(given.value, IntegerType) else I64
    return [[IntegerAttr(len(step.items()), type_)]]
