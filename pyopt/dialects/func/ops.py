"""The op table of the func dialect."""

from __future__ import annotations

from pyopt.dialects.func import checks
from pyopt.dialects.func.syntax import FunctionAttributes, FunctionBody, FunctionHeader
from pyopt.dialects.func.views import Call, Function
from pyopt.ir.constraints import ANY, many, of_kind
from pyopt.ir.definition import ANY_BLOCKS, Derived
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import DICTIONARY, FLAG, STRING, SYMBOL_NAME, SYMBOL_REFERENCE, TYPE, array_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType

DIALECT = Dialect("func")
DIALECT.directives.update(header=FunctionHeader, function_attrs=FunctionAttributes, function_body=FunctionBody)

_FUNCTION = of_kind("a function", FunctionType)
_SIGNATURE_ATTRIBUTES = {"arg_attrs": array_of(DICTIONARY).optional(), "res_attrs": array_of(DICTIONARY).optional()}

FUNC = DIALECT.op(
    "func",
    " @header(sym_name, sym_visibility, function_type, arg_attrs, res_attrs)@function_attrs{ @function_body(body)}",
    properties={
        "sym_name": SYMBOL_NAME,
        "sym_visibility": STRING.optional(),
        "function_type": TYPE.where("a function type", checks.is_function_type),
        "no_inline": FLAG,
        **_SIGNATURE_ATTRIBUTES,
    },
    regions={"body": ANY_BLOCKS},
    traits=Trait.ISOLATED | Trait.SYMBOL | Trait.AFFINE_SCOPE | Trait.ALLOCATION_SCOPE,
    view=Function,
    check_context=checks.function,
    default_dialect="func",
)

RETURN = DIALECT.op(
    "return",
    "@attrs{ $operands : @type(operands)}",
    operands={"operands": many(ANY)},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["func.func"],
    check_context=checks.return_,
)

CALL = DIALECT.op(
    "call",
    " $callee($operands)@attrs : @signature(operands, results)",
    operands={"operands": many(ANY)},
    results={"results": many(ANY)},
    properties={"callee": SYMBOL_REFERENCE, "no_inline": FLAG, **_SIGNATURE_ATTRIBUTES},
    view=Call,
    check_symbols=checks.call,
)

DIALECT.op(
    "call_indirect",
    " $callee($arguments)@attrs : @type(callee)",
    operands={"callee": _FUNCTION, "arguments": many(ANY)},
    results={"results": many(ANY)},
    properties=_SIGNATURE_ATTRIBUTES,
    derived={
        "arguments": Derived(lambda callee: callee.inputs, "callee"),
        "results": Derived(lambda callee: callee.results, "callee"),
    },
)

DIALECT.op(
    "constant",
    "@attrs $value : @type(result)",
    results={"result": ANY},
    properties={"value": SYMBOL_REFERENCE},
    traits=Trait.PURE | Trait.CONSTANT,
    check_symbols=checks.constant,
    result_names=["f"],
)
