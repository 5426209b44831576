"""The gpu dialect with its types and attributes. Those for sparse ops and for compiled objects are kept as text."""

from __future__ import annotations

from typing import Any, Final

from pyopt.ir.attributes import DictAttr, StringAttr, TypeAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.parametric import Parameters, ParameterSyntax, ParametricType, Text
from pyopt.ir.properties import ANY_ATTRIBUTE, MAP, STRING, TYPE, enum_of, integer, numbered
from pyopt.ir.types import IntegerType, Type, VectorType
from pyopt.syntax.type_reader import TypeReader

DIALECT: Final = Dialect("gpu", is_open=True)


class _MatrixShape(ParameterSyntax):
    """`16x16xf16`, which is kept as the vector type of that shape."""

    rule = "gpu_matrix_shape"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        parameters[self.names[0]] = TypeAttr(TypeReader().vector_type(*parsed))

    def write(self, parameters: DictAttr) -> Text:
        yield str(parameters[self.names[0]]).removeprefix("vector<").removesuffix(">")


def matrix_contents(matrix: Type) -> VectorType:
    assert isinstance(matrix, ParametricType)
    contents = matrix.parameters["contents"]
    assert isinstance(contents, TypeAttr) and isinstance(contents.value, VectorType)
    return contents.value


def matrix_role(matrix: Type) -> str:
    """`AOp`, `BOp` or `COp`: which operand of C += A * B it can be."""
    assert isinstance(matrix, ParametricType)
    role = matrix.parameters["role"]
    assert isinstance(role, StringAttr)
    return role.value


def _check_matrix(matrix: ParametricType) -> None:
    if matrix_contents(matrix).rank != 2 or any(matrix_contents(matrix).scalable):
        raise Invalid("a !gpu.mma_matrix needs two fixed sizes")
    if matrix_role(matrix) not in ("AOp", "BOp", "COp"):
        raise Invalid('a !gpu.mma_matrix is one of "AOp", "BOp" and "COp"')


DIALECT.directives["matrix_shape"] = _MatrixShape

TOKEN: Final = DIALECT.type("async.token")
MATRIX: Final = DIALECT.type(
    "mma_matrix", "<@matrix_shape(contents), $role>", parameters={"contents": TYPE, "role": STRING}, check=_check_matrix
)

# How loops and buffers map to the hardware

_IDS = " ".join(["x", "y", "z", *[f"linear_dim_{number}" for number in range(10)]])
for _mnemonic in ("block", "warpgroup", "warp", "thread", "lane"):
    DIALECT.enum(_mnemonic, _IDS)
for _mnemonic in ("address_space", "memory_space"):
    DIALECT.enum(_mnemonic, "global workgroup private")

DIALECT.attribute("mask", "<$mask>", parameters={"mask": integer(IntegerType(64, "u"))})
DIALECT.attribute(
    "loop_dim_map",
    "<@keyed(processor, map, bound)>",
    parameters={
        "processor": numbered(("block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential")),
        "map": MAP.spelled("bare_map"),
        "bound": MAP.spelled("bare_map"),
    },
)

SELECT_OBJECT: Final = DIALECT.attribute(
    "select_object", "{<$target>}", parameters={"target": ANY_ATTRIBUTE.optional()}
)

# The properties of ops that are one of several keywords

DIMENSION, REDUCTION, SHUFFLE_MODE, BROADCAST, MATRIX_FUNCTION = (
    enum_of(DIALECT.enum(mnemonic, cases, nested=True)).spelled("keyword")
    for mnemonic, cases in (
        ("dim", "x y z"),
        ("all_reduce_op", "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf"),
        ("shuffle_mode", "xor down up idx"),
        ("broadcast", "first_active_lane specific_lane"),
        ("mma_element_wise", "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf"),
    )
)
