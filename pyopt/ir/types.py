"""The builtin types, and an opaque type that keeps those of other dialects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Final, Self

from pyopt.ir.floats import FLOAT_FORMATS, FloatFormat
from pyopt.ir.interning import Attribute, Interned, Show, intern
from pyopt.ir.interning import Type as Type

DYNAMIC: Final = -(2**63)
"""Stands for `?` in a shape, and for "see the operands" in a list of static offsets, sizes or strides."""


class IntegerType(Type):
    __slots__ = __match_args__ = ("width", "signedness")
    width: int
    signedness: str
    """The prefix of its name: "" for signless, "s" or "u"."""

    def __new__(cls, width: int, signedness: str = "") -> Self:
        return intern(cls, width, signedness)

    def spell(self, show: Show) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(Type):
    __slots__ = __match_args__ = ()
    width: Final = 64
    signedness: Final = ""

    def __new__(cls) -> Self:
        return intern(cls)

    def spell(self, show: Show) -> str:
        return "index"


class FloatType(Type):
    __slots__ = __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        return intern(cls, name)

    @property
    def format(self) -> FloatFormat:
        return FLOAT_FORMATS[self.name]

    @property
    def width(self) -> int:
        return self.format.width

    def spell(self, show: Show) -> str:
        return self.name


class NoneType(Type):
    __slots__ = __match_args__ = ()

    def __new__(cls) -> Self:
        return intern(cls)

    def spell(self, show: Show) -> str:
        return "none"


class ComplexType(Type):
    __slots__ = __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        return intern(cls, element)

    def spell(self, show: Show) -> str:
        return f"complex<{show(self.element)}>"


class TupleType(Type):
    __slots__ = __match_args__ = ("members",)
    members: tuple[Type, ...]

    def __new__(cls, members: Iterable[Type]) -> Self:
        return intern(cls, tuple(members))

    def spell(self, show: Show) -> str:
        return f"tuple<{spell_list(self.members, show)}>"


class FunctionType(Type):
    __slots__ = __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return intern(cls, tuple(inputs), tuple(results))

    def spell(self, show: Show) -> str:
        return f"({spell_list(self.inputs, show)}) -> {spell_results(self.results, show)}"


class ContainerType(Type):
    """A vector, tensor or memref, with or without a rank."""

    __slots__ = ("element",)
    element: Type

    def with_element(self, element: Type) -> Self:
        raise NotImplementedError


class ShapedType(ContainerType):
    """A vector, or a tensor or memref of known rank."""

    __slots__ = ("shape",)
    shape: tuple[int, ...]

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def element_count(self) -> int:
        """How many elements a static shape holds."""
        return math.prod(self.shape)

    def _spell_body(self, show: Show) -> str:
        return "".join(["?x" if size == DYNAMIC else f"{size}x" for size in self.shape]) + show(self.element)


class VectorType(ShapedType):
    __slots__ = ("scalable",)
    __match_args__ = ("shape", "element", "scalable")
    scalable: tuple[bool, ...]

    def __new__(cls, shape: Iterable[int], element: Type, scalable: Iterable[bool] = ()) -> Self:
        sizes = tuple(shape)
        return intern(cls, sizes, element, tuple(scalable) or (False,) * len(sizes))

    def with_element(self, element: Type) -> Self:
        return type(self)(self.shape, element, self.scalable)

    def spell(self, show: Show) -> str:
        sizes = [f"[{n}]x" if scales else f"{n}x" for n, scales in zip(self.shape, self.scalable, strict=True)]
        return f"vector<{''.join(sizes)}{show(self.element)}>"


class TensorType(ShapedType):
    __slots__ = ("encoding",)
    __match_args__ = ("shape", "element", "encoding")
    encoding: Attribute | None

    def __new__(cls, shape: Iterable[int], element: Type, encoding: Attribute | None = None) -> Self:
        return intern(cls, tuple(shape), element, encoding)

    def with_element(self, element: Type) -> Self:
        return type(self)(self.shape, element, self.encoding)

    def with_shape(self, shape: Iterable[int]) -> Self:
        return type(self)(shape, self.element, self.encoding)

    def spell(self, show: Show) -> str:
        return f"tensor<{self._spell_body(show)}{'' if self.encoding is None else ', ' + show(self.encoding)}>"


class UnrankedTensorType(ContainerType):
    __slots__ = ()
    __match_args__ = ("element",)

    def __new__(cls, element: Type) -> Self:
        return intern(cls, element)

    def with_element(self, element: Type) -> Self:
        return type(self)(element)

    def spell(self, show: Show) -> str:
        return f"tensor<*x{show(self.element)}>"


class MemRefType(ShapedType):
    """The identity layout and the default memory space are both None."""

    __slots__ = ("layout", "space")
    __match_args__ = ("shape", "element", "layout", "space")
    layout: Attribute | None
    space: Attribute | None

    def __new__(
        cls, shape: Iterable[int], element: Type, layout: Attribute | None = None, space: Attribute | None = None
    ) -> Self:
        return intern(cls, tuple(shape), element, layout, space)

    def with_element(self, element: Type) -> Self:
        return type(self)(self.shape, element, self.layout, self.space)

    def spell(self, show: Show) -> str:
        body = self._spell_body(show)
        layout = "" if self.layout is None else f", {show(self.layout)}"
        return f"memref<{body}{layout}{_spell_space(self.space, show)}>"


class UnrankedMemRefType(ContainerType):
    __slots__ = ("space",)
    __match_args__ = ("element", "space")
    space: Attribute | None

    def __new__(cls, element: Type, space: Attribute | None = None) -> Self:
        return intern(cls, element, space)

    def with_element(self, element: Type) -> Self:
        return type(self)(element, self.space)

    def spell(self, show: Show) -> str:
        return f"memref<*x{show(self.element)}{_spell_space(self.space, show)}>"


class OpaqueType(Type):
    """A type of another dialect: its text, with the things that aliases in it stood for."""

    __slots__ = __match_args__ = ("pieces",)
    pieces: tuple[str | Interned, ...]

    def __new__(cls, pieces: Iterable[str | Interned]) -> Self:
        return intern(cls, tuple(pieces))

    def spell(self, show: Show) -> str:
        return spell_pieces(self.pieces, show)


INDEX: Final = IndexType()
I1: Final = IntegerType(1)
I8: Final = IntegerType(8)
I16: Final = IntegerType(16)
I32: Final = IntegerType(32)
I64: Final = IntegerType(64)
F16: Final = FloatType("f16")
F32: Final = FloatType("f32")
F64: Final = FloatType("f64")


def element_of(type_: Type) -> Type:
    """The element type of a container, and any other type itself."""
    return type_.element if isinstance(type_, ContainerType) else type_


def with_element(type_: Type, element: Type) -> Type:
    """The same container around `element`, or `element` itself in place of a scalar."""
    return type_.with_element(element) if isinstance(type_, ContainerType) else element


def shapes_may_match(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether the two shapes can be equal at run time."""
    return len(first) == len(second) and all(a == b or DYNAMIC in (a, b) for a, b in zip(first, second, strict=True))


def may_have_one_shape(first: Type, second: Type) -> bool:
    """Like `shapes_may_match`, for containers that may lack a rank."""
    if isinstance(first, ShapedType) and isinstance(second, ShapedType):
        return shapes_may_match(first.shape, second.shape)
    return True


def spell_list(items: Iterable[Interned], show: Show) -> str:
    return ", ".join([show(item) for item in items])


def spell_results(results: Sequence[Type], show: Show) -> str:
    """What follows `->`: one type stands bare unless it is a function's."""
    if len(results) == 1 and not isinstance(results[0], FunctionType):
        return show(results[0])
    return f"({spell_list(results, show)})"


def spell_pieces(pieces: Iterable[str | Interned], show: Show) -> str:
    return "".join([piece if isinstance(piece, str) else show(piece) for piece in pieces])


def _spell_space(space: Attribute | None, show: Show) -> str:
    return "" if space is None else f", {space.spell_briefly(show)}"
