"""The llvm dialect with its types. What follows each type's name is one rule of grammar/llvm.lark."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Final

from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictAttr, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.parametric import Parameters, ParameterSyntax, ParametricType, Text
from pyopt.ir.properties import ARRAY, FLAG, STRING, TYPE, array_of, integer
from pyopt.ir.types import I64, FunctionType, Type

DIALECT: Final = Dialect("llvm", is_open=True)

ELLIPSIS: Final = [".", ".", "."]
"""The value of the rule for `...`."""


def _read_member(parsed: list[Any]) -> TypeAttr:
    """A type inside another: a whole one, or the name of an llvm type and what follows that."""
    head, *body = parsed
    if isinstance(head, Type):
        return TypeAttr(head)
    definition = DIALECT.types[head]
    parameters: Parameters = {}
    definition.format.read(parameters, body)
    return TypeAttr(definition(**parameters))


def _write_members(members: Iterable[Attribute]) -> Text:
    for number, member in enumerate(members):
        yield ", " if number else ""
        if isinstance(member, IntegerAttr):
            yield str(member.value)
        elif isinstance(member, TypeAttr) and isinstance(type_ := member.value, ParametricType) and _is_own(type_):
            yield type_.definition.mnemonic
            yield from type_.pieces[1:]
        else:
            yield member


def _is_own(type_: ParametricType) -> bool:
    return type_.definition.dialect is DIALECT


def _count(number: int) -> IntegerAttr:
    if not 0 <= number < 2**63:
        raise Invalid(f"{number} cannot be a size or an address space")
    return IntegerAttr(number)


def _items(parameters: DictAttr, name: str) -> Sequence[Attribute]:
    found = parameters.get(name)
    return found.items if isinstance(found, ArrayAttr) else ()


class _Pointer(ParameterSyntax):
    """`<3>`, or nothing for address space 0."""

    rule = "llvm_pointer"

    def read(self, parameters: Parameters, parsed: int | None) -> None:
        parameters["space"] = _count(parsed or 0)

    def write(self, parameters: DictAttr) -> Text:
        if parameters["space"] is not IntegerAttr(0):
            yield from ("<", *_write_members([parameters["space"]]), ">")


class _Array(ParameterSyntax):
    """`<4 x i8>`"""

    rule = "llvm_array"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        parameters.update(length=_count(parsed[0]), element=_read_member(parsed[1]))

    def write(self, parameters: DictAttr) -> Text:
        yield from ("<", *_write_members([parameters["length"]]), " x ", *_write_members([parameters["element"]]), ">")


class _Struct(ParameterSyntax):
    """`<(i8, ptr)>`, `<"name", packed (i8)>` or `<"name", opaque>`"""

    rule = "llvm_struct"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        name, body = parsed
        if name is not None:
            parameters["name"] = StringAttr(name)
        elif body is None:
            raise Invalid("an opaque struct needs a name")
        if body is not None:
            parameters["members"] = ArrayAttr(map(_read_member, body[1]))
            parameters.update({"packed": UNIT} if body[0] else {})

    def write(self, parameters: DictAttr) -> Text:
        yield f"<{parameters['name']}, " if "name" in parameters else "<"
        if "members" in parameters:
            yield from ("packed (" if "packed" in parameters else "(", *_write_members(_items(parameters, "members")))
        yield ")>" if "members" in parameters else "opaque>"


class _Function(ParameterSyntax):
    """`<i32 (ptr, ...)>`"""

    rule = "llvm_function"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        inputs, is_variadic = without_ellipsis(parsed[1])
        parameters.update(result=_read_member(parsed[0]), inputs=ArrayAttr(map(_read_member, inputs)))
        parameters.update({"variadic": UNIT} if is_variadic else {})

    def write(self, parameters: DictAttr) -> Text:
        inputs = _items(parameters, "inputs")
        yield from ("<", *_write_members([parameters["result"]]), " (", *_write_members(inputs))
        yield ")>" if "variadic" not in parameters else ", ...)>" if inputs else "...)>"


class _Target(ParameterSyntax):
    """`<"name", i32, 1>`"""

    rule = "llvm_target"

    def read(self, parameters: Parameters, parsed: list[Any]) -> None:
        rest = [_count(item) if isinstance(item, int) else _read_member(item) for item in parsed[1:]]
        parameters["items"] = ArrayAttr([StringAttr(parsed[0]), *rest])

    def write(self, parameters: DictAttr) -> Text:
        yield from ("<", *_write_members(_items(parameters, "items")), ">")


def without_ellipsis(items: list[Any]) -> tuple[list[Any], bool]:
    """The parsed inputs of a function, and whether `...` ended them."""
    if ELLIPSIS in items[:-1]:
        raise Invalid("takes '...' only after the last argument")
    return (items[:-1], True) if ELLIPSIS in items else (items, False)


DIALECT.directives.update(pointer=_Pointer, array=_Array, struct=_Struct, function=_Function, target_type=_Target)

POINTER: Final = DIALECT.type("ptr", "@pointer", parameters={"space": integer(I64)})
ARRAY_TYPE: Final = DIALECT.type("array", "@array", parameters={"length": integer(I64), "element": TYPE})
STRUCT: Final = DIALECT.type(
    "struct", "@struct", parameters={"name": STRING.optional(), "members": array_of(TYPE).optional(), "packed": FLAG}
)
FUNCTION: Final = DIALECT.type(
    "func", "@function", parameters={"result": TYPE, "inputs": array_of(TYPE), "variadic": FLAG}
)
DIALECT.type("target", "@target_type", parameters={"items": ARRAY})
VOID, TOKEN, DOUBLE_DOUBLE = (DIALECT.type(mnemonic) for mnemonic in ("void", "token", "ppc_fp128"))
for _mnemonic in ("label", "metadata", "x86_amx"):
    DIALECT.type(_mnemonic)


def _type(attribute: Attribute) -> Type:
    assert isinstance(attribute, TypeAttr)
    return attribute.value


def member_at(container: Type, position: Sequence[int]) -> Type:
    """The type at a position in nested structs and arrays. Raises Invalid if there is none."""
    for index in position:
        if not isinstance(container, ParametricType) or container.definition not in (ARRAY_TYPE, STRUCT):
            raise Invalid(f"cannot index into {container}")
        length, members = container.parameters.get("length"), _items(container.parameters, "members")
        if not 0 <= index < (length.value if isinstance(length, IntegerAttr) else len(members)):
            raise Invalid(f"has the index {index}, which is outside of {container}")
        container = _type(members[index] if members else container.parameters["element"])
    return container


def function_type(signature: FunctionType, variadic: bool) -> ParametricType:
    if len(signature.results) > 1:
        raise Invalid("can have one result at most")
    [result] = signature.results or [VOID()]
    inputs = ArrayAttr(map(TypeAttr, signature.inputs))
    return FUNCTION(result=TypeAttr(result), inputs=inputs, **({"variadic": UNIT} if variadic else {}))


def signature_of(function: Type) -> FunctionType:
    """A `!llvm.func` as a builtin function type, without its `...`."""
    assert isinstance(function, ParametricType)
    result = _type(function.parameters["result"])
    return FunctionType(map(_type, _items(function.parameters, "inputs")), () if VOID.is_instance(result) else [result])


def is_variadic(function: Type) -> bool:
    return isinstance(function, ParametricType) and "variadic" in function.parameters
