"""Affine loads, stores and prefetches."""

from __future__ import annotations

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.folds.composition import is_same, scope_of
from pyopt.dialects.affine.folds.ranges import normalized
from pyopt.dialects.affine.views import Subscripted
from pyopt.dialects.memref.folds.casts import bypass_casts
from pyopt.dialects.rewriting import Rewriter, Rules

RULES = Rules()

RULES.pattern(affine.LOAD, affine.STORE, affine.PREFETCH, affine.DMA_START, affine.DMA_WAIT)(bypass_casts)


@RULES.pattern(affine.LOAD, affine.STORE, affine.VECTOR_LOAD, affine.VECTOR_STORE, affine.PREFETCH)
def normalize_subscripts(op: Subscripted, rewriter: Rewriter) -> bool:
    old = op.subscripts
    new = normalized(old, scope_of(op, rewriter))
    if is_same(old, new):
        return False
    op.set_property("map", new.map)
    op.splice_operands(slice(op.MEMREF_AT + 1, None), new.operands)
    rewriter.release(old.operands)
    return rewriter.changed(op)
