"""The op table of the linalg dialect."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyopt.dialects.linalg import (
    attributes,
    checks,
    contraction_checks,
    effects,
    formulas,
    named_loops,
    payloads,
    syntax,
    transform_checks,
    views,
)
from pyopt.dialects.linalg.bodies import ImpliedBody
from pyopt.dialects.linalg.formulas import Formula
from pyopt.ir import constraints
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DictAttr, EnumAttr
from pyopt.ir.constraints import ANY, ANY_MEMREF, ANY_TENSOR, INDICES, MEMREF, TENSOR, either, many, maybe
from pyopt.ir.deferred import Deferred
from pyopt.ir.definition import ONE_BLOCK, Check, Derived, OpDef
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import no_effects, touches
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.properties import INT64, INT64S, MAP, STRING, Property, array_of, enum_of, integer, numbered
from pyopt.ir.signature import check_signature
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, I64, TensorType, Type, UnrankedTensorType

DIALECT = Dialect("linalg")
DIALECT.enums.update({enum.mnemonic: enum for enum in attributes.ENUMS})
DIALECT.directives.update(syntax.DIRECTIVES | payloads.DIRECTIVES)

_RANKED = either(TENSOR, MEMREF)
_CONTAINER = either(ANY_TENSOR, ANY_MEMREF)
_MAPS = array_of(MAP)
_CAST = {"cast": enum_of(attributes.CAST).optional()}
_STRUCTURED_TILING = Deferred("pyopt.transforms.tiling.structured", "StructuredTiling")


def _tensors_among(inits: Type | list[Type]) -> list[Type]:
    listed = inits if isinstance(inits, list) else [inits]
    return [init for init in listed if isinstance(init, TensorType | UnrankedTensorType)]


def _each(*steps: Check) -> Check:
    def check(op: Any) -> None:
        for step in steps:
            step(op)

    return check


# Ops that spell their body


def _structured(mnemonic: str, format_: str, **fields: Any) -> OpDef:
    fields.setdefault("operands", {"inputs": many(ANY), "inits": many(_CONTAINER)})
    fields.setdefault("check_regions", checks.body)
    return DIALECT.op(
        mnemonic,
        format_,
        results={"results": many(TENSOR)},
        derived={"results": Derived(_tensors_among, "inits")},
        regions={"body": ONE_BLOCK},
        effects=effects.structured,
        may_trap=effects.structured_may_trap,
        tiling=_STRUCTURED_TILING,
        **fields,
    )


def _argument_names(init_name: str) -> Callable[[views.LinalgOp], list[str]]:
    return lambda op: ["in"] * op.input_count + [init_name] * (len(op.operands) - op.input_count)


GENERIC = _structured(
    "generic",
    " @traits@ins_outs@generic_attrs $body@arrow",
    properties={
        "indexing_maps": _MAPS,
        "iterator_types": array_of(enum_of(attributes.ITERATOR_TYPE)),
        "doc": STRING.optional(),
        "library_call": STRING.optional(),
    },
    view=views.Generic,
    check=checks.structured,
    needs_generic_form=lambda op: not op.operands,  # mlir-opt would read its body as a dictionary.
    argument_names=_argument_names("out"),
)

_structured(
    "map",
    "@short_form@ins_outs@attrs@long_form",
    operands={"inputs": many(_RANKED), "inits": _RANKED},
    view=views.Map,
    check=_each(checks.map_, checks.structured),
    finish=payloads.finish,
    result_names=["mapped"],
    argument_names=_argument_names("init"),
)

_structured(
    "reduce",
    "@short_form@ins_outs(equally_many) dimensions = $dimensions @attrs@long_form",
    operands={"inputs": many(_RANKED), "inits": many(_RANKED)},
    equal_groups=True,
    properties={"dimensions": INT64S},
    view=views.Reduce,
    check=_each(checks.reduce, checks.structured),
    check_context=checks.body_arguments,  # Here alone, mlir-opt blames the op and not its yield.
    finish=payloads.finish,
    result_names=["reduced"],
    argument_names=_argument_names("init"),
)

YIELD = DIALECT.op(
    "yield",
    "{ $values}@attrs{ : @type(values)}",
    operands={"values": many(ANY)},
    traits=Trait.PURE | Trait.TERMINATOR,
    check_context=checks.yield_,
)

INDEX = DIALECT.op(
    "index",
    " $dim@attrs : @type(result)",
    results={"result": constraints.INDEX},
    properties={"dim": integer(I64, at_least=0)},
    traits=Trait.PURE,
    view=views.IndexOp,
    check_context=checks.index,
)


# Named ops, whose body is implied

_NAMED_FORMAT = "@named_attrs@ins_outs@stray_attrs@arrow"
_PRODUCT_BODY = _each(checks.body, contraction_checks.body)


def _named(
    mnemonic: str,
    formula: Formula | Callable[[DictAttr], Formula],
    view: type[views.LinalgOp],
    format_: str = _NAMED_FORMAT,
    *,
    before: Sequence[Check] = (),
    after: Sequence[Check] = (),
    **fields: Any,
) -> OpDef:
    """The checks `before` make sure that the op has a loop nest at all. Those `after` may rely on a sound one."""
    body = ImpliedBody(formula)
    has_default_maps = view in (views.Matmul, views.Elementwise)
    return _structured(
        mnemonic,
        format_,
        view=view,
        check=_each(body.check_counts, *before, checks.structured, *after),
        finish=_each(body.finish, _add_default_maps) if has_default_maps else body.finish,
        needs_generic_form=body.is_overridden,
        **fields,
    )


def _add_default_maps(op: views.Matmul | views.Elementwise) -> None:
    if "indexing_maps" not in op.properties.entries:
        op.properties = _with_maps(op.properties, op.default_maps)


@functools.cache
def _with_maps(properties: DictAttr, maps: Sequence[Attribute]) -> DictAttr:
    return properties.updated({"indexing_maps": ArrayAttr(maps)})


def _fixed_nest(mnemonic: str, formula: Formula, **fields: Any) -> None:
    _named(
        mnemonic, formula, views.FixedNest, before=[checks.memoized_maps], generic_attributes=_memoized_maps, **fields
    )


def _memoized_maps(op: views.FixedNest) -> DictAttr:
    try:
        check_signature(op)
    except Invalid:
        return op.attributes  # Generic form is also how IR that does not verify is shown.
    return op.attributes.updated({attributes.MEMOIZED_MAPS: ArrayAttr(op.nest.maps)})


@functools.cache
def _window(rank: int) -> Mapping[str, Property]:
    def accepts(attribute: Attribute) -> bool:
        if not isinstance(attribute, DenseElementsAttr):
            return False
        return attribute.type.shape == (rank,) and attribute.type.element is I64 and 0 not in attribute.integers()

    factors = Property(f"a dense tensor<{rank}xi64> or vector<{rank}xi64> without a 0", accepts).optional()
    return {"strides": factors, "dilations": factors}


def _elementwise_formula(properties: DictAttr) -> Formula:
    kind = properties.get("kind")
    if not isinstance(kind, EnumAttr) or kind.enum is not attributes.ELEMENTWISE_KIND:
        raise Invalid(f"needs 'kind' to be a #linalg.elementwise_kind, but it is {kind}")
    return formulas.elementwise(kind.value)


FILL = _named("fill", formulas.MOVE, views.Pointwise, before=[checks.fill])
COPY = _named("copy", formulas.CONVERT, views.Pointwise, properties=_CAST)
_fixed_nest("fill_rng_2d", formulas.RANDOM)

for _function in attributes.ELEMENTWISE_KIND.cases:
    if _function not in ("max_unsigned", "min_unsigned"):
        _named(_function.removesuffix("_signed"), formulas.elementwise(_function), views.Pointwise)

_named(
    "elementwise",
    _elementwise_formula,
    views.Elementwise,
    f" kind=$kind@user_maps(indexing_maps){_NAMED_FORMAT}",
    properties={"kind": enum_of(attributes.ELEMENTWISE_KIND).spelled("attribute"), "indexing_maps": _MAPS.optional()},
)

for _mnemonic, _view, _list, _check, _result in (
    ("transpose", views.Transpose, "permutation", checks.transpose, "transposed"),
    ("broadcast", views.Broadcast, "dimensions", checks.broadcast, "broadcasted"),
):
    _named(
        _mnemonic,
        formulas.MOVE,
        _view,
        f"@stray_attrs@ins_outs {_list} = ${_list} @attrs",
        before=[_check],
        operands={"inputs": _RANKED, "inits": _RANKED},
        properties={_list: INT64S},
        result_names=[_result],
    )

for _mnemonic in named_loops.MATMULS:
    _named(
        _mnemonic,
        formulas.SIGNED_MULTIPLY_ADD if _mnemonic == "batch_reduce_matmul" else formulas.MULTIPLY_ADD,
        views.Matmul,
        f"@user_maps(indexing_maps){_NAMED_FORMAT}",
        after=[contraction_checks.matmul],
        properties={"indexing_maps": _MAPS.optional(), **_CAST},
        check_regions=_PRODUCT_BODY,
    )
MATMUL = DIALECT["matmul"]

_named(
    "contract",
    formulas.MULTIPLY_ADD,
    views.Contract,
    f" indexing_maps = $indexing_maps{_NAMED_FORMAT}",
    after=[contraction_checks.contract],
    properties={"indexing_maps": _MAPS, **_CAST},
    check_regions=_PRODUCT_BODY,
)

for _mnemonic in named_loops.PRODUCTS:
    _fixed_nest(_mnemonic, formulas.MULTIPLY_ADD, check_regions=_PRODUCT_BODY)
for _mnemonic in named_loops.QUANTIZED_PRODUCTS:
    _fixed_nest(_mnemonic, formulas.QUANTIZED_MULTIPLY_ADD)
for _mnemonic in named_loops.PLAIN_CONVOLUTIONS:
    _fixed_nest(_mnemonic, formulas.MULTIPLY_ADD)
for _mnemonic, _nest in named_loops.CONVOLUTIONS.items():
    _fixed_nest(_mnemonic, formulas.MULTIPLY_ADD, properties=_window(named_loops.window_rank(_nest)))
for _mnemonic, _nest in named_loops.QUANTIZED_CONVOLUTIONS.items():
    _fixed_nest(_mnemonic, formulas.QUANTIZED_MULTIPLY_ADD, properties=_window(named_loops.window_rank(_nest)))
for _layout, (_nest, _kinds) in named_loops.POOLING_LAYOUTS.items():
    for _kind in _kinds.split():
        _fixed_nest(
            f"pooling_{_layout}_{_kind}", formulas.pooling(_kind), properties=_window(named_loops.window_rank(_nest))
        )


# Transforms of a whole tensor

_SOURCE_AND_DEST = "ins($source : @type(source)) outs($dest : @type(dest))"

SOFTMAX = DIALECT.op(
    "softmax",
    f"@attrs dimension($dimension) {_SOURCE_AND_DEST}{{ -> @type(results)}}",
    operands={"source": either(_CONTAINER, constraints.VECTOR), "dest": _CONTAINER},
    results={"results": many(TENSOR)},
    properties={"dimension": INT64},
    derived={"results": Derived(_tensors_among, "dest")},
    view=views.Softmax,
    effects=touches(reads="source dest", writes="dest"),
    may_trap=effects.transform_may_trap,
    tiling=Deferred("pyopt.transforms.tiling.softmax", "SoftmaxTiling"),
    check=transform_checks.softmax,
)


def _relayout(mnemonic: str, view: type[views.Relayout], padding: str = "", **operands: Any) -> OpDef:
    return DIALECT.op(
        mnemonic,
        f" $source{padding}{{ outer_dims_perm = $outer_dims_perm}} inner_dims_pos = $inner_dims_pos"
        " inner_tiles = @mixed(inner_tiles, static_inner_tiles) into $dest@attrs : @type(source) -> @type(dest)",
        operands={"source": TENSOR, "dest": TENSOR, **operands, "inner_tiles": INDICES},
        results={"result": TENSOR},
        properties={
            "outer_dims_perm": INT64S.optional(DenseArrayAttr(())),
            "inner_dims_pos": INT64S,
            "static_inner_tiles": INT64S,
        },
        same_type=["dest", "result"],
        traits=Trait.PURE,
        view=view,
        may_trap=effects.transform_may_trap,
        tiling=Deferred("pyopt.transforms.tiling.packing", "RelayoutTiling"),
        check=transform_checks.relayout,
        check_context=transform_checks.tile_values,
        result_names=[mnemonic],
    )


PACK = _relayout(
    "pack", views.Pack, "{ padding_value($padding_value : @type(padding_value))}", padding_value=maybe(ANY)
)
UNPACK = _relayout("unpack", views.Unpack)


def _of_rank(rank: int) -> constraints.TypeConstraint:
    return constraints.TypeConstraint(
        f"a tensor of rank {rank}", lambda type_: isinstance(type_, TensorType) and type_.rank == rank
    )


def _winograd(stage: str, source_rank: int, dest_rank: int, check: Check) -> None:
    DIALECT.op(
        f"winograd_{stage}_transform",
        f"@attrs fmr($fmr) {_SOURCE_AND_DEST} -> @type(result)",
        operands={"source": _of_rank(source_rank), "dest": _of_rank(dest_rank)},
        results={"result": TENSOR},
        properties={"fmr": numbered(list(attributes.WINOGRAD_VARIANTS), I32)},
        same_type=["dest", "result"],
        view=views.Transform,
        effects=no_effects,
        may_trap=effects.transform_may_trap,
        tiling=Deferred("pyopt.transforms.tiling.winograd", f"{stage.title()}Tiling"),
        check=check,
    )


_winograd("filter", 4, 4, transform_checks.winograd_filter)
_winograd("input", 4, 6, transform_checks.winograd_input)
_winograd("output", 6, 4, transform_checks.winograd_output)
