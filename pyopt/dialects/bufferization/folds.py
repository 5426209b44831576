"""How --canonicalize simplifies conversions between tensors and buffers."""

from __future__ import annotations

from pyopt.dialects import memref, tensor
from pyopt.dialects.bufferization import TO_BUFFER, TO_TENSOR
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.ir.core import Operation
from pyopt.ir.types import ContainerType

RULES = Rules()


@RULES.folder(TO_TENSOR)
def tensor_of_fresh_buffer(op: Operation) -> Folded:
    """Only right after the conversion, when nothing can have written to the buffer."""
    inner = producer(op.operands[0], TO_BUFFER)
    return inner.operands[0] if inner and inner.next is op and inner.operands[0].type is op.result.type else None


@RULES.pattern(tensor.DIM, memref.DIM)
def size_before_conversion(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], TO_TENSOR, TO_BUFFER)
    if inner is None or not isinstance(inner.operands[0].type, ContainerType):
        return False
    definition = memref.DIM if inner.definition is TO_TENSOR else tensor.DIM
    return rewriter.replace_with_new(op, definition, source=inner.operands[0], index=op.operands[1])
