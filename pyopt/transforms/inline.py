"""--inline: puts the body of a function in place of each call to it, and erases private functions left unused."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal, NamedTuple

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.func.views import Call, Function
from pyopt.dialects.memref import ops as memref
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation
from pyopt.ir.symbols import Symbols, visibility
from pyopt.ir.traits import Trait
from pyopt.transforms import canonicalize
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.symbol_dce import dead_symbols

_MOST_OPS: Final = 20_000
"""A function that has grown beyond this is not copied again, or a tree of calls could grow exponentially."""


class Options(NamedTuple):
    default_pipeline: Literal["canonicalize", ""] = "canonicalize"
    inlining_threshold: int = -1
    max_iterations: int = 4


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    symbols, changed = Symbols(), False
    functions = [op for op in root.walk() if isinstance(op, Function)]
    calls = {
        function: [(op, symbols.lookup(op, op.callee)) for op in function.walk() if isinstance(op, Call)]
        for function in functions
    }
    sizes: dict[Operation, int] = {}
    for function in _callees_first(calls):
        size = sum(1 for _ in function.walk())
        for call, callee in calls[function]:
            if not isinstance(callee, Function) or not callee.body.blocks:
                continue
            if refusal := _obstacle(call, callee, sizes.get(callee), size, options):
                remarks.missed("inlined", call, refusal)
            else:
                remarks.applied("inlined", call, f"the body of @{callee.symbol}")
                _inline(call, callee)
                size, changed = size + sizes[callee], True
        sizes[function] = size
    dead = (
        dead_symbols(root)
        if root.has(Trait.SYMBOL_TABLE) and any(visibility(op) != "public" for op in functions)
        else []
    )
    # A dead symbol of another kind stays, and may still name a dead function.
    if all(isinstance(op, Function) or not op.regions for op in dead):
        for op in [op for op in dead if isinstance(op, Function) and op.body.blocks]:
            op.erase()
            changed = True
    return (bool(options.default_pipeline) and canonicalize.run(root, canonicalize.Options(), remarks)) or changed


def _callees_first(calls: dict[Function, list[tuple[Call, Operation | None]]]) -> Iterator[Function]:
    """In a cycle of calls, one function comes before a callee of its own."""
    seen: set[Operation] = set()
    pending = [(function, False) for function in reversed(calls)]
    while pending:
        function, is_done = pending.pop()
        if is_done:
            yield function
        elif function not in seen:
            seen.add(function)
            pending.append((function, True))
            pending += [
                (callee, False) for _, callee in calls[function] if isinstance(callee, Function) and callee in calls
            ]


def _obstacle(call: Call, callee: Function, size: int | None, caller_size: int, options: Options) -> Refusal | None:
    nested = list(callee.walk()) if size is not None and size <= _MOST_OPS else []
    if size is None or any(isinstance(op, Call) and op.callee is call.callee for op in nested):
        return Refusal("recursive", "the function calls itself, directly or through others")
    if "no_inline" in call.properties or "no_inline" in callee.properties:
        return Refusal("no-inline", "it is marked no_inline")
    if size > _MOST_OPS or (options.inlining_threshold >= 0 and 100 * size > options.inlining_threshold * caller_size):
        return Refusal("too-large", f"the function has {size} ops")
    if len(callee.body.blocks) > 1 or callee.body.entry.terminator.successors:
        return Refusal("several-blocks", "the function has branches between blocks")
    if unknown := next((op for op in nested if op.has(Trait.OPAQUE)), None):
        return Refusal("unknown-op", f"pyopt does not know whether '{unknown.name}' may leave its function", unknown)
    caller = call.parent_op
    if not isinstance(caller, Function) or len(caller.body.blocks) > 1:
        for op in nested:
            if op.definition is memref.ALLOCA:
                return Refusal(
                    "stack-allocation", "the function allocates on the stack, which a loop would exhaust", op
                )
            if op.definition.dialect is affine.DIALECT and op.definition not in (affine.APPLY, affine.MIN, affine.MAX):
                return Refusal("affine-symbols", "its affine ops may need symbols that are not valid here", op)
    return None


def _inline(call: Call, callee: Function) -> None:
    body, builder = callee.body.entry, Builder.before(call)
    mapping = dict(zip(body.arguments, call.operands, strict=True))
    for op in body:
        if op is not body.terminator:
            builder.insert(op.clone(mapping))
    call.replace_with([mapping[value] for value in body.terminator.operands])
