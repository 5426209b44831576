"""The tensor dialect: making, slicing and reshaping immutable arrays.

No op here has effects, but each one that takes a subscript or a size is undefined for some values of it.
"""

from __future__ import annotations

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
from pyopt.ir.definition import ONE_BLOCK, Derived, always
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import FLAG, INT64, INT64S
from pyopt.ir.traits import Trait
from pyopt.ir.types import element_of

DIALECT = Dialect("tensor")

_CAST_SYNTAX = " $source@attrs : @type(source) to @type(result)"
_INSERT_SLICE_SYNTAX = f" $source into $dest{BOX_SYNTAX}@attrs : @type(source) into @type(dest)"
_NUMBERS = holding(ANY_TENSOR, either(INTEGER, FLOAT))
_COORDINATES = holding(TENSOR, INTEGER_OR_INDEX)

# Making tensors

EMPTY = DIALECT.op(
    "empty",
    "($dynamic_sizes)@attrs : @type(result)",
    operands={"dynamic_sizes": INDICES},
    results={"result": TENSOR},
    traits=Trait.PURE,
    view=views.Empty,
    may_trap=views.Sized.may_trap,
    check=checks.sized,
)

SPLAT = DIALECT.op(
    "splat",
    " $input{[$dynamic_sizes]}@attrs : @type(result)",
    operands={"input": ANY, "dynamic_sizes": INDICES},
    results={"result": TENSOR},
    derived={"input": Derived(element_of, "result")},
    traits=Trait.PURE,
    view=views.Sized,
    may_trap=views.Sized.may_trap,
    check=checks.sized,
    result_names=["splat"],
)

FROM_ELEMENTS = DIALECT.op(
    "from_elements",
    " $elements@attrs : @type(result)",
    operands={"elements": many(ANY)},
    results={"result": of_static_shape(TENSOR)},
    derived={"elements": Derived(element_of, "result")},
    traits=Trait.PURE,
    check=checks.from_elements,
    result_names=["from_elements"],
)

GENERATE = DIALECT.op(
    "generate",
    " $dynamic_sizes $body@attrs : @type(result)",
    operands={"dynamic_sizes": INDICES},
    results={"result": TENSOR},
    regions={"body": ONE_BLOCK},
    traits=Trait.PURE,
    terminator="tensor.yield",
    view=views.Sized,
    may_trap=views.Sized.may_trap,
    check=checks.sized,
    check_regions=checks.element_body,
    result_names=["generated"],
)

PAD = DIALECT.op(
    "pad",
    " $source{ nofold$nofold} low@mixed(low, static_low) high@mixed(high, static_high) $body@attrs"
    " : @type(source) to @type(result)",
    operands={"source": TENSOR, "low": INDICES, "high": INDICES},
    results={"result": TENSOR},
    properties={"static_low": INT64S, "static_high": INT64S, "nofold": FLAG},
    regions={"body": ONE_BLOCK},
    traits=Trait.PURE,
    terminator="tensor.yield",
    view=views.Pad,
    may_trap=views.Pad.may_trap,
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

CONCAT = DIALECT.op(
    "concat",
    " dim($dim) $inputs@attrs : @signature(operands, results)",
    operands={"inputs": many(TENSOR)},
    results={"result": TENSOR},
    properties={"dim": INT64},
    traits=Trait.PURE,
    view=views.Concat,
    may_trap=views.Concat.may_trap,
    check=checks.concat,
    result_names=["concat"],
)

# Shapes

DIM = DIALECT.op(
    "dim",
    "@attrs $source, $index : @type(source)",
    operands={"source": with_dimensions(ANY_TENSOR), "index": INDEX},
    results={"result": INDEX},
    traits=Trait.PURE,
    view=views.Dim,
    may_trap=views.Dim.may_trap,
    result_names=["dim"],
)

RANK = DIALECT.op(
    "rank",
    " $source@attrs : @type(source)",
    operands={"source": ANY_TENSOR},
    results={"result": INDEX},
    traits=Trait.PURE,
    result_names=["rank"],
)

CAST = DIALECT.op(
    "cast",
    _CAST_SYNTAX,
    operands={"source": ANY_TENSOR},
    results={"result": ANY_TENSOR},
    traits=Trait.PURE,
    view=views.Cast,
    may_trap=views.Cast.may_trap,
    check=checks.cast,
    result_names=["cast"],
)

BITCAST = DIALECT.op(
    "bitcast",
    _CAST_SYNTAX,
    operands={"source": _NUMBERS},
    results={"result": _NUMBERS},
    traits=Trait.PURE,
    view=views.Conversion,
    may_trap=views.Conversion.may_trap,
    check=checks.bitcast,
)

EXPAND_SHAPE = DIALECT.op(
    "expand_shape",
    EXPAND_SYNTAX,
    operands={"source": TENSOR, "output_shape": INDICES},
    results={"result": TENSOR},
    properties={"reassociation": REASSOCIATION, "static_output_shape": INT64S},
    traits=Trait.PURE,
    view=views.ExpandShape,
    may_trap=views.ExpandShape.may_trap,
    check=checks.expand_shape,
    result_names=["expanded"],
)

COLLAPSE_SHAPE = DIALECT.op(
    "collapse_shape",
    COLLAPSE_SYNTAX,
    operands={"source": TENSOR},
    results={"result": TENSOR},
    properties={"reassociation": REASSOCIATION},
    traits=Trait.PURE,
    view=views.CollapseShape,
    may_trap=views.CollapseShape.may_trap,
    check=checks.collapse_shape,
    result_names=["collapsed"],
)

RESHAPE = DIALECT.op(
    "reshape",
    RESHAPE_SYNTAX,
    operands={"source": ANY_TENSOR, "shape": list_of_sizes(TENSOR)},
    results={"result": ANY_TENSOR},
    traits=Trait.PURE,
    may_trap=always,
    check=checks.reshape,
    result_names=["reshape"],
)

# Elements and slices

EXTRACT = DIALECT.op(
    "extract",
    " $source[$indices]@attrs : @type(source)",
    operands={"source": TENSOR, "indices": INDICES},
    results={"result": ANY},
    derived={"result": Derived(element_of, "source")},
    traits=Trait.PURE,
    view=views.Extract,
    may_trap=views.Extract.may_trap,
    check=checks.extract,
    result_names=["extracted"],
)

INSERT = DIALECT.op(
    "insert",
    " $scalar into $dest[$indices]@attrs : @type(dest)",
    operands={"scalar": ANY, "dest": TENSOR, "indices": INDICES},
    results={"result": TENSOR},
    same_type=["dest", "result"],
    derived={"scalar": Derived(element_of, "dest")},
    traits=Trait.PURE,
    view=views.Insert,
    may_trap=views.Insert.may_trap,
    check=checks.insert,
    result_names=["inserted"],
)

EXTRACT_SLICE = DIALECT.op(
    "extract_slice",
    f" $source{BOX_SYNTAX}@attrs : @type(source) to @type(result)",
    operands={"source": TENSOR, **BOX_OPERANDS},
    results={"result": TENSOR},
    properties=BOX_PROPERTIES,
    traits=Trait.PURE,
    view=views.ExtractSlice,
    may_trap=views.ExtractSlice.may_trap,
    check=checks.slice_,
    result_names=["extracted_slice"],
)

INSERT_SLICE = DIALECT.op(
    "insert_slice",
    _INSERT_SLICE_SYNTAX,
    operands={"source": TENSOR, "dest": TENSOR, **BOX_OPERANDS},
    results={"result": TENSOR},
    properties=BOX_PROPERTIES,
    same_type=["dest", "result"],
    traits=Trait.PURE,
    view=views.InsertSlice,
    may_trap=views.InsertSlice.may_trap,
    check=checks.slice_,
    result_names=["inserted_slice"],
)

PARALLEL_INSERT_SLICE = DIALECT.op(
    "parallel_insert_slice",
    _INSERT_SLICE_SYNTAX,
    operands={"source": TENSOR, "dest": TENSOR, **BOX_OPERANDS},
    properties=BOX_PROPERTIES,
    traits=Trait.PURE,
    view=views.ParallelInsertSlice,
    may_trap=views.ParallelInsertSlice.may_trap,
    check=checks.slice_,
    check_context=checks.in_parallel,
)

GATHER = DIALECT.op(
    "gather",
    " $source[$indices] gather_dims($gather_dims){ unique$unique}@attrs : @signature(operands, results)",
    operands={"source": TENSOR, "indices": _COORDINATES},
    results={"result": TENSOR},
    properties={"gather_dims": INT64S, "unique": FLAG},
    traits=Trait.PURE,
    may_trap=always,
    check=checks.gather,
    result_names=["gather"],
)

SCATTER = DIALECT.op(
    "scatter",
    " $source into $dest[$indices] scatter_dims($scatter_dims){ unique$unique}@attrs : @signature(operands, results)",
    operands={"source": TENSOR, "dest": TENSOR, "indices": _COORDINATES},
    results={"result": TENSOR},
    properties={"scatter_dims": INT64S, "unique": FLAG},
    traits=Trait.PURE,
    may_trap=always,
    check=checks.scatter,
    result_names=["scatter"],
)
