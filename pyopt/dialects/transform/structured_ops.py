"""The ops that match and transform Linalg ops."""

from __future__ import annotations

from pyopt.dialects.transform import checks
from pyopt.dialects.transform.handles import ANY_OP, ANY_VALUE, DIALECT, HANDLE, PARAMS, VALUES, ops_named
from pyopt.dialects.transform.table import (
    FAILURE_MODE,
    INTEGER_LIST,
    INTEGERS,
    LIST_OF_OPS,
    MAPPING,
    MAYBE_INTEGERS,
    OFF,
    ON,
    SIGNATURE,
    STRINGS,
    TARGET,
    TARGET_TYPE,
    define,
    define_in_place,
    flags,
    handles,
    number,
    text,
)
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.constraints import exactly, many, maybe
from pyopt.ir.definition import ONE_BLOCK
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    ARRAY,
    BOOLEAN,
    DICTIONARY,
    FLAG,
    INT32,
    INT64,
    INT64S,
    TYPE,
    array_of,
    integers,
    numbered,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, I1, I32

POSITIONS = {"raw_position_list": INT64S, **flags("is_inverted is_all")}
_ANY_LIST = ARRAY.defaulting(ArrayAttr([]))
_SCALABLE = {"scalable_sizes": integers(I1).optional(DenseArrayAttr([], I1))}
_MATERIALIZE = "bufferization.materialize_in_destination"

# Matching

define(
    "structured.match",
    "{ ops@braced(ops)}{ interface@braced(interface)}{ attributes $op_attrs}"
    "{ filter_result_type = $filter_result_type}{ filter_operand_types = $filter_operand_types}"
    f" in $target{SIGNATURE}",
    {
        "ops": STRINGS.optional(),
        "interface": numbered(["LinalgOp", "TilingInterface", "LoopLikeInterface"], I32).optional(),
        "op_attrs": DICTIONARY.optional(),
        "filter_result_type": TYPE.optional(),
        "filter_operand_types": array_of(TYPE).optional(),
    },
)
_MATCH_YIELD = DIALECT.op(
    "match.structured.yield",
    " $operands@attrs{ : @type(operands)}",
    operands={"operands": many(HANDLE)},
    traits=Trait.TERMINATOR,
)
define(
    "match.structured",
    "{ @failures(failure_propagation_mode)} $target : @target_signature@keyword_attrs $body",
    {"failure_propagation_mode": FAILURE_MODE.optional()},
    results={"results": many(HANDLE)},
    regions={"body": ONE_BLOCK},
    terminator=_MATCH_YIELD.name,
)
define_in_place(
    "match.structured.body",
    properties={
        "reduction_position": INT64.optional(),
        "contraction": STRINGS.optional(),
        **flags("passthrough elementwise"),
    },
)
for _name, _results in {
    "classify_contraction_dims": "batch m n k",
    "classify_convolution_dims": "batch output_image output_channel filter_loop input_channel depth strides dilations",
    "num_inputs": "result",
    "num_inits": "result",
    "rank": "result",
}.items():
    define(f"match.structured.{_name}", results=dict.fromkeys(_results.split(), PARAMS))
define("match.structured.elemental_bitwidth", operands={"target": VALUES}, results={"result": PARAMS})
define(
    "match.structured.dim",
    " $target[@positions(raw_dim_list)]@attrs : @target_signature",
    {"raw_dim_list": INT64S, **flags("is_inverted is_all parallel reduction")},
    results={"result": maybe(PARAMS)},
)
for _name in ("input", "init"):
    define(
        f"match.structured.{_name}",
        " $target[@positions(raw_position_list)]@attrs : @target_signature",
        {**POSITIONS, **flags("permutation projected_permutation")},
        results={"result": maybe(HANDLE)},
    )
define(
    "match.structured.result",
    f" $target[$position]{{ any$any}}{{ single$single}}{SIGNATURE}",
    {"position": INT64, **flags("any single")},
    results={"result": HANDLE},
)

# Tiling and fusion

define(
    "structured.tile_using_for",
    f" $target tile_sizes @sizes(sizes){{ interchange = $interchange}}{SIGNATURE}",
    {"interchange": MAYBE_INTEGERS, **_SCALABLE},
    sizes="sizes",
    results=handles("tiled_linalg_op loops*"),
    check=checks.tile_using_for,
)
define(
    "structured.tile_using_forall",
    f" $target@size_clauses(num_threads, num_threads, tile_sizes, tile_sizes){{(mapping = $mapping)}}{SIGNATURE}",
    {"mapping": MAPPING},
    operands={
        **TARGET,
        **dict.fromkeys(["num_threads", "tile_sizes"], many(HANDLE)),
        **dict.fromkeys(["packed_num_threads", "packed_tile_sizes"], maybe(HANDLE)),
    },
    sizes="num_threads tile_sizes",
    results=handles("tiled_op forall_op"),
    check=checks.tile_using_forall,
)
define(
    "structured.tile_reduction_using_for",
    f" $target{{ reduction_dims = $reduction_dims}} by tile_sizes = $tile_sizes{SIGNATURE}",
    {"reduction_dims": INTEGER_LIST, "tile_sizes": INTEGER_LIST},
    results=handles("fill_op* split_op combining_op for_op"),
)
define(
    "structured.tile_reduction_using_forall",
    " $target{ reduction_dims = $reduction_dims} by{ num_threads = $num_threads}{ tile_sizes = $tile_sizes}"
    f"{{ mapping = $mapping}}{SIGNATURE}",
    {"reduction_dims": INTEGER_LIST, "num_threads": INTEGERS, "tile_sizes": INTEGERS, "mapping": MAPPING},
    results=handles("fill_op* split_op combining_op forall_op"),
)
define(
    "structured.fuse",
    f" $target@size_clauses(tile_sizes, tile_sizes, interchange, tile_interchange){SIGNATURE}",
    flags("apply_cleanup use_forall"),
    sizes="tile_sizes tile_interchange",
    results=handles("transformed loops*"),
    check=checks.fuse,
)
define(
    "structured.fuse_into_containing_op",
    f" $target into $container{SIGNATURE}",
    operands=handles("target container"),
    results=handles("fused_op new_containing_op"),
)
define(
    "structured.split",
    " $target after @number_or_handle(static_chunk_sizes, chunk_sizes) @attrs : @type(target){, @type(chunk_sizes)}",
    {"dimension": INT64, "static_chunk_sizes": number(DYNAMIC), "multiway": FLAG},
    operands={**TARGET, "chunk_sizes": maybe(HANDLE)},
    same_type=["target", "result"],
)
define(
    "structured.split_reduction",
    properties={
        "split_factor": number(0),
        "insert_split_dimension": number(0),
        **flags("inner_parallel use_scaling_algorithm use_alloc"),
    },
    results=handles("init_or_alloc_op fill_op split_linalg_op combining_linalg_op"),
)
for _name, _results, _more in (
    ("multitile_sizes", "low_size high_size split_point", {"divisor": number(1)}),
    ("continuous_tile_sizes", "tile_sizes chunk_sizes", {}),
):
    define(
        f"structured.{_name}",
        f" $target@attrs : @signature(target, {_results.split()[0]})",
        {"dimension": INT64, "target_size": INT64, **_more},
        results=dict.fromkeys(_results.split(), HANDLE),
        same_type=_results.split(),
    )
define(
    "structured.gpu.map_copy_to_threads",
    f" $target total_num_threads = $total_num_threads desired_bit_alignment = $desired_bit_alignment{SIGNATURE}",
    {"total_num_threads": INT64, "desired_bit_alignment": INT64},
    results=handles("forall_op tiled_op"),
)

# MLIR has consumer fusion only among the ops that its own tests use, so scripts in the wild use those.

define(
    "test.fuse_consumer",
    f" $target into($loops){SIGNATURE}",
    operands=handles("target loops*"),
    results=handles("fused_consumer result_loops*"),
)
define(
    "test.fuse_consumer_using_slice",
    f" $targets in($loops){{ num_consumer_to_fuse = $num_consumer_to_fuse}}{SIGNATURE}",
    {"num_consumer_to_fuse": INT32.defaulting(IntegerAttr(1, I32))},
    operands=handles("targets* loops*"),
    results=handles("consumer fused_consumer"),
)
define(
    "test.fuse_and_yield",
    f" $target{{ $tile_sizes}}{{ interchange $tile_interchange}}{{ use_forall $use_forall}}{SIGNATURE}",
    {"tile_sizes": INTEGER_LIST, "tile_interchange": INTEGER_LIST, "use_forall": OFF},
    results=handles("transfomed loops*"),  # mlir-opt prints the name with this misspelling.
)
for _name, _equals, _results in (("tile", " =", "tiled_op loops*"), ("fuse", "", "tiled_ops loops*")):
    define(
        f"test.{_name}_using_forall",
        f" $target{{ $tile_sizes}}{{ interchange{_equals} $interchange}}{{ mapping = $mapping}}{SIGNATURE}",
        {"tile_sizes": INTEGER_LIST, "interchange": INTEGER_LIST.optional(ArrayAttr([])), "mapping": MAPPING},
        results=handles(_results),
    )

# Padding and packing

define(
    "structured.pad",
    " $target{ pad_to_multiple_of @sizes(pad_to_multiple_of)}"
    f"{{ use_prescribed_tensor_shapes$use_prescribed_tensor_shapes}}{SIGNATURE}",
    {
        "padding_values": _ANY_LIST,
        "padding_dimensions": INTEGER_LIST,
        "nofold_flags": INTEGER_LIST,
        "transpose_paddings": array_of(INTEGER_LIST).defaulting(ArrayAttr([])),
        "copy_back_op": text(_MATERIALIZE),
        "use_prescribed_tensor_shapes": FLAG,
    },
    sizes="pad_to_multiple_of",
    results=handles("padded pad copy"),
    check=checks.pad,
)
define(
    "structured.pad_tiling_interface",
    f" $target to{{ padding_sizes @sizes(padding_sizes)}}{{ pad_to_multiple_of$pad_to_multiple_of}}{SIGNATURE}",
    {"padding_values": _ANY_LIST, "pad_to_multiple_of": FLAG},
    sizes="padding_sizes",
    results=handles("padded pad"),
)
define(
    "structured.hoist_pad",
    f" $target by $num_loops loops{{, transpose by $transpose}}{SIGNATURE}",
    {"num_loops": INT64, "transpose": INTEGERS},
)
define(
    "structured.hoist_pad.build_packing_loop_nest",
    f" $target above $loop{{, transpose by $transpose}}{SIGNATURE}",
    {"transpose": INTEGERS},
    operands=handles("target loop"),
)
define(
    "structured.pack",
    f" $target packed_sizes = @sizes(packed_sizes){SIGNATURE}",
    {"static_packed_sizes": INTEGERS},
    sizes="packed_sizes",
)
define(
    "structured.pack_greedily",
    " $target{ matmul_packed_sizes = @sizes(matmul_packed_sizes)"
    "{ matmul_padded_sizes_next_multiple_of = $matmul_padded_sizes_next_multiple_of}"
    f" matmul_inner_dims_order = $matmul_inner_dims_order}}{SIGNATURE}",
    dict.fromkeys(
        ["static_matmul_packed_sizes", "matmul_padded_sizes_next_multiple_of", "matmul_inner_dims_order"], INTEGERS
    ),
    sizes="matmul_packed_sizes",
)
define(
    "structured.pack_transpose",
    " $target with_compute_op($compute_op){ outer_perm = $outer_perm}{ inner_perm = $inner_perm}" + SIGNATURE,
    {"outer_perm": MAYBE_INTEGERS, "inner_perm": MAYBE_INTEGERS},
    operands=handles("target compute_op"),
    results=handles("packed_op pack_op un_pack_op"),
)
for _name, _option, _made in (
    ("pack", "lowerPadLikeWithInsertSlice", "tensor.pad tensor.expand_shape linalg.transpose"),
    (
        "unpack",
        "lowerUnpadLikeWithExtractSlice",
        "tensor.empty linalg.transpose tensor.collapse_shape tensor.extract_slice",
    ),
):
    define(
        f"structured.lower_{_name}",
        properties={_option: ON},
        operands={"target": ops_named(f"linalg.{_name}")},
        results={f"{name.partition('.')[2]}_op": ops_named(name) for name in _made.split()},
    )

# Vectors and buffers

define(
    "structured.vectorize",
    " $target{ vector_sizes @sizes(vector_sizes)}@attrs : @type(target){, @type(vector_sizes)}",
    {**flags("vectorize_nd_extract assume_dynamic_dims_match_vec_sizes create_named_contraction"), **_SCALABLE},
    sizes="vector_sizes",
    results={},
)
define(
    "structured.vectorize_children_and_apply_patterns",
    properties=flags(
        "fold_type_extensions_into_contract vectorize_padding vectorize_nd_extract flatten_1d_depthwise_conv "
        "disable_multi_reduction_to_contract_patterns disable_transfer_permutation_map_lowering_patterns"
    ),
)
define("structured.hoist_redundant_vector_transfers", properties=flags("verify_non_zero_trip"))
define(
    "structured.bufferize_to_allocation",
    f" $target{TARGET_TYPE}",
    {
        "memory_space": ANY_ATTRIBUTE.optional(),
        "memcpy_op": text(_MATERIALIZE),
        "alloc_op": text("memref.alloc"),
        **flags("bufferize_destination_only emit_dealloc"),
    },
    results={"allocated_buffer": exactly(ANY_VALUE()), "new_ops": exactly(ANY_OP())},
)
define(
    "structured.promote",
    properties={
        "operands_to_promote": INTEGER_LIST,
        "use_full_tile_buffers": array_of(BOOLEAN).defaulting(ArrayAttr([])),
        "memory_space": ANY_ATTRIBUTE.optional(),
        "mapping": MAPPING,
        "alignment": INT64.optional(),
        **flags("use_full_tiles_by_default use_original_subview_size use_alloca"),
    },
)
define(
    "structured.promote_tensor",
    f"{{ to $memory_space}} $target{TARGET_TYPE}",
    {"memory_space": ANY_ATTRIBUTE.optional()},
    operands={"target": VALUES},
    results={"result": VALUES},
    same_type=["target", "result"],
)
define_in_place("structured.eliminate_empty_tensors")

# Other rewrites of one op

for _name in (
    *("generalize", "specialize", "scalarize", "convert_to_loops", "flatten_elementwise", "transpose_conv2d"),
    *("decompose", "decompose_interface", "decompose_winograd_op", "rewrite_in_destination_passing_style"),
    *("linalg_copy_to_memref", "insert_slice_to_copy", "hoist_redundant_vector_broadcasts"),
):
    define(f"structured.{_name}")
define(
    "structured.interchange",
    f" $target{{ iterator_interchange = $iterator_interchange}}{SIGNATURE}",
    {"iterator_interchange": MAYBE_INTEGERS},
    check=checks.interchange,
)
define("structured.convert_conv2d_to_img2col", results=handles("img2col_tensor transformed"))
define("structured.winograd_conv2d", properties={"fmr": numbered(["F_2_3", "F_4_3", "F_2_5"], I32)})
define(
    "structured.transpose_matmul",
    f" $target{{<$inputToTranspose>}}{SIGNATURE}",
    {"inputToTranspose": numbered(["lhs", "rhs"], I32).defaulting(IntegerAttr(0, I32))},
)
define(
    "structured.replace",
    " $target@keyword_attrs $body : @signature(operands, results)",
    regions={"body": ONE_BLOCK},
    traits=Trait.ISOLATED | LIST_OF_OPS,
)
