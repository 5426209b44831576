"""tensor.pad: no padding, constant amounts, and casts on either side."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.rewriting import Rewriter, Rules, has_one_use
from pyopt.dialects.shaped.folding import set_indices, shape_of, static_part, with_constants
from pyopt.dialects.shaped.sizes import static_sum
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import holds_from_its_source, retype, sharpens, sharper_source
from pyopt.dialects.tensor.views import Cast, Pad
from pyopt.ir.affine_expr import Dim, as_expr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index, constant_integer, split_indices
from pyopt.ir.types import DYNAMIC, TensorType, shapes_may_match

RULES = Rules()


def padding_value(op: Pad) -> Value | None:
    """The one value that it pads with, if that is defined outside it."""
    [value] = op.body.terminator.operands
    return None if value.block is op.body else value


def index_sum(builder: Builder, terms: Sequence[Index]) -> Value:
    static, values = sum(term for term in terms if isinstance(term, int)), split_indices(terms)[1]
    total = sum(map(Dim, range(len(values))), start=as_expr(static))
    return affine_build.apply(builder, AffineMap(len(values), 0, [total]), values)


def _padded_shape(op: Pad, source: Value, low: Sequence[Index], high: Sequence[Index]) -> list[int] | None:
    """What is known of its result with these operands. None if they contradict its type."""
    known = [static_sum(terms) for terms in zip(static_part(low), shape_of(source), static_part(high), strict=True)]
    claimed = shape_of(op.result)
    if not shapes_may_match(known, claimed) or any(DYNAMIC != size < 0 for size in known):
        return None
    return list(map(max, known, claimed))


def _repad(op: Pad, source: Value, low: Sequence[Index], high: Sequence[Index], rewriter: Rewriter) -> bool:
    """Give it these operands, and the sizes that follow from them."""
    shape = _padded_shape(op, source, low, high)
    if shape is None:
        return False
    rewriter.set_operand(op, 0, source)
    set_indices(op, "low", low, rewriter)
    set_indices(op, "high", high, rewriter)
    retype(op.result, op.result.type_as(TensorType).with_shape(shape), rewriter)
    return True


@RULES.pattern(tensor.PAD)
def no_padding(op: Pad, rewriter: Rewriter) -> bool:
    keeps_shape = op.source.type is op.result.type and DYNAMIC not in shape_of(op.source)
    amounts = [constant_integer(amount) for amount in (*op.low, *op.high)]
    if "nofold" in op.properties or any(amounts) or (None in amounts and not keeps_shape):
        return False
    if not shapes_may_match(shape_of(op.source), shape_of(op.result)):
        return False
    return rewriter.replace(op, build.cast(rewriter.before(op), op.source, op.result.type))


@RULES.pattern(tensor.PAD)
def padding_of_cast(op: Pad, rewriter: Rewriter) -> bool:
    source = sharper_source(op.source)
    return source is not None and _repad(op, source, op.low, op.high, rewriter)


@RULES.pattern(tensor.PAD)
def cast_of_padding(op: Pad, rewriter: Rewriter) -> bool:
    cast = op.result.users[0] if has_one_use(op.result) else None
    if not isinstance(cast, Cast) or not sharpens(cast) or not holds_from_its_source(cast):
        return False
    op.result.type = cast.result.type
    return rewriter.replace(cast, op.result)


@RULES.pattern(tensor.PAD)
def constant_amounts(op: Pad, rewriter: Rewriter) -> bool:
    low, high = with_constants(op.low), with_constants(op.high)
    if (low, high) == (op.low, op.high):
        return False
    # As in mlir-opt, only where that makes the result's type more static.
    rows = zip(shape_of(op.result), static_part(low), shape_of(op.source), static_part(high), strict=True)
    gains = any(size == DYNAMIC and DYNAMIC not in terms for size, *terms in rows)
    return gains and _repad(op, op.source, low, high, rewriter)


@RULES.pattern(tensor.PAD)
def padding_of_padding(op: Pad, rewriter: Rewriter) -> bool:
    inner, value = op.source.op, padding_value(op)
    if not isinstance(inner, Pad) or value is None or value is not padding_value(inner):
        return False
    amounts = with_constants([*inner.low, *inner.high]), with_constants([*op.low, *op.high])
    if any("nofold" in pad.properties for pad in (op, inner)) or any(
        (constant_integer(n) or 0) < 0 for n in chain(*amounts)
    ):
        return False
    rank = len(op.low)
    static = [static_sum(pair) for pair in zip(*map(static_part, amounts), strict=True)]
    if _padded_shape(op, inner.source, static[:rank], static[rank:]) is None:
        return False
    builder, sums = rewriter.before(op), list[Index]()
    for a, b in zip(*amounts, strict=True):
        sums.append(a + b if isinstance(a, int) and isinstance(b, int) else index_sum(builder, [a, b]))
    return _repad(op, inner.source, sums[:rank], sums[rank:], rewriter)
