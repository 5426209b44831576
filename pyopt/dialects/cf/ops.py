"""The op table of the cf dialect."""

from __future__ import annotations

from pyopt.dialects.cf import checks
from pyopt.dialects.cf.syntax import Cases, Target, has_unspellable_cases
from pyopt.dialects.cf.views import ConditionalJump, Jump, Switch
from pyopt.ir.constraints import ANY, BOOL, INTEGER, many
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import observable
from pyopt.ir.properties import INT32S, STRING, Property
from pyopt.ir.traits import Trait

DIALECT = Dialect("cf")
DIALECT.directives.update(target=Target, cases=Cases)

ASSERT = DIALECT.op(
    "assert", " $condition, $msg@attrs", operands={"condition": BOOL}, properties={"msg": STRING}, effects=observable
)

BR = DIALECT.op(
    "br",
    " @target(target, passed)@attrs",
    operands={"passed": many(ANY)},
    successors=["target"],
    traits=Trait.PURE | Trait.TERMINATOR,
    view=Jump,
    check_context=checks.passed_values,
)

COND_BR = DIALECT.op(
    "cond_br",
    " $condition{ weights($branch_weights)}, @target(if_true, true_operands), @target(if_false, false_operands)@attrs",
    operands={"condition": BOOL, "true_operands": many(ANY), "false_operands": many(ANY)},
    properties={"branch_weights": INT32S.optional()},
    successors=["if_true", "if_false"],
    traits=Trait.PURE | Trait.TERMINATOR,
    view=ConditionalJump,
    check=checks.weights,
    check_context=checks.passed_values,
)

SWITCH = DIALECT.op(
    "switch",
    " $flag : @type(flag), @cases@attrs",
    operands={"flag": INTEGER, "default_operands": many(ANY), "case_operands": many(ANY)},
    properties={
        "case_values": Property("dense integers", checks.holds_integers).optional(),
        "case_operand_segments": INT32S,
    },
    successors=["default", "cases"],
    repeats_successor=True,
    traits=Trait.PURE | Trait.TERMINATOR,
    view=Switch,
    check=checks.switch,
    check_context=checks.passed_values,
    needs_generic_form=has_unspellable_cases,
)
