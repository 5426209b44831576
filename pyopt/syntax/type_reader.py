"""The actions of the `type` rule: builtin types from their parts, with the checks that MLIR makes on them."""

from __future__ import annotations

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictAttr, EnumAttr, IntegerAttr, OpaqueAttr, StridedLayoutAttr, StringAttr
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.floats import FLOAT_FORMATS
from pyopt.ir.limits import MAX_INTEGER_WIDTH
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    NoneType,
    OpaqueType,
    TensorType,
    TupleType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from pyopt.syntax.tokens import without_comments

_IN_VECTOR = (IntegerType, IndexType, FloatType, OpaqueType)
_IN_TENSOR = (*_IN_VECTOR, ComplexType, VectorType)
_IN_MEMREF = (*_IN_TENSOR, MemRefType, UnrankedMemRefType)
_LONGEST_SIZE = 19


def scalar_type(word: str) -> Type:
    if word in FLOAT_FORMATS:
        return FloatType(word)
    if word in ("index", "none"):
        return INDEX if word == "index" else NoneType()
    signedness, _, width = word.partition("i")
    if len(width) > _LONGEST_SIZE or int(width) > MAX_INTEGER_WIDTH:
        raise Invalid(f"an integer type may be {MAX_INTEGER_WIDTH} bits wide at most")
    return IntegerType(int(width), signedness)


class TypeReader:
    function_type = FunctionType
    tuple_type = TupleType

    def complex_type(self, element: Type) -> Type:
        return complex_of(element)

    def vector_type(self, shape: str | None, element: Type) -> Type:
        written = _written_sizes(shape)
        return vector_of([_size(size.strip("[]")) for size in written], element, [size[0] == "[" for size in written])

    def tensor_type(self, shape: str | None, element: Type, encoding: Attribute | None) -> Type:
        return tensor_of(_sizes(shape), element, encoding)

    def memref_type(self, shape: str | None, element: Type, *attributes: Attribute) -> Type:
        return memref_of(_sizes(shape), element, *attributes)


def complex_of(element: Type) -> Type:
    return ComplexType(_element(element, "complex number", (IntegerType, FloatType)))


def vector_of(sizes: list[int], element: Type, scalable: list[bool]) -> Type:
    if any(size <= 0 for size in sizes):
        raise Invalid("each size of a vector must be static and above 0")
    return VectorType(sizes, _element(element, "vector", _IN_VECTOR), scalable)


def tensor_of(sizes: list[int] | None, element: Type, encoding: Attribute | None) -> Type:
    _element(element, "tensor", _IN_TENSOR)
    if sizes is not None:
        return TensorType(sizes, element, encoding)
    if encoding is not None:
        raise Invalid("a tensor without a rank cannot have an encoding")
    return UnrankedTensorType(element)


def memref_of(sizes: list[int] | None, element: Type, *attributes: Attribute) -> Type:
    _element(element, "memref", _IN_MEMREF)
    layout, space = _layout_and_space(attributes)
    if sizes is None:
        if layout is not None:
            raise Invalid("a memref without a rank cannot have a layout")
        return UnrankedMemRefType(element, space)
    if isinstance(layout, AffineMap | StridedLayoutAttr):
        rank = layout.dim_count if isinstance(layout, AffineMap) else len(layout.strides)
        if rank != len(sizes):
            raise Invalid(f"the memref has rank {len(sizes)}, but its layout has {counted(rank, 'dimension')}")
    is_identity = isinstance(layout, AffineMap) and layout.is_identity
    return MemRefType(sizes, element, None if is_identity else layout, space)


def _element(element: Type, container: str, kinds: tuple[type[Type], ...]) -> Type:
    if not isinstance(element, kinds):
        raise Invalid(f"a {container} cannot hold {element}")
    return element


def _written_sizes(shape: str | None) -> list[str]:
    return "".join(without_comments(shape).split()).split("x")[:-1] if shape else []


def _sizes(shape: str | None) -> list[int] | None:
    """None for `*x`."""
    written = _written_sizes(shape)
    return None if written == ["*"] else [_size(size) for size in written]


def _size(written: str) -> int:
    if written == "?":
        return DYNAMIC
    if not written.isdigit() or len(written) > _LONGEST_SIZE or int(written) >= 2**63:
        raise Invalid(f"'{written}' cannot be a size here")
    return int(written)


def _layout_and_space(attributes: tuple[Attribute, ...]) -> tuple[Attribute | None, Attribute | None]:
    """Another dialect's attribute is taken as the memory space where it comes last, and else as the layout."""
    rest = list(attributes)
    space = rest.pop() if rest and not isinstance(rest[-1], AffineMap | StridedLayoutAttr) else None
    if len(rest) > 1 or (rest and not isinstance(rest[0], AffineMap | StridedLayoutAttr | OpaqueAttr)):
        raise Invalid("a memref takes at most one layout, and then at most one memory space")
    if space is not None and not isinstance(space, IntegerAttr | StringAttr | DictAttr | OpaqueAttr | EnumAttr):
        raise Invalid(f"{space} is neither a layout nor a memory space")
    return rest[0] if rest else None, None if isinstance(space, IntegerAttr) and space.value == 0 else space
