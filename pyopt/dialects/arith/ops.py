"""The op table of the arith dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.arith import checks, traps
from pyopt.dialects.arith.families import (
    BOOLS,
    ELEMENTWISE,
    EXACT,
    FAST,
    FASTMATH,
    FLOATS,
    INTEGERS,
    MAYBE_FAST,
    NO_FLAGS,
    OVERFLOW,
    ROUNDED,
    WRAPPING,
    Flags,
    bools_shaped_like,
    define_uniform,
)
from pyopt.dialects.arith.syntax import SelectTypes, constant_name, product_name
from pyopt.dialects.arith.views import FLOAT_PREDICATES, INTEGER_PREDICATES, Compare
from pyopt.dialects.deferred_rules import index_rule
from pyopt.ir.constraints import (
    ANY,
    FLOAT,
    INTEGER_OR_INDEX,
    MEMREF,
    SIGNLESS_INTEGER,
    TypeConstraint,
    either,
    holding,
    like,
)
from pyopt.ir.definition import Check, Derived, OpDef
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import TYPED, numbered
from pyopt.ir.traits import Trait

DIALECT = Dialect("arith")
DIALECT.enums.update(fastmath=FASTMATH, overflow=OVERFLOW)
DIALECT.directives["select_types"] = SelectTypes

CONSTANT = DIALECT.op(
    "constant",
    "@attrs $value",
    results={"result": ANY},
    properties={"value": TYPED},
    derived={"result": Derived(lambda value: value.type, "value")},
    traits=Trait.PURE | Trait.CONSTANT,
    check=checks.constant,
    result_names=constant_name,
)

# Arithmetic


def _binary(mnemonic: str, types: TypeConstraint, flags: Flags = NO_FLAGS, traits: int = 0, **fields: Any) -> OpDef:
    return define_uniform(DIALECT, mnemonic, ("lhs", "rhs"), types, flags, traits, **fields)


ADDI = _binary("addi", INTEGERS, WRAPPING, Trait.COMMUTATIVE, index_value=index_rule("add"))
SUBI = _binary("subi", INTEGERS, WRAPPING, index_value=index_rule("subtract"))
MULI = _binary(
    "muli", INTEGERS, WRAPPING, Trait.COMMUTATIVE, result_names=product_name, index_value=index_rule("multiply")
)
DIVSI = _binary("divsi", INTEGERS, EXACT, may_trap=traps.signed_division, index_value=index_rule("division"))
DIVUI = _binary("divui", INTEGERS, EXACT, may_trap=traps.unsigned_division, index_value=index_rule("division"))
CEILDIVSI = _binary(
    "ceildivsi", INTEGERS, may_trap=traps.signed_division, index_value=index_rule("signed_ceiling_division")
)
CEILDIVUI = _binary(
    "ceildivui", INTEGERS, may_trap=traps.unsigned_division, index_value=index_rule("unsigned_ceiling_division")
)
FLOORDIVSI = _binary("floordivsi", INTEGERS, may_trap=traps.signed_division, index_value=index_rule("floor_division"))
REMSI = _binary("remsi", INTEGERS, may_trap=traps.signed_division, index_value=index_rule("remainder"))
REMUI = _binary("remui", INTEGERS, may_trap=traps.unsigned_division, index_value=index_rule("remainder"))
MAXSI = _binary("maxsi", INTEGERS, traits=Trait.COMMUTATIVE, index_value=index_rule("signed_maximum"))
MAXUI = _binary("maxui", INTEGERS, traits=Trait.COMMUTATIVE, index_value=index_rule("unsigned_maximum"))
MINSI = _binary("minsi", INTEGERS, traits=Trait.COMMUTATIVE, index_value=index_rule("signed_minimum"))
MINUI = _binary("minui", INTEGERS, traits=Trait.COMMUTATIVE, index_value=index_rule("unsigned_minimum"))
ANDI = _binary("andi", INTEGERS, traits=Trait.COMMUTATIVE)
ORI = _binary("ori", INTEGERS, traits=Trait.COMMUTATIVE)
XORI = _binary("xori", INTEGERS, traits=Trait.COMMUTATIVE)
SHLI = _binary("shli", INTEGERS, WRAPPING, index_value=index_rule("shift_left"))
SHRSI = _binary("shrsi", INTEGERS, EXACT, index_value=index_rule("signed_shift_right"))
SHRUI = _binary("shrui", INTEGERS, EXACT, index_value=index_rule("unsigned_shift_right"))

NEGF = define_uniform(DIALECT, "negf", ["operand"], FLOATS, FAST)
ADDF = _binary("addf", FLOATS, FAST, Trait.COMMUTATIVE)
SUBF = _binary("subf", FLOATS, FAST)
MULF = _binary("mulf", FLOATS, FAST, Trait.COMMUTATIVE)
DIVF = _binary("divf", FLOATS, FAST)
REMF = _binary("remf", FLOATS, FAST)
MAXIMUMF = _binary("maximumf", FLOATS, FAST, Trait.COMMUTATIVE)
MAXNUMF = _binary("maxnumf", FLOATS, FAST, Trait.COMMUTATIVE)
MINIMUMF = _binary("minimumf", FLOATS, FAST, Trait.COMMUTATIVE)
MINNUMF = _binary("minnumf", FLOATS, FAST, Trait.COMMUTATIVE)

DIALECT.op(
    "addui_extended",
    " $lhs, $rhs@attrs : @type(sum), @type(overflow)",
    operands={"lhs": INTEGERS, "rhs": INTEGERS},
    results={"sum": INTEGERS, "overflow": BOOLS},
    same_type=("lhs", "rhs", "sum"),
    traits=ELEMENTWISE | Trait.COMMUTATIVE,
    result_names=("sum", "overflow"),
)

for _mnemonic in ("mulsi_extended", "mului_extended"):
    DIALECT.op(
        _mnemonic,
        " $lhs, $rhs@attrs : @type(lhs)",
        operands={"lhs": INTEGERS, "rhs": INTEGERS},
        results={"low": INTEGERS, "high": INTEGERS},
        same_type=("lhs", "rhs", "low", "high"),
        traits=ELEMENTWISE | Trait.COMMUTATIVE,
        result_names=("low", "high"),
    )

# Comparing and choosing


def _comparison(mnemonic: str, types: TypeConstraint, predicates: Sequence[str], flags: Flags) -> OpDef:
    return DIALECT.op(
        mnemonic,
        f" $predicate, $lhs, $rhs{flags.syntax}@attrs : @type(lhs)",
        operands={"lhs": types, "rhs": types},
        results={"result": BOOLS},
        properties={"predicate": numbered(predicates), **flags.properties},
        same_type=("lhs", "rhs"),
        derived={"result": bools_shaped_like("lhs")},
        traits=ELEMENTWISE,
        view=Compare,
    )


CMPI = _comparison("cmpi", INTEGERS, INTEGER_PREDICATES, NO_FLAGS)
CMPF = _comparison("cmpf", FLOATS, FLOAT_PREDICATES, FAST)

SELECT = DIALECT.op(
    "select",
    " $condition, $true_value, $false_value@attrs : @select_types",
    operands={"condition": BOOLS, "true_value": ANY, "false_value": ANY},
    results={"result": ANY},
    same_type=("true_value", "false_value", "result"),
    traits=ELEMENTWISE,
    index_value=index_rule("select"),
    check=checks.select,
)

# Casts


def _cast(
    mnemonic: str, source: TypeConstraint, result: TypeConstraint, check: Check, flags: Flags = NO_FLAGS, **fields: Any
) -> OpDef:
    return DIALECT.op(
        mnemonic,
        f" $in{flags.syntax}@attrs : @type(in) to @type(result)",
        operands={"in": source},
        results={"result": result},
        properties=flags.properties,
        traits=ELEMENTWISE,
        check=check,
        **fields,
    )


def _also_in_memrefs(scalar: TypeConstraint) -> TypeConstraint:
    containers = either(like(scalar), holding(MEMREF, scalar))
    return containers._replace(summary=f"{scalar.summary}, or a vector, tensor or memref of that")


_SIGNED_CAST = index_rule("signed_cast")
_SIZED_INTEGERS = like(SIGNLESS_INTEGER)
_INDEX_CASTABLE = _also_in_memrefs(INTEGER_OR_INDEX)
_BITCASTABLE = _also_in_memrefs(either(SIGNLESS_INTEGER, FLOAT))

EXTSI = _cast("extsi", _SIZED_INTEGERS, _SIZED_INTEGERS, checks.extension, index_value=_SIGNED_CAST)
EXTUI = _cast("extui", _SIZED_INTEGERS, _SIZED_INTEGERS, checks.extension)
TRUNCI = _cast("trunci", _SIZED_INTEGERS, _SIZED_INTEGERS, checks.truncation, WRAPPING, index_value=_SIGNED_CAST)
EXTF = _cast("extf", FLOATS, FLOATS, checks.extension, MAYBE_FAST)
TRUNCF = _cast("truncf", FLOATS, FLOATS, checks.truncation, ROUNDED)
SITOFP = _cast("sitofp", _SIZED_INTEGERS, FLOATS, checks.cast)
UITOFP = _cast("uitofp", _SIZED_INTEGERS, FLOATS, checks.cast)
FPTOSI = _cast("fptosi", FLOATS, _SIZED_INTEGERS, checks.cast)
FPTOUI = _cast("fptoui", FLOATS, _SIZED_INTEGERS, checks.cast)
INDEX_CAST = _cast("index_cast", _INDEX_CASTABLE, _INDEX_CASTABLE, checks.index_cast, index_value=_SIGNED_CAST)
INDEX_CASTUI = _cast("index_castui", _INDEX_CASTABLE, _INDEX_CASTABLE, checks.index_cast)
BITCAST = _cast("bitcast", _BITCASTABLE, _BITCASTABLE, checks.bitcast)

for _mnemonic, _flags, _check in (
    ("scaling_extf", MAYBE_FAST, checks.extension),
    ("scaling_truncf", ROUNDED, checks.truncation),
):
    DIALECT.op(
        _mnemonic,
        f" $in, $scale{_flags.syntax}@attrs : @type(in), @type(scale) to @type(result)",
        operands={"in": FLOATS, "scale": FLOATS},
        results={"result": FLOATS},
        properties=_flags.properties,
        traits=ELEMENTWISE,
        check=_check,
    )
