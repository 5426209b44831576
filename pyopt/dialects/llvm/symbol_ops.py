"""The functions, calls, branches and globals of the llvm dialect."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.cf import checks as branch_checks
from pyopt.dialects.cf import ops as cf
from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.func import ops as func
from pyopt.dialects.llvm import attributes, checks, symbol_syntax, types
from pyopt.dialects.llvm.types import DIALECT as DIALECT
from pyopt.dialects.llvm.views import LLVMFunction
from pyopt.ir.attributes import IntegerAttr, TypeAttr
from pyopt.ir.constraints import many, maybe, of_kind
from pyopt.ir.definition import ANY_BLOCKS, MAYBE_ONE_BLOCK
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    ARRAY,
    FLAG,
    INT32,
    INT32S,
    INT64,
    NESTED_SYMBOL_REFERENCE,
    STRING,
    SYMBOL_NAME,
    SYMBOL_REFERENCE,
    TYPE,
    Property,
    array_of,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, FloatType, IntegerType, OpaqueType, VectorType

DIALECT.directives.update(
    target=cf.DIALECT.directives["target"],
    function_body=func.DIALECT.directives["function_body"],
    keywords=symbol_syntax.Keywords,
    header=symbol_syntax.FunctionHeader,
    vscale_range=symbol_syntax.VScaleRange,
    string_type=symbol_syntax.StringType,
    global_type=symbol_syntax.GlobalType,
    callee=symbol_syntax.Callee,
    bundles=symbol_syntax.Bundles,
    call_types=symbol_syntax.CallTypes,
)


def _optional(kind: Property, names: str) -> dict[str, Property]:
    return dict.fromkeys(names.split(), kind.optional())


VALUE: Final = of_kind("a type that LLVM has", IntegerType, FloatType, VectorType, OpaqueType)
ALIAS_FACTS: Final = _optional(ARRAY, "access_groups alias_scopes noalias_scopes tbaa")

_FUNCTION_TYPE = TYPE.where(
    "a !llvm.func", lambda attribute: isinstance(attribute, TypeAttr) and types.FUNCTION.is_instance(attribute.value)
)
_LINKED = {
    "sym_name": SYMBOL_NAME,
    "linkage": attributes.LINKAGE,
    "visibility_": attributes.VISIBILITY,
    "unnamed_addr": attributes.UNNAMED_ADDRESS,
    "dso_local": FLAG,
    "comdat": NESTED_SYMBOL_REFERENCE.optional(),
    "section": STRING.optional(),
    "alignment": INT64.optional(),
}
_CALLABLE = {
    "CConv": attributes.CALLING_CONVENTION,
    "memory_effects": ANY_ATTRIBUTE.optional(),
    **{name: func.FUNC.properties[name] for name in ("arg_attrs", "res_attrs")},
    **_optional(FLAG, "convergent no_unwind will_return no_inline always_inline inline_hint"),
}

DIALECT.op(
    "mlir.global",
    " @keywords(+linkage, visibility_, thread_local_, unnamed_addr, constant)$sym_name({$value}){ comdat($comdat)}"
    "@string_type@attrs(+addr_space){ : @global_type(global_type){ @body(initializer)}}",
    properties={
        **_LINKED,
        "global_type": TYPE,
        "value": ANY_ATTRIBUTE.optional(),
        "addr_space": INT32.defaulting(IntegerAttr(0, I32)),
        **_optional(FLAG, "constant thread_local_ externally_initialized"),
        **_optional(ARRAY, "dbg_exprs target_specific_attrs"),
    },
    regions={"initializer": MAYBE_ONE_BLOCK},
    traits=Trait.ISOLATED | Trait.SYMBOL,
    check_regions=checks.global_,
)

DIALECT.op(
    "mlir.addressof",
    " $global_name@attrs : @type(res)",
    results={"res": types.POINTER.constraint},
    properties={"global_name": SYMBOL_REFERENCE},
    traits=Trait.PURE,
    check_symbols=checks.address,
)

DIALECT.op(
    "func",
    " @keywords(linkage, visibility_, unnamed_addr, CConv)@header{ @vscale_range(vscale_range)}{ comdat($comdat)}"
    "@keyword_attrs{ @function_body(body)}",
    properties={
        **_LINKED,
        **_CALLABLE,
        "function_type": _FUNCTION_TYPE,
        "vscale_range": attributes.VSCALE_RANGE.property.optional(),
        **_optional(
            STRING,
            """sym_visibility garbageCollector target_cpu tune_cpu reciprocal_estimates prefer_vector_width fp_contract
            denormal_fp_math denormal_fp_math_f32 instrument_function_entry instrument_function_exit""",
        ),
        **_optional(
            FLAG,
            """optimize_none arm_streaming arm_locally_streaming arm_streaming_compatible arm_new_za arm_in_za
            arm_out_za arm_inout_za arm_preserves_za""",
        ),
        **_optional(
            ANY_ATTRIBUTE,
            """personality passthrough function_entry_count frame_pointer target_features uwtable_kind no_infs_fp_math
            no_nans_fp_math no_signed_zeros_fp_math vec_type_hint work_group_size_hint reqd_work_group_size
            intel_reqd_sub_group_size""",
        ),
    },
    regions={"body": ANY_BLOCKS},
    traits=func.FUNC.traits,
    view=LLVMFunction,
    check_context=function_checks.signature,
)

DIALECT.op(
    "call",
    " @keywords(CConv, TailCallKind)@callee(callee){ vararg($var_callee_type)}"
    "@bundles(op_bundle_sizes, op_bundle_tags)@attrs : @call_types(arg_attrs, res_attrs)",
    operands={"callee_operands": many(VALUE), "op_bundle_operands": many(VALUE)},
    results={"result": maybe(VALUE)},
    properties={
        **_CALLABLE,
        **attributes.FASTMATH,
        **ALIAS_FACTS,
        "callee": SYMBOL_REFERENCE.optional(),
        "var_callee_type": _FUNCTION_TYPE.optional(),
        "TailCallKind": attributes.TAIL_CALL,
        "op_bundle_sizes": INT32S,
        "op_bundle_tags": array_of(STRING).optional(),
    },
    check=checks.call,
    check_symbols=checks.callee,
)

DIALECT.op(
    "return",
    "@attrs{ $arg : @type(arg)}",
    operands={"arg": maybe(VALUE)},
    traits=Trait.PURE | Trait.TERMINATOR,
    check_context=checks.return_,
)

DIALECT.op("unreachable", "@attrs", traits=Trait.TERMINATOR)

for _mnemonic, _model in (("br", cf.BR), ("cond_br", cf.COND_BR)):
    DIALECT.op(
        _mnemonic,
        _model.syntax,
        operands=_model.operands,
        properties={**_model.properties, "loop_annotation": ANY_ATTRIBUTE.optional()},
        successors=_model.successors,
        traits=_model.traits,
        view=_model.view,
        check_context=branch_checks.passed_values,
    )
