"""The op table of the index dialect."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.arith import traps
from pyopt.dialects.arith.checks import require_index_on_one_side
from pyopt.dialects.arith.views import INTEGER_PREDICATES
from pyopt.ir.constraints import BOOL, INDEX, INTEGER, either
from pyopt.ir.core import Operation
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import BOOLEAN, INDEX_VALUE, enum_of
from pyopt.ir.traits import Trait

DIALECT = Dialect("index")
PREDICATE = DIALECT.enum("cmp_predicate", " ".join(INTEGER_PREDICATES), nested=True)


def _binary(mnemonics: str, traits: int = 0, may_trap: Callable[[Operation], bool] | None = None) -> None:
    for mnemonic in mnemonics.split():
        DIALECT.op(
            mnemonic,
            " $lhs, $rhs@attrs",
            operands={"lhs": INDEX, "rhs": INDEX},
            results={"result": INDEX},
            traits=Trait.PURE | traits,
            may_trap=may_trap,
        )


_binary("add mul maxs maxu mins minu and or xor", Trait.COMMUTATIVE)
_binary("sub shl shrs shru")
_binary("divs ceildivs floordivs rems", may_trap=traps.signed_division)
_binary("divu ceildivu remu", may_trap=traps.unsigned_division)

for _mnemonic in ("casts", "castu"):
    DIALECT.op(
        _mnemonic,
        " $input@attrs : @type(input) to @type(result)",
        operands={"input": either(INTEGER, INDEX)},
        results={"result": either(INTEGER, INDEX)},
        traits=Trait.PURE,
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
