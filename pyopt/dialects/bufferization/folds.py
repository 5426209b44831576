"""How --canonicalize simplifies conversions between tensors and buffers."""

from __future__ import annotations

from pyopt.dialects.bufferization.ops import ALLOC_TENSOR, TO_BUFFER, TO_TENSOR
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.folding import static_part, with_constants
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import retype
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import join_indices, split_indices
from pyopt.ir.types import ContainerType, TensorType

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


@RULES.pattern(ALLOC_TENSOR)
def constant_sizes(op: Operation, rewriter: Rewriter) -> bool:
    dynamic, type_ = op.operand_group("dynamic_sizes"), op.result.type
    if not isinstance(type_, TensorType) or with_constants(dynamic) == dynamic:
        return False
    sizes = with_constants(join_indices(type_.shape, dynamic))
    op.set_operand_group("dynamic_sizes", split_indices(sizes)[1])
    retype(op.result, type_.with_shape(static_part(sizes)), rewriter)
    rewriter.release(dynamic)
    return True
