"""The tosa dialect with its types and attributes, and what its ops demand of their operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.dialects.tosa.syntax import CaseList
from pyopt.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr
from pyopt.ir.constraints import ANY_TENSOR, FOREIGN, TypeConstraint, either, holding, of_kind
from pyopt.ir.dialect import Dialect
from pyopt.ir.parametric import ParametricType
from pyopt.ir.properties import INT64, INT64S, Property, array_of, enum_of, integer, numbered
from pyopt.ir.types import I32, FloatType, IntegerType, TensorType, Type

DIALECT: Final = Dialect("tosa", is_open=True)
DIALECT.directives["case_list"] = CaseList

SHAPE: Final = DIALECT.type("shape", "<$rank>", parameters={"rank": integer(I32, at_least=0)})
DIALECT.type("mxint8")

NAN_MODE: Final = DIALECT.enum("nan_mode", "PROPAGATE IGNORE")
RESIZE_MODE: Final = DIALECT.enum("resize_mode", "NEAREST_NEIGHBOR BILINEAR")
ROUNDING_MODE: Final = DIALECT.enum("rounding_mode", "SINGLE_ROUND INEXACT_ROUND DOUBLE_ROUND")
BLOCK_SIZE: Final = DIALECT.enum("block_size", "BLOCK_SIZE_32")

_PROFILE = DIALECT.enum("prof", "none pro_int pro_fp")
_EXTENSION = DIALECT.enum(
    "ext",
    "none int16 int4 bf16 fp8e4m3 fp8e5m2 fft variable controlflow doubleround inexactround dynamic mxfp int64 shape",
)
# These two keep the quotes around a case such as "8k". mlir-opt drops them, and then cannot read what it printed.
_LEVEL, _VERSION = numbered(("none", "8k")), numbered(("1.0", "1.1.draft"))
DIALECT.attribute("level", "<$level>", parameters={"level": _LEVEL})
DIALECT.attribute("specification_version", "<$version>", parameters={"version": _VERSION})

DIALECT.attribute(
    "target_env",
    "<specification_version = $version, level = $level, profiles = @case_list(profiles), "
    "extensions = @case_list(extensions)>",
    parameters={
        "version": _VERSION,
        "level": _LEVEL,
        "profiles": array_of(enum_of(_PROFILE))._replace(enum=_PROFILE),
        "extensions": array_of(enum_of(_EXTENSION))._replace(enum=_EXTENSION),
    },
)

for _mnemonic, _zero_points in (
    ("unary_quant", ("input_zp", "output_zp")),
    ("conv_quant", ("input_zp", "weight_zp")),
    ("matmul_quant", ("a_zp", "b_zp")),
    ("pad_quant", ("input_zp",)),
):
    DIALECT.attribute(_mnemonic, f"<@keyed({', '.join(_zero_points)})>", parameters=dict.fromkeys(_zero_points, INT64))


def rank_of(shape: Type) -> int:
    """The length of a `!tosa.shape`."""
    assert isinstance(shape, ParametricType)
    rank = shape.parameters["rank"]
    assert isinstance(rank, IntegerAttr)
    return rank.value


def shape_of_rank(rank: int) -> TypeConstraint:
    wanted = SHAPE(rank=IntegerAttr(rank, I32))
    return TypeConstraint(str(wanted), lambda type_: type_ is wanted)


def tensor_of(element: TypeConstraint) -> TypeConstraint:
    return holding(ANY_TENSOR, element)


TENSOR: Final = tensor_of(either(of_kind("a number", IntegerType, FloatType), FOREIGN))


def _shaped(summary: str, test: Callable[[tuple[int, ...]], bool], tensor: TypeConstraint) -> TypeConstraint:
    """A tensor without a rank passes for one of any shape."""
    return TypeConstraint(
        f"{tensor.summary}, {summary}",
        lambda type_: tensor.accepts(type_) and (not isinstance(type_, TensorType) or test(type_.shape)),
    )


def ranked(rank: int, tensor: TypeConstraint = TENSOR) -> TypeConstraint:
    return _shaped(f"of rank {rank}", lambda shape: len(shape) == rank, tensor)


NOT_RANK_0: Final = _shaped("of rank 1 or more", bool, TENSOR)
ONE_ELEMENT: Final = _shaped("of shape 1", lambda shape: shape == (1,), TENSOR)


def sizes(count: int) -> Property:
    def has_count(attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and len(attribute.values) == count

    return INT64S.where(f"an array<i64> of {count}", has_count)
