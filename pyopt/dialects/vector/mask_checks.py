"""Verifiers of the vector ops that make masks, and of `vector.mask`."""

from __future__ import annotations

from pyopt.dialects.vector.shapes import Dimension, dimensions
from pyopt.dialects.vector.views import Mask, Maskable, TransferRead
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import VectorType, spell_list


def _require_size_count(op: Operation, count: int) -> None:
    wanted = op.result.type_as(VectorType).rank or 1
    if count != wanted:
        raise Invalid(f"needs {counted(wanted, 'size')} for {op.result.type}, but has {count}")


def create_mask(op: Operation) -> None:
    _require_size_count(op, len(op.operands))


def constant_mask(op: Operation) -> None:
    sizes, result = op.property_as("mask_dim_sizes", DenseArrayAttr).values, op.result.type_as(VectorType)
    _require_size_count(op, len(sizes))
    for size, (limit, scalable) in zip(sizes, dimensions(result) or [Dimension(1)], strict=True):
        if not 0 <= size <= limit:
            raise Invalid(f"sets {size} elements of a dimension that has {limit}")
        if scalable and size not in (0, limit):
            raise Invalid("must set all of a scalable dimension or none of it")
    if any(sizes) and not all(sizes):
        raise Invalid("has a size of 0, so all of its sizes must be 0")


def mask(op: Mask) -> None:
    """Runs after the op inside is verified, since the type of the mask follows from that op."""
    masked, yielded = op.masked, op.body.terminator.operands
    if op.body.arguments:
        raise Invalid("takes no block arguments")
    if masked is not None and masked.previous is not None:
        raise Invalid("masks only one op")
    given, wanted = [value.type for value in yielded], [value.type for value in op.results]
    # mlir-opt lets the types of a mask around nothing pass.
    if len(given) != len(wanted) or (masked is not None and given != wanted):
        raise Invalid(f"yields ({spell_list(given, str)}), but its results are ({spell_list(wanted, str)})")
    if masked is None:
        return
    if yielded != masked.results:
        raise Invalid("must yield the results of the op that it masks")
    if masked.has(Trait.OPAQUE):
        return
    if not isinstance(masked, Maskable):
        raise Invalid(f"cannot mask {masked.name}")
    if op.operands[0].type is not masked.mask_type:
        raise Invalid(f"needs a mask of type {masked.mask_type} for {masked.name}, but has {op.operands[0].type}")
    passthru = op.optional_operand("passthru")
    if passthru is not None and not isinstance(masked, TransferRead):
        raise Invalid(f"takes no pass-through value for {masked.name}")
    if passthru is not None and [passthru.type] != wanted:
        raise Invalid(f"needs its pass-through value to have the type of its result, but it is {passthru.type}")
