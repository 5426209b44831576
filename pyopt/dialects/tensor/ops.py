"""The op table of the tensor dialect."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.deferred_rules import index_rule
from pyopt.dialects.shaped import footprints
from pyopt.dialects.shaped.constraints import list_of_sizes, of_static_shape, with_dimensions
from pyopt.dialects.shaped.reshapes import COLLAPSE_SYNTAX, EXPAND_SYNTAX, REASSOCIATION, RESHAPE_SYNTAX
from pyopt.dialects.shaped.slices import BOX_OPERANDS, BOX_PROPERTIES, BOX_SYNTAX
from pyopt.dialects.tensor import checks, views
from pyopt.ir.constraints import (
    ANY,
    ANY_TENSOR,
    FLOAT,
    INDEX,
    INDICES,
    INTEGER,
    INTEGER_OR_INDEX,
    TENSOR,
    either,
    holding,
    many,
)
from pyopt.ir.deferred import Deferred
from pyopt.ir.definition import ONE_BLOCK, Derived, OpDef, always
from pyopt.ir.dialect import Dialect
from pyopt.ir.interfaces import Subset
from pyopt.ir.properties import FLAG, INT64, INT64S
from pyopt.ir.traits import Trait
from pyopt.ir.types import element_of

DIALECT = Dialect("tensor")

_CAST_SYNTAX = " $source@attrs : @type(source) to @type(result)"
_INSERT_SLICE_SYNTAX = f" $source into $dest{BOX_SYNTAX}@attrs : @type(source) into @type(dest)"
_NUMBERS = holding(ANY_TENSOR, either(INTEGER, FLOAT))
_COORDINATES = holding(TENSOR, INTEGER_OR_INDEX)


def _pure(mnemonic: str, syntax: str, **fields: Any) -> OpDef:
    """An op without effects. If it has a view, that says when it may trap."""
    if "view" in fields:
        fields["may_trap"] = fields["view"].may_trap
    return DIALECT.op(mnemonic, syntax, traits=Trait.PURE, **fields)


# Making tensors

EMPTY = _pure(
    "empty",
    "($dynamic_sizes)@attrs : @type(result)",
    operands={"dynamic_sizes": INDICES},
    results={"result": TENSOR},
    view=views.Empty,
    result_size=index_rule("size_operand"),
    check=checks.sized,
)

SPLAT = _pure(
    "splat",
    " $input{[$dynamic_sizes]}@attrs : @type(result)",
    operands={"input": ANY, "dynamic_sizes": INDICES},
    results={"result": TENSOR},
    derived={"input": Derived(element_of, "result")},
    view=views.Sized,
    result_size=index_rule("size_operand"),
    check=checks.sized,
    result_names=["splat"],
)

FROM_ELEMENTS = _pure(
    "from_elements",
    " $elements@attrs : @type(result)",
    operands={"elements": many(ANY)},
    results={"result": of_static_shape(TENSOR)},
    derived={"elements": Derived(element_of, "result")},
    check=checks.from_elements,
    result_names=["from_elements"],
)

GENERATE = _pure(
    "generate",
    " $dynamic_sizes $body@attrs : @type(result)",
    operands={"dynamic_sizes": INDICES},
    results={"result": TENSOR},
    regions={"body": ONE_BLOCK},
    terminator="tensor.yield",
    view=views.Sized,
    result_size=index_rule("size_operand"),
    check=checks.sized,
    check_regions=checks.element_body,
    result_names=["generated"],
)

PAD = _pure(
    "pad",
    " $source{ nofold$nofold} low@mixed(low, static_low) high@mixed(high, static_high) $body@attrs"
    " : @type(source) to @type(result)",
    operands={"source": TENSOR, "low": INDICES, "high": INDICES},
    results={"result": TENSOR},
    properties={"static_low": INT64S, "static_high": INT64S, "nofold": FLAG},
    regions={"body": ONE_BLOCK},
    terminator="tensor.yield",
    view=views.Pad,
    result_size=index_rule("padded_size"),
    tiling=Deferred("pyopt.transforms.tiling.joining", "PadTiling"),
    check=checks.pad,
    check_regions=checks.element_body,
    result_names=["padded"],
)

YIELD = DIALECT.op(
    "yield",
    " $value@attrs : @type(value)",
    operands={"value": ANY},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["tensor.generate", "tensor.pad"],
)

CONCAT = _pure(
    "concat",
    " dim($dim) $inputs@attrs : @signature(operands, results)",
    operands={"inputs": many(TENSOR)},
    results={"result": TENSOR},
    properties={"dim": INT64},
    view=views.Concat,
    result_size=index_rule("concatenated_size"),
    tiling=Deferred("pyopt.transforms.tiling.joining", "ConcatTiling"),
    check=checks.concat,
    result_names=["concat"],
)

# Shapes

DIM = _pure(
    "dim",
    "@attrs $source, $index : @type(source)",
    operands={"source": with_dimensions(ANY_TENSOR), "index": INDEX},
    results={"result": INDEX},
    view=views.Dim,
    result_names=["dim"],
)

RANK = _pure(
    "rank",
    " $source@attrs : @type(source)",
    operands={"source": ANY_TENSOR},
    results={"result": INDEX},
    result_names=["rank"],
)

CAST = _pure(
    "cast",
    _CAST_SYNTAX,
    operands={"source": ANY_TENSOR},
    results={"result": ANY_TENSOR},
    view=views.Cast,
    result_size=index_rule("size_of_source"),
    check=checks.cast,
    result_names=["cast"],
)

BITCAST = _pure(
    "bitcast",
    _CAST_SYNTAX,
    operands={"source": _NUMBERS},
    results={"result": _NUMBERS},
    view=views.Conversion,
    check=checks.bitcast,
)

EXPAND_SHAPE = _pure(
    "expand_shape",
    EXPAND_SYNTAX,
    operands={"source": TENSOR, "output_shape": INDICES},
    results={"result": TENSOR},
    properties={"reassociation": REASSOCIATION, "static_output_shape": INT64S},
    view=views.ExpandShape,
    result_size=index_rule("expanded_size"),
    check=checks.expand_shape,
    result_names=["expanded"],
)

COLLAPSE_SHAPE = _pure(
    "collapse_shape",
    COLLAPSE_SYNTAX,
    operands={"source": TENSOR},
    results={"result": TENSOR},
    properties={"reassociation": REASSOCIATION},
    view=views.CollapseShape,
    result_size=index_rule("collapsed_size"),
    check=checks.collapse_shape,
    result_names=["collapsed"],
)

RESHAPE = _pure(
    "reshape",
    RESHAPE_SYNTAX,
    operands={"source": ANY_TENSOR, "shape": list_of_sizes(TENSOR)},
    results={"result": ANY_TENSOR},
    may_trap=always,
    result_size=index_rule("reshaped_size"),
    check=checks.reshape,
    result_names=["reshape"],
)

# Elements and slices

EXTRACT = _pure(
    "extract",
    " $source[$indices]@attrs : @type(source)",
    operands={"source": TENSOR, "indices": INDICES},
    results={"result": ANY},
    derived={"result": Derived(element_of, "source")},
    view=views.Extract,
    footprint=footprints.element_in("source"),
    subset=Subset("element", "source"),
    check=checks.extract,
    result_names=["extracted"],
)

INSERT = _pure(
    "insert",
    " $scalar into $dest[$indices]@attrs : @type(dest)",
    operands={"scalar": ANY, "dest": TENSOR, "indices": INDICES},
    results={"result": TENSOR},
    same_type=["dest", "result"],
    derived={"scalar": Derived(element_of, "dest")},
    view=views.Insert,
    footprint=footprints.element_in("dest"),
    subset=Subset("element", "dest", inserted="scalar"),
    check=checks.insert,
    result_names=["inserted"],
)

EXTRACT_SLICE = _pure(
    "extract_slice",
    f" $source{BOX_SYNTAX}@attrs : @type(source) to @type(result)",
    operands={"source": TENSOR, **BOX_OPERANDS},
    results={"result": TENSOR},
    properties=BOX_PROPERTIES,
    view=views.ExtractSlice,
    footprint=footprints.box_in("source"),
    subset=Subset("slice", "source"),
    result_size=index_rule("size_of_slice"),
    check=checks.slice_,
    result_names=["extracted_slice"],
)

INSERT_SLICE = _pure(
    "insert_slice",
    _INSERT_SLICE_SYNTAX,
    operands={"source": TENSOR, "dest": TENSOR, **BOX_OPERANDS},
    results={"result": TENSOR},
    properties=BOX_PROPERTIES,
    same_type=["dest", "result"],
    view=views.InsertSlice,
    footprint=footprints.box_in("dest"),
    subset=Subset("slice", "dest", inserted="source"),
    check=checks.slice_,
    result_names=["inserted_slice"],
)

PARALLEL_INSERT_SLICE = _pure(
    "parallel_insert_slice",
    _INSERT_SLICE_SYNTAX,
    operands={"source": TENSOR, "dest": TENSOR, **BOX_OPERANDS},
    properties=BOX_PROPERTIES,
    view=views.ParallelInsertSlice,
    footprint=footprints.box_in("dest"),
    check=checks.slice_,
    check_context=checks.in_parallel,
)

GATHER = _pure(
    "gather",
    " $source[$indices] gather_dims($gather_dims){ unique$unique}@attrs : @signature(operands, results)",
    operands={"source": TENSOR, "indices": _COORDINATES},
    results={"result": TENSOR},
    properties={"gather_dims": INT64S, "unique": FLAG},
    may_trap=always,
    check=checks.gather,
    result_names=["gather"],
)

SCATTER = _pure(
    "scatter",
    " $source into $dest[$indices] scatter_dims($scatter_dims){ unique$unique}@attrs : @signature(operands, results)",
    operands={"source": TENSOR, "dest": TENSOR, "indices": _COORDINATES},
    results={"result": TENSOR},
    properties={"scatter_dims": INT64S, "unique": FLAG},
    may_trap=always,
    check=checks.scatter,
    result_names=["scatter"],
)
