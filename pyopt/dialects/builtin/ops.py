"""The op table of the builtin dialect."""

from __future__ import annotations

from pyopt.ir.constraints import ANY, many
from pyopt.ir.core import Block, Operation
from pyopt.ir.definition import ONE_BLOCK
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import STRING, SYMBOL_NAME
from pyopt.ir.traits import Trait

DIALECT = Dialect("builtin")


class Module(Operation):
    __slots__ = ()

    @property
    def body(self) -> Block:
        return self.regions[0].entry


def require_dialect_prefixes(names: list[str], owner: str) -> None:
    for name in names:
        if "." not in name:
            raise Invalid(f"takes only attributes with a dialect's prefix on {owner}, which '{name}' lacks")


def _check_module(op: Module) -> None:
    require_dialect_prefixes(list(op.attributes.entries), "itself")
    if op.body.arguments:
        raise Invalid("takes no block arguments")


def _check_conversion_cast(op: Operation) -> None:
    if not op.results:
        raise Invalid("needs at least one result")


MODULE = DIALECT.op(
    "module",
    "{ $sym_name}@keyword_attrs $body",
    properties={"sym_name": SYMBOL_NAME.optional(), "sym_visibility": STRING.optional()},
    regions={"body": ONE_BLOCK},
    traits=Trait.ISOLATED
    | Trait.NO_TERMINATOR
    | Trait.GRAPH_REGIONS
    | Trait.SYMBOL
    | Trait.SYMBOL_TABLE
    | Trait.AFFINE_SCOPE,
    view=Module,
    check_context=_check_module,
    default_dialect="builtin",
)

DIALECT.op(
    "unrealized_conversion_cast",
    "{ $inputs : @type(inputs)} to @type(outputs)@attrs",
    operands={"inputs": many(ANY)},
    results={"outputs": many(ANY)},
    traits=Trait.PURE,
    check=_check_conversion_cast,
)
