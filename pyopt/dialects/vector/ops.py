"""The op table of the vector dialect."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pyopt.dialects.arith.families import FAST
from pyopt.dialects.shaped import footprints
from pyopt.dialects.vector import (
    mask_checks,
    memory_checks,
    reduction_checks,
    shapes,
    subsets,
    syntax,
    traps,
    value_checks,
    views,
)
from pyopt.dialects.vector.attributes import ITERATOR_TYPE, KIND, PUNCTUATION
from pyopt.dialects.vector.constraints import (
    FIXED,
    FIXED_LANE_MASK,
    LANE_MASK,
    MEMREF_OR_TENSOR,
    RANKED,
    ROW,
    SCALABLE_ROW,
    STATIC_MEMREF,
)
from pyopt.ir.attributes import FALSE
from pyopt.ir.constraints import (
    ANY,
    BOOL,
    FLOAT,
    INDEX,
    INDICES,
    INTEGER,
    MEMREF,
    TENSOR,
    VECTOR,
    TypeConstraint,
    either,
    holding,
    many,
    maybe,
)
from pyopt.ir.definition import ONE_BLOCK, Derived, OpDef
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import observable, touches
from pyopt.ir.interfaces import Subset, ViewLike
from pyopt.ir.properties import BOOLEAN, INT64, INT64S, MAP, STRING, array_of, enum_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import element_of

DIALECT = Dialect("vector")
DIALECT.enums.update(kind=KIND, iterator_type=ITERATOR_TYPE, punctuation=PUNCTUATION)
DIALECT.directives.update(
    accumulator=syntax.Accumulator,
    loops=syntax.ContractionLoops,
    product_attrs=syntax.OuterProductAttributes,
    product_types=syntax.OuterProductTypes,
    transfer_attrs=syntax.TransferAttributes,
    transfer_types=syntax.TransferTypes,
    masked_op=syntax.MaskedOp,
)


_KIND = enum_of(KIND)


def _pure(mnemonic: str, format_: str, **fields: Any) -> OpDef:
    return DIALECT.op(mnemonic, format_, traits=Trait.PURE, **fields)


# Making, rearranging and taking apart

_CAST = " $source@attrs : @type(source) to @type(result)"

BROADCAST = _pure(
    "broadcast", _CAST, operands={"source": ANY}, results={"result": VECTOR}, check=value_checks.broadcast
)
_pure("shape_cast", _CAST, operands={"source": VECTOR}, results={"result": VECTOR}, check=value_checks.shape_cast)
_pure("bitcast", _CAST, operands={"source": VECTOR}, results={"result": VECTOR}, check_context=value_checks.bitcast)
_pure("step", "@attrs : @type(result)", results={"result": holding(ROW, INDEX)})
_pure("vscale", "@attrs", results={"result": INDEX}, result_names=["vscale"])

_pure(
    "from_elements",
    " $elements@attrs : @type(result)",
    operands={"elements": many(ANY)},
    results={"result": FIXED},
    derived={"elements": Derived(shapes.elements, "result")},
)

_pure(
    "to_elements",
    " $source@attrs : @type(source)",
    operands={"source": VECTOR},
    results={"elements": many(ANY)},
    derived={"elements": Derived(shapes.elements, "source")},
)

_pure(
    "transpose",
    " $source, $permutation@attrs : @type(source) to @type(result)",
    operands={"source": VECTOR},
    results={"result": VECTOR},
    properties={"permutation": INT64S},
    check=value_checks.transpose,
)

_pure(
    "shuffle",
    " $first, $second $mask@attrs : @type(first), @type(second)",
    operands={"first": FIXED, "second": FIXED},
    results={"result": RANKED},
    properties={"mask": INT64S},
    derived={"result": Derived(shapes.shuffled, "first", "mask")},
    check=value_checks.shuffle,
)

_pure(
    "interleave",
    " $lhs, $rhs@attrs : @type(lhs) -> @type(result)",
    operands={"lhs": VECTOR, "rhs": VECTOR},
    results={"result": RANKED},
    same_type=("lhs", "rhs"),
    derived={"result": Derived(shapes.interleaved, "lhs")},
)

_pure(
    "deinterleave",
    " $source@attrs : @type(source) -> @type(even)",
    operands={"source": RANKED},
    results={"even": RANKED, "odd": RANKED},
    same_type=("even", "odd"),
    derived={"even": Derived(shapes.deinterleaved, "source")},
    result_names=("res1", "res2"),
)

# A position that is out of bounds at run time gives poison, so these cannot trap.

EXTRACT = _pure(
    "extract",
    " $source@mixed(dynamic_position, static_position)@attrs : @type(result) from @type(source)",
    operands={"source": VECTOR, "dynamic_position": INDICES},
    results={"result": ANY},
    properties={"static_position": INT64S},
    footprint=subsets.at_position,
    subset=Subset("position", "source"),
    check=value_checks.extract,
)

INSERT = _pure(
    "insert",
    " $value, $dest @mixed(dynamic_position, static_position)@attrs : @type(value) into @type(dest)",
    operands={"value": ANY, "dest": VECTOR, "dynamic_position": INDICES},
    results={"result": VECTOR},
    properties={"static_position": INT64S},
    same_type=("dest", "result"),
    footprint=subsets.at_position,
    subset=Subset("position", "dest", inserted="value"),
    check=value_checks.insert,
)

_pure(
    "scalable.extract",
    " $source[$pos]@attrs : @type(result) from @type(source)",
    operands={"source": SCALABLE_ROW},
    results={"result": ROW},
    properties={"pos": INT64},
    check=value_checks.scalable_extract,
)

_pure(
    "scalable.insert",
    " $value, $dest[$pos]@attrs : @type(value) into @type(dest)",
    operands={"value": ROW, "dest": SCALABLE_ROW},
    results={"result": SCALABLE_ROW},
    properties={"pos": INT64},
    same_type=("dest", "result"),
    check=value_checks.scalable_insert,
)

_pure(
    "extract_strided_slice",
    _CAST,
    operands={"source": RANKED},
    results={"result": RANKED},
    properties=dict.fromkeys(("offsets", "sizes", "strides"), array_of(INT64)),
    footprint=subsets.strided_slice,
    subset=Subset("slice", "source"),
    check=value_checks.extract_strided_slice,
)

_pure(
    "insert_strided_slice",
    " $value, $dest@attrs : @type(value) into @type(dest)",
    operands={"value": RANKED, "dest": RANKED},
    results={"result": RANKED},
    properties=dict.fromkeys(("offsets", "strides"), array_of(INT64)),
    same_type=("dest", "result"),
    footprint=subsets.strided_slice,
    subset=Subset("slice", "dest", inserted="value"),
    check=value_checks.insert_strided_slice,
)

# Combining elements

DIALECT.op(
    "fma",
    " $lhs, $rhs, $acc@attrs : @type(lhs)",
    operands=dict.fromkeys(("lhs", "rhs", "acc"), holding(VECTOR, FLOAT)),
    results={"result": holding(VECTOR, FLOAT)},
    same_type=("lhs", "rhs", "acc", "result"),
    traits=Trait.PURE | Trait.ELEMENTWISE,
)

_pure(
    "reduction",
    " $kind, $source{, @accumulator(acc)}" + FAST.syntax + "@attrs : @type(source) into @type(result)",
    operands={"source": VECTOR, "acc": maybe(ANY)},
    results={"result": ANY},
    properties={"kind": _KIND, **FAST.properties},
    same_type=("acc", "result"),
    derived={"result": Derived(element_of, "source")},
    view=views.Reduction,
    check=reduction_checks.reduction,
)

_pure(
    "multi_reduction",
    " $kind, $source, $acc@attrs $reduction_dims : @type(source) to @type(result)",
    operands={"source": RANKED, "acc": ANY},
    results={"result": ANY},
    properties={"kind": _KIND, "reduction_dims": INT64S},
    same_type=("acc", "result"),
    derived={"result": Derived(shapes.reduced, "source", "reduction_dims")},
    view=views.Reduction,
)

_pure(
    "scan",
    " $kind, $source, $initial@attrs : @type(source), @type(initial)",
    operands={"source": RANKED, "initial": VECTOR},
    results={"dest": RANKED, "accumulated": VECTOR},
    properties={"kind": _KIND, "reduction_dim": INT64, "inclusive": BOOLEAN},
    same_type=("source", "dest"),
    derived={"accumulated": Derived(lambda initial: initial, "initial")},
    check=reduction_checks.scan,
    result_names=("dest", "accumulated_value"),
)

_pure(
    "outerproduct",
    " $lhs, $rhs{, $acc}@product_attrs : @product_types",
    operands={"lhs": RANKED, "rhs": ANY, "acc": maybe(RANKED)},
    results={"result": RANKED},
    properties={"kind": _KIND.defaulting(KIND["add"])},
    same_type=("acc", "result"),
    view=views.OuterProduct,
    check=reduction_checks.outer_product,
    needs_generic_form=syntax.has_unimplied_product_type,
)

CONTRACT = _pure(
    "contract",
    " @loops(indexing_maps, iterator_types, kind) $lhs, $rhs, $acc@attrs : @type(lhs), @type(rhs) into @type(result)",
    operands={"lhs": RANKED, "rhs": RANKED, "acc": ANY},
    results={"result": ANY},
    properties={
        "indexing_maps": array_of(MAP),
        "iterator_types": array_of(enum_of(ITERATOR_TYPE)),
        "kind": _KIND.defaulting(KIND["add"]),
    },
    same_type=("acc", "result"),
    view=views.Contraction,
    check=reduction_checks.contraction,
)

# Memrefs and tensors

_TRANSFER = {"permutation_map": MAP, "in_bounds": array_of(BOOLEAN)}
_ALIGNED = {"alignment": INT64.where("a power of two", memory_checks.is_power_of_two).optional()}
_NONTEMPORAL = {"nontemporal": BOOLEAN.optional(FALSE), **_ALIGNED}
_READS, _WRITES = touches(reads="base"), touches(writes="base")

TRANSFER_READ = DIALECT.op(
    "transfer_read",
    " $base[$indices], $padding{, $mask}@transfer_attrs : @transfer_types(base, result)",
    operands={"base": MEMREF_OR_TENSOR, "indices": INDICES, "padding": ANY, "mask": maybe(LANE_MASK)},
    results={"result": VECTOR},
    properties=_TRANSFER,
    view=views.TransferRead,
    effects=_READS,
    may_trap=traps.transfer,
    footprint=views.Transfer.footprint,
    subset=Subset("transfer", "base", lanes=subsets.transfer_lanes),
    check=memory_checks.transfer_read,
)

TRANSFER_WRITE = DIALECT.op(
    "transfer_write",
    " $value, $base[$indices]{, $mask}@transfer_attrs : @transfer_types(value, base)",
    operands={"value": VECTOR, "base": MEMREF_OR_TENSOR, "indices": INDICES, "mask": maybe(LANE_MASK)},
    results={"result": maybe(TENSOR)},
    properties=_TRANSFER,
    view=views.TransferWrite,
    effects=_WRITES,
    may_trap=traps.transfer,
    footprint=views.Transfer.footprint,
    subset=Subset("transfer", "base", inserted="value", lanes=subsets.transfer_lanes),
    check=memory_checks.transfer_write,
)

LOAD = DIALECT.op(
    "load",
    " $base[$indices]@attrs : @type(base), @type(result)",
    operands={"base": MEMREF, "indices": INDICES},
    results={"result": VECTOR},
    properties=_NONTEMPORAL,
    effects=_READS,
    may_trap=traps.contiguous_access,
    subset=Subset("transfer", "base"),
    footprint=footprints.vector_in_base,
    check=memory_checks.load_or_store,
)

STORE = DIALECT.op(
    "store",
    " $value, $base[$indices]@attrs : @type(base), @type(value)",
    operands={"value": VECTOR, "base": MEMREF, "indices": INDICES},
    properties=_NONTEMPORAL,
    effects=_WRITES,
    may_trap=traps.contiguous_access,
    subset=Subset("transfer", "base", inserted="value"),
    footprint=footprints.vector_in_base,
    check=memory_checks.load_or_store,
)


def _masked_pair(load: str, store: str, address: str, operands: Mapping[str, TypeConstraint], **fields: Any) -> None:
    """Define a load of the lanes that a mask picks, and the matching store. `operands` end with the mask."""
    types = ", ".join([f"@type({name})" for name in operands if name != "indices"])
    has_tensor_form = operands["base"] is MEMREF_OR_TENSOR
    DIALECT.op(
        load,
        f" {address}, $mask, $pass_thru@attrs : {types}, @type(pass_thru) into @type(result)",
        operands={**operands, "pass_thru": RANKED},
        results={"result": RANKED},
        properties=_ALIGNED,
        same_type=("pass_thru", "result"),
        effects=_READS,
        **({"view": views.Gather} if has_tensor_form else {}),
        **fields,
    )
    DIALECT.op(
        store,
        f" {address}, $mask, $value@attrs : {types}, @type(value)" + ("{ -> @type(result)}" if has_tensor_form else ""),
        operands={**operands, "value": RANKED},
        results={"result": maybe(TENSOR)} if has_tensor_form else {},
        properties=_ALIGNED,
        effects=_WRITES,
        **fields,
    )


_masked_pair(
    "maskedload",
    "maskedstore",
    "$base[$indices]",
    {"base": MEMREF, "indices": INDICES, "mask": LANE_MASK},
    may_trap=traps.contiguous_access,
    check=memory_checks.masked_access,
)

_masked_pair(
    "expandload",
    "compressstore",
    "$base[$indices]",
    {"base": MEMREF, "indices": INDICES, "mask": FIXED_LANE_MASK},
    check=memory_checks.packed_access,
)

_masked_pair(
    "gather",
    "scatter",
    "$base[$indices] [$lanes]",
    {"base": MEMREF_OR_TENSOR, "indices": INDICES, "lanes": holding(RANKED, either(INTEGER, INDEX)), "mask": LANE_MASK},
    check=memory_checks.masked_access,
)

_pure(
    "type_cast",
    _CAST,
    operands={"source": STATIC_MEMREF},
    results={"result": MEMREF},
    view=ViewLike,
    check=memory_checks.type_cast,
)

# Masks

_pure(
    "constant_mask",
    " $mask_dim_sizes@attrs : @type(result)",
    results={"result": holding(VECTOR, BOOL)},
    properties={"mask_dim_sizes": INT64S},
    check=mask_checks.constant_mask,
)

_pure(
    "create_mask",
    " $sizes@attrs : @type(result)",
    operands={"sizes": INDICES},
    results={"result": holding(VECTOR, BOOL)},
    check=mask_checks.create_mask,
)

YIELD = DIALECT.op(
    "yield",
    "@attrs{ $operands : @type(operands)}",
    operands={"operands": many(ANY)},
    traits=Trait.PURE | Trait.TERMINATOR,
)

MASK = _pure(
    "mask",
    " $mask{, $passthru} @masked_op(body)@attrs : @type(mask)@arrow",
    operands={"mask": LANE_MASK, "passthru": maybe(ANY)},
    results={"results": many(ANY)},
    regions={"body": ONE_BLOCK},
    derived={"passthru": Derived(shapes.passed_through, "results")},
    terminator="vector.yield",
    view=views.Mask,
    check_regions=mask_checks.mask,
    needs_generic_form=syntax.has_unspellable_yield,
)

# Printing

PRINT = DIALECT.op(
    "print",
    "{ $source : @type(source)}{ str $stringLiteral}{ punctuation $punctuation}@attrs",
    operands={"source": maybe(either(VECTOR, INTEGER, INDEX, FLOAT))},
    properties={
        "punctuation": enum_of(PUNCTUATION).defaulting(PUNCTUATION["newline"]),
        "stringLiteral": STRING.optional(),
    },
    effects=observable,
    check=value_checks.print_,
)
