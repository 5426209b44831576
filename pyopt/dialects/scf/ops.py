"""The op table of the scf dialect."""

from __future__ import annotations

from pyopt.dialects.control_flow import check_branch
from pyopt.dialects.scf import checks, syntax, views
from pyopt.ir.constraints import ANY, BOOL, INDEX, INDICES, INTEGER_OR_INDEX, TENSOR, many
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import MAYBE_ONE_BLOCK, ONE_BLOCK, SOME_BLOCKS, Derived, always
from pyopt.ir.dialect import Dialect
from pyopt.ir.interfaces import Scope
from pyopt.ir.properties import FLAG, FOREIGN_ATTRIBUTE, INT64S, array_of
from pyopt.ir.traits import Trait

DIALECT = Dialect("scf")
DIALECT.directives.update(syntax.DIRECTIVES)

_RESULTS = {"results": many(ANY)}
_AS_THE_RESULTS = Derived(list, "results")
_LOOP = Trait.PURE | Trait.ALLOCATION_SCOPE
_TERMINATOR = Trait.PURE | Trait.TERMINATOR
_REPEATED = ONE_BLOCK._replace(repeated=True)


def _give_empty_block(op: Operation) -> None:
    if not op.regions:
        op.regions = [Region([Block()])]
        op.regions[0].parent = op


FOR = DIALECT.op(
    "for",
    "{ unsigned$unsignedCmp} @counter = $lowerBound to $upperBound step $step{ iter_args@carried(initArgs)}"
    "@counter_type @body(region)@attrs",
    operands={
        "lowerBound": INTEGER_OR_INDEX,
        "upperBound": INTEGER_OR_INDEX,
        "step": INTEGER_OR_INDEX,
        "initArgs": many(ANY),
    },
    results=_RESULTS,
    properties={"unsignedCmp": FLAG},
    regions={"region": ONE_BLOCK},
    same_type=["lowerBound", "upperBound", "step"],
    derived={"initArgs": _AS_THE_RESULTS},
    traits=_LOOP,
    terminator="scf.yield",
    view=views.For,
    may_trap=views.may_not_advance,
    check_context=checks.for_body,
    check_regions=checks.yields_results,
)

FORALL = DIALECT.op(
    "forall",
    " @induction_variables @forall_bounds(staticLowerBound, staticUpperBound, staticStep)"
    "{ shared_outs@carried(outputs)} @forall_body(region)@attrs",
    operands={
        "dynamicLowerBound": INDICES,
        "dynamicUpperBound": INDICES,
        "dynamicStep": INDICES,
        "outputs": many(TENSOR),
    },
    results=_RESULTS,
    properties={
        "staticLowerBound": INT64S,
        "staticUpperBound": INT64S,
        "staticStep": INT64S,
        "mapping": array_of(FOREIGN_ATTRIBUTE).optional(),
    },
    regions={"region": ONE_BLOCK},
    derived={"outputs": _AS_THE_RESULTS},
    traits=_LOOP,
    terminator="scf.forall.in_parallel",
    view=views.Forall,
    may_trap=views.may_not_advance,
    check=checks.forall,
    check_context=checks.forall_body,
)

IN_PARALLEL = DIALECT.op(
    "forall.in_parallel",
    " @body(region)@attrs",
    regions={"region": ONE_BLOCK},
    traits=_TERMINATOR | Trait.NO_TERMINATOR | Trait.GRAPH_REGIONS,
    parents=["scf.forall"],
    check_context=checks.in_parallel,
    finish=_give_empty_block,
)

PARALLEL = DIALECT.op(
    "parallel",
    " @induction_variables = ($lowerBound) to ($upperBound) step ($step){ init ($initVals)}@arrow"
    " @parallel_body(region)@attrs",
    operands={"lowerBound": INDICES, "upperBound": INDICES, "step": INDICES, "initVals": many(ANY)},
    results=_RESULTS,
    regions={"region": ONE_BLOCK},
    traits=_LOOP,
    terminator="scf.reduce",
    view=views.Parallel,
    may_trap=views.may_not_advance,
    check=checks.parallel,
    check_context=checks.parallel_body,
    needs_generic_form=lambda op: op.has_spare_bounds,
)

REDUCE = DIALECT.op(
    "reduce",
    "{($operands : @type(operands))} {@reductions(reductions)}@attrs",
    operands={"operands": many(ANY)},
    regions={"reductions": _REPEATED},
    traits=_TERMINATOR,
    parents=["scf.parallel"],
    check_context=checks.reduce,
    check_regions=checks.reduce_endings,
    # Its attributes would be taken for its first region.
    needs_generic_form=lambda op: not op.regions and bool(op.attributes.entries),
)

REDUCE_RETURN = DIALECT.op(
    "reduce.return",
    " $value@attrs : @type(value)",
    operands={"value": ANY},
    traits=_TERMINATOR,
    parents=["scf.reduce"],
    check_context=checks.reduce_return,
)

WHILE = DIALECT.op(
    "while",
    "@while_header @body(before) do $after@keyword_attrs",
    operands={"inits": many(ANY)},
    results=_RESULTS,
    regions={"before": ONE_BLOCK, "after": ONE_BLOCK},
    traits=Trait.PURE,
    view=views.While,
    may_trap=always,
    check_context=checks.while_regions,
    check_regions=checks.while_flow,
)

CONDITION = DIALECT.op(
    "condition",
    "($condition)@attrs{ $args : @type(args)}",
    operands={"condition": BOOL, "args": many(ANY)},
    traits=_TERMINATOR,
    parents=["scf.while"],
)

IF = DIALECT.op(
    "if",
    " $condition@arrow(parenthesised) $thenRegion{ else $elseRegion}@attrs",
    operands={"condition": BOOL},
    results=_RESULTS,
    regions={"thenRegion": ONE_BLOCK, "elseRegion": MAYBE_ONE_BLOCK},
    traits=Trait.PURE,
    terminator="scf.yield",
    view=views.If,
    check_context=check_branch,
    check_regions=checks.yields_results,
)

INDEX_SWITCH = DIALECT.op(
    "index_switch",
    " $arg@attrs{ -> @type(results)} @cases(cases)default $defaultRegion",
    operands={"arg": INDEX},
    results=_RESULTS,
    properties={"cases": INT64S},
    regions={"defaultRegion": ONE_BLOCK, "caseRegions": _REPEATED},
    traits=Trait.PURE,
    terminator="scf.yield",
    view=views.IndexSwitch,
    check=checks.index_switch,
    check_context=checks.switch_regions,
    check_regions=checks.yields_results,
)

EXECUTE_REGION = DIALECT.op(
    "execute_region",
    "@arrow{ no_inline$no_inline} @body(region)@attrs",
    results=_RESULTS,
    properties={"no_inline": FLAG},
    regions={"region": SOME_BLOCKS},
    traits=Trait.PURE,
    view=Scope,
    may_trap=views.may_cycle,
    check_context=checks.execute_region,
    check_regions=checks.yields_results,
)

YIELD = DIALECT.op(
    "yield",
    "@attrs{ $operands : @type(operands)}",
    operands={"operands": many(ANY)},
    traits=_TERMINATOR,
    parents=["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
)
