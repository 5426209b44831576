"""The op table of the affine dialect."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.affine import behaviour, checks, generic_form, syntax, views
from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.control_flow import check_branch
from pyopt.dialects.deferred_rules import index_rule
from pyopt.dialects.shaped import footprints
from pyopt.ir import types
from pyopt.ir.attributes import FALSE, TRUE, UNIT, IntegerAttr
from pyopt.ir.constraints import ANY, INDEX, INDICES, MEMREF, TypeConstraint, many
from pyopt.ir.definition import MAYBE_ONE_BLOCK, ONE_BLOCK, Check, Derived, OpDef
from pyopt.ir.dialect import Dialect
from pyopt.ir.effects import Effects, observable
from pyopt.ir.interfaces import Subset
from pyopt.ir.properties import BOOLEAN, INDEX_VALUE, INT32, INT64, INT64S, MAP, SET, Property, array_of, numbered
from pyopt.ir.traits import Trait

DIALECT = Dialect("affine")
DIALECT.directives.update(syntax.DIRECTIVES)

_RESULTS = {"results": many(ANY)}
_LOOP = Trait.PURE | Trait.ALLOCATION_SCOPE
_GROUPS = Property("dense elements of type i32", checks.is_group_list)
_ELEMENT = Derived(types.element_of, "memref")
_VECTOR = TypeConstraint(
    "a vector with at least one dimension", lambda type_: isinstance(type_, types.VectorType) and type_.rank > 0
)

# Index arithmetic


def _map_op(mnemonic: str, check: Check, **fields: Any) -> OpDef:
    return DIALECT.op(
        mnemonic,
        " @map(map)@attrs",
        operands={"mapOperands": INDICES},
        results={"result": INDEX},
        properties={"map": MAP},
        traits=Trait.PURE,
        view=views.MapOp,
        may_trap=behaviour.map_may_trap,
        check=check,
        **fields,
    )


APPLY = _map_op("apply", checks.apply, check_origins=checks.apply_origins, index_value=index_rule("least_of_map"))
MIN = _map_op("min", checks.extremum, index_value=index_rule("least_of_map"))
MAX = _map_op("max", checks.extremum, index_value=index_rule("greatest_of_map"))

DELINEARIZE_INDEX = DIALECT.op(
    "delinearize_index",
    " $linear_index into @mixed_tuple(dynamic_basis, static_basis)@attrs : @type(multi_index)",
    operands={"linear_index": INDEX, "dynamic_basis": INDICES},
    results={"multi_index": INDICES},
    properties={"static_basis": INT64S},
    traits=Trait.PURE,
    view=views.Delinearize,
    may_trap=behaviour.delinearize_may_trap,
    index_value=index_rule("digit"),
    check=checks.positive_basis,
    needs_generic_form=lambda op: not op.results,
)

LINEARIZE_INDEX = DIALECT.op(
    "linearize_index",
    "{ disjoint@disjoint(disjoint)} [$multi_index] by @mixed_tuple(dynamic_basis, static_basis)@attrs"
    " : @type(linear_index)",
    operands={"multi_index": INDICES, "dynamic_basis": INDICES},
    results={"linear_index": INDEX},
    properties={
        "static_basis": INT64S,
        "disjoint": Property("a unit attribute, true or false", (UNIT, TRUE, FALSE).__contains__).defaulting(FALSE),
    },
    traits=Trait.PURE,
    view=views.Linearize,
    index_value=index_rule("linear_index"),
    check=checks.basis,
)

# Loops and branches

FOR = DIALECT.op(
    "for",
    " @range(lowerBoundMap, upperBoundMap, step){ iter_args@carried(inits)} @body(region)@attrs",
    operands={"lowerBoundOperands": INDICES, "upperBoundOperands": INDICES, "inits": many(ANY)},
    results=_RESULTS,
    properties={"lowerBoundMap": MAP, "upperBoundMap": MAP, "step": INDEX_VALUE},
    regions={"region": ONE_BLOCK},
    derived={"inits": Derived(list, "results")},
    traits=_LOOP,
    terminator="affine.yield",
    view=views.For,
    may_trap=behaviour.loop_may_trap,
    check=checks.for_bounds,
    check_context=checks.for_body,
    check_origins=checks.loop_origins,
    needs_generic_form=generic_form.needed_by_for,
)

PARALLEL = DIALECT.op(
    "parallel",
    " @induction_variables = @bounds(lower) to @bounds(upper)@steps(steps)@reductions(reductions)"
    "@arrow(parenthesised) @body(region)@attrs",
    operands={"mapOperands": INDICES},
    results=_RESULTS,
    properties={
        "reductions": array_of(numbered(ATOMIC_KINDS)),
        "lowerBoundsMap": MAP,
        "lowerBoundsGroups": _GROUPS,
        "upperBoundsMap": MAP,
        "upperBoundsGroups": _GROUPS,
        "steps": array_of(INT64),
    },
    regions={"region": ONE_BLOCK},
    traits=_LOOP,
    terminator="affine.yield",
    view=views.Parallel,
    may_trap=behaviour.loop_may_trap,
    check=checks.parallel,
    check_context=checks.parallel_body,
    check_origins=checks.loop_origins,
    needs_generic_form=generic_form.needed_by_parallel,
)

IF = DIALECT.op(
    "if",
    " @set(condition)@arrow $thenRegion{ else $elseRegion}@attrs",
    operands={"operands": INDICES},
    results=_RESULTS,
    properties={"condition": SET},
    regions={"thenRegion": ONE_BLOCK, "elseRegion": MAYBE_ONE_BLOCK},
    traits=Trait.PURE,
    terminator="affine.yield",
    view=views.If,
    may_trap=behaviour.condition_may_trap,
    check=checks.condition,
    check_context=check_branch,
    check_origins=checks.condition_origins,
)

YIELD = DIALECT.op(
    "yield",
    "@attrs{ $operands : @type(operands)}",
    operands={"operands": many(ANY)},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["affine.for", "affine.if", "affine.parallel"],
    check_context=checks.yield_,
)

# Memory accesses

_ELEMENT_SYNTAX = "$memref[@subscripts(map)]@attrs : @type(memref)"
_SUBSCRIPTED = {"memref": MEMREF, "indices": INDICES}
_ACCESS: dict[str, Any] = {
    "properties": {"map": MAP},
    "footprint": footprints.at_subscripts,
    "check_origins": checks.access_origins,
    "needs_generic_form": generic_form.needed_by_access,
}
_LOAD = {**_ACCESS, "operands": _SUBSCRIPTED, "effects": behaviour.load_effects}
_STORE = {**_ACCESS, "effects": behaviour.store_effects}

LOAD = DIALECT.op(
    "load",
    f" {_ELEMENT_SYNTAX}",
    results={"result": ANY},
    derived={"result": _ELEMENT},
    view=views.Load,
    subset=Subset("element", "memref"),
    check=checks.subscripts,
    **_LOAD,
)

STORE = DIALECT.op(
    "store",
    f" $value, {_ELEMENT_SYNTAX}",
    operands={"value": ANY, **_SUBSCRIPTED},
    derived={"value": _ELEMENT},
    view=views.Store,
    subset=Subset("element", "memref", inserted="value"),
    check=checks.subscripts,
    **_STORE,
)

VECTOR_LOAD = DIALECT.op(
    "vector_load",
    f" {_ELEMENT_SYNTAX}, @type(result)",
    results={"result": _VECTOR},
    view=views.VectorLoad,
    subset=Subset("transfer", "memref"),
    check=checks.vector_access,
    **_LOAD,
)

VECTOR_STORE = DIALECT.op(
    "vector_store",
    f" $value, {_ELEMENT_SYNTAX}, @type(value)",
    operands={"value": _VECTOR, **_SUBSCRIPTED},
    view=views.VectorStore,
    subset=Subset("transfer", "memref", inserted="value"),
    check=checks.vector_access,
    **_STORE,
)

PREFETCH = DIALECT.op(
    "prefetch",
    " $memref[@subscripts(map)], @either(isWrite, read, write), locality<$localityHint>,"
    " @either(isDataCache, instr, data)@attrs : @type(memref)",
    operands=_SUBSCRIPTED,
    properties={
        "map": MAP,
        "isWrite": BOOLEAN,
        "localityHint": INT32.where(
            "an i32 from 0 to 3", lambda hint: isinstance(hint, IntegerAttr) and 0 <= hint.value <= 3
        ),
        "isDataCache": BOOLEAN,
    },
    view=views.Subscripted,
    effects=observable,
    check=checks.subscripts,
    check_origins=checks.hint_origins,
    needs_generic_form=generic_form.needed_by_access,
)


def _dma(mnemonic: str, view: type[views.Dma], effects: Effects) -> OpDef:
    return DIALECT.op(
        mnemonic,
        " @dma_operands",
        operands={"operands": many(ANY)},
        view=view,
        effects=effects,
        check=checks.dma,
        check_origins=checks.hint_origins,
        needs_generic_form=generic_form.needed_by_dma,
    )


DMA_START = _dma("dma_start", views.DmaStart, behaviour.dma_start_effects)
DMA_WAIT = _dma("dma_wait", views.DmaWait, behaviour.dma_wait_effects)
