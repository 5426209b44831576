"""The ops that transform loops, functions, buffers and GPU code."""

from __future__ import annotations

from pyopt.dialects.transform.handles import HANDLE, OPS, PARAMS, VALUES, ops_named
from pyopt.dialects.transform.properties import FAILURE_MODES
from pyopt.dialects.transform.table import (
    FAILURE_MODE,
    INTEGERS,
    LIST_OF_OPS,
    MAYBE_INTEGERS,
    OFF,
    ON,
    POSITIVE,
    SIGNATURE,
    TARGET,
    TARGET_TYPE,
    define,
    define_in_place,
    flags,
    handles,
    number,
    text,
)
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import maybe
from pyopt.ir.definition import MAYBE_ONE_BLOCK
from pyopt.ir.properties import ARRAY, FLAG, INT32S, INT64, INT64S, NESTED_SYMBOL_REFERENCE, STRING, numbered
from pyopt.ir.types import I32

# Loops

_FOR_LOOPS = {"target": ops_named("scf.for")}

for _name in ("forall_to_for", "forall_to_parallel", "parallel_for_to_nested_fors"):
    define(f"loop.{_name}", results=handles("loops*"))
for _name in ("unroll", "unroll_and_jam"):
    define_in_place(f"loop.{_name}", properties={"factor": POSITIVE})
define_in_place("loop.promote_if_one_iteration")
define_in_place("loop.hoist_loop_invariant_subsets")
define("loop.coalesce")
define("loop.fuse_sibling", f" $target into $source{SIGNATURE}", operands=handles("target source"))
define("loop.outline", properties={"func_name": STRING}, results=handles("function call"))
define(
    "loop.peel",
    properties={"peel_front": OFF, "fail_if_already_divisible": OFF},
    operands=_FOR_LOOPS,
    results=handles("peeled_loop remainder_loop"),
)
define("loop.pipeline", properties={"iteration_interval": number(1), "read_latency": number(10)}, operands=_FOR_LOOPS)
define(
    "scf.take_assumed_branch",
    f" $target{{ take_else_branch$take_else_branch}}{SIGNATURE}",
    flags("take_else_branch"),
    results={},
)
define_in_place("affine.simplify_min_max_affine_ops")
define(
    "affine.simplify_bounded_affine_ops",
    f" $target with[{{$bounded : @type(bounded)}}] within $lower_bounds and $upper_bounds{TARGET_TYPE}",
    {"lower_bounds": INT64S, "upper_bounds": INT64S},
    operands=handles("target bounded*"),
    results={},
)

# Tensors and buffers

for _name in ("tensor", "memref"):
    define(f"{_name}.make_loop_independent", properties={"num_loops": INT64})
define("memref.alloca_to_global", operands={"target": ops_named("memref.alloca")}, results=handles("getGlobal global"))
define("memref.erase_dead_alloc_and_stores", results={})
define(
    "memref.multibuffer",
    properties={"factor": POSITIVE, "skip_analysis": FLAG},
    operands={"target": ops_named("memref.alloc")},
)
define("sparse_tensor.match.sparse_inout")
define_in_place("bufferization.buffer_loop_hoisting")
define_in_place("bufferization.eliminate_empty_tensors")
define(
    "bufferization.empty_tensor_to_alloc_tensor",
    operands={"target": ops_named("tensor.empty")},
    results={"result": ops_named("bufferization.alloc_tensor")},
)
define(
    "bufferization.one_shot_bufferize",
    f"{{ layout@braced(function_boundary_type_conversion)}} $target{SIGNATURE}",
    {
        "function_boundary_type_conversion": numbered(
            ["InferLayoutMap", "IdentityLayoutMap", "FullyDynamicLayoutMap"], I32
        ).optional(),
        **dict.fromkeys(["allow_return_allocs_from_loops", "allow_unknown_ops", "bufferize_function_boundaries"], OFF),
        **dict.fromkeys(["dump_alias_sets", "test_analysis_only", "print_conflicts"], OFF),
        "check_parallel_regions": ON,
        "memcpy_op": text("memref.copy"),
    },
)

# Functions and data layouts

_MODULE_AND_FUNCTION = handles("transformed_module transformed_function")

define(
    "func.cast_and_call",
    "{ $function_name}{ $function}{($inputs)}{ -> $outputs} @placement(insert_after) $target{ @op_list(conversions)}"
    + SIGNATURE,
    {"insert_after": FLAG, "function_name": NESTED_SYMBOL_REFERENCE.optional()},
    operands={**TARGET, "inputs": maybe(VALUES), "outputs": maybe(VALUES), "function": maybe(OPS)},
    regions={"conversions": MAYBE_ONE_BLOCK},
    traits=LIST_OF_OPS,
)
define(
    "func.replace_func_signature",
    " $function_name args_interchange = $args_interchange results_interchange = $results_interchange at $target"
    + SIGNATURE,
    {
        "function_name": NESTED_SYMBOL_REFERENCE,
        "args_interchange": INT32S,
        "results_interchange": INT32S,
        "adjust_func_calls": FLAG,
    },
    results=_MODULE_AND_FUNCTION,
)
define(
    "func.deduplicate_func_args",
    f" $function_name at $target{SIGNATURE}",
    {"function_name": NESTED_SYMBOL_REFERENCE},
    results=_MODULE_AND_FUNCTION,
)
define("dlti.query", f" $keys at $target{SIGNATURE}", {"keys": ARRAY}, results={"result": PARAMS})

# GPUs

define(
    "gpu.map_nested_forall_to_threads",
    " $target block_dims = $block_dims{ sync_after_distribute = $sync_after_distribute}{ warp_size = $warp_size}"
    + SIGNATURE,
    {"block_dims": INTEGERS, "sync_after_distribute": ON, "warp_size": number(32)},
)
define(
    "gpu.map_forall_to_blocks",
    " $target{ generate_gpu_launch$generate_gpu_launch}{ grid_dims = $grid_dims}" + SIGNATURE,
    {"grid_dims": MAYBE_INTEGERS, "generate_gpu_launch": FLAG},
)
define("nvgpu.create_async_groups", properties=flags("bypass_l1"))
define(
    "nvgpu.pipeline_shared_memory_copies",
    f" @failures(failure_propagation_mode) $target{SIGNATURE}",
    {
        "depth": INT64,
        "peel_epilogue": FLAG,
        "failure_propagation_mode": FAILURE_MODE.defaulting(FAILURE_MODES["suppress"]),
    },
)
define("nvgpu.rewrite_matmul_as_mma_sync", results={})
define("nvgpu.rewrite_copy_as_tma", results={})


def _layout(prefix: str = "") -> str:
    layout, data, instruction = [f" {prefix}{name} = @sizes({prefix}{name})" for name in _LAYOUT_PARTS]
    return f"{layout}{data}{{{instruction}}}"


_LAYOUT_PARTS = ("sg_layout", "sg_data", "inst_data")
_SLICED_LAYOUT = _layout() + "{ slice_dims = $slice_dims}"

define("xegpu.get_desc_op", operands={"target": VALUES})
define(
    "xegpu.set_desc_layout",
    f" $target{_SLICED_LAYOUT}{SIGNATURE}",
    {"slice_dims": MAYBE_INTEGERS},
    sizes=" ".join(_LAYOUT_PARTS),
)
define(
    "xegpu.set_op_layout_attr",
    f" $target{{ result$result}}{{ index = $index}}{_SLICED_LAYOUT}@attrs : @type(operands)",
    {"slice_dims": MAYBE_INTEGERS, "index": INT64.optional(IntegerAttr(0)), "result": FLAG},
    sizes=" ".join(_LAYOUT_PARTS),
    results={},
)
define(
    "xegpu.convert_layout",
    f" $target{_layout('input_')}{_layout('target_')}{SIGNATURE}",
    operands={"target": VALUES},
    sizes=" ".join(f"{side}_{part}" for side in ("input", "target") for part in _LAYOUT_PARTS),
)
define(
    "xegpu.set_gpu_launch_threads",
    " $target threads = @sizes(threads)@attrs : @type(operands)",
    sizes="threads",
    results={},
)
define(
    "xegpu.insert_prefetch",
    f" $target nb_prefetch = @number_or_handle(static_nb_prefetch, count){SIGNATURE}",
    {"static_nb_prefetch": INT64.optional(IntegerAttr(1))},
    operands={"target": VALUES, "count": maybe(HANDLE)},
)
