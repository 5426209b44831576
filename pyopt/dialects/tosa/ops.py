"""The op table of the tosa dialect. Nearly all of its ops are written `%a, %b {attributes} : (types) -> types`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pyopt.dialects.tosa import checks
from pyopt.dialects.tosa.syntax import AttributesWithCases, Graph, IfHeader, VariableContents, WhileHeader
from pyopt.dialects.tosa.types import (
    BLOCK_SIZE,
    NAN_MODE,
    NOT_RANK_0,
    ONE_ELEMENT,
    RESIZE_MODE,
    ROUNDING_MODE,
    SHAPE,
    TENSOR,
    ranked,
    shape_of_rank,
    sizes,
    tensor_of,
)
from pyopt.dialects.tosa.types import DIALECT as DIALECT
from pyopt.ir.attributes import FALSE, FloatAttr, IntegerAttr
from pyopt.ir.constraints import BOOL, FLOAT, INTEGER, TypeConstraint, like, many
from pyopt.ir.core import Operation
from pyopt.ir.definition import ONE_BLOCK, Check, always, never
from pyopt.ir.effects import EffectKind, on_any_memory
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    BOOLEAN,
    INT32,
    INT32S,
    STRING,
    SYMBOL_NAME,
    TYPE,
    TYPED,
    Property,
    attribute_of,
    enum_of,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, ContainerType, ShapedType

DIALECT.directives.update(
    attrs_with_cases=AttributesWithCases,
    contents=VariableContents,
    if_header=IfHeader,
    while_header=WhileHeader,
    graph=Graph,
)

_Types = Mapping[str, TypeConstraint]


def _has_unknown_size(op: Operation) -> bool:
    """Sizes that are known only at run time may turn out not to fit together."""
    types = [value.type for value in (*op.operands, *op.results) if isinstance(value.type, ContainerType)]
    return not all(isinstance(type_, ShapedType) and type_.is_static for type_ in types)


def _define(
    mnemonics: str,
    operands: _Types,
    results: TypeConstraint | _Types,
    properties: Mapping[str, Property] | None = None,
    check: Check | None = None,
    **fields: Any,
) -> None:
    """Define pure operators that differ only in name. The fields are OpDef's."""
    kinds = properties or {}
    named = {"output": results} if isinstance(results, TypeConstraint) else results
    attributes = "@attrs_with_cases" if any(kind.enum for kind in kinds.values()) else "@attrs"
    syntax = f" {', '.join([f'${name}' for name in operands])}{attributes} : @signature(operands, results)"
    usual = {"traits": Trait.PURE, "may_trap": _has_unknown_size, "result_names": list(named) if len(named) > 1 else ()}
    for mnemonic in mnemonics.split():
        DIALECT.op(mnemonic, syntax, operands=operands, results=named, properties=kinds, check=check, **usual | fields)


def _inputs(*constraints: TypeConstraint) -> _Types:
    return {f"input{number}": constraint for number, constraint in enumerate(constraints, 1)}


_BOOLS, _FLOATS, _INTEGERS = tensor_of(BOOL), tensor_of(FLOAT), tensor_of(INTEGER)
_SHAPE = SHAPE.constraint
_NAN_MODE = {"nan_mode": enum_of(NAN_MODE).defaulting(NAN_MODE["PROPAGATE"])}
_AXIS = {"axis": INT32}
_LOCAL_BOUND = {"local_bound": BOOLEAN.optional(FALSE)}
_INDEX_ELEMENTS = Property(
    "dense elements of type index", lambda value: isinstance(value, DenseElementsAttr) and value.type.element is INDEX
)

# Element by element

_define(
    "abs bitwise_not ceil clz erf exp floor log reciprocal rsqrt sigmoid tanh",
    _inputs(TENSOR),
    TENSOR,
    check=checks.unary,
)
_define("identity", _inputs(TENSOR), TENSOR)
_define("sin cos", _inputs(_FLOATS), _FLOATS, check=checks.unary)
_define("logical_not", _inputs(_BOOLS), _BOOLS, check=checks.unary)
_define("cast", _inputs(TENSOR), TENSOR, check=checks.same_shape)
_define("negate", {"input1": TENSOR, "input1_zp": ONE_ELEMENT, "output_zp": ONE_ELEMENT}, TENSOR, check=checks.unary)

_BOUND = attribute_of("a number", IntegerAttr, FloatAttr)
_define("clamp", _inputs(TENSOR), TENSOR, {"min_val": _BOUND, "max_val": _BOUND, **_NAN_MODE}, checks.unary)

_PAIR = _inputs(TENSOR, TENSOR)
_define(
    "add sub pow bitwise_and bitwise_or bitwise_xor logical_left_shift logical_right_shift",
    _PAIR,
    TENSOR,
    check=checks.binary,
)
_define("maximum minimum", _PAIR, TENSOR, _NAN_MODE, checks.binary)
_define("arithmetic_right_shift", _PAIR, TENSOR, {"round": BOOLEAN}, checks.binary)
_define("intdiv", _inputs(_INTEGERS, _INTEGERS), _INTEGERS, check=checks.binary, may_trap=always)
_define("logical_and logical_or logical_xor", _inputs(_BOOLS, _BOOLS), _BOOLS, check=checks.binary)
_define("equal greater greater_equal", _PAIR, _BOOLS, check=checks.on_like_inputs)
_define("mul", {**_PAIR, "shift": ONE_ELEMENT}, TENSOR, check=checks.on_like_inputs)
_define("select", _inputs(_BOOLS, TENSOR, TENSOR), TENSOR, check=checks.select)

# Reductions, convolutions and products

_define("argmax", _inputs(NOT_RANK_0), TENSOR, _AXIS | _NAN_MODE, checks.axis)
_define("reduce_all reduce_any reduce_product reduce_sum", _inputs(NOT_RANK_0), NOT_RANK_0, _AXIS, checks.along_axis)
_define("reduce_max reduce_min", _inputs(NOT_RANK_0), NOT_RANK_0, _AXIS | _NAN_MODE, checks.along_axis)

_BATCH, _IMAGE = ranked(3), ranked(4)
_WINDOW = {"kernel": sizes(2), "stride": sizes(2), "pad": sizes(4)}
_ZERO_POINTS = {"input_zp": ONE_ELEMENT, "output_zp": ONE_ELEMENT}
_define("avg_pool2d", {"input": _IMAGE, **_ZERO_POINTS}, _IMAGE, {**_WINDOW, "acc_type": TYPE})
_define("max_pool2d", {"input": _IMAGE}, _IMAGE, _WINDOW | _NAN_MODE)

for _mnemonics, _tensor, _properties in (
    ("conv2d depthwise_conv2d", _IMAGE, {"pad": sizes(4), "stride": sizes(2), "dilation": sizes(2)}),
    ("conv3d", ranked(5), {"pad": sizes(6), "stride": sizes(3), "dilation": sizes(3)}),
    ("transpose_conv2d", _IMAGE, {"out_pad": sizes(4), "stride": sizes(2)}),
):
    _define(
        _mnemonics,
        {"input": _tensor, "weight": _tensor, "bias": ranked(1), "input_zp": ONE_ELEMENT, "weight_zp": ONE_ELEMENT},
        _tensor,
        {**_properties, "acc_type": TYPE, **_LOCAL_BOUND},
    )

_define("matmul", {"a": _BATCH, "b": _BATCH, "a_zp": ONE_ELEMENT, "b_zp": ONE_ELEMENT}, _BATCH)

_SPECTRUM = {"output_real": _BATCH, "output_imag": _BATCH}
_define("fft2d", {"input_real": _BATCH, "input_imag": _BATCH}, _SPECTRUM, {"inverse": BOOLEAN, **_LOCAL_BOUND})
_define("rfft2d", {"input_real": _BATCH}, _SPECTRUM, _LOCAL_BOUND)

# Moving elements. Those that take positions from a tensor may be given one that is out of range.

_define("concat", {"input1": many(NOT_RANK_0)}, NOT_RANK_0, _AXIS, checks.along_axis)
_define("reverse", _inputs(NOT_RANK_0), NOT_RANK_0, _AXIS, checks.along_axis)
_define("transpose", _inputs(NOT_RANK_0), NOT_RANK_0, {"perms": INT32S}, checks.transpose)
_define("reshape", {"input1": TENSOR, "shape": _SHAPE}, TENSOR, check=checks.keeps_elements)
for _mnemonics, _others in (
    ("pad", {"padding": _SHAPE, "pad_const": ONE_ELEMENT}),
    ("slice", {"start": _SHAPE, "size": _SHAPE}),
    ("tile", {"multiples": _SHAPE}),
):
    _define(_mnemonics, {"input1": NOT_RANK_0, **_others}, NOT_RANK_0, check=checks.keeps_elements)

_POSITIONS = ranked(2, _INTEGERS)
_define("gather", {"values": _BATCH, "indices": _POSITIONS}, _BATCH, check=checks.keeps_elements, may_trap=always)
_define("scatter", {"values_in": _BATCH, "indices": _POSITIONS, "input": _BATCH}, _BATCH, may_trap=always)
_define("table", {"input1": TENSOR, "table": ranked(1)}, TENSOR, check=checks.same_shape, may_trap=always)
_define(
    "resize",
    {"input": _IMAGE, "scale": shape_of_rank(4), "offset": shape_of_rank(2), "border": shape_of_rank(2)},
    _IMAGE,
    {"mode": enum_of(RESIZE_MODE)},
)

# Quantization

_ROUNDING = {"rounding_mode": enum_of(ROUNDING_MODE)}
_define(
    "rescale",
    {"input": TENSOR, "multiplier": ranked(1, _INTEGERS), "shift": ranked(1, _INTEGERS), **_ZERO_POINTS},
    TENSOR,
    dict.fromkeys(("scale32", "per_channel", "input_unsigned", "output_unsigned"), BOOLEAN) | _ROUNDING,
    checks.same_shape,
)
_define(
    "apply_scale",
    dict.fromkeys(("value", "multiplier", "shift"), like(INTEGER)),
    like(INTEGER),
    _ROUNDING,
    traits=Trait.PURE | Trait.ELEMENTWISE,
)

_BLOCKS = {"block_size": enum_of(BLOCK_SIZE)}
_define("matmul_t_block_scaled", dict.fromkeys(("a_data", "a_scale", "b_data", "b_scale"), _BATCH), _BATCH, _BLOCKS)
_define("cast_from_block_scaled", {"input_data": NOT_RANK_0, "input_scale": NOT_RANK_0}, NOT_RANK_0, _BLOCKS)
_define(
    "cast_to_block_scaled", {"input_data": NOT_RANK_0}, {"output_data": NOT_RANK_0, "output_scale": NOT_RANK_0}, _BLOCKS
)

# Constants and shapes

DIALECT.op("const", results={"output": TENSOR}, properties={"values": TYPED}, traits=Trait.PURE, check=checks.constant)
_define("const_shape", {}, _SHAPE, {"values": _INDEX_ELEMENTS}, checks.constant_shape)
_define("dim", _inputs(NOT_RANK_0), _SHAPE, _AXIS, checks.axis, may_trap=never)
_define("concat_shape", {"input": many(_SHAPE)}, _SHAPE)
_define("slice_shape", {"input": _SHAPE, "start": ONE_ELEMENT, "size": ONE_ELEMENT}, _SHAPE, may_trap=always)
for _mnemonics, _operands, _may_trap in (
    ("add_shape sub_shape mul_shape max_shape min_shape", _inputs(_SHAPE, _SHAPE), never),
    ("div_ceil_shape div_floor_shape mod_shape", _inputs(_SHAPE, _SHAPE), always),
    ("exp2_shape log2_ceil_shape log2_floor_shape", _inputs(_SHAPE), always),
):
    _define(_mnemonics, _operands, _SHAPE, same_type=(*_operands, "output"), may_trap=_may_trap)

# What is not a pure function of its operands

_TENSORS = many(TENSOR)
_define(
    "custom",
    {"input_list": _TENSORS},
    {"output_list": _TENSORS},
    dict.fromkeys(("operator_name", "domain_name", "implementation_attrs"), STRING),
    traits=0,
    may_trap=always,
)

# It lacks Trait.SYMBOL, since its users name it by a string, which --symbol-dce would not take for a use.
DIALECT.op(
    "variable",
    " $sym_name@attrs @contents(var_shape, type, initial_value)",
    properties={
        "sym_name": SYMBOL_NAME,
        "var_shape": _INDEX_ELEMENTS,
        "type": TYPE,
        "initial_value": ANY_ATTRIBUTE.optional(),
    },
)

DIALECT.op(
    "variable_read",
    " $name@attrs : @type(output1)",
    results={"output1": TENSOR},
    properties={"name": SYMBOL_NAME},
    effects=on_any_memory(EffectKind.READ),
    check_symbols=checks.variable_access,
)

DIALECT.op(
    "variable_write",
    " $name@attrs, $input1 : @type(input1)",
    operands={"input1": TENSOR},
    properties={"name": SYMBOL_NAME},
    effects=on_any_memory(EffectKind.WRITE),
    check_symbols=checks.variable_access,
)

DIALECT.op(
    "yield", " $inputs@attrs : @type(inputs)", operands={"inputs": _TENSORS}, traits=Trait.PURE | Trait.TERMINATOR
)

DIALECT.op(
    "cond_if",
    " @if_header @graph(then_graph) else @graph(else_graph)@attrs",
    operands={"condition": _BOOLS, "input_list": _TENSORS},
    results={"output_list": _TENSORS},
    regions={"then_graph": ONE_BLOCK, "else_graph": ONE_BLOCK},
    terminator="tosa.yield",
    traits=Trait.PURE,
    check_regions=checks.if_,
)

DIALECT.op(
    "while_loop",
    "@while_header @graph(cond_graph, named) do @graph(body_graph)@keyword_attrs",
    operands={"input_list": _TENSORS},
    results={"output_list": _TENSORS},
    regions={"cond_graph": ONE_BLOCK, "body_graph": ONE_BLOCK},
    terminator="tosa.yield",
    traits=Trait.PURE,
    may_trap=always,  # It may never end.
    check_regions=checks.while_,
)
