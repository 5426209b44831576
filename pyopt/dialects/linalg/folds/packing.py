"""linalg.pack and linalg.unpack."""

from __future__ import annotations

from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.folds.movement import fill_value, replace_with_fill
from pyopt.dialects.linalg.folds.shapes import use_operands, use_types
from pyopt.dialects.linalg.views import Pack, Relayout, Unpack
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, has_one_use
from pyopt.dialects.shaped.folding import Box, shape_of, static_part, with_constants
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import have_one_shape, sharper_source
from pyopt.dialects.tensor.folds.elements import element_at, reshaped_constant
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.interfaces import DestinationStyle, constant_of, split_indices
from pyopt.ir.types import DYNAMIC, TensorType

RULES = Rules()


def _is_same_layout(first: Relayout, second: Relayout) -> bool:
    if first.inner_dims != second.inner_dims or first.outer_permutation != second.outer_permutation:
        return False
    return with_constants(first.tiles) == with_constants(second.tiles)


def _fills_every_tile(op: Pack) -> bool:
    """Whether the source evidently has an element for each place in the destination."""
    plain, tiles = shape_of(op.plain), dict(zip(op.inner_dims, static_part(op.tiles), strict=True))
    counts = zip(op.outer_permutation, shape_of(op.packed), strict=False)
    rows = [(plain[at], count, tiles[at]) for at, count in counts if at in tiles]
    return all(DYNAMIC not in (size, count, tile) and size == count * tile for size, count, tile in rows)


@RULES.folder(linalg.PACK, linalg.UNPACK)
def known_relayout(op: Relayout) -> Folded:
    inner = op.source.op
    if isinstance(inner, Relayout) and inner.definition is not op.definition and inner.source.type is op.result.type:
        is_padded = any(isinstance(one, Pack) and one.padding_value for one in (op, inner))
        # Without padding a pack invents no element. An unpack drops none if it ends in the shape that it began with.
        if not is_padded and _is_same_layout(op, inner) and have_one_shape(op.dest, inner.source):
            return inner.source
    padding = op.padding_value if isinstance(op, Pack) else None
    splat = element_at(constant_of(op.source), None)
    if padding is not None and (splat is None or constant_of(padding) is not splat):
        return None
    return reshaped_constant(op.source, op.result, only_splat=True)


@RULES.pattern(linalg.PACK)
def needless_padding(op: Pack, rewriter: Rewriter) -> bool:
    padding = op.padding_value
    if padding is None or not _fills_every_tile(op):
        return False
    op.set_operand_group("padding_value", [])
    rewriter.release([padding])
    return rewriter.changed(op)


@RULES.pattern(linalg.PACK)
def pack_of_fill(op: Pack, rewriter: Rewriter) -> bool:
    scalar = fill_value(op.source)
    if scalar is None or op.padding_value not in (None, scalar) or len(op.dest.uses) > 1:
        return False
    return replace_with_fill(op, scalar, op.dest, rewriter)


@RULES.pattern(linalg.UNPACK)
def overwritten_destination(op: Unpack, rewriter: Rewriter) -> bool:
    maker = op.dest.op
    return isinstance(maker, DestinationStyle) and rewriter.set_operand(op, 1, maker.inits[op.dest.index])


@RULES.pattern(linalg.PACK, linalg.UNPACK)
def sizes_of_untiled_dimensions(op: Relayout, rewriter: Rewriter) -> bool:
    plain, packed = list(shape_of(op.plain)), list(shape_of(op.packed))
    for outer, at in enumerate(op.outer_permutation):
        if at not in op.inner_dims and DYNAMIC in (plain[at], packed[outer]):
            plain[at] = packed[outer] = max(plain[at], packed[outer])
    shapes = (plain, packed) if isinstance(op, Pack) else (packed, plain)
    old = [operand.type for operand in op.operands]
    new = [value.type_as(TensorType).with_shape(shape) for value, shape in zip(op.operands, shapes, strict=False)]
    return new != old[:2] and use_types(op, [*new, *old[2:]], rewriter)


@RULES.pattern(linalg.PACK, linalg.UNPACK)
def relayout_through_casts(op: Relayout, rewriter: Rewriter) -> bool:
    source, dest = [sharper_source(value) or value for value in (op.source, op.dest)]
    if source is op.source and dest is op.dest:
        return False
    plain, packed = map(shape_of, (source, dest) if isinstance(op, Pack) else (dest, source))
    tiles = [old if size == DYNAMIC else size for old, size in zip(op.tiles, packed[len(plain) :], strict=True)]
    divisors = dict(zip(op.inner_dims, static_part(tiles), strict=True))
    may_be_ragged = not isinstance(op, Pack) or op.padding_value is not None
    for outer, at in enumerate(op.outer_permutation):
        size, count, tile = plain[at], packed[outer], divisors.get(at, 1)
        if tile == 0 or (DYNAMIC not in (size, tile) and count not in (DYNAMIC, -(-size // tile))):
            return False
        divisor = count if tile == DYNAMIC else tile
        if not may_be_ragged and size != DYNAMIC and divisor > 0 and size % divisor:
            return False
    static, dynamic = split_indices(tiles)
    op.set_property("static_inner_tiles", static)
    op.set_operand_group("inner_tiles", dynamic)
    return use_operands(op, [source, dest], rewriter)


@RULES.pattern(tensor.EXTRACT_SLICE)
def leading_slice_of_unpack(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """Unpacking drops the ragged end of its last tiles, and can as well drop a little more of them."""
    unpack = op.source.op
    if not isinstance(unpack, Unpack) or not has_one_use(op.source) or op.dropped_dims:
        return False
    if not Box.of(op).is_whole(op.sizes):
        return False
    tiles = dict(zip(unpack.inner_dims, static_part(unpack.tiles), strict=True))
    for count, at in zip(shape_of(unpack.source), unpack.outer_permutation, strict=False):
        size, tile = shape_of(op.result)[at], tiles.get(at, 1)
        if DYNAMIC in (size, count) or tile <= 0 or -(-size // tile) != count:
            return False
    builder = rewriter.before(op)
    dest = builder.insert(op.clone({op.source: unpack.dest})).result
    smaller = unpack.clone()
    smaller.set_operand(1, dest)
    smaller.result.type = dest.type
    return rewriter.replace(op, builder.insert(smaller).result)
