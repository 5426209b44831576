"""Sizes and subscripts of tensors and memrefs: rules for their number, and what is evident about their values.

"Evident" means seen from types and from the ops that define the operands, with no analysis.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.interfaces import Index, constant_integer, join_indices
from pyopt.ir.types import DYNAMIC, ShapedType, Type, element_of, shapes_may_match


class DimOf(Operation):
    """Gives the size of one dimension of a tensor or memref."""

    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def index(self) -> Value:
        return self.operands[1]

    @property
    def dimension(self) -> int | None:
        """The index, if it is a constant that names a dimension of a ranked source."""
        number, type_ = constant_integer(self.index), self.source.type
        return number if number is not None and isinstance(type_, ShapedType) and 0 <= number < type_.rank else None

    def may_trap(self) -> bool:
        return self.dimension is None


def mixed_indices(op: Operation, name: str) -> list[Index]:
    """The list that the property `static_<name>` and the operands `<name>` spell together."""
    return join_indices(static_indices(op, name), op.operand_group(name))


def static_indices(op: Operation, name: str) -> tuple[int, ...]:
    return op.property_as(f"static_{name}", DenseArrayAttr).values


def spell_size(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


def spell_sizes(sizes: Iterable[int]) -> str:
    return f"[{', '.join([spell_size(size) for size in sizes])}]"


def static_sum(numbers: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in numbers else sum(numbers)


# What is evident


def is_size_of(size: Index, shaped: Value, dimension: int) -> bool:
    """Whether `size` evidently equals that dimension of `shaped`."""
    if isinstance(size, Value) and isinstance(size.op, DimOf):
        return size.op.source is shaped and size.op.dimension == dimension
    static = shaped.type_as(ShapedType).shape[dimension]
    return static != DYNAMIC and constant_integer(size) == static


def may_be_negative(sizes: Iterable[Index]) -> bool:
    for size in sizes:
        number = constant_integer(size)
        if number is not None and number < 0:
            return True
        if number is None and not (isinstance(size, Value) and isinstance(size.op, DimOf)):
            return True
    return False


def may_be_out_of_bounds(shaped: Value, indices: Sequence[Value]) -> bool:
    shape = shaped.type_as(ShapedType).shape
    numbers = [constant_integer(index) for index in indices]
    return len(numbers) != len(shape) or any(
        number is None or not 0 <= number < size for number, size in zip(numbers, shape, strict=True)
    )


def claims_more(known: Sequence[int], claimed: Sequence[int]) -> bool:
    """Whether `claimed` fixes a number that `known` does not give."""
    return any(claim not in (DYNAMIC, number) for number, claim in zip(known, claimed, strict=True))


def claims_more_shape(source: Type, target: Type) -> bool:
    """Whether a cast asserts a rank or a size, and so is undefined for some values of the source type."""
    if not isinstance(target, ShapedType):
        return False
    return not isinstance(source, ShapedType) or claims_more(source.shape, target.shape)


# Rules


def check_subscripts(shaped: Value, indices: Sequence[Value]) -> None:
    type_ = shaped.type_as(ShapedType)
    if len(indices) != type_.rank:
        raise Invalid(f"needs {counted(type_.rank, 'subscript')} for {type_}, but has {len(indices)}")


def check_dynamic_sizes(shaped: Value, sizes: Sequence[Value]) -> None:
    type_ = shaped.type_as(ShapedType)
    wanted = type_.shape.count(DYNAMIC)
    if len(sizes) != wanted:
        raise Invalid(f"needs {counted(wanted, 'size operand')}, one for each '?' in {type_}, but has {len(sizes)}")


def check_mixed_indices(op: Operation, name: str, count: int) -> None:
    static, operands = static_indices(op, name), op.operand_group(name)
    if len(static) != count:
        raise Invalid(f"needs {counted(count, 'item')} in '{name}', but has {len(static)}")
    if static.count(DYNAMIC) != len(operands):
        raise Invalid(
            f"needs {counted(static.count(DYNAMIC), 'operand')} as '{name}', one for each dynamic item of "
            f"'static_{name}', but has {len(operands)}"
        )


def check_same_element(first: Type, second: Type) -> None:
    if element_of(first) is not element_of(second):
        raise Invalid(f"needs {first} and {second} to have one element type")


def check_shapes_may_match(first: Type, second: Type) -> None:
    if not isinstance(first, ShapedType) or not isinstance(second, ShapedType):
        return
    if not shapes_may_match(first.shape, second.shape):
        raise Invalid(f"needs {first} and {second} to agree in rank and in their static sizes")
