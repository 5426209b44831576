"""Constructors of the vector ops that passes make. Each gives its result, or its operand if it would be idle."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith.families import FASTMATH
from pyopt.dialects.vector.attributes import KIND
from pyopt.dialects.vector.ops import DIALECT, EXTRACT, INSERT, TRANSFER_READ, TRANSFER_WRITE
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.types import I1, I64, INDEX, FloatType, TensorType, Type, VectorType, element_of


def shape_of(value: Value) -> tuple[int, ...]:
    """Empty for a scalar."""
    return value.type.shape if isinstance(value.type, VectorType) else ()


def vector_type(shape: Sequence[int], element: Type) -> Type:
    """The scalar type itself for an empty shape."""
    return VectorType(shape, element) if shape else element


def _convert(builder: Builder, mnemonic: str, source: Value, type_: Type) -> Value:
    return source if source.type is type_ else builder.build(DIALECT[mnemonic], [type_], source=source).result


def broadcast(builder: Builder, source: Value, shape: Sequence[int]) -> Value:
    return _convert(builder, "broadcast", source, vector_type(shape, element_of(source.type)))


def shape_cast(builder: Builder, source: Value, shape: Sequence[int]) -> Value:
    return _convert(builder, "shape_cast", source, VectorType(shape, element_of(source.type)))


def bitcast(builder: Builder, source: Value, type_: VectorType) -> Value:
    return _convert(builder, "bitcast", source, type_)


def transpose(builder: Builder, source: Value, permutation: Sequence[int]) -> Value:
    if list(permutation) == sorted(permutation):
        return source
    type_ = VectorType([shape_of(source)[at] for at in permutation], element_of(source.type))
    return builder.build(DIALECT["transpose"], [type_], source=source, permutation=DenseArrayAttr(permutation)).result


def shuffle(builder: Builder, first: Value, second: Value, picks: Sequence[int]) -> Value:
    return builder.build(DIALECT["shuffle"], first=first, second=second, mask=DenseArrayAttr(picks)).result


def deinterleave(builder: Builder, source: Value) -> list[Value]:
    return builder.build(DIALECT["deinterleave"], source=source).results


def step(builder: Builder, size: int) -> Value:
    return builder.build(DIALECT["step"], [VectorType([size], INDEX)]).result


def create_mask(builder: Builder, sizes: Sequence[Value], shape: Sequence[int]) -> Value:
    return builder.build(DIALECT["create_mask"], [VectorType(shape, I1)], sizes=sizes).result


def extract(builder: Builder, source: Value, position: Sequence[int]) -> Value:
    if not position:
        return source
    type_ = vector_type(shape_of(source)[len(position) :], element_of(source.type))
    return builder.build(EXTRACT, [type_], source=source, static_position=DenseArrayAttr(position)).result


def insert(builder: Builder, value: Value, dest: Value, position: Sequence[int]) -> Value:
    return builder.build(INSERT, value=value, dest=dest, static_position=DenseArrayAttr(position)).result


def resize_rows(builder: Builder, source: Value, width: int, filler: Value | None = None) -> Value:
    """Cut each row to `width` lanes, or lengthen it with those of `filler`, which has the new shape."""
    *rows, old = shape_of(source)
    zeros, ones = [_integers([number] * (len(rows) + 1)) for number in (0, 1)]
    if width > old:
        return builder.build(
            DIALECT["insert_strided_slice"], value=source, dest=filler, offsets=zeros, strides=ones
        ).result
    type_, sizes = VectorType([*rows, width], element_of(source.type)), _integers([*rows, width])
    return builder.build(
        DIALECT["extract_strided_slice"], [type_], source=source, offsets=zeros, sizes=sizes, strides=ones
    ).result


def _integers(numbers: Sequence[int]) -> ArrayAttr:
    return ArrayAttr([IntegerAttr(number, I64) for number in numbers])


def from_elements(builder: Builder, elements: Sequence[Value], shape: Sequence[int]) -> Value:
    """The elements are in row-major order."""
    if not shape:
        return elements[0]
    row = builder.build(DIALECT["from_elements"], [VectorType([len(elements)], elements[0].type)], elements=elements)
    return shape_cast(builder, row.result, shape)


def reduction(builder: Builder, kind: str, source: Value) -> Value:
    """Combines the elements of one row, in any order."""
    flags = FASTMATH["reassoc"] if isinstance(element_of(source.type), FloatType) else None
    return builder.build(DIALECT["reduction"], kind=KIND[kind], source=source, fastmath=flags).result


def multi_reduction(builder: Builder, kind: str, source: Value, initial: Value, dims: Sequence[int]) -> Value:
    reduced = DenseArrayAttr(dims)
    return builder.build(
        DIALECT["multi_reduction"], kind=KIND[kind], source=source, acc=initial, reduction_dims=reduced
    ).result


def transfer_read(
    builder: Builder,
    base: Value,
    indices: Sequence[Value],
    dims: Sequence[int],
    shape: Sequence[int],
    padding: Value,
    mask: Value | None,
) -> Value:
    """The vector runs along the dimensions `dims` of `base`. The lanes that are not masked off must be in bounds."""
    return builder.build(
        TRANSFER_READ,
        [VectorType(shape, padding.type)],
        base=base,
        indices=indices,
        padding=padding,
        mask=mask,
        permutation_map=AffineMap.selecting(len(indices), dims),
        in_bounds=ArrayAttr([TRUE] * len(dims)),
    ).result


def transfer_write(
    builder: Builder, value: Value, base: Value, indices: Sequence[Value], dims: Sequence[int], mask: Value | None
) -> Value:
    """Gives the new tensor, or `base` if that is a memref."""
    # MLIR 22 takes a masked write for one of the whole tensor if it is marked as in bounds.
    op = builder.build(
        TRANSFER_WRITE,
        [base.type] if isinstance(base.type, TensorType) else [],
        value=value,
        base=base,
        indices=indices,
        mask=mask,
        permutation_map=AffineMap.selecting(len(indices), dims),
        in_bounds=ArrayAttr([FALSE if mask else TRUE] * len(dims)),
    )
    return op.result if op.results else base
