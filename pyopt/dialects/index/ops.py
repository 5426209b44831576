"""The op table of the index dialect."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from pyopt.dialects.arith import traps
from pyopt.dialects.arith.checks import require_index_on_one_side
from pyopt.dialects.arith.views import INTEGER_PREDICATES
from pyopt.dialects.deferred_rules import index_rule
from pyopt.ir.constraints import BOOL, INDEX, INTEGER, either
from pyopt.ir.core import Operation
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import BOOLEAN, INDEX_VALUE, enum_of
from pyopt.ir.traits import Trait

DIALECT = Dialect("index")
PREDICATE = DIALECT.enum("cmp_predicate", " ".join(INTEGER_PREDICATES), nested=True)


def _binary(
    rules: Mapping[str, str | None], traits: int = 0, may_trap: Callable[[Operation], bool] | None = None
) -> None:
    """Define an op for each mnemonic, with the index rule of that name."""
    for mnemonic, rule in rules.items():
        DIALECT.op(
            mnemonic,
            " $lhs, $rhs@attrs",
            operands={"lhs": INDEX, "rhs": INDEX},
            results={"result": INDEX},
            traits=Trait.PURE | traits,
            may_trap=may_trap,
            index_value=index_rule(rule) if rule else None,
        )


_binary({"add": "add", "mul": "multiply", "and": None, "or": None, "xor": None}, Trait.COMMUTATIVE)
_binary({"maxs": "signed_maximum", "maxu": "unsigned_maximum"}, Trait.COMMUTATIVE)
_binary({"mins": "signed_minimum", "minu": "unsigned_minimum"}, Trait.COMMUTATIVE)
_binary({"sub": "subtract", "shl": "shift_left", "shrs": "signed_shift_right", "shru": "unsigned_shift_right"})
_binary(
    {"divs": "division", "ceildivs": "signed_ceiling_division", "floordivs": "floor_division", "rems": "remainder"},
    may_trap=traps.signed_division,
)
_binary(
    {"divu": "division", "ceildivu": "unsigned_ceiling_division", "remu": "remainder"}, may_trap=traps.unsigned_division
)

for _mnemonic in ("casts", "castu"):
    DIALECT.op(
        _mnemonic,
        " $input@attrs : @type(input) to @type(result)",
        operands={"input": either(INTEGER, INDEX)},
        results={"result": either(INTEGER, INDEX)},
        traits=Trait.PURE,
        index_value=index_rule("signed_cast") if _mnemonic == "casts" else None,
        check=require_index_on_one_side,
    )

DIALECT.op(
    "cmp",
    " $pred($lhs, $rhs)@attrs",
    operands={"lhs": INDEX, "rhs": INDEX},
    results={"result": BOOL},
    properties={"pred": enum_of(PREDICATE).spelled("keyword")},
    traits=Trait.PURE,
)

DIALECT.op("sizeof", "@attrs", results={"result": INDEX}, traits=Trait.PURE)

CONSTANT = DIALECT.op(
    "constant",
    "@attrs $value",
    results={"result": INDEX},
    properties={"value": INDEX_VALUE},
    traits=Trait.PURE | Trait.CONSTANT,
    result_names=lambda op: [f"idx{op.properties['value'].value}"],
)

BOOL_CONSTANT = DIALECT.op(
    "bool.constant",
    "@attrs $value",
    results={"result": BOOL},
    properties={"value": BOOLEAN},
    traits=Trait.PURE | Trait.CONSTANT,
    result_names=lambda op: [str(op.properties["value"])],
)
