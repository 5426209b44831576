"""Verifiers of the tensor dialect."""

from __future__ import annotations

from itertools import pairwise

from pyopt.dialects.shaped.reshapes import check_regrouping, check_shape_operand
from pyopt.dialects.shaped.sizes import (
    check_dynamic_sizes,
    check_mixed_indices,
    check_same_element,
    check_shapes_may_match,
    check_subscripts,
    claims_more,
    spell_sizes,
    static_sum,
)
from pyopt.dialects.shaped.slices import check_slice
from pyopt.dialects.tensor.views import (
    Cast,
    CollapseShape,
    Concat,
    ExpandShape,
    Extract,
    Insert,
    Pad,
    Sized,
    TensorSlice,
)
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, FloatType, IntegerType, TensorType, Type, element_of, shapes_may_match


def cast(op: Cast) -> None:
    check_same_element(op.source.type, op.result.type)
    check_shapes_may_match(op.source.type, op.result.type)


def bitcast(op: Operation) -> None:
    source, result = op.operands[0].type, op.result.type
    widths = {type_.width for type_ in map(element_of, (source, result)) if isinstance(type_, IntegerType | FloatType)}
    if len(widths) > 1:
        raise Invalid(f"needs the elements of {source} and {result} to have one width")
    check_shapes_may_match(source, result)


def sized(op: Sized) -> None:
    check_dynamic_sizes(op.result, op.dynamic_sizes)


def from_elements(op: Operation) -> None:
    result = op.result.type_as(TensorType)
    if len(op.operands) != result.element_count:
        raise Invalid(f"needs {counted(result.element_count, 'element')} for {result}, but has {len(op.operands)}")


def extract(op: Extract) -> None:
    check_subscripts(op.source, op.indices)


def insert(op: Insert) -> None:
    check_subscripts(op.dest, op.indices)


def slice_(op: TensorSlice) -> None:
    check_slice(op, op.whole.type_as(TensorType), op.part.type_as(TensorType))


def in_parallel(op: Operation) -> None:
    parent = op.parent_op
    if parent is None or not (parent.name == "scf.forall.in_parallel" or parent.has(Trait.OPAQUE)):
        raise Invalid("must stand directly in scf.forall.in_parallel")


def concat(op: Concat) -> None:
    result = op.result.type_as(TensorType)
    if not op.operands:
        raise Invalid("needs at least one input")
    for operand in op.operands:
        if operand.type_as(TensorType).rank != result.rank:
            raise Invalid(f"needs its input {operand.type} to have the rank of {result}")
        check_same_element(operand.type, result)
    if not 0 <= op.dimension < result.rank:
        raise Invalid(f"joins along dimension {op.dimension}, which {result} does not have")
    joined: list[int] = []
    for dimension, sizes in enumerate(op.input_sizes):
        static = {static_sum(sizes)} if dimension == op.dimension else set(sizes) - {DYNAMIC}
        if len(static) > 1:
            raise Invalid(f"needs its inputs to agree in dimension {dimension}, but they have {spell_sizes(sizes)}")
        joined.append(static.pop() if static else DYNAMIC)
    if not shapes_may_match(joined, result.shape):
        raise Invalid(f"joins its inputs into the shape {spell_sizes(joined)}, not into {result}")


def pad(op: Pad) -> None:
    source, result = op.source.type_as(TensorType), op.result.type_as(TensorType)
    check_mixed_indices(op, "low", source.rank)
    check_mixed_indices(op, "high", source.rank)
    if result.rank != source.rank or claims_more(result.shape, op.padded_shape):
        raise Invalid(f"pads {source} to the shape {spell_sizes(op.padded_shape)}, not to {result}")


def element_body(op: Operation) -> None:
    """The body of `generate` and `pad` computes one element of the result from its subscripts."""
    result, body = op.result.type_as(TensorType), op.regions[0].entry
    if [argument.type for argument in body.arguments] != [INDEX] * result.rank:
        raise Invalid(f"needs its body to take {counted(result.rank, 'argument')} of type index, as {result} does")
    yielded = body.terminator.operands[0].type
    if yielded is not result.element:
        raise Invalid(
            f"needs its body to yield {result.element}, but it yields {yielded}",
            Note(body.terminator.location, "the body ends here"),
        )


def expand_shape(op: ExpandShape) -> None:
    result = op.result.type_as(TensorType)
    check_mixed_indices(op, "output_shape", result.rank)
    check_regrouping(op.reassociation, op.source.type_as(TensorType), result)


def collapse_shape(op: CollapseShape) -> None:
    if not all(op.reassociation):
        raise Invalid("takes no empty group")
    check_regrouping(op.reassociation, op.result.type_as(TensorType), op.source.type_as(TensorType))


def reshape(op: Operation) -> None:
    check_shape_operand(op)
    types = (op.operands[0].type, op.result.type)
    counts = {type_.element_count for type_ in types if isinstance(type_, TensorType) and type_.is_static}
    if len(counts) > 1:
        raise Invalid(f"needs {types[0]} and {types[1]} to hold as many elements")


def gather(op: Operation) -> None:
    _check_gathered(op, "gather_dims", op.operand("source").type_as(TensorType), op.result.type)


def scatter(op: Operation) -> None:
    _check_gathered(op, "scatter_dims", op.operand("dest").type_as(TensorType), op.operand("source").type)
    if "unique" not in op.properties:
        raise Invalid("needs 'unique', the promise that no two coordinates are the same")


def _check_gathered(op: Operation, name: str, whole: TensorType, gathered: Type) -> None:
    """`gathered` holds a slice of `whole` for each coordinate, with the picked dimensions as 1s or left out."""
    picked, indices = op.property_as(name, DenseArrayAttr).values, op.operand("indices").type_as(TensorType)
    if not picked or any(a >= b for a, b in pairwise((-1, *picked, whole.rank))):
        raise Invalid(f"needs '{name}' to list one or more dimensions of {whole}, in increasing order")
    if indices.shape[-1:] != (len(picked),):
        raise Invalid(f"needs the last size of {indices} to be {len(picked)}, the length of '{name}'")
    batch = indices.shape[:-1]
    full = whole.with_shape([*batch, *[1 if at in picked else size for at, size in enumerate(whole.shape)]])
    reduced = whole.with_shape([*batch, *[size for at, size in enumerate(whole.shape) if at not in picked]])
    if gathered not in (full, reduced):
        raise Invalid(f"needs the slices to be {full} or {reduced}, but they are {gathered}")
