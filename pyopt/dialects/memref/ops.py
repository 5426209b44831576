"""The op table of the memref dialect."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.deferred_rules import index_rule
from pyopt.dialects.memref import checks, effects, syntax, view_checks, views
from pyopt.dialects.shaped import footprints
from pyopt.dialects.shaped.constraints import list_of_sizes, of_rank, of_static_shape, with_dimensions
from pyopt.dialects.shaped.reshapes import COLLAPSE_SYNTAX, EXPAND_SYNTAX, REASSOCIATION, RESHAPE_SYNTAX
from pyopt.dialects.shaped.slices import BOX_OPERANDS, BOX_PROPERTIES, BOX_SYNTAX
from pyopt.ir.attributes import FALSE
from pyopt.ir.constraints import (
    ANY,
    ANY_MEMREF,
    FLOAT,
    FOREIGN,
    INDEX,
    INDICES,
    MEMREF,
    SIGNLESS_INTEGER,
    TypeConstraint,
    either,
    exactly,
    holding,
    many,
    maybe,
)
from pyopt.ir.core import Operation
from pyopt.ir.definition import ONE_BLOCK, Derived, OpDef, always, never
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import no_effects, observable, touches
from pyopt.ir.interfaces import Scope, Subset, ViewLike
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    BOOLEAN,
    FLAG,
    INT32,
    INT64,
    INT64S,
    MAP,
    STRING,
    SYMBOL_NAME,
    SYMBOL_REFERENCE,
    TYPE,
    numbered,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import I8, element_of

DIALECT = Dialect("memref")
DIALECT.directives.update(typed_value=syntax.TypedValue, bare_map=syntax.BareMap, transfer=syntax.TransferOperands)

_CAST_SYNTAX = " $source@attrs : @type(source) to @type(result)"
_STRIDED = TypeConstraint("a memref with a strided layout", view_checks.is_strided)
_NUMBER = either(SIGNLESS_INTEGER, FLOAT, FOREIGN)
_ALIGNMENT = {"alignment": INT64.where("a power of two of type i64", checks.is_power_of_two).optional()}
_ACCESS_HINTS = {"nontemporal": BOOLEAN.optional(FALSE), **_ALIGNMENT}


def _has_attributes(op: Operation) -> bool:
    """mlir-opt prints the attributes of some ops, but cannot read them there."""
    return bool(op.attributes.entries)


# Allocation


def _allocation(mnemonic: str, **fields: Any) -> OpDef:
    return DIALECT.op(
        mnemonic,
        "($dynamic_sizes){[$symbols]}@attrs : @type(result)",
        operands={"dynamic_sizes": INDICES, "symbols": INDICES},
        results={"result": MEMREF},
        properties=_ALIGNMENT,
        view=views.Allocation,
        effects=touches(allocates="result"),
        result_size=index_rule("size_operand"),
        check=checks.allocation,
        result_names=[mnemonic],
        **fields,
    )


ALLOC = _allocation("alloc")
ALLOCA = _allocation("alloca", check_context=checks.in_allocation_scope)

REALLOC = DIALECT.op(
    "realloc",
    " $source{($size)}@attrs : @type(source) to @type(result)",
    operands={"source": of_rank(MEMREF, 1), "size": maybe(INDEX)},
    results={"result": of_rank(MEMREF, 1)},
    properties=_ALIGNMENT,
    effects=effects.realloc,
    check=checks.realloc,
)

DEALLOC = DIALECT.op(
    "dealloc", " $memref@attrs : @type(memref)", operands={"memref": ANY_MEMREF}, effects=touches(frees="memref")
)

ALLOCA_SCOPE = DIALECT.op(
    "alloca_scope",
    " @arrow(parenthesised) $body@attrs",
    results={"results": many(ANY)},
    regions={"body": ONE_BLOCK},
    traits=Trait.PURE | Trait.ALLOCATION_SCOPE,
    terminator="memref.alloca_scope.return",
    view=Scope,
    check_regions=checks.alloca_scope,
)

DIALECT.op(
    "alloca_scope.return",
    "@attrs{ $operands : @type(operands)}",
    operands={"operands": many(ANY)},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["memref.alloca_scope"],
)

GLOBAL = DIALECT.op(
    "global",
    "{ $sym_visibility}{ constant$constant} $sym_name : @typed_value(type, initial_value)@attrs",
    properties={
        "sym_name": SYMBOL_NAME,
        "sym_visibility": STRING.optional(),
        "type": TYPE.where("a memref of static shape", checks.is_static_memref),
        "initial_value": ANY_ATTRIBUTE.optional(),
        "constant": FLAG,
        **_ALIGNMENT,
    },
    traits=Trait.SYMBOL,
    view=views.Global,
    effects=no_effects,
    check=checks.global_,
    needs_generic_form=syntax.value_needs_its_type,
)

GET_GLOBAL = DIALECT.op(
    "get_global",
    " $name : @type(result)@attrs",
    results={"result": of_static_shape(MEMREF)},
    properties={"name": SYMBOL_REFERENCE},
    traits=Trait.PURE,
    view=views.GetGlobal,
    check_symbols=checks.get_global,
)

# Accesses

LOAD = DIALECT.op(
    "load",
    " $memref[$indices]@attrs : @type(memref)",
    operands={"memref": MEMREF, "indices": INDICES},
    results={"result": ANY},
    properties=_ACCESS_HINTS,
    derived={"result": Derived(element_of, "memref")},
    view=views.Load,
    effects=touches(reads="memref"),
    may_trap=views.Load.may_trap,
    subset=Subset("element", "memref"),
    footprint=footprints.element_in("memref"),
    check=checks.access,
)

STORE = DIALECT.op(
    "store",
    " $value, $memref[$indices]@attrs : @type(memref)",
    operands={"value": ANY, "memref": MEMREF, "indices": INDICES},
    properties=_ACCESS_HINTS,
    derived={"value": Derived(element_of, "memref")},
    view=views.Store,
    effects=touches(writes="memref"),
    may_trap=views.Store.may_trap,
    subset=Subset("element", "memref", inserted="value"),
    footprint=footprints.element_in("memref"),
    check=checks.access,
)

COPY = DIALECT.op(
    "copy",
    " $source, $target@attrs : @type(source) to @type(target)",
    operands={"source": ANY_MEMREF, "target": ANY_MEMREF},
    effects=touches(reads="source", writes="target"),
    check=checks.copy,
)

ATOMIC_RMW = DIALECT.op(
    "atomic_rmw",
    " $kind $value, $memref[$indices]@attrs : (@type(value), @type(memref)) -> @type(result)",
    operands={"value": _NUMBER, "memref": holding(MEMREF, _NUMBER), "indices": INDICES},
    results={"result": _NUMBER},
    properties={"kind": numbered(ATOMIC_KINDS)},
    same_type=["value", "result"],
    derived={"value": Derived(element_of, "memref")},
    view=views.ElementAccess,
    effects=touches(reads="memref", writes="memref"),
    check=checks.atomic_rmw,
)

GENERIC_ATOMIC_RMW = DIALECT.op(
    "generic_atomic_rmw",
    " $memref[$indices] : @type(memref) $body@attrs",
    operands={"memref": holding(MEMREF, _NUMBER), "indices": INDICES},
    results={"result": _NUMBER},
    regions={"body": ONE_BLOCK},
    derived={"result": Derived(element_of, "memref")},
    terminator="memref.atomic_yield",
    view=views.ElementAccess,
    effects=touches(reads="memref", writes="memref"),
    check_context=checks.atomic_body,
    check_regions=checks.atomic_body_is_pure,
)

DIALECT.op(
    "atomic_yield",
    " $value@attrs : @type(value)",
    operands={"value": ANY},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["memref.generic_atomic_rmw"],
    check_context=checks.atomic_yield,
)

PREFETCH = DIALECT.op(
    "prefetch",
    " $memref[$indices], @either(isWrite, read, write), locality<$localityHint>, @either(isDataCache, instr, data)"
    " : @type(memref)",
    operands={"memref": MEMREF, "indices": INDICES},
    properties={
        "isWrite": BOOLEAN,
        "localityHint": INT32.where("an i32 from 0 to 3", checks.is_locality),
        "isDataCache": BOOLEAN,
    },
    effects=observable,
    check=checks.prefetch,
    needs_generic_form=_has_attributes,
)

DMA_START = DIALECT.op(
    "dma_start",
    " @transfer",
    operands={"operands": many(ANY)},
    view=views.DmaStart,
    effects=effects.dma_start,
    check=checks.dma_start,
    needs_generic_form=_has_attributes,
)


DMA_WAIT = DIALECT.op(
    "dma_wait",
    " $tag[$indices], $element_count@attrs : @type(tag)",
    operands={"tag": MEMREF, "indices": INDICES, "element_count": INDEX},
    effects=effects.dma_wait,
    check=checks.dma_wait,
)

# What a memref says of itself

DIM = DIALECT.op(
    "dim",
    "@attrs $source, $index : @type(source)",
    operands={"source": with_dimensions(ANY_MEMREF), "index": INDEX},
    results={"result": INDEX},
    traits=Trait.PURE,
    view=views.Dim,
    may_trap=views.Dim.may_trap,
    result_names=["dim"],
)

RANK = DIALECT.op(
    "rank",
    " $source@attrs : @type(source)",
    operands={"source": ANY_MEMREF},
    results={"result": INDEX},
    traits=Trait.PURE,
)

EXTRACT_ALIGNED_POINTER_AS_INDEX = DIALECT.op(
    "extract_aligned_pointer_as_index",
    " $source : @type(source) -> @type(result)@attrs",
    operands={"source": ANY_MEMREF},
    results={"result": INDEX},
    traits=Trait.PURE,
    result_names=["intptr"],
)


def _metadata_names(op: Operation) -> list[str]:
    rest = [""] * (len(op.result_group("sizes")) - 1)
    return ["base_buffer", "offset", "sizes", *rest, "strides", *rest]


EXTRACT_STRIDED_METADATA = DIALECT.op(
    "extract_strided_metadata",
    " $source : @type(source) -> @type(results)@attrs",
    operands={"source": _STRIDED},
    results={"base_buffer": MEMREF, "offset": INDEX, "sizes": INDICES, "strides": INDICES},
    derived={
        "base_buffer": Derived(view_checks.metadata_base, "source"),
        "sizes": Derived(view_checks.index_for_each_dimension, "source"),
        "strides": Derived(view_checks.index_for_each_dimension, "source"),
    },
    traits=Trait.PURE,
    view=ViewLike,
    result_names=_metadata_names,
)

# Views. Most make a promise about their source or can reach outside it, so one may trap unless it says otherwise.


def _view(mnemonic: str, form: str, result: TypeConstraint, name: str = "", **fields: Any) -> OpDef:
    view = fields.setdefault("view", ViewLike)
    fields.setdefault("may_trap", getattr(view, "may_trap", always))
    return DIALECT.op(
        mnemonic, form, results={"result": result}, traits=Trait.PURE, result_names=[name or mnemonic], **fields
    )


CAST = _view(
    "cast",
    _CAST_SYNTAX,
    ANY_MEMREF,
    operands={"source": ANY_MEMREF},
    view=views.Cast,
    result_size=index_rule("size_of_source"),
    check=view_checks.cast,
)

MEMORY_SPACE_CAST = _view(
    "memory_space_cast",
    _CAST_SYNTAX,
    ANY_MEMREF,
    "memspacecast",
    operands={"source": ANY_MEMREF},
    check=view_checks.memory_space_cast,
)

SUBVIEW = _view(
    "subview",
    f" $source{BOX_SYNTAX}@attrs : @type(source) to @type(result)",
    MEMREF,
    operands={"source": MEMREF, **BOX_OPERANDS},
    properties=BOX_PROPERTIES,
    view=views.SubView,
    footprint=footprints.box_in("source"),
    result_size=index_rule("size_of_slice"),
    check=view_checks.subview,
)

REINTERPRET_CAST = _view(
    "reinterpret_cast",
    " $source to offset: @mixed(offsets, static_offsets), sizes: @mixed(sizes, static_sizes),"
    " strides: @mixed(strides, static_strides)@attrs : @type(source) to @type(result)",
    _STRIDED,
    operands={"source": ANY_MEMREF, **BOX_OPERANDS},
    properties=BOX_PROPERTIES,
    view=views.ReinterpretCast,
    check=view_checks.reinterpret_cast,
)

EXPAND_SHAPE = _view(
    "expand_shape",
    EXPAND_SYNTAX,
    _STRIDED,
    operands={"source": _STRIDED, "output_shape": INDICES},
    properties={"reassociation": REASSOCIATION, "static_output_shape": INT64S},
    view=views.ExpandShape,
    result_size=index_rule("expanded_size"),
    check=view_checks.expand_shape,
)

COLLAPSE_SHAPE = _view(
    "collapse_shape",
    COLLAPSE_SYNTAX,
    _STRIDED,
    operands={"source": _STRIDED},
    properties={"reassociation": REASSOCIATION},
    view=views.CollapseShape,
    result_size=index_rule("collapsed_size"),
    check=view_checks.collapse_shape,
)

TRANSPOSE = _view(
    "transpose",
    " $source @bare_map(permutation)@attrs : @type(source) to @type(result)",
    _STRIDED,
    operands={"source": _STRIDED},
    properties={"permutation": MAP},
    view=views.Transpose,
    may_trap=never,
    check=view_checks.transpose,
)

VIEW = _view(
    "view",
    " $source[$byte_shift][$dynamic_sizes]@attrs : @type(source) to @type(result)",
    MEMREF,
    operands={"source": holding(of_rank(MEMREF, 1), exactly(I8)), "byte_shift": INDEX, "dynamic_sizes": INDICES},
    check=view_checks.view,
)

RESHAPE = _view(
    "reshape",
    RESHAPE_SYNTAX,
    ANY_MEMREF,
    operands={"source": ANY_MEMREF, "shape": list_of_sizes(MEMREF)},
    effects=touches(reads="shape"),
    check=view_checks.reshape,
)

ASSUME_ALIGNMENT = _view(
    "assume_alignment",
    " $source, $alignment@attrs : @type(source)",
    MEMREF,
    "assume_align",
    operands={"source": MEMREF},
    properties={"alignment": INT32.where("a power of two of type i32", checks.is_power_of_two)},
    same_type=["source", "result"],
)

DISTINCT_OBJECTS = DIALECT.op(
    "distinct_objects",
    " $operands@attrs : @type(operands)",
    operands={"operands": many(MEMREF)},
    results={"results": many(MEMREF)},
    derived={"results": Derived(list, "operands")},
    traits=Trait.PURE,
    view=views.DistinctObjects,
    may_trap=always,
    check=checks.distinct_objects,
)
