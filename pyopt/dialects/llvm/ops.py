"""The op table of the llvm dialect: instructions here, and functions and globals in `symbol_ops`.

A flag such as `nsw` makes poison where it does not hold, which is no trap. Only division and memory can trap.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.arith.families import NO_FLAGS, Flags, bools_shaped_like
from pyopt.dialects.llvm import attributes, checks, syntax, types
from pyopt.dialects.llvm.attributes import FASTMATH
from pyopt.dialects.llvm.symbol_ops import ALIAS_FACTS, VALUE
from pyopt.dialects.llvm.symbol_ops import DIALECT as DIALECT
from pyopt.ir.attributes import DenseArrayAttr, IntegerAttr
from pyopt.ir.constraints import BOOL, FLOAT, SIGNLESS_INTEGER, VECTOR, TypeConstraint, either, holding, many
from pyopt.ir.core import Operation
from pyopt.ir.definition import Derived, always
from pyopt.ir.effects import Effect, EffectKind, Effects, any_effects, on_any_memory
from pyopt.ir.properties import ANY_ATTRIBUTE, FLAG, INT32, INT32S, INT64, INT64S, STRING, TYPE
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, Type, VectorType, element_of

DIALECT.directives.update(
    overflow=syntax.Overflow,
    no_wrap=syntax.NoWrap,
    quoted=syntax.Quoted,
    atomic=syntax.Atomic,
    dereferenceable=syntax.Dereferenceable,
    indices=syntax.Indices,
)


def _or_vector(scalar: TypeConstraint) -> TypeConstraint:
    return either(scalar, holding(VECTOR, scalar))._replace(summary=f"{scalar.summary}, or a vector of that")


def _pure(mnemonic: str, format_: str, result: TypeConstraint, **fields: Any) -> None:
    DIALECT.op(mnemonic, format_, results={"res": result}, traits=Trait.PURE, **fields)


_POINTER = types.POINTER.constraint
_INTEGERS, _POINTERS = _or_vector(SIGNLESS_INTEGER), _or_vector(_POINTER)
_FLOATS = _or_vector(either(FLOAT, types.DOUBLE_DOUBLE.constraint)._replace(summary="a float"))
_BITS = INT32.defaulting(IntegerAttr(0, I32))

# The text of these flags follows the operands.
_WRAPPING = Flags("@overflow(overflowFlags)", {"overflowFlags": _BITS})
_FAST = Flags("", FASTMATH)
_DEREFERENCEABLE = Flags(
    "{ dereferenceable@dereferenceable(dereferenceable)}",
    {"dereferenceable": attributes.DEREFERENCEABLE.property.optional()},
)
# And the text of these comes first.
_EXACT = Flags("{ exact$isExact}", {"isExact": FLAG})
_DISJOINT = Flags("{ disjoint$isDisjoint}", {"isDisjoint": FLAG})
_NOT_NEGATIVE = Flags("{ nneg$nonNeg}", {"nonNeg": FLAG})


def _around(operands: str, flags: Flags) -> str:
    return flags.syntax + operands if flags in (_EXACT, _DISJOINT, _NOT_NEGATIVE) else operands + flags.syntax


# Constants. They lack Trait.CONSTANT, since a value need not have the type of its result: `(1 : index) : i64`.

_pure("mlir.constant", "($value)@attrs : @type(res)", VALUE, properties={"value": ANY_ATTRIBUTE})
_pure("mlir.none", "@attrs : @type(res)", types.TOKEN.constraint)
for _mnemonic in ("mlir.undef", "mlir.poison", "mlir.zero"):
    _pure(_mnemonic, "@attrs : @type(res)", VALUE)

# Arithmetic

for _mnemonics, _operands, _types, _flags in (
    ("add sub mul shl", ("lhs", "rhs"), _INTEGERS, _WRAPPING),
    ("udiv sdiv lshr ashr", ("lhs", "rhs"), _INTEGERS, _EXACT),
    ("urem srem and xor", ("lhs", "rhs"), _INTEGERS, NO_FLAGS),
    ("or", ("lhs", "rhs"), _INTEGERS, _DISJOINT),
    ("fadd fsub fmul fdiv frem", ("lhs", "rhs"), _FLOATS, _FAST),
    ("fneg", ("operand",), _FLOATS, _FAST),
    ("freeze", ("operand",), VALUE, NO_FLAGS),
):
    for _mnemonic in _mnemonics.split():
        _pure(
            _mnemonic,
            _around(f" ${', $'.join(_operands)}", _flags) + "@attrs : @type(res)",
            _types,
            operands=dict.fromkeys(_operands, _types),
            properties=_flags.properties,
            same_type=(*_operands, "res"),
            may_trap=always if _mnemonic in ("udiv", "sdiv", "urem", "srem") else None,
        )

for _mnemonics, _names, _types, _flags in (
    ("smin smax umin umax", "ab", _INTEGERS, NO_FLAGS),
    ("fabs sqrt exp exp2 log log2 log10 sin cos floor ceil", "a", _FLOATS, _FAST),
    ("pow copysign minnum maxnum minimum maximum", "ab", _FLOATS, _FAST),
    ("fma fmuladd", "abc", _FLOATS, _FAST),
):
    for _mnemonic in _mnemonics.split():
        _pure(
            f"intr.{_mnemonic}",
            f"(${', $'.join(_names)})@attrs : @signature(operands, results)",
            _types,
            operands=dict.fromkeys(_names, _types),
            properties=_flags.properties,
            same_type=(*_names, "res"),
        )

for _mnemonic, _types, _properties in (
    ("icmp", either(_INTEGERS, _POINTERS), {"predicate": attributes.INTEGER_PREDICATE}),
    ("fcmp", _FLOATS, {"predicate": attributes.FLOAT_PREDICATE, **FASTMATH}),
):
    _pure(
        _mnemonic,
        " @quoted(predicate) $lhs, $rhs@attrs : @type(lhs)",
        _or_vector(BOOL),
        operands={"lhs": _types, "rhs": _types},
        properties=_properties,
        same_type=("lhs", "rhs"),
        derived={"res": bools_shaped_like("lhs")},
    )

_pure(
    "select",
    " $condition, $trueValue, $falseValue@attrs : @type(condition), @type(res)",
    VALUE,
    operands={"condition": _or_vector(BOOL), "trueValue": VALUE, "falseValue": VALUE},
    properties=FASTMATH,
    same_type=("trueValue", "falseValue", "res"),
)

# Casts

for _mnemonic, _source, _target, _flags, _check in (
    ("bitcast", VALUE, VALUE, NO_FLAGS, None),
    ("addrspacecast", _POINTERS, _POINTERS, NO_FLAGS, None),
    ("inttoptr", _INTEGERS, _POINTERS, _DEREFERENCEABLE, None),
    ("ptrtoint", _POINTERS, _INTEGERS, NO_FLAGS, None),
    ("sext", _INTEGERS, _INTEGERS, NO_FLAGS, checks.widening),
    ("zext", _INTEGERS, _INTEGERS, _NOT_NEGATIVE, checks.widening),
    ("trunc", _INTEGERS, _INTEGERS, _WRAPPING, None),
    ("sitofp", _INTEGERS, _FLOATS, NO_FLAGS, None),
    ("uitofp", _INTEGERS, _FLOATS, _NOT_NEGATIVE, None),
    ("fptosi", _FLOATS, _INTEGERS, NO_FLAGS, None),
    ("fptoui", _FLOATS, _INTEGERS, NO_FLAGS, None),
    ("fpext", _FLOATS, _FLOATS, NO_FLAGS, None),
    ("fptrunc", _FLOATS, _FLOATS, NO_FLAGS, None),
):
    _pure(
        _mnemonic,
        _around(" $arg", _flags) + "@attrs : @type(arg) to @type(res)",
        _target,
        operands={"arg": _source},
        properties=_flags.properties,
        check=_check,
        # It promises that the address can be read, which may hold only where it stands.
        may_trap=(lambda op: "dereferenceable" in op.properties) if _flags is _DEREFERENCEABLE else None,
    )

# The parts of structs, arrays and vectors

_AGGREGATE = either(types.STRUCT.constraint, types.ARRAY_TYPE.constraint)
_MEMBER = Derived(lambda container, position: types.member_at(container, position.values), "container", "position")

_pure(
    "extractvalue",
    " $container$position@attrs : @type(container) ",
    VALUE,
    operands={"container": _AGGREGATE},
    properties={"position": INT64S},
    derived={"res": _MEMBER},
)

_pure(
    "insertvalue",
    " $value, $container$position@attrs : @type(container) ",
    _AGGREGATE,
    operands={"container": _AGGREGATE, "value": VALUE},
    properties={"position": INT64S},
    same_type=("container", "res"),
    derived={"value": _MEMBER},
)

_pure(
    "extractelement",
    " $vector[$position : @type(position)]@attrs : @type(vector)",
    VALUE,
    operands={"vector": VECTOR, "position": SIGNLESS_INTEGER},
    derived={"res": Derived(element_of, "vector")},
)

_pure(
    "insertelement",
    " $value, $vector[$position : @type(position)]@attrs : @type(vector)",
    VECTOR,
    operands={"vector": VECTOR, "value": VALUE, "position": SIGNLESS_INTEGER},
    same_type=("vector", "res"),
    derived={"value": Derived(element_of, "vector")},
)


def _shuffled(vector: VectorType, mask: DenseArrayAttr) -> Type:
    return VectorType([len(mask.values)], vector.element, vector.scalable[:1])


_pure(
    "shufflevector",
    " $v1, $v2 $mask@attrs : @type(v1) ",
    VECTOR,
    operands={"v1": VECTOR, "v2": VECTOR},
    properties={"mask": INT32S},
    same_type=("v1", "v2"),
    derived={"res": Derived(_shuffled, "v1", "mask")},
)

# Memory. A pointer may lead to any of it.

_pure(
    "getelementptr",
    "@no_wrap(noWrapFlags) $base@indices(dynamicIndices, rawConstantIndices)@attrs"
    " : @signature(operands, results), $elem_type",
    _POINTERS,
    operands={"base": _POINTERS, "dynamicIndices": many(_INTEGERS)},
    properties={"rawConstantIndices": INT32S, "elem_type": TYPE, "noWrapFlags": _BITS},
    check=checks.element_pointer,
)

DIALECT.op(
    "alloca",
    "{ inalloca$inalloca} $arraySize x $elem_type@attrs : @signature(operands, results)",
    operands={"arraySize": SIGNLESS_INTEGER},
    results={"res": _POINTER},
    properties={"elem_type": TYPE, "alignment": INT64.optional(), "inalloca": FLAG},
    effects=on_any_memory(EffectKind.ALLOCATE),
)


def _access(kind: EffectKind) -> Effects:
    """An atomic or volatile access also orders those around it."""
    plain = on_any_memory(kind)

    def effects(op: Operation) -> Sequence[Effect]:
        return any_effects(op) if "volatile_" in op.properties or syntax.is_atomic(op) else plain(op)

    return effects


_ACCESS = {
    **dict.fromkeys(("volatile_", "nontemporal", "invariantGroup"), FLAG),
    "alignment": INT64.optional(),
    "ordering": attributes.ORDERING,
    "syncscope": STRING.optional(),
    **ALIAS_FACTS,
}

DIALECT.op(
    "load",
    "{ volatile$volatile_} $addr{ @atomic}{ invariant$invariant}{ invariant_group$invariantGroup}"
    f"{_DEREFERENCEABLE.syntax}@attrs : @type(addr) -> @type(res)",
    operands={"addr": _POINTER},
    results={"res": VALUE},
    properties={**_ACCESS, "invariant": FLAG, **_DEREFERENCEABLE.properties},
    effects=_access(EffectKind.READ),
    check=checks.access,
)

DIALECT.op(
    "store",
    "{ volatile$volatile_} $value, $addr{ @atomic}{ invariant_group$invariantGroup}@attrs : @type(value), @type(addr)",
    operands={"value": VALUE, "addr": _POINTER},
    properties=_ACCESS,
    effects=_access(EffectKind.WRITE),
    check=checks.access,
)
