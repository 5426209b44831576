"""The ops that rewrite one Linalg op in another form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.linalg.views import LinalgOp, element_type
from pyopt.dialects.tensor.views import Pad
from pyopt.dialects.transform.properties import integers_of, is_set, items_of, string_of
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Index, constant_integer
from pyopt.ir.traits import Trait
from pyopt.transforms.normalize.generalize import generalize
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.decompose import decompose
from pyopt.transforms.scheduling.interchange import interchange
from pyopt.transforms.scheduling.lower_packing import lower_pack, lower_unpack
from pyopt.transforms.scheduling.pack import pack
from pyopt.transforms.scheduling.pad import CopyBack, pad
from pyopt.transforms.transform_interpreter.handles import post_order
from pyopt.transforms.transform_interpreter.ops.tidying import simplify
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs
from pyopt.transforms.vectorize import vectorize

_COPY_BACK: Final[dict[str | None, CopyBack]] = {"linalg.copy": "copy", "none": "none"}


def _one_each(made: Sequence[Operation | None]) -> Results:
    return [[op] if op else [] for op in made]


def _static(step: Step, sizes: Sequence[Index]) -> list[int]:
    numbers = [constant_integer(size) for size in sizes]
    if None in numbers:
        raise step.failure("needs its sizes to be constants")
    return [number or 0 for number in numbers]


@runs("structured.generalize", "generalized", consumes="target")
def _generalize(step: Step) -> Results:
    return step.each(lambda op: [[step.apply(op, lambda: generalize(step.context, op))]])


@runs("structured.interchange", "interchanged", consumes="target")
def _interchange(step: Step) -> Results:
    order = integers_of(step.op, "iterator_interchange")
    return step.each(lambda op: _one_each(step.apply(op, lambda: interchange(step.context, op, order))))


@runs("structured.decompose_interface", "decomposed", consumes="target")
def _decompose(step: Step) -> Results:
    return step.each(lambda op: [step.apply(op, lambda: decompose(step.context, op)).ops[-1:]])


@runs("structured.lower_pack", "lowered", consumes="target")
def _lower_pack(step: Step) -> Results:
    use_slice = is_set(step.op, "lowerPadLikeWithInsertSlice")
    return step.each(lambda op: _one_each(step.apply(op, lambda: lower_pack(step.context, op, use_slice=use_slice))))


@runs("structured.lower_unpack", "lowered", consumes="target")
def _lower_unpack(step: Step) -> Results:
    use_slice = is_set(step.op, "lowerUnpadLikeWithExtractSlice")
    return step.each(lambda op: _one_each(step.apply(op, lambda: lower_unpack(step.context, op, use_slice=use_slice))))


@runs("structured.pack", "packed", consumes="target")
def _pack(step: Step) -> Results:
    return step.each(lambda op: [[step.apply(op, lambda: pack(step.context, op, step.sizes("packed_sizes", op))).op]])


@runs("structured.pad", "padded", consumes="target")
def _pad(step: Step) -> Results:
    loops = integers_of(step.op, "padding_dimensions")
    nofold = [at for at, flag in enumerate(integers_of(step.op, "nofold_flags")) if flag]
    copy_back = _COPY_BACK.get(string_of(step.op, "copy_back_op"), "materialize")
    to_static = not is_set(step.op, "use_prescribed_tensor_shapes")

    def apply(op: Operation) -> Results:
        multiples = dict(
            zip(loops, _static(step, step.sizes("pad_to_multiple_of", op)) or [1] * len(loops), strict=True)
        )
        fillers = _padding_values(step, op)
        made = step.apply(
            op,
            lambda: pad(step.context, op, multiples, fillers, nofold=nofold, copy_back=copy_back, to_static=to_static),
        )
        return [[made.op], made.pads, made.copies]

    return step.each(apply)


def _padding_values(step: Step, op: Operation) -> list[Attribute]:
    """A string spells a number of the operand's element type, such as "0xFF800000"."""
    fillers = []
    for given, operand in zip(items_of(step.op, "padding_values"), op.operands, strict=False):
        if isinstance(given, StringAttr):
            parse = step.interpreter.host.parse_attribute
            given = parse(f"{given.value} : {element_type(operand.type)}") or parse(given.value) or given
        fillers.append(given)
    return fillers


@runs("structured.vectorize", "vectorized", consumes="target")
def _vectorize(step: Step) -> Results:
    def apply(op: Operation) -> Results:
        sizes = _static(step, step.sizes("vector_sizes", op)) or None
        if any(integers_of(step.op, "scalable_sizes")):
            raise step.refusal(op, Refusal("scalable", "pyopt makes no scalable vectors", remedy="give fixed sizes"))
        step.apply(op, lambda: vectorize(step.context, op, sizes))
        return []

    return step.each(apply)


@runs("structured.vectorize_children_and_apply_patterns", "vectorized", consumes="target")
def _vectorize_children(step: Step) -> Results:
    """An op that cannot be vectorized stays, and --explain says why."""
    kinds = (LinalgOp, Pad) if is_set(step.op, "vectorize_padding") else (LinalgOp,)

    def apply(root: Operation) -> Results:
        if not root.has(Trait.ISOLATED):
            raise step.error(f"needs an op with an isolated body, like func.func, not '{root.name}'", step.note(root))
        for op in post_order(root):
            if isinstance(op, kinds) and root.encloses(op):
                step.attempt(op, lambda: vectorize(step.context, op))  # noqa: B023
        simplify(step, root)
        return [[root]]

    return step.each(apply)
