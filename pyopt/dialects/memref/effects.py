"""The effects of the memref ops that do more than touch the operands they name."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.memref.views import DmaStart
from pyopt.ir.core import Operation
from pyopt.ir.effects import Effect, EffectKind


def realloc(op: Operation) -> Sequence[Effect]:
    source = op.operands[0]
    return (
        Effect(EffectKind.READ, source),
        Effect(EffectKind.FREE, source),
        Effect(EffectKind.ALLOCATE, op.result),
        Effect(EffectKind.WRITE, op.result),
    )


def dma_start(op: Operation) -> Sequence[Effect]:
    assert isinstance(op, DmaStart)
    transfer = op.transfer
    return (
        Effect(EffectKind.READ, transfer.source.memref),
        Effect(EffectKind.WRITE, transfer.destination.memref),
        Effect(EffectKind.READ, transfer.tag.memref),
        Effect(EffectKind.WRITE, transfer.tag.memref),
        Effect(EffectKind.OBSERVABLE),
    )


def dma_wait(op: Operation) -> Sequence[Effect]:
    """A transfer goes on reading and writing its buffers until the wait ends, and the wait does not name them."""
    tag = op.operands[0]
    return (
        Effect(EffectKind.READ, tag),
        Effect(EffectKind.WRITE, tag),
        Effect(EffectKind.READ),
        Effect(EffectKind.WRITE),
        Effect(EffectKind.OBSERVABLE),
    )
