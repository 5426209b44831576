"""--fold-constant-layouts: transposes and packs constant weights at compile time, if the file does not grow by it."""

from __future__ import annotations

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.linalg.views import LinalgOp
from pyopt.dialects.shaped.reshapes import Regrouping
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, element_bytes, number_type
from pyopt.ir.interfaces import constant_of
from pyopt.ir.types import TensorType
from pyopt.transforms import NoOptions
from pyopt.transforms.normalize.reshaping import before_reshapes
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.structured import only_moves
from pyopt.transforms.unused import erase_unused


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    changed = False
    for op in [op for op in root.walk() if only_moves(op)]:
        source = op.operands[op.body.terminator.operands[0].index]
        if constant_of(before_reshapes(source)) is None or not op.indexing_maps[0].is_permutation:
            continue
        if refusal := why_not_relaid(source):
            remarks.missed("precomputed", op, refusal)
        elif op.input_count == 1 and op.result.type_as(TensorType).is_static:
            remarks.applied("precomputed", op, "as a constant")
            _fold(op, source)
            changed = True
    if changed:
        erase_unused(root)
    return changed


def why_not_relaid(tensor: Value) -> Refusal | None:
    """None if the tensor is a constant that can be stored in another layout instead of its own."""
    while len(tensor.uses) == 1 and isinstance(tensor.op, Regrouping):
        tensor = tensor.op.source
    if len(tensor.uses) != 1:
        return Refusal("other-users", "the constant has other users, so the file would hold it twice")
    match constant_of(tensor):
        case DenseElementsAttr(type_) as dense:
            digits = len(dense.hex)
        case DenseResourceAttr(type_, resource):
            digits = len(resource.literal or "") - 8
        case _:
            return Refusal("unknown-elements", "the file does not list its elements")
    number = number_type(type_.element)
    if number is None or number.width % 8 or digits != 2 * type_.element_count * element_bytes(type_.element):
        return Refusal("unknown-elements", "the file does not list its elements one by one, in whole bytes")
    return None


def _fold(op: LinalgOp, source: Value) -> None:
    from pyopt.interpreter.relayout import transposed_bytes

    constant, type_ = constant_of(before_reshapes(source)), op.result.type_as(TensorType)
    data = constant.resource.data if isinstance(constant, DenseResourceAttr) else getattr(constant, "data", None)
    assert isinstance(data, bytes)
    read, written = [indexing.results for indexing in op.indexing_maps]
    shape = [type_.shape[written.index(loop)] for loop in read]
    moved = transposed_bytes(data, shape, [read.index(loop) for loop in written])
    op.replace_with([arith_build.constant(Builder.before(op), DenseElementsAttr(type_, moved.hex().upper()))])
