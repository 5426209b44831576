"""Verifiers of the ops that are not loop nests: softmax, pack, unpack and the Winograd transforms."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.attributes import WINOGRAD_VARIANTS
from pyopt.dialects.linalg.checks import spell_shape
from pyopt.dialects.linalg.views import Pack, Relayout, Softmax, Transform
from pyopt.ir.attributes import DenseArrayAttr, IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import DYNAMIC, ShapedType, TensorType, element_of, shapes_may_match


def softmax(op: Softmax) -> None:
    source, dest = op.source.type, op.dest.type
    _require_one_element_type(op)
    if not isinstance(source, ShapedType):
        raise Invalid(f"needs the rank of its input, but it is {source}")
    if isinstance(dest, ShapedType):
        _require_shape(op.dest, source.shape, "an init")
    if not 0 <= op.dimension < source.rank:
        raise Invalid(f"names dimension {op.dimension}, but its input has rank {source.rank}")


def relayout(op: Relayout) -> None:
    plain, packed = op.plain.type_as(TensorType), op.packed.type_as(TensorType)
    tiles, inner_dims = op.property_as("static_inner_tiles", DenseArrayAttr).values, op.inner_dims
    if tiles.count(DYNAMIC) != len(op.operand_group("inner_tiles")):
        raise Invalid("needs one operand for each dynamic size in 'static_inner_tiles'")
    if 0 in tiles:
        raise Invalid("cannot have a tile of size 0")
    if len(set(inner_dims)) != len(inner_dims) or not all(0 <= dim < plain.rank for dim in inner_dims):
        raise Invalid(f"needs inner_dims_pos to name distinct dimensions of {plain}, but it is {list(inner_dims)}")
    if sorted(op.outer_permutation) != list(range(plain.rank)):
        raise Invalid(
            f"needs outer_dims_perm to be a permutation of the dimensions of {plain}, "
            f"but it is {list(op.outer_permutation)}"
        )
    if len(tiles) != len(inner_dims):
        raise Invalid(f"has {counted(len(tiles), 'tile size')} for {counted(len(inner_dims), 'tiled dimension')}")
    outer = list(plain.shape)
    for dim, tile in zip(inner_dims, tiles, strict=True):
        outer[dim] = DYNAMIC if DYNAMIC in (outer[dim], tile) else -(-outer[dim] // tile)
    _require_shape(op.packed, [*[outer[dim] for dim in op.outer_permutation], *tiles], "a packed tensor")
    if packed.shape[plain.rank :] != tiles:
        raise Invalid(f"has tiles of shape {spell_shape(tiles)}, which must be the last dimensions of {packed}")
    if isinstance(op, Pack) and op.padding_value is not None and op.padding_value.type is not plain.element:
        raise Invalid(f"pads with {op.padding_value.type}, but its source holds {plain.element}")


def tile_values(op: Relayout) -> None:
    """What depends on whether a tile size is the result of a constant."""
    sizes = [constant_integer(tile) for tile in op.tiles]
    if 0 in sizes:
        raise Invalid("cannot have a tile of size 0")
    if not isinstance(op, Pack) or op.padding_value is not None:
        return
    plain, packed = _shape(op.plain), _shape(op.packed)
    for dim, size in zip(op.inner_dims, sizes, strict=True):
        divisor = size or packed[op.outer_permutation.index(dim)]
        if DYNAMIC not in (plain[dim], divisor) and divisor and plain[dim] % divisor:
            raise Invalid(f"needs a padding_value, because its tiles do not divide dimension {dim} of {op.plain.type}")


def winograd_filter(op: Transform) -> None:
    tile, size = _winograd_variant(op)
    filters, height, width, channels = _shape(op.source)
    if (height, width) not in ((size, size), (size, 1), (1, size)):
        raise Invalid(f"needs a filter of {size}x{size}, {size}x1 or 1x{size}, but it is {op.source.type}")
    spans = [1 if extent == 1 else tile + size - 1 for extent in (height, width)]
    _require_shape(op.dest, [*spans, channels, filters], "an init")


def winograd_input(op: Transform) -> None:
    tile, size = _winograd_variant(op)
    batch, *extents, channels = _shape(op.source)
    spans, counts = [], []
    for extent, given_span in zip(extents, _shape(op.dest), strict=False):
        is_transformed = extent == DYNAMIC or given_span != 1
        spans.append(tile + size - 1 if is_transformed else 1)
        counts.append(max(extent - size + 1, 0) // tile if is_transformed and extent != DYNAMIC else extent)
    _require_shape(op.dest, [*spans, *counts, batch, channels], "an init")


def winograd_output(op: Transform) -> None:
    tile, size = _winograd_variant(op)
    shape = _shape(op.source)
    extents = []
    for span, count in zip(shape[:2], shape[2:4], strict=True):
        if DYNAMIC in (span, count):
            extents.append(DYNAMIC)
        elif span in (1, tile + size - 1):
            extents.append(count if span == 1 else count * tile)
        else:
            raise Invalid(f"needs the first two sizes of its input to be {tile + size - 1} or 1, but one is {span}")
    _require_shape(op.dest, [shape[4], *extents, shape[5]], "an init")


def _winograd_variant(op: Transform) -> tuple[int, int]:
    _require_one_element_type(op)
    return list(WINOGRAD_VARIANTS.values())[op.property_as("fmr", IntegerAttr).value]


def _shape(value: Value) -> tuple[int, ...]:
    return value.type_as(ShapedType).shape


def _require_shape(value: Value, wanted: Sequence[int], role: str) -> None:
    if not shapes_may_match(_shape(value), wanted):
        raise Invalid(f"needs {role} of shape {spell_shape(wanted)}, but it is {value.type}")


def _require_one_element_type(op: Transform) -> None:
    if element_of(op.source.type) is not element_of(op.dest.type):
        raise Invalid(f"needs one element type in its input and its init, but has {op.source.type} and {op.dest.type}")
