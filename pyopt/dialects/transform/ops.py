"""The op table of the transform dialect: control flow and handles here, and its extensions in the modules beside."""

from __future__ import annotations

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.transform import checks, extension_ops, pattern_ops, structured_ops  # noqa: F401
from pyopt.dialects.transform.handles import DIALECT as DIALECT
from pyopt.dialects.transform.handles import HANDLE, OPS, PARAMS, VALUES
from pyopt.dialects.transform.structured_ops import POSITIONS
from pyopt.dialects.transform.table import (
    FAILURE_MODE,
    ON,
    POSITIVE,
    SIGNATURE,
    STRINGS,
    TARGET,
    define,
    define_in_place,
    flags,
)
from pyopt.ir.attributes import EMPTY, IntegerAttr
from pyopt.ir.constraints import many, maybe
from pyopt.ir.definition import MAYBE_ONE_BLOCK, ONE_BLOCK, Derived
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    DICTIONARY,
    FLAG,
    INDEX_VALUE,
    INT64,
    NESTED_SYMBOL_REFERENCE,
    STRING,
    SYMBOL_NAME,
    TYPE,
    array_of,
    numbered,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32

_RESULTS = {"results": many(HANDLE)}
_PARAMETER = {"result": PARAMS}
_SIGNATURE_ATTRIBUTES = {"arg_attrs": array_of(DICTIONARY).optional(), "res_attrs": array_of(DICTIONARY).optional()}
_ALTERNATIVES = {"alternatives": ONE_BLOCK._replace(repeated=True)}

# Control flow

NAMED_SEQUENCE = DIALECT.op(
    "named_sequence",
    " @header(sym_name, sym_visibility, function_type, arg_attrs, res_attrs)@function_attrs{ @function_body(body)}",
    properties={
        "sym_name": SYMBOL_NAME,
        "sym_visibility": STRING.optional(),
        "function_type": TYPE.where("a function type", function_checks.is_function_type),
        **_SIGNATURE_ATTRIBUTES,
    },
    regions={"body": MAYBE_ONE_BLOCK},
    traits=Trait.ISOLATED | Trait.SYMBOL,
    view=FunctionLike,
    check_context=checks.named_sequence,
    check_regions=checks.named_sequence_ending,
)
YIELD = DIALECT.op(
    "yield", " $operands@attrs{ : @type(operands)}", operands={"operands": many(HANDLE)}, traits=Trait.TERMINATOR
)
SEQUENCE = define(
    "sequence",
    " @bindings(root, extra_bindings){ -> @type(results)} @failures(failure_propagation_mode)@keyword_attrs $body",
    {"failure_propagation_mode": FAILURE_MODE},
    operands={"root": maybe(OPS), "extra_bindings": many(HANDLE)},
    results=_RESULTS,
    regions={"body": ONE_BLOCK},
    terminator=YIELD.name,
    default_dialect="transform",
    check_regions=checks.sequence,
)
define(
    "include",
    f" $target @failures(failure_propagation_mode) ($operands){SIGNATURE}",
    {"target": NESTED_SYMBOL_REFERENCE, "failure_propagation_mode": FAILURE_MODE, **_SIGNATURE_ATTRIBUTES},
    operands={"operands": many(HANDLE)},
    results=_RESULTS,
    check_symbols=checks.include,
)
define(
    "foreach",
    " $targets{ with_zip_shortest$with_zip_shortest} : @type(targets){ -> @type(results)} $body@attrs",
    {"with_zip_shortest": FLAG},
    operands={"targets": many(HANDLE)},
    results=_RESULTS,
    regions={"body": ONE_BLOCK},
    terminator=YIELD.name,
    check_regions=checks.passes_handles_through,
)
define(
    "alternatives",
    "{ $scope : @type(scope)}{ -> @type(results)}@keyword_attrs @regions(alternatives)",
    operands={"scope": maybe(OPS)},
    results=_RESULTS,
    regions=_ALTERNATIVES,
    terminator=YIELD.name,
    traits=Trait.ISOLATED,
)
define(
    "collect_matching",
    f" $matcher in $target{SIGNATURE}",
    {"matcher": NESTED_SYMBOL_REFERENCE},
    results=_RESULTS,
    check_symbols=checks.collect_matching,
)
define(
    "foreach_match",
    f"@options(restrict_root, flatten_results) in $target{{, $inputs}} @cases(matchers, actions){SIGNATURE}",
    {
        "restrict_root": FLAG,
        "flatten_results": FLAG,
        "matchers": array_of(NESTED_SYMBOL_REFERENCE),
        "actions": array_of(NESTED_SYMBOL_REFERENCE),
    },
    operands={**TARGET, "inputs": many(HANDLE)},
    results={"updated_root": OPS, "yielded": many(HANDLE)},
    result_names=lambda op: ["updated_root"] + ["yielded"] * (len(op.results) - 1),
    check=checks.cases,
    check_symbols=checks.foreach_match,
)

# Handles and parameters

define("cast", " $target@attrs : @type(target) to @type(result)")
define("num_associations", operands={"target": HANDLE}, results=_PARAMETER)
define(
    "split_handle",
    properties={"pass_through_empty_handle": ON, "fail_on_payload_too_small": ON, "overflow_result": INT64.optional()},
    operands={"target": HANDLE},
    results=_RESULTS,
    check=checks.split_handle,
)
define(
    "merge_handles",
    "{ deduplicate$deduplicate} $handles@attrs : @type(result)",
    {"deduplicate": FLAG},
    operands={"handles": many(HANDLE)},
    results={"result": HANDLE},
    same_type=["handles", "result"],
)
define(
    "replicate",
    " num($target) $handles@attrs : @type(target), @type(handles)",
    operands={**TARGET, "handles": many(HANDLE)},
    results=_RESULTS,
    derived={"results": Derived(list, "handles")},
)
define("param.constant", " $value@attrs -> @type(result)", {"value": ANY_ATTRIBUTE}, operands={}, results=_PARAMETER)

# Finding ops and values

define("get_consumers_of_result", f" $target[$result_number]{SIGNATURE}", {"result_number": INT64})
define("get_producer_of_operand", f" $target[$operand_number]{SIGNATURE}", {"operand_number": INT64})
define("get_defining_op", operands={"target": VALUES})
define(
    "get_parent_op",
    properties={
        **flags("isolated_from_above allow_empty_results deduplicate"),
        "op_name": STRING.optional(),
        "nth_parent": POSITIVE.defaulting(IntegerAttr(1)),
    },
)
for _name in ("get_operand", "get_result"):
    define(_name, f" $target[@positions(raw_position_list)]{SIGNATURE}", POSITIONS, results={"result": VALUES})
define(
    "get_type",
    f"{{ elemental$elemental}} $target{SIGNATURE}",
    {"elemental": FLAG},
    operands={"target": VALUES},
    results=_PARAMETER,
)
define("select", f" @string(op_name) in $target{SIGNATURE}", {"op_name": STRING})
define_in_place("match.operation_empty")
define_in_place("match.operation_name", " $target $op_names", {"op_names": STRINGS})
define(
    "match.param.cmpi",
    " $predicate $target, $reference@attrs : @type(target)",
    {"predicate": numbered(["eq", "ne", "lt", "le", "gt", "ge"], I32)},
    operands={"target": PARAMS, "reference": PARAMS},
    results={},
    same_type=["target", "reference"],
)

# Passes, and looking at the payload

for _name in ("apply_cse", "apply_dce", "apply_licm"):
    define_in_place(_name, " to $target")
define(
    "apply_registered_pass",
    f" @string(pass_name){{ with options = @pass_options(options, parameters)}} to $target{SIGNATURE}",
    {"pass_name": STRING, "options": DICTIONARY.defaulting(EMPTY)},
    operands={**TARGET, "parameters": many(PARAMS)},
    check=checks.pass_options,
)
define_in_place("verify")
define(
    "annotate",
    " $target @string(name)@attrs{ = $param} : @type(target){, @type(param)}",
    {"name": STRING},
    operands={**TARGET, "param": maybe(PARAMS)},
    results={},
)
define(
    "print",
    " $target@attrs{ : @type(target)}",
    {"name": STRING.optional(), **flags("assume_verified use_local_scope skip_regions")},
    operands={"target": maybe(OPS)},
    results={},
)
define(
    "debug.emit_remark_at",
    " $target, @string(message)@attrs : @type(target)",
    {"message": STRING},
    operands={"target": HANDLE},
    results={},
)
define(
    "debug.emit_param_as_remark",
    " $target{, @string(message)}{ at $anchor}@attrs : @type(target){, @type(anchor)}",
    {"message": STRING.optional()},
    operands={"target": PARAMS, "anchor": maybe(OPS)},
    results={},
)

# Scripts that hold ops of the pdl, irdl and smt dialects, and scripts that leave choices to a tuner

define("pdl_match", f" $pattern_name in $target{SIGNATURE}", {"pattern_name": NESTED_SYMBOL_REFERENCE})
define(
    "with_pdl_patterns",
    "{ $target : @type(target)}@keyword_attrs $body",
    operands={"target": maybe(OPS)},
    results={},
    regions={"body": ONE_BLOCK},
    traits=Trait.NO_TERMINATOR | Trait.SYMBOL_TABLE,
    default_dialect="transform",
)
define(
    "irdl.collect_matching",
    " in $target : @signature(operands, results)@keyword_attrs $body",
    regions={"body": ONE_BLOCK},
    traits=Trait.NO_TERMINATOR | Trait.SYMBOL_TABLE,
)
define(
    "smt.constrain_params",
    f"($params){SIGNATURE} @foreign_body(body)",
    operands={"params": many(PARAMS)},
    results={"results": many(PARAMS)},
    regions={"body": ONE_BLOCK},
    terminator="smt.yield",
)
define(
    "tune.knob",
    "<@string(name)>{ = $selected from} options = $options@attrs -> @type(result)",
    {"name": STRING, "options": ANY_ATTRIBUTE, "selected": ANY_ATTRIBUTE.optional()},
    operands={},
    results=_PARAMETER,
)
define(
    "tune.alternatives",
    "<@string(name)>{ selected_region = @number_or_handle(selected_region_attr, selected)}@keyword_attrs"
    "{ : @type(selected)}{ -> @type(results)} @regions(alternatives)",
    {"name": STRING, "selected_region_attr": INDEX_VALUE.optional()},
    operands={"selected": maybe(PARAMS)},
    results=_RESULTS,
    regions=_ALTERNATIVES,
    terminator=YIELD.name,
)
