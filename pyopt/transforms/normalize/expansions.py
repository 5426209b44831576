"""--lower-dynamic-expansions: writes a tensor.expand_shape that MLIR 22 cannot lower as a tensor.reshape.

    expand_shape %x [[0, 1]] output_shape [%m, %n]      =>      tensor.reshape %x(from_elements %m, %n)

Its --expand-strided-metadata crashes where one dimension is split into several of dynamic size. The other passes see
through an expansion better than through a tensor.reshape, so this one comes after them.
"""

from __future__ import annotations

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import as_value, cast
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import ExpandShape
from pyopt.ir.core import Operation
from pyopt.ir.types import DYNAMIC, I64, TensorType
from pyopt.transforms import NoOptions
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    rewriter = Context(remarks).rewriter
    expansions = [op for op in root.walk() if isinstance(op, ExpandShape) and _has_two_unknowns(op)]
    for op in expansions:
        builder = rewriter.before(op)
        # MLIR does not lower a reshape whose sizes are of type index.
        sizes = [cast(builder, arith.INDEX_CAST, as_value(builder, size), I64) for size in op.output_shape]
        shape = builder.build(tensor.FROM_ELEMENTS, [TensorType([len(sizes)], I64)], elements=sizes).result
        rewriter.replace_with_new(op, tensor.RESHAPE, source=op.source, shape=shape)
    return bool(expansions)


def _has_two_unknowns(op: ExpandShape) -> bool:
    shape = op.result.type_as(TensorType).shape
    return any([shape[dim] for dim in group].count(DYNAMIC) > 1 for group in op.reassociation)
