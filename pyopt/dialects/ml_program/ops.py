"""The op table of the ml_program dialect."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.func import ops as func
from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.ml_program import checks
from pyopt.dialects.ml_program.syntax import IgnoredType, Ordering, Visibility
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.constraints import ANY, many
from pyopt.ir.core import Operation
from pyopt.ir.definition import ANY_BLOCKS, MAYBE_ONE_BLOCK, never
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import EffectKind, no_effects, on_any_memory
from pyopt.ir.properties import ANY_ATTRIBUTE, FLAG, NESTED_SYMBOL_REFERENCE, STRING, SYMBOL_NAME, TYPE
from pyopt.ir.traits import Trait

DIALECT = Dialect("ml_program", is_open=True)
DIALECT.directives.update(func.DIALECT.directives, visibility=Visibility, ordering=Ordering, ignored=IgnoredType)

EXTERN = DIALECT.attribute("extern", "@ignored", alias="extern")
_TOKEN = DIALECT.type("token").constraint

for _mnemonic, _terminator, _shape, _traits in (
    ("func", "return", ANY_BLOCKS, 0),
    ("subgraph", "output", MAYBE_ONE_BLOCK, Trait.GRAPH_REGIONS),
):
    DIALECT.op(
        _mnemonic,
        func.FUNC.syntax,
        properties={name: kind for name, kind in func.FUNC.properties.items() if name != "no_inline"},
        regions={"body": _shape},
        traits=Trait.ISOLATED | Trait.SYMBOL | _traits,
        view=FunctionLike,
        check_context=function_checks.function,
    )
    DIALECT.op(
        _terminator,
        func.RETURN.syntax,
        operands={"operands": many(ANY)},
        traits=Trait.PURE | Trait.TERMINATOR,
        parents=[f"ml_program.{_mnemonic}"],
        check_context=function_checks.return_,
    )

GLOBAL = DIALECT.op(
    "global",
    " @visibility(sym_visibility){ mutable$is_mutable} $sym_name{($value)} : $type@attrs",
    properties={
        "sym_name": SYMBOL_NAME,
        "sym_visibility": STRING.optional(),
        "type": TYPE,
        "is_mutable": FLAG,
        "value": ANY_ATTRIBUTE.optional(),
    },
    traits=Trait.SYMBOL,
    effects=no_effects,
    may_trap=never,
    check=checks.global_,
)

DIALECT.op("token", "@attrs", results={"token": _TOKEN}, traits=Trait.PURE)


def _named_after_global(op: Operation) -> list[str]:
    reference = op.property_as("global", SymbolRefAttr)
    return [(reference.root, *reference.nested)[-1]]


_ACCESS: dict[str, Any] = {
    "properties": {"global": NESTED_SYMBOL_REFERENCE},
    "check_symbols": checks.access,
    "may_trap": never,
}
_READS, _WRITES = on_any_memory(EffectKind.READ), on_any_memory(EffectKind.WRITE)

for _mnemonic, _effects in (("global_load", _READS), ("global_load_const", no_effects)):
    DIALECT.op(
        _mnemonic,
        " $global : @type(result)@attrs",
        results={"result": ANY},
        traits=Trait.PURE if _effects is no_effects else 0,
        effects=_effects,
        result_names=_named_after_global,
        **_ACCESS,
    )

DIALECT.op(
    "global_store", " $global = $value : @type(value)@attrs", operands={"value": ANY}, effects=_WRITES, **_ACCESS
)

DIALECT.op(
    "global_load_graph",
    " $global @ordering : @type(result)@attrs",
    operands={"consumeTokens": many(_TOKEN)},
    results={"result": ANY, "produceToken": _TOKEN},
    effects=_READS,
    result_names=("result", "produceToken"),
    **_ACCESS,
)

DIALECT.op(
    "global_store_graph",
    " $global = $value @ordering : @type(value)@attrs",
    operands={"value": ANY, "consumeTokens": many(_TOKEN)},
    results={"produceToken": _TOKEN},
    effects=_WRITES,
    **_ACCESS,
)
