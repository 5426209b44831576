"""The op table of the bufferization dialect."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.shaped.sizes import check_dynamic_sizes, check_same_element, check_shapes_may_match
from pyopt.ir.constraints import ANY_MEMREF, ANY_TENSOR, BOOL, FOREIGN, INDEX, INDICES, either, many, maybe
from pyopt.ir.core import Operation
from pyopt.ir.definition import Derived, never
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import Effect, EffectKind, is_buffer, touches
from pyopt.ir.properties import ANY_ATTRIBUTE, FLAG
from pyopt.ir.types import I1, ContainerType, ShapedType, Type

DIALECT = Dialect("bufferization")

_TENSOR_LIKE = either(ANY_TENSOR, FOREIGN)
_BUFFER_LIKE = either(ANY_MEMREF, FOREIGN)


def _shape(type_: Type) -> tuple[int, ...] | None:
    return type_.shape if isinstance(type_, ShapedType) else None


def _check_alloc_tensor(op: Operation) -> None:
    sizes = op.operand_group("dynamic_sizes")
    if op.optional_operand("copy") is None and isinstance(op.result.type, ShapedType):
        check_dynamic_sizes(op.result, sizes)
    elif sizes:
        raise Invalid("takes no size operands where it copies a tensor, or makes an unranked one")


def _check_conversion(op: Operation) -> None:
    source, result = op.operands[0].type, op.result.type
    if isinstance(source, ContainerType) and isinstance(result, ContainerType):
        check_same_element(source, result)
        if _shape(source) != _shape(result):
            raise Invalid(f"needs {source} and {result} to have one shape")


def _check_materialize(op: Operation) -> None:
    source, dest = op.operands
    check_same_element(source.type, dest.type)
    if isinstance(source.type, ShapedType) != isinstance(dest.type, ShapedType):
        raise Invalid(f"needs {source.type} and {dest.type} to be both ranked or both unranked")
    check_shapes_may_match(source.type, dest.type)
    if is_buffer(dest):
        if op.results:
            raise Invalid("writes into a memref, so it has no result")
        if "writable" not in op.properties:
            raise Invalid("writes into a memref, so it must say 'writable'")
    elif [result.type for result in op.results] != [dest.type]:
        raise Invalid(f"needs one result, of its destination's type {dest.type}")
    elif op.properties.entries:
        raise Invalid("takes 'restrict' and 'writable' only where the destination is a memref")


def _check_dealloc(op: Operation) -> None:
    memrefs, conditions = len(op.operand_group("memrefs")), len(op.operand_group("conditions"))
    if memrefs != conditions:
        raise Invalid(f"needs {counted(memrefs, 'condition')}, one for each memref, but has {conditions}")


def _sizes_may_differ(op: Operation) -> bool:
    return not all(isinstance(value.type, ShapedType) and value.type.is_static for value in op.operands)


def _to_tensor_effects(op: Operation) -> Sequence[Effect]:
    """What a buffer of another dialect's type stands for is unknown."""
    buffer = op.operands[0]
    return (Effect(EffectKind.READ, buffer if is_buffer(buffer) else None),)


def _to_buffer_effects(op: Operation) -> Sequence[Effect]:
    """Its result may be a copy of the tensor or the tensor's own memory, so it is neither fresh nor a view.

    As a read of any memory it stays behind every write, which is right for both. Unless it is `read_only`, that
    includes the writes through its own result in an earlier iteration.
    """
    return () if "read_only" in op.properties else (Effect(EffectKind.READ),)


def _clone_effects(op: Operation) -> Sequence[Effect]:
    return (
        Effect(EffectKind.READ, op.operands[0]),
        Effect(EffectKind.ALLOCATE, op.result),
        Effect(EffectKind.WRITE, op.result),
    )


ALLOC_TENSOR = DIALECT.op(
    "alloc_tensor",
    "($dynamic_sizes){ copy($copy)}{ size_hint=$size_hint}@attrs : @type(result)",
    operands={"dynamic_sizes": INDICES, "copy": maybe(ANY_TENSOR), "size_hint": maybe(INDEX)},
    results={"result": ANY_TENSOR},
    properties={"memory_space": ANY_ATTRIBUTE.optional()},
    same_type=["copy", "result"],
    # Each one asks for a buffer of its own, so two are never merged, and none leaves a loop.
    effects=touches(allocates="result"),
    check=_check_alloc_tensor,
)

# It frees whatever buffer holds the tensor, which `to_buffer` may have handed out. So it may have any effect.
DEALLOC_TENSOR = DIALECT.op("dealloc_tensor", " $tensor@attrs : @type(tensor)", operands={"tensor": ANY_TENSOR})

TO_TENSOR = DIALECT.op(
    "to_tensor",
    " $buffer{ restrict$restrict}{ writable$writable}@attrs : @type(buffer) to @type(result)",
    operands={"buffer": _BUFFER_LIKE},
    results={"result": _TENSOR_LIKE},
    properties={"restrict": FLAG, "writable": FLAG},
    effects=_to_tensor_effects,
    check=_check_conversion,
)

TO_BUFFER = DIALECT.op(
    "to_buffer",
    " $tensor{ read_only$read_only}@attrs : @type(tensor) to @type(result)",
    operands={"tensor": _TENSOR_LIKE},
    results={"result": _BUFFER_LIKE},
    properties={"read_only": FLAG},
    effects=_to_buffer_effects,
    may_trap=never,
    check=_check_conversion,
)

MATERIALIZE_IN_DESTINATION = DIALECT.op(
    "materialize_in_destination",
    " $source in{ restrict$restrict}{ writable$writable} $dest@attrs : @signature(operands, results)",
    operands={"source": ANY_TENSOR, "dest": either(ANY_TENSOR, ANY_MEMREF)},
    results={"result": maybe(ANY_TENSOR)},
    properties={"restrict": FLAG, "writable": FLAG},
    effects=touches(writes="dest"),
    may_trap=_sizes_may_differ,
    check=_check_materialize,
)

CLONE = DIALECT.op(
    "clone",
    " $source@attrs : @type(source) to @type(result)",
    operands={"source": ANY_MEMREF},
    results={"result": ANY_MEMREF},
    effects=_clone_effects,
)

DEALLOC = DIALECT.op(
    "dealloc",
    "{ ($memrefs : @type(memrefs)) if ($conditions)}{ retain ($retained : @type(retained))}@attrs",
    operands={"memrefs": many(ANY_MEMREF), "conditions": many(BOOL), "retained": many(ANY_MEMREF)},
    results={"results": many(BOOL)},
    derived={"results": Derived(lambda retained: [I1] * len(retained), "retained")},
    effects=touches(frees="memrefs"),
    check=_check_dealloc,
)
