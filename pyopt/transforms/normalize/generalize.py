"""--linalg-generalize-named-ops: writes each named structured op as a linalg.generic, with its maps and body shown."""

from __future__ import annotations

from pyopt.dialects.linalg import build
from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.views import Generic, LinalgOp, element_type
from pyopt.ir.core import Operation
from pyopt.transforms import NoOptions
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    context = Context(remarks)
    named = [op for op in root.walk() if isinstance(op, LinalgOp) and not isinstance(op, Generic)]
    for op in named:
        generalize(context, op)
    return bool(named)


def generalize(context: Context, op: Operation) -> Generic | Refusal:
    """A linalg.generic is given back as it is."""
    if isinstance(op, Generic):
        return op
    if not isinstance(op, LinalgOp) or op.definition.dialect is not linalg.DIALECT:
        return Refusal("not-structured", f"'{op.name}' is no loop nest with indexing maps")
    body = op.regions[0]
    for operand in op.operands[len(body.entry.arguments) :]:
        body.entry.add_argument(element_type(operand.type), op.location)
    inputs, inits, maps, reduces = op.inputs, op.inits, op.indexing_maps, op.reduces
    op.regions = ()
    generic = build.generic(context.rewriter.before(op), inputs, inits, maps, reduces, body)
    generic.attributes = op.attributes.updated({"linalg.memoized_indexing_maps": None})
    for old, new in zip(op.results, generic.results, strict=True):
        new.name = old.name
    context.rewriter.hand_over(op, generic)
    context.rewriter.replace(op, generic.results)
    context.finish_edit()
    return generic
